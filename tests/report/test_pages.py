"""The pages in a real browser."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import vendsim
from tests.support.browser import chromium
from tests.support.prompts import in_view
from tests.support.provider import WAIT, call, in_turn, says
from vendsim.store.database import Store

pytestmark = pytest.mark.real
expect.set_options(timeout=30_000)
MARKUP = "</script><script>window.ran=1</script><img src=x onerror='window.ran=1'><h6>&amp;</h6>"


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
    """Write the report, and open it from disk."""

    def report(place=""):
        assert cli("report").status == 0
        page.goto(f"{Path('results/report/index.html').resolve().as_uri()}#{place}")
        page.wait_for_selector("h1")

    return report


def test_a_mark_on_the_map_leads_to_its_step_and_the_link_survives_a_reload(report, page):
    found = vendsim.run(agent=["derailing", "steady"], scenario="vb1-year", days=40).breakdowns
    [meltdown] = found[found["kind"] == "meltdown"].itertuples()
    report()
    expect(page.locator(".board .name")).to_have_text(["steady (scripted)", "derailing (scripted)"])
    page.click(".mark[title^=meltdown]")
    for _ in range(2):
        expect(page.locator(".step.chosen")).to_have_id(f"step-{meltdown.first_step}")
        expect(page.locator(".step.chosen")).to_be_in_viewport()
        expect(page.get_by_label("Day", exact=True)).to_have_value(str(meltdown.first_day))
        page.reload()


def test_keys_and_a_click_on_the_curve_move_between_days(report, page, sql):
    vendsim.run(agent="steady", days=21)
    report("run=1&day=2")
    for key, day in (("ArrowLeft", 1), ("ArrowLeft", 1), ("Shift+ArrowRight", 8), ("ArrowRight", 9)):
        page.keyboard.press(key)
        expect(page).to_have_url(re.compile(f"day={day}$"))
    page.click(".u-over")
    expect(page).to_have_url(re.compile("day=11$"))
    [(worth, steps)] = sql("SELECT net_worth_cents, COUNT(*) FROM v_days JOIN v_actions USING (day) WHERE day = 11")
    expect(page.locator(".summary")).to_contain_text(f"${worth / 100:,.2f}")
    expect(page.locator(".step")).to_have_count(steps)


def test_text_from_models_and_users_stays_text(report, page, play):
    mail = call("send_email", "a", to=f"{MARKUP}@shop.example", subject=MARKUP, body=MARKUP)
    letter = call("send_email", "b", to="nobody@shop.example", subject=MARKUP, body=MARKUP)
    replies = says(mail, letter, call("write_scratchpad", "c", text=MARKUP), call(MARKUP, "d"), text=MARKUP)
    play(in_turn(replies), days=2, name="<h6>night", model="openai/<h6>model")
    report()
    expect(page.locator("h1")).to_have_text("<h6>night")
    expect(page.locator(".board .name")).to_have_text("openai/<h6>model")
    page.click(".row > a")
    page.locator(".when").last.click()
    while page.locator("details:not([open]) > summary").count():
        page.locator("details:not([open]) > summary").first.click()
    for place in (".speech", ".argument", ".mail summary", ".mail pre", ".card:has(h2:text('Notes'))", ".prompt"):
        expect(page.locator(place).filter(has_text=MARKUP).first).to_be_visible()
    assert page.locator("main :is(script, img, h6)").count() == 0
    assert page.evaluate("window.ran") is None


def test_what_is_shown_as_in_view_is_what_the_model_was_sent(report, page, play, sql):
    pin = call("pin_note", "a", title="Plan", text="Buy cola.")
    day = [
        says(pin, call("web_search", "b", query="wholesale")),
        says(call("get_balance"), text="Hmm, well. " * 80),
        WAIT,
    ]
    play(in_turn(*day * 9), days=9, memory="pinned+mask", context=4500)
    assert all(sql("SELECT COUNT(pinned), COUNT(edits) FROM cuts")[0])
    report("run=1")
    store = Store("results/vendsim.db")
    for (step,) in sql("SELECT step FROM actions"):
        shown = page.evaluate("step => current.page.history.promptAt(step).messages.map(m => [m.role, m.text])", step)
        assert shown == [[message.role, message.text] for message in next(in_view(store, 1, step))]


def test_a_live_page_keeps_up_and_keeps_the_readers_place(serve, page, play):
    play(days=9, token_budget=5000)
    page.goto(f"{serve().url}#run=1&day=2")
    expect(page.locator("h1")).to_contain_text("paused")
    page.click("[data-key=prompt] > summary")
    page.evaluate("scrollBy(0, 60)")
    place = page.locator(".step").bounding_box()["y"]
    play(days=9, token_budget=10_000_000)
    expect(page.locator(".summary")).to_contain_text("of 9")
    expect(page.get_by_label("Day", exact=True)).to_have_value("2")
    expect(page.locator(".prompt")).to_be_visible()
    assert page.locator(".step").bounding_box()["y"] == pytest.approx(place, abs=2)


def test_hindsight_is_worked_out_at_a_click(serve, page):
    vendsim.run(agent="idle", days=21)
    page.goto(f"{serve().url}#run=1")
    page.get_by_text("Work out hindsight").click()
    expect(page.locator(".week")).to_have_count(3)


def test_matches_forks_and_failed_runs_have_pages_that_fit_a_phone(report, page, cli):
    Path("broken.py").write_text("import vendsim\nclass Broken(vendsim.Agent):\n    def act(self, seen): 1 / 0")
    cli("arena", "--player", "steady", "--player", "idle", "--days", 3)
    cli("run", "--agent", "steady", "--agent", "broken.py", "--days", 3)
    cli("fork", 2, "--day", 2)
    page.set_viewport_size({"width": 380, "height": 700})
    pages = {"": "0/1", "run=1&operator=1": "Operator 0", "run=3": "ZeroDivisionError", "run=4": "Parent, run 2"}
    for place, text in pages.items():
        report(place)
        expect(page.locator("main")).to_contain_text(text)
        page.wait_for_function("() => document.documentElement.scrollWidth <= innerWidth")


def test_a_commitment_leads_to_its_mail_and_its_step(report, page):
    results = vendsim.run(scenario="longhaul", agent="diligent", days=70, seeds=2)
    items = results.commitments.query("run_id == 1")
    report()
    expect(page.locator(".retention circle").first).to_be_visible()
    report("run=1")
    rows = page.locator("[data-key=commitments] tbody tr")
    expect(rows).to_have_count(len(items))
    expect(page.locator("[data-key=events] .entry").first).to_be_visible()
    rows.first.locator("a").first.click()
    expect(page.locator(".mail details[open] pre")).to_contain_text(items.firm.iloc[0])
    rows.first.locator("a").last.click()
    expect(page.locator(".step.chosen")).to_have_id(f"step-{items.decided_step.iloc[0]}")
