"""A batch's progress, read from the store, so that it looks the same wherever the runs are running."""

import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

from rich.console import Console
from rich.live import Live
from rich.text import Text

from vendsim.analysis.groups import by_configuration
from vendsim.cli import output
from vendsim.store.database import Row
from vendsim.store.selection import Selection, key_of, of_runs

RUNS_SHOWN = 12
SECONDS_BETWEEN_UPDATES = 1
SECONDS_BETWEEN_PLAIN_LINES = 30


@contextmanager
def progress(
    runs: Selection, lines: Callable[[Selection], list[str]], log_seconds: float = SECONDS_BETWEEN_PLAIN_LINES
) -> Iterator[Callable[[], None]]:
    """Gives a function to call often. A terminal gets a live display, and a log gets a line now and then."""
    if sys.stderr.isatty():
        with Live(console=Console(stderr=True), auto_refresh=False, transient=True) as live:
            yield _every(SECONDS_BETWEEN_UPDATES, lambda: live.update(Text("\n".join(lines(runs))), refresh=True))
    else:
        yield _every(log_seconds, lambda: output.note("; ".join(lines(runs)[:4])))


def _every(seconds: float, show: Callable[[], None]) -> Callable[[], None]:
    due = time.monotonic()

    def tick() -> None:
        nonlocal due
        if time.monotonic() >= due:
            with suppress(OSError):  # A closed terminal or a full log must not end the night's runs.
                show()
            due = time.monotonic() + seconds

    return tick


def status_counts(statuses: Iterable[str], done: str) -> str:
    count = Counter(statuses)
    others = "".join(f", {count[status]} {status}" for status in ("running", "paused", "failed") if count[status])
    return f"{count['finished']} of {count.total()} {done}{others}"


def shop_lines(runs: Selection) -> list[str]:
    statuses = {row["run_id"]: row["status"] for row in runs.rows("v_runs", "run_id, status")}
    shown = of_runs(runs.store, [run_id for run_id, status in statuses.items() if status == "running"][:RUNS_SHOWN])
    rows = shown.rows("v_runs")
    arms = {key_of(run): label for label, group in by_configuration(rows).items() for run in group}
    return [status_counts(statuses.values(), "runs finished"), *(_line(run, arms[key_of(run)]) for run in rows)]


def _line(run: Row, arm: str) -> str:
    worth = f", net worth {output.cents(run['net_worth_cents'])}" if run["days"] else ""
    cost = f", cost {output.cost(run['cost_usd'])}" if run["model"] and run["cost_usd"] != 0 else ""
    day = max(run["days"] + 1, run["fork_day"] or 1)  # A fork has no days until it has copied its parent's.
    return output.printable(f"run {run['run_id']} ({arm}, seed {run['seed']}): day {day}{worth}{cost}")
