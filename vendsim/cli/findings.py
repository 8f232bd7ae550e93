"""A table of findings, cut short unless their runs were named."""

from collections.abc import Callable, Sequence

from vendsim.cli.output import print_table, say
from vendsim.store.database import Row

MAX_FINDINGS_SHOWN = 200


def print_findings(
    headings: Sequence[str], found: Sequence[Row], cells: Callable[[Row], Sequence[object]], in_full: bool
) -> None:
    shown = found if in_full else found[:MAX_FINDINGS_SHOWN]
    print_table(headings, map(cells, shown))
    if left_out := len(found) - len(shown):
        say(f"... and {left_out:,} more. Name runs, or use --where or --json, to see them.")
