import threading
from pathlib import Path

import pytest

from tests.support.browser import chromium
from vendsim.report.viewer.live import LivePages
from vendsim.report.viewer.server import listen
from vendsim.store.database import Store
from vendsim.store.selection import matching


@pytest.fixture
def serve():
    """Start a viewer as `view` does with no flags."""
    viewers = []

    def serve(db="results/vendsim.db"):
        store = Store(db)
        viewers.append(listen(LivePages(lambda: matching(store), by_experiment=True), port=0))
        threading.Thread(target=viewers[-1].serve_forever, args=(0.01,), daemon=True).start()
        return viewers[-1]

    yield serve
    for viewer in viewers:
        viewer.shutdown()
        viewer.server_close()


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """No page may raise an error, or ask for anything that is not its own."""
    page = browser.new_page(viewport={"width": 1300, "height": 700})
    faults = []
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda asked: asked.url.startswith(("file:", "http://127.0.0.1:")) or faults.append(asked.url))
    yield page
    page.close()
    assert faults == []


@pytest.fixture
def report(cli, page):
    """Write the report, once, and open it from disk."""

    def report(place=""):
        index = Path("results/report/index.html").resolve()
        assert index.exists() or cli("report", "--all").status == 0
        page.goto("about:blank")
        page.goto(f"{index.as_uri()}#{place}")
        page.wait_for_selector("h1")

    return report
