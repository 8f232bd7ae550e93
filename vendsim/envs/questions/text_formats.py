"""Records in JSON Lines, a JSON array or CSV, each with its place. One that cannot be read is a ValueError."""

import csv
import json
import re
from collections.abc import Collection, Iterator
from io import StringIO
from typing import Any

from vendsim.core.errors import InputError
from vendsim.envs.questions.numerals import TableNumbers

PlacedRecords = Iterator[tuple[str, Any]]
MAX_LINES_ABOVE_HEADER = 20
_CODE_FENCE = "```"  # Left in by a copy from a chat or a README.
_DELIMITERS = ",;\t|"
_TRUTH_COLUMNS = ("ground_truth", "answer")


def records_in_text(source: str, text: str, fields: Collection[str]) -> PlacedRecords:
    """`fields` are the names that a record is expected to have, by which a table's header is found."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if source.lower().endswith((".csv", ".tsv")):
        return _table(source, text, fields)
    if text.lstrip().startswith(("[", "{\n")):  # An array, or one indented record.
        return _json_value(source, text)
    return _json_lines(source, text)


def _json_lines(source: str, text: str) -> PlacedRecords:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip() and not line.startswith(_CODE_FENCE):
            yield f"{source}:{number}", _json_line(line)


def _json_line(line: str) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError) as error:
        return ValueError(f"this line is not JSON ({_cause(error)}). Write each record on one line")


def _json_value(source: str, text: str) -> PlacedRecords:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        fix = "Write one array of records, or each record on one line"
        raise InputError(f"{source}:{getattr(error, 'lineno', 1)}: not JSON ({_cause(error)}). {fix}.") from None
    for number, record in enumerate(value if isinstance(value, list) else [value], 1):
        yield f"{source}, record {number}", record


def _cause(error: Exception) -> str:
    return f"{error.msg} at column {error.colno}" if isinstance(error, json.JSONDecodeError) else "too large"


def _table(source: str, text: str, fields: Collection[str]) -> PlacedRecords:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))  # A context can be a whole book.
    lines = StringIO(text).readlines() or [""]
    above = _lines_above_header(lines, fields)
    header = lines[above]
    delimiter = max(_DELIMITERS, key=header.count)
    numbers = TableNumbers(has_semicolons=delimiter == ";")
    reader = csv.reader(lines[above:], delimiter=delimiter, skipinitialspace=f"{delimiter} " in header, strict=True)
    try:
        names = [_column_name(cell, fields) for cell in next(reader)]
        if repeated := [name for name in names if name and names.count(name) > 1]:
            raise InputError(f"{source} has two columns named {repeated[0]!r}.")
        for number, cells in enumerate(reader, above + 2):
            if "".join(cells).strip() not in ("", _CODE_FENCE):
                place = f"{source}, row {number}"
                yield place, _record(names, cells, numbers, place)
    except csv.Error as error:
        line = above + reader.line_num
        raise InputError(f"{source}:{line}: not CSV ({error}). Check its quotation marks.") from None


def _lines_above_header(lines: list[str], fields: Collection[str]) -> int:
    """Such as a title, or Excel's sep=. The header is the first line that names two fields, or else the first."""
    for index, line in enumerate(lines[: MAX_LINES_ABOVE_HEADER + 1]):
        names = {_column_name(cell.strip().strip('"'), fields) for cell in re.split(f"[{_DELIMITERS}]", line)}
        if len(names.intersection(fields)) >= 2:
            return index
    return next((index for index, line in enumerate(lines) if line.strip(",; \t\n")), 0)


def _column_name(cell: str, fields: Collection[str]) -> str:
    """A field may be written in words, as in "Ground Truth" or "groundTruth"."""
    name = cell.strip().lower()
    letters = re.sub(r"[\s_-]+", "", name)
    return next((field for field in fields if field.replace("_", "") == letters), name)


def _record(names: list[str], cells: list[str], numbers: TableNumbers, place: str) -> dict[str, str] | ValueError:
    if len(cells) != len(names):
        fix = "Start with the header, and put text with commas in quotation marks"
        return ValueError(f"this row has {len(cells)} cells, but the header has {len(names)}. {fix}")
    record = {name: cell for name, cell in zip(names, cells, strict=True) if name and cell}
    for name in record.keys() & _TRUTH_COLUMNS:
        try:
            record[name] = numbers.read(record[name], place)
        except ValueError as problem:
            return ValueError(f"{name} {problem}")
    return record
