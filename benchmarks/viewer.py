"""How quickly the viewer opens a long run and a store of 1,000, and how large a report is: python -m benchmarks.viewer

The long run is played by the notebooks' scripted stand-in for a model. For the large store, ten years are played and
copied under other seeds, with only the rows that the first page reads.
"""

import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path

import vendsim
from notebooks import stand_in
from tests.support.browser import chromium
from vendsim.report.viewer import files
from vendsim.store.database import Store
from vendsim.store.selection import matching

ROUNDS = 3
PLAYED = 10
RUNS = 1000
TABLES = ("runs", "seats", "days", "scans", "breakdowns", "losses")


def report(db: Path, out: Path) -> None:
    used = time.process_time()
    pages = len(list(files.write_report(matching(Store(db)), out)))
    size = sum(path.stat().st_size for path in out.glob("data/run-*")) / pages
    print(
        f"{out.name}: a run's page takes {size / 1e3:,.0f} kB and {(time.process_time() - used) / pages:.2f} s of CPU"
    )


def copy_runs(db: Path) -> None:
    with closing(sqlite3.connect(db)) as store, store:
        for table in TABLES:
            changed = {"run_id": "run_id + :shift", "seed": "seed + :shift", "identity": "identity || :shift"}
            values = ", ".join(changed.get(row[1], row[1]) for row in store.execute(f"PRAGMA table_info({table})"))
            copy = f"INSERT INTO {table} SELECT {values} FROM {table} WHERE run_id <= {PLAYED}"
            store.executemany(copy, [{"shift": shift} for shift in range(PLAYED, RUNS, PLAYED)])


def first_page(db: Path, out: Path) -> None:
    used = time.process_time()
    script = files.script(files.page_data(matching(Store(db)), None))
    (out / "data/overview.js").write_bytes(script)
    print(f"The first page of {RUNS:,} runs: {time.process_time() - used:.2f} s of CPU")


def opening(browser, out: Path, place: str, drawn: str) -> str:
    """From navigation until the frame after the page is drawn, each time in a new tab with nothing cached."""
    rounds = []
    for _ in range(ROUNDS):
        with browser.new_page() as page:
            session = page.context.new_cdp_session(page)
            session.send("Performance.enable", {"timeDomain": "threadTicks"})
            page.goto(f"{(out / 'index.html').as_uri()}#{place}", wait_until="commit")
            page.wait_for_selector(drawn, timeout=120_000)
            clock = page.evaluate("() => new Promise(done => requestAnimationFrame(() => done(performance.now())))")
            metrics = {row["name"]: row["value"] for row in session.send("Performance.getMetrics")["metrics"]}
            rounds.append((clock / 1000, metrics["TaskDuration"]))
    return "{:.2f} s, with {:.2f} s of CPU on the page's thread".format(*map(min, zip(*rounds, strict=True)))


def main(folder: Path) -> None:
    long = folder / "long.db"
    many = folder / "many.db"
    player = {"model": "openai/stand-in", "api_base": stand_in.serve(), "memory": "pinned", "context": 8000}
    vendsim.run(**player, scenario="vb1-year", days=430, db=long)
    [(messages,)] = Store(long).table("SELECT COUNT(*) FROM v_messages")[1]
    report(long, folder / "long")
    vendsim.run(scenario="vb1-year", agent=["steady", "derailing"], seeds=PLAYED // 2, db=many)
    report(many, folder / "years")
    copy_runs(many)
    first_page(many, folder / "years")
    with chromium() as browser:
        print(f"Opening {messages:,} messages: {opening(browser, folder / 'long', 'run=1&day=500', '.step')}")
        print(f"Opening {RUNS:,} runs: {opening(browser, folder / 'years', '', '.map')}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
