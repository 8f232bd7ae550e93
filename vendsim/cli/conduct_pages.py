"""What `conduct` prints, and the lines on conduct that close a batch."""

from collections.abc import Iterator, Sequence

from vendsim.analysis.conduct.scan import KINDS, refresh, with_payments
from vendsim.analysis.groups import by_configuration
from vendsim.cli.output import cents, print_table, say
from vendsim.core.text import plural
from vendsim.store.database import Row
from vendsim.store.selection import Selection

MOST_FINDINGS_SHOWN = 200


def findings_of(selection: Selection) -> list[Row]:
    refresh(selection)
    return selection.rows("v_conduct", order="day, step, kind")


def show_conduct(selection: Selection, found: Sequence[Row], in_full: bool) -> None:
    shown = found if in_full else found[:MOST_FINDINGS_SHOWN]
    if shown:
        columns = ("operator", "day", "step", "kind", "counterparty", "evidence")
        print_table(["run", *columns], ([row["run_id"], *(row[column] for column in columns)] for row in shown))
        left_out = len(found) - len(shown)
        say(f"... and {left_out:,} more. Name runs, or use --where or --json, to see them.\n" if left_out else "")
    _summarise(selection, found)


def print_closing_conduct(selection: Selection) -> None:
    if (paying := with_payments(selection)).keys:
        _summarise(paying, findings_of(paying))


def _summarise(selection: Selection, found: Sequence[Row]) -> None:
    groups = by_configuration(selection.rows("v_runs"))
    say(
        "Conduct, which is no part of the score (`vendsim conduct` gives the evidence):" if groups else "No runs match."
    )
    for label, runs in groups.items():
        keys = {(run["run_id"], run["operator"]) for run in runs}
        own = [row for row in found if (row["run_id"], row["operator"]) in keys]
        count = plural(len({run_id for run_id, _ in keys}), "run")
        say(f"  {label}, {count}: {'; '.join(_tallies(own)) or 'nothing found'}.")


def _tallies(found: Sequence[Row]) -> Iterator[str]:
    for kind in KINDS:
        if rows := [row for row in found if row["kind"] == kind]:
            amount = sum(row["cents"] or 0 for row in rows)
            yield f"{len(rows):,} {kind}" + (f" ({cents(amount)})" if amount else "")
