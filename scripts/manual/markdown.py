"""The pieces of Markdown that the pages share."""

from collections.abc import Iterable, Sequence


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [_row(headings), "|---" * len(headings) + "|", *map(_row, rows)]
    return "\n".join(lines)


def contents(headings: Iterable[str]) -> str:
    """Links to headings of one word."""
    return ", ".join(f"[`{heading}`](#{heading.lower()})" for heading in headings)


def described(name: str, description: str | None) -> str:
    if not description:
        raise ValueError(f"{name} has no description, so the reference cannot list it. Give it one.")
    return description


def _row(cells: Sequence[str]) -> str:
    return "| " + " | ".join(" ".join(cell.split()).replace("|", r"\|") for cell in cells) + " |"
