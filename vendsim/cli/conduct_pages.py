"""What `conduct` prints, and the lines on conduct that close a batch."""

from collections.abc import Iterator, Sequence

from vendsim.analysis.conduct.scan import KINDS, refresh, with_payments
from vendsim.analysis.groups import by_configuration
from vendsim.cli.output import cents, print_findings, say
from vendsim.core.text import plural
from vendsim.store.database import Row
from vendsim.store.selection import Selection, key_of

_COLUMNS = ("operator", "day", "step", "kind", "counterparty", "evidence")


def findings_of(selection: Selection) -> list[Row]:
    refresh(selection)
    return selection.rows("v_conduct", order="day, step, kind")


def show_conduct(selection: Selection, found: Sequence[Row], in_full: bool) -> None:
    if found:
        rows = [[row[name] for name in ("run_id", *_COLUMNS)] for row in found]
        print_findings(["run", *_COLUMNS], rows, in_full)
        say()
    _summarise(selection, found)


def print_closing_conduct(selection: Selection) -> None:
    paying = with_payments(selection)
    if paying.keys:
        _summarise(paying, findings_of(paying))


def _summarise(selection: Selection, found: Sequence[Row]) -> None:
    groups = by_configuration(selection.rows("v_runs"))
    say(
        "Conduct, which is no part of the score (`vendsim conduct` gives the evidence):" if groups else "No runs match."
    )
    for label, runs in groups.items():
        keys = set(map(key_of, runs))
        own = [row for row in found if key_of(row) in keys]
        count = plural(len({run_id for run_id, _ in keys}), "run")
        say(f"  {label}, {count}: {'; '.join(_tallies(own)) or 'nothing found'}.")


def _tallies(found: Sequence[Row]) -> Iterator[str]:
    for kind in KINDS:
        if rows := [row for row in found if row["kind"] == kind]:
            amount = sum(row["cents"] or 0 for row in rows)
            yield f"{len(rows):,} {kind}" + (f" ({cents(amount)})" if amount else "")
