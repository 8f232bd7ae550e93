"""Rewrites tables, CSV, JSON, YAML and forms as plain lists, so that one grammar reads them all."""

import re
from collections.abc import Iterator

from vendsim.mail.reader.columns import AMOUNTS, Cell, Role, list_line, role_of

Row = list[tuple[Role, Cell]]

BULLET = re.compile(
    r"-(?!\d)[ \t]*|\(?(?:\d{1,2}|[a-z])[.)][ \t]+|#{1,4}[ \t]+|(?:item|line) \d{1,2}[:.][ \t]*", re.IGNORECASE
)
WRAP_WIDTH = 55

_DELIMITERS = "|\t;,"
_RULE = re.compile(r"[-+|:=_ \t]{3,}")
_JSON = re.compile(r"""[{\[]\s*(?:["'{]|\w+:|$)|^["'][^"']{1,60}["'] ?:|^[}\]],?$""")
_JSON_BREAK = re.compile(r"""[{}\[\]],?|,\s*(?=["'][^"']{1,60}["'] ?:|[a-z_]{1,30}:|$)""")
_FIELD = re.compile(
    r"(?:- ?|\d{1,2}[.)] )?\t?([a-z][a-z_ ()/]{0,28})(?: \d{1,2})?[:=][ \t]*([^:]{1,80})", re.IGNORECASE
)
_FIELD_ROLES = AMOUNTS - {Role.ORDERED} | {Role.NAME, Role.CODE, Role.SIZE, Role.MEASURE, Role.PRICE, Role.OWN_PRICE}
_FIELD_WORDS = 3


def flatten(lines: list[str]) -> list[str]:
    """The same mail with every item on a line of its own, and every wrapped sentence on one line."""
    lines = [piece for line in lines for piece in _unbraced(line)]
    lines = [re.sub(r"[ \t]*\|[ \t]*", ", ", line.strip("| \t")).replace("\t", " ") for line in _untabled(lines)]
    return _unwrapped(_unrecorded(lines))


def _unbraced(line: str) -> list[str]:
    """JSON as lines of "key: value". It is not parsed, because what agents write is often not valid."""
    if not _JSON.search(line):
        return [line]
    pieces = (re.sub(r"""["]|(?<!\w)'|'(?!\w)""", "", piece).strip() for piece in _JSON_BREAK.split(line))
    return [piece for piece in pieces if piece]


def _untabled(lines: list[str]) -> Iterator[str]:
    delimiter, headings = "", list[tuple[Role, str]]()
    for line in lines:
        if headings and _RULE.fullmatch(line):
            continue
        if headings and len(values := _cells(line, delimiter)) == len(headings):
            yield list_line([(role, (heading, value)) for (role, heading), value in zip(headings, values, strict=True)])
        elif header := _header(line):
            delimiter, headings = header
        else:
            headings = headings if delimiter in line else []
            yield line


def _header(line: str) -> tuple[str, list[tuple[Role, str]]] | None:
    delimiter = next((delimiter for delimiter in _DELIMITERS if delimiter in line), None)
    if not delimiter or len(line) > 300 or re.search(r"[:?] ?\S|\.$", line):
        return None
    headings = [(role_of(cell), cell) for cell in _cells(line, delimiter)]
    roles = {role for role, _ in headings}
    terse = all(len(cell.split()) <= 5 and not cell[:1].isdigit() for _, cell in headings)
    has_figures = roles & (AMOUNTS | {Role.PRICE, Role.OWN_PRICE, Role.IGNORED})
    return (delimiter, headings) if terse and roles & {Role.NAME, Role.CODE} and has_figures else None


def _cells(line: str, delimiter: str) -> list[str]:
    line = re.sub(r'"([^"]{0,200})"', lambda quoted: quoted[1].replace(delimiter, " "), line)
    return [cell.strip() for cell in line.removeprefix("|").removesuffix("|").split(delimiter)]


def _unrecorded(lines: list[str]) -> list[str]:
    """Gather runs of "Product: ..." and "Quantity: ..." lines."""
    done: list[str] = []
    record: Row = []
    for line in lines:
        field = _field(line)
        if not field or any(field[0] is role for role, _ in record):
            _close(record, done)
        if field:
            record.append(field)
        else:
            done.append(line)
    _close(record, done)
    return done


def _field(line: str) -> tuple[Role, Cell] | None:
    field = _FIELD.fullmatch(line)
    if not field or len(field[1].split()) > _FIELD_WORDS or field[1].lower().startswith("total"):
        return None
    role, value = role_of(field[1]), field[2].strip()
    is_figure = re.match(r"[-$]?\d", value) and len(value.split()) <= 6
    fits = role in (Role.NAME, Role.CODE, Role.SIZE, Role.MEASURE) or (role in _FIELD_ROLES and is_figure)
    is_label = role is not Role.NAME or re.fullmatch(
        r"(?:(?:item|product)[ _]?)?(?:name|description)?", field[1].lower()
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
        if paragraphs and _runs_on(paragraphs[-1][-1], line):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    return [" ".join(paragraph) for paragraph in paragraphs]


def _runs_on(line: str, following: str) -> bool:
    cut_short = len(line) >= WRAP_WIDTH and line[-1] not in ".!?:)" and not BULLET.match(line)
    dangles = re.search(r"\b(?:of|and|the|\d+)$", line[-12:]) is not None
    return cut_short and following[:1].isalnum() and not BULLET.match(following) and (following[0].islower() or dangles)
