"""Records in JSON Lines, a JSON array or CSV, each with its place. One that cannot be read is a ValueError."""

import codecs
import csv
import json
from collections.abc import Iterator
from io import StringIO
from typing import Any

from vendsim.core.errors import InputError

Placed = Iterator[tuple[str, Any]]


def records_in_text(source: str, data: bytes) -> Placed:
    text = _text(source, data)
    if source.lower().endswith((".csv", ".tsv")):
        return _table(source, text)
    # Over several lines, as an indented file has it, or an array on one.
    is_one_value = text.lstrip().startswith(("[", "{\n"))
    return _whole(source, text) if is_one_value else _lines(source, text)


def _text(source: str, data: bytes) -> str:
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))  # As PowerShell writes it.
    try:
        return StringIO(data.decode("utf-16" if wide else "utf-8-sig"), newline=None).read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{source}:{line}: this is not UTF-8 text. Save it as JSON Lines or CSV, in UTF-8.") from None


def _lines(source: str, text: str) -> Placed:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip() and not line.startswith("```"):  # A fence is left in by a copy from a chat or a README.
            yield f"{source}:{number}", _decoded(line)


def _decoded(line: str) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError) as error:
        return ValueError(f"this line is not JSON ({_fault(error)}). Write each record on one line")


def _whole(source: str, text: str) -> Placed:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        mend = "Write one array of records, or each record on one line"
        raise InputError(f"{source}:{getattr(error, 'lineno', 1)}: not JSON ({_fault(error)}). {mend}.") from None
    for number, record in enumerate(value if isinstance(value, list) else [value], 1):
        yield f"{source}, record {number}", record


def _fault(error: Exception) -> str:
    return f"{error.msg} at column {error.colno}" if isinstance(error, json.JSONDecodeError) else "too large"


def _table(source: str, text: str) -> Placed:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))  # A context can be a whole book.
    delimiter = max(",;\t", key=text.lstrip().partition("\n")[0].count)
    reader = csv.reader(StringIO(text), delimiter=delimiter, strict=True)
    rows = ((number, cells) for number, cells in enumerate(reader, 1) if any(map(str.strip, cells)))
    try:
        names = [name.strip().lower() for name in next(rows, (0, []))[1]]
        if repeated := [name for name in names if name and names.count(name) > 1]:
            raise InputError(f"{source} has two columns named {repeated[0]!r}.")
        for number, cells in rows:
            yield f"{source}, row {number}", _named(names, cells)
    except csv.Error as error:
        raise InputError(f"{source}:{reader.line_num}: not CSV ({error}). Check its quotation marks.") from None


def _named(names: list[str], cells: list[str]) -> dict[str, str] | ValueError:
    if len(cells) != len(names):
        mend = "Start with the header, and put text with commas in quotation marks"
        return ValueError(f"this row has {len(cells)} cells, but the header has {len(names)}. {mend}")
    return {name: cell for name, cell in zip(names, cells, strict=True) if name and cell}
