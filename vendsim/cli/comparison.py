"""What `vendsim compare` prints."""

from vendsim.analysis.comparison import Comparison
from vendsim.cli.output import note, print_json, print_table, say
from vendsim.report.comparison_tables import notes_of, tables_of, written_as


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
        print_table(table.headings, table.cells)
        say("\n".join([*table.notes, ""]))
    for caveat in notes_of(comparison, only):
        say(f"Note: {caveat}")
