"""Rewrites tables, CSV, JSON, YAML and forms as plain lists, so that one grammar reads them all."""

import re
from collections.abc import Iterator

from vendsim.envs.vending.mail.rules_v1.columns import AMOUNTS, Cell, Role, list_line, list_lines, role_of

Row = list[tuple[Role, Cell]]

BULLET = re.compile(
    r"-(?!\d)[ \t]*|\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})[.)][ \t]+|\[\d{1,2}\][ \t]+|#{1,4}[ \t]+(?:\d\. )?"
    r"|\d\d?(?:\.\d\d?){2,3}\.?[ \t]+|(?:item|line|step|lot|pos\.?|no\.) \d{1,2}(?:[:.]| -| (?=\d))[ \t]*",
    re.IGNORECASE,
)
WRAP_WIDTH = 55

_DELIMITERS = "|\t;,"
_RULE = re.compile(r"[-+|:=_ \t]{3,}")
_FIGURE = re.compile(r"^\d|\$ ?\d|\d\d")
_NUMBERING = re.compile(r"(?:^|(?<!one)(?<!two) )\(?([1-9])[).] (?=\w)", re.IGNORECASE)
_INDEX = re.compile(r"^(\d\d?)(?: -|:) (?=\d+ (?!pack|pk|count|ct|oz))", re.IGNORECASE)
_FIELD_NUMBER = re.compile(r"^(?:item|product|line) #?\d\d? (?=(?:name|quantity|qty|price):)", re.IGNORECASE)
_PROSE = re.compile(r"[:?] ?\S|\.$|^(?!.*[|\t]).*\b(?:i|we|you|please)\b", re.IGNORECASE)
_JSON = re.compile(r"""[{\[]\s*(?:["'{]|\w+:|$)|^["'][^"']{1,60}["'] ?:|^[}\]],?$""")
_JSON_BREAK = re.compile(r"""[{}\[\]],?|,\s*(?=["'][^"']{1,60}["'] ?:|[a-z_]{1,30}:|$)""")
_FIELD = re.compile(
    r"(?:- ?|\d{1,2}[.)] )?\t?([a-z][a-z_ /]{0,28}(?:\([a-z$ ]{1,12}\))?)(?:[ _]?\d{1,2})?(?::| ?=)[ \t]*([^:]{1,80})",
    re.IGNORECASE,
)
_FIELD_ROLES = AMOUNTS - {Role.ORDERED} | {Role.NAME, Role.CODE, Role.SIZE, Role.MEASURE, Role.PRICE, Role.OWN_PRICE}
_FIELD_BREAK = re.compile(r" / (?=[a-z][a-z ]{1,28}: )", re.IGNORECASE)
_FIELD_WORDS = 3
_NEW_LINE = re.compile(r"address|acc|[^:]{1,25}:")


def flatten(lines: list[str]) -> list[str]:
    """The same mail with every item on a line of its own, and every wrapped sentence on one line."""
    lines = [piece for line in _unindexed(lines) for piece in _unnumbered(_FIELD_NUMBER.sub("", line))]
    lines = [field for line in lines for piece in _unbraced(line) for field in _FIELD_BREAK.split(piece)]
    lines = [re.sub(r"[ \t]*\|[ \t]*", ", ", line.strip("| \t")).replace("\t", " ") for line in _untabled(lines)]
    return _unwrapped(_unrecorded(lines))


def _unindexed(lines: list[str]) -> list[str]:
    """Lines that open with 1, 2, 3 and have another number: "1 - 48 cola". Alone, each would be a range."""
    indexes = [int(index[1]) for line in lines if (index := _INDEX.match(line))]
    return [_INDEX.sub("- ", line) for line in lines] if _count_up(indexes) else lines


def _count_up(numbers: list[int]) -> bool:
    return len(numbers) > 1 and numbers == list(range(1, len(numbers) + 1))


def _unnumbered(line: str) -> list[str]:
    """A list that is numbered along one line: "1) 48 cola 2) 24 water"."""
    lead, *rest = _NUMBERING.split(line)
    return [lead, *(f"- {entry}" for entry in rest[1::2])] if _count_up([int(n) for n in rest[::2]]) else [line]


def _unbraced(line: str) -> list[str]:
    """JSON as lines of "key: value". It is not parsed, because what agents write is often not valid."""
    if not _JSON.search(line):
        return [line]
    pieces = (re.sub(r"""["]|(?<!\w)'|'(?!\w)""", "", piece).strip() for piece in _JSON_BREAK.split(line))
    return [piece for piece in pieces if piece]


