"""What `vendsim compare` prints."""

import shutil
import sys

from vendsim.analysis.comparison import Comparison
from vendsim.cli.output import note, print_json, print_table, say
from vendsim.report.comparison_tables import notes_of, tables_of, written_as
from vendsim.report.tables import Table, sets_of_columns


def print_comparison(comparison: Comparison, file_format: str = "table", only: str | None = None) -> None:
    """`json` and `csv` hold one table, so their notes go to standard error."""
    if file_format == "table":
        _print_tables(comparison, only)
        return
    if file_format == "json":
        print_json(comparison.table(only or "groups"))
    else:
        say(written_as(comparison, file_format, only).removesuffix("\n"))
    if file_format in ("json", "csv"):
        for caveat in notes_of(comparison, only or "groups"):
            note(f"Note: {caveat}")


def _print_tables(comparison: Comparison, only: str | None) -> None:
    for table in tables_of(comparison, only):
        _print_in_parts(table)
        say("\n".join([*table.notes, ""]))
    for caveat in notes_of(comparison, only):
        say(f"Note: {caveat}")


def _print_in_parts(table: Table) -> None:
    """A table that is too wide for the terminal goes on below itself, since a folded number cannot be read."""
    rows = [table.headings, *table.cells]
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    widths = [min(max(map(len, column)), width // 4) for column in zip(*rows, strict=True)]
    for columns in sets_of_columns(widths, table.keys, width):
        headings, *cells = ([row[column] for column in columns] for row in rows)
        print_table(headings, cells)
