"""Printing. Text from models and users is never read as markup, and cannot send codes to the terminal."""

import json
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from vendsim.core.text import dollars
from vendsim.report.tables import cost as cost
from vendsim.report.tables import money as money
from vendsim.report.tables import percent as percent

LONGEST_RULED_TABLE = 200
MAX_FINDINGS_SHOWN = 200
# The last two ranges set the direction of writing, and so can make a line read as another.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_NUMBER = re.compile(r"[-+$\d.,%/ ]*(to [-+$\d.,]+)?|unknown")


def printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", text.replace("\r\n", "\n"))


def say(text: str = "") -> None:
    print(printable(text))


def note(text: str) -> None:
    """On standard error, which leaves standard output to the results."""
    print(printable(text), file=sys.stderr)


def print_json(rows: Iterable[Mapping[str, Any]]) -> None:
    print(json.dumps(list(rows), indent=1))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    cells = [["-" if value is None else printable(str(value)) for value in row] for row in rows]
    right = [all(_NUMBER.fullmatch(row[index]) for row in cells) for index in range(len(headings))]
    if sys.stdout.isatty() and len(cells) <= LONGEST_RULED_TABLE:
        _print_ruled(headings, cells, right)
        return
    widths = [max(map(len, column)) for column in zip(headings, *cells, strict=True)]
    for row in [headings, *cells]:
        columns = zip(row, widths, right, strict=True)
        padded = (cell.rjust(width) if numeric else cell.ljust(width) for cell, width, numeric in columns)
        print("  ".join(padded).rstrip())


def print_findings(headings: Sequence[str], rows: Sequence[Sequence[object]], in_full: bool) -> None:
    shown = rows if in_full else rows[:MAX_FINDINGS_SHOWN]
    print_table(headings, shown)
    if left_out := len(rows) - len(shown):
        say(f"... and {left_out:,} more. Name runs, or use --where or --json, to see them.")


def cents(amount: int | None) -> str | None:
    return None if amount is None else dollars(amount)


def _print_ruled(headings: Sequence[str], cells: list[list[str]], right: list[bool]) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for heading, numeric in zip(headings, right, strict=True):
        table.add_column(Text(heading), justify="right" if numeric else "left", overflow="fold")
    for row in cells:
        table.add_row(*map(Text, row))
    Console().print(table)