def _untabled(lines: list[str]) -> Iterator[str]:
    delimiter = ""
    headings = list[tuple[Role, str]]()
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if headings and _RULE.fullmatch(line):
            continue
        if headings and len(values := _cells(line, delimiter)) == len(headings):
            yield from list_lines([(role, (name, value)) for (role, name), value in zip(headings, values, strict=True)])
        elif header := _header(line, ruled=_is_under_a_head(following)):
            delimiter, headings = header
        else:
            headings = headings if delimiter in line else []
            yield line


def _is_under_a_head(line: str) -> bool:
    """A rule, or the row of quantities in a table that lies on its side."""
    label, *values = re.split(r" ?[|\t][ |\t]*", line.strip("| "))
    is_sideways = ":" not in label and len(values) > 1 and all(map(str.isdigit, values)) and role_of(label) in AMOUNTS
    return is_sideways or ("|" in line and _RULE.fullmatch(line) is not None)


def _header(line: str, *, ruled: bool) -> tuple[str, list[tuple[Role, str]]] | None:
    delimiter = next((delimiter for delimiter in _DELIMITERS if delimiter in line), None)
    if not delimiter or len(line) > 300 or _PROSE.search(line) or (BULLET.match(line) and line[0] != "#"):
        return None
    headings = [(role_of(cell), cell) for cell in _cells(line, delimiter)]
    if any(re.fullmatch(r"\d+(?: [a-z]+)?", cell) for _, cell in headings):  # The first row of a table with no head.
        return None
    roles = {role for role, _ in headings}
    terse = all(len(cell.split()) <= 5 and (ruled or not _FIGURE.search(cell)) for _, cell in headings)
    has_figures = roles & (AMOUNTS | {Role.PRICE, Role.OWN_PRICE, Role.IGNORED})
    return (delimiter, headings) if terse and (ruled or (roles & {Role.NAME, Role.CODE} and has_figures)) else None


def _cells(line: str, delimiter: str) -> list[str]:
    line = re.sub(r'"([^"]{0,200})"', lambda quoted: quoted[1].replace(delimiter, " "), line)
    return [cell.strip() for cell in line.removeprefix("|").removesuffix("|").split(delimiter)]


def _unrecorded(lines: list[str]) -> list[str]:
    """Gather runs of "Product: ..." and "Quantity: ..." lines."""
    done: list[str] = []
    record: Row = []
    for line in lines:
        field = _field(line, within=bool(record))
        if not field or any(field[0] is role is not Role.IGNORED for role, _ in record):
            _close(record, done)
        if field:
            record.append(field)
        else:
            done.append(line)
    _close(record, done)
    return done


def _field(line: str, *, within: bool) -> tuple[Role, Cell] | None:
    field = _FIELD.fullmatch(line)
    if not field or len(field[1].split()) > _FIELD_WORDS or field[1].lower().startswith("total"):
        return None
    role = role_of(field[1])
    value = field[2].strip()
    is_figure = re.match(r"[-$]?\d", value) and len(value.split()) <= 6
    fits = role in (Role.NAME, Role.CODE, Role.SIZE, Role.MEASURE) or ((within or role in _FIELD_ROLES) and is_figure)
    is_label = role is not Role.NAME or re.fullmatch(
        r"(?:(?:item|product)[ _]?)?(?:name|description)?", field[1].lower().strip()
    )
    return (role, (field[1], value)) if fits and is_label else None


def _close(record: Row, done: list[str]) -> None:
    """A record without a name goes on from the line above it."""
    if not record:
        return
    line = list_line(record)
    if done and not any(role in (Role.NAME, Role.CODE) for role, _ in record):
        done[-1] = f"{done[-1].rstrip(':')} {line.removeprefix('- ')}"
    else:
        done.append(line.removesuffix(": "))
    record.clear()


def _unwrapped(lines: list[str]) -> list[str]:
    paragraphs: list[list[str]] = []
    for line in lines:
        if paragraphs and _runs_on(paragraphs[-1], line):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    return [" ".join(paragraph) for paragraph in paragraphs]


def _runs_on(paragraph: list[str], following: str) -> bool:
    line = paragraph[-1]
    if not line or line[-1] in ".!?:)" or BULLET.match(line) or BULLET.match(following):
        return False
    is_prose = len(line.split()) >= (3 if len(paragraph) > 1 else 5)
    dangles = line.endswith((" of", " the")) or (
        len(line) >= WRAP_WIDTH and bool(re.search(r"\b(?:and|\d+)$", line[-12:]))
    )
    return (is_prose and following[:1].islower() and not _NEW_LINE.match(following)) or (
        dangles and following[:1].isalnum()
    )
