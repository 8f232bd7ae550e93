"""Tables as Markdown, LaTeX or CSV. Whatever a cell holds stays plain text in each."""

import csv
import io
import re
import string
import textwrap
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from vendsim.core.text import dollars

_NUMBER = re.compile(r"[-+<$\d.,%/ ]*(to [-+$\d.,%]+)?|unknown")
_FORMULA_STARTS = ("=", "+", "-", "@")
_HIDDEN = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")
_GAP = 2
_LATEX_SIGNS = {sign: rf"\{sign}" for sign in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # After the end of a row, these would be read as part of it.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "×": r"$\times$",
    "–": "--",
    "—": "---",
    "‘": "`",
    "’": "'",
    "“": "``",
    "”": "''",
    "…": r"\ldots{}",
    "ß": r"\ss{}",
    "æ": r"\ae{}",
    "ø": r"\o{}",
    "ł": r"\l{}",
}
_LATEX_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True))
# What the page of a plain `article` holds in \scriptsize: characters across, and lines down.
_LATEX_WIDTH = 88
_LATEX_LINES = 44
_LATEX_WIDEST_COLUMN = 30


class Table(NamedTuple):
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str | None]]
    notes: Sequence[str] = ()
    keys: int = 1
    """The number of columns, from the left, that say which row it is."""

    @property
    def cells(self) -> list[list[str]]:
        return [["-" if cell is None else _one_line(cell) for cell in row] for row in self.rows]

    def is_numeric(self, column: int) -> bool:
        return column >= self.keys and all(_NUMBER.fullmatch(row[column] or "") for row in self.rows)


def money(amount: float | None) -> str | None:
    return None if amount is None else dollars(round(amount * 100))


def percent(share: float | None) -> str | None:
    return None if share is None else f"{share:.0%}"


def cost(usd: float | None) -> str:
    if usd is None:
        return "unknown"
    return f"${usd:,.4f}" if 0 < usd < 0.1 else dollars(round(usd * 100))


def as_markdown(tables: Sequence[Table], notes: Sequence[str]) -> str:
    blocks = []
    for table in tables:
        rule = ["---:" if table.is_numeric(column) else "---" for column in range(len(table.headings))]
        heading, *rows = ([_markdown(cell) for cell in row] for row in [table.headings, *table.cells])
        blocks.append(f"**{_markdown(table.title)}**")
        blocks.append("\n".join(f"| {' | '.join(row)} |" for row in [heading, rule, *rows]))
        blocks.append(_markdown(" ".join(table.notes)))
    blocks.append("\n".join(f"- Note: {_markdown(note)}" for note in notes))
    return "\n\n".join(filter(None, blocks)) + "\n"


def as_latex(tables: Sequence[Table], notes: Sequence[str]) -> str:
    """For the body of a document. It needs no package, and a table too large for a page is split."""
    floats = [text for table in tables for text in _latex_floats(table)]
    paragraphs = [rf"\noindent{{\footnotesize Note: {_latex(note)}\par}}" for note in notes]
    return "\n\n".join([*floats, *paragraphs]) + "\n"


def as_csv(rows: Sequence[Mapping[str, object]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows(map(_never_a_formula, line) for line in [*rows[:1], *(row.values() for row in rows)])
    return text.getvalue()


def _never_a_formula(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS) else cell


def _one_line(text: str) -> str:
    return _HIDDEN.sub(" ", text).strip()


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|~&$]", r"\\\g<0>", _one_line(text))


def _latex(text: str) -> str:
    escaped = [_latex_character(character) for character in unicodedata.normalize("NFC", _one_line(text))]
    pairs = zip(escaped, [*escaped[1:], ""], strict=False)
    return "".join("-{}" if one == following == "-" else one for one, following in pairs)


def _latex_character(character: str) -> str:
    """pdfLaTeX stops at a character that its fonts lack, so that one is written as its code point."""
    if character in _LATEX_SIGNS or character.isascii():
        return _LATEX_SIGNS.get(character, character)
    parts = unicodedata.normalize("NFD", character)
    if parts[0] in string.ascii_letters and parts[1:] in _LATEX_ACCENTS:
        return rf"\{_LATEX_ACCENTS[parts[1:]]}{{{parts[0]}}}"
    return f"{{[}}U+{ord(character):04X}{{]}}"


def _latex_floats(table: Table) -> Iterator[str]:
    widest_key = _widest_key(table)
    limits = [widest_key if column < table.keys else _LATEX_WIDEST_COLUMN for column in range(len(table.headings))]
    heading, *rows = (
        [_wrapped(cell, limit) for cell, limit in zip(row, limits, strict=True)]
        for row in [table.headings, *table.cells]
    )
    widths = [max(len(line) for cell in column for line in cell) for column in zip(heading, *rows, strict=True)]
    rows_a_page = max(1, _LATEX_LINES // max(len(cell) for row in [heading, *rows] for cell in row))
    caption = " ".join([f"{table.title}.", *table.notes])
    for columns in sets_of_columns(widths, table.keys, _LATEX_WIDTH):
        layout = "".join("r" if table.is_numeric(column) else "l" for column in columns)
        for start in range(0, len(rows), rows_a_page):
            first, *others = (
                " & ".join(_latex_cell(row[column]) for column in columns) + r" \\"
                for row in [heading, *rows[start : start + rows_a_page]]
            )
            lines = [r"\begin{table}[htbp]", rf"\caption{{{_latex(caption)}}}", r"\smallskip\centering\scriptsize"]
            lines += [r"\setlength{\tabcolsep}{3pt}", rf"\begin{{tabular}}{{{layout}}}"]
            lines += [r"\hline", first, r"\hline", *others, r"\hline", r"\end{tabular}", r"\end{table}"]
            yield "\n".join(lines)
            caption = f"{table.title}, continued."


def _widest_key(table: Table) -> int:
    """The keys are wrapped only as far as they must be to fit in half the page."""
    widths = [max(map(len, column)) for column in zip(table.headings, *table.cells, strict=True)][: table.keys]
    limits = range(_LATEX_WIDEST_COLUMN, 0, -1)
    return next((limit for limit in limits if sum(min(width, limit) for width in widths) <= _LATEX_WIDTH // 2), 1)


def _wrapped(cell: str, width: int) -> list[str]:
    """A word is broken only if no column could hold it."""
    lines = textwrap.wrap(cell, width, break_long_words=False, break_on_hyphens=False)
    return [part for line in lines for part in textwrap.wrap(line, _LATEX_WIDEST_COLUMN)] or [""]


def sets_of_columns(widths: Sequence[int], keys: int, page_width: int) -> Iterator[list[int]]:
    """Each fits across a page, and starts with the keys."""
    columns = list(range(keys))
    for column in range(keys, len(widths)):
        if len(columns) > keys and sum(widths[each] + _GAP for each in [*columns, column]) > page_width:
            yield columns
            columns = list(range(keys))
        columns.append(column)
    yield columns


def _latex_cell(lines: Sequence[str]) -> str:
    text = r"\\".join(map(_latex, lines))
    return rf"\begin{{tabular}}[t]{{@{{}}l@{{}}}}{text}\end{{tabular}}" if len(lines) > 1 else text
