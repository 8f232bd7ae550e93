"""Reading a question set from a text file, Parquet or the Hugging Face hub. A bad record is named by its place."""

import json
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from vendsim.core.errors import InputError, require
from vendsim.core.files import decode
from vendsim.core.text import shorten
from vendsim.core.tool import cause_of
from vendsim.envs.questions.question import Question
from vendsim.envs.questions.text_formats import PlacedRecords, records_in_text

Record = TypeVar("Record", bound=BaseModel)
Fields = dict[str, Any]
QUESTION_FIELDS = (*Question.model_fields, "documents")
MAX_PROBLEMS_SHOWN = 10
_HUB_NAME = re.compile(r"hf:(?P<name>[\w./-]+)(:(?P<config>[\w.-]+))?(:(?P<split>[\w.-]+))?")
_PLAINER = {"missing": "is missing", "string_pattern_mismatch": "is empty", "string_type": "must be text"}


def read_questions(
    source: str, check: Callable[[Question], None] = lambda question: None, domain: str | None = None
) -> list[Question]:
    """`check` raises ValueError for a question that cannot be used. `domain` is that of a record which names none."""
    return read_records(source, "test", QUESTION_FIELDS, question_parser(check, domain))


def question_parser(check: Callable[[Question], None], domain: str | None) -> Callable[[Fields, str], Question]:
    places: dict[tuple[str, str], str] = {}

    def parse(fields: Fields, place: str) -> Question:
        question = validated(fields | {"domain": domain} if domain and not fields.get("domain") else fields, Question)
        first = places.setdefault((question.domain, question.id), place)
        if first != place:
            raise ValueError(f"id {question.id!r} is already used at {first}")
        check(question)
        return question

    return parse


def name_of(source: str) -> str:
    """A data set's config, or a file's name. The paper's code takes that for the domain of a record with none."""
    parts = _HUB_NAME.fullmatch(source)
    return parts["config"] or "" if parts else Path(source).stem


def read_records(
    source: str, split: str, field_names: Collection[str], parse: Callable[[Fields, str], Record]
) -> list[Record]:
    """`split` is that of a data set on the hub, unless its name gives one.

    `parse` is given each record's fields and place, and raises ValueError for one that cannot be used."""
    records = []
    problems = []
    for place, found in _records_in(source, split, field_names):
        try:
            records.append(parse(_fields_of(found), place))
        except InputError:
            raise
        except ValueError as problem:
            problems.append(f"{place}: {problem}.")
    if more := len(problems[MAX_PROBLEMS_SHOWN:]):
        problems[MAX_PROBLEMS_SHOWN:] = [f"... and {more:,} more."]
    if problems or not records:
        raise InputError("\n".join(problems) or f"{source} holds no questions.")
    return records


def _records_in(source: str, split: str, fields: Collection[str]) -> PlacedRecords:
    """Each with its place. A line that cannot be read is given as the ValueError that says why."""
    if source.startswith("hf:"):
        return _rows(source, _from_hub(source, split))
    path = Path(source).expanduser()
    try:
        data = path.read_bytes()
    except OSError as error:
        hint = " For a data set on the hub, write hf:OWNER/NAME:CONFIG." if not path.suffix else ""
        raise InputError(f"{source} cannot be read: {error.strerror}.{hint}") from None
    if data.startswith(b"PAR1"):
        return _rows(source, _from_parquet(source, data))
    return records_in_text(source, decode(data, path), fields)


def _rows(source: str, rows: list[Any]) -> PlacedRecords:
    return ((f"{source}, row {number}", row) for number, row in enumerate(rows, 1))


def _from_parquet(source: str, data: bytes) -> list[Any]:
    arrow = require("pyarrow", "tasks")
    parquet = require("pyarrow.parquet", "tasks")
    try:
        return list(parquet.read_table(arrow.BufferReader(data)).to_pylist())
    except (arrow.ArrowException, OSError) as error:
        raise InputError(f"{source} cannot be read as Parquet: {shorten(str(error), 200)}") from None


def _from_hub(source: str, split: str) -> list[Any]:
    parts = _HUB_NAME.fullmatch(source)
    if not parts:
        raise InputError(f"{source} must be hf:OWNER/NAME, hf:OWNER/NAME:CONFIG or hf:OWNER/NAME:CONFIG:SPLIT.")
    datasets = require("datasets", "tasks")
    try:
        return list(datasets.load_dataset(parts["name"], parts["config"], split=parts["split"] or split))
    except Exception as error:  # It raises many kinds, from several libraries.
        raise InputError(f"{source} cannot be loaded: {shorten(str(error), 400)}") from None


def _fields_of(record: Any) -> Fields:
    if isinstance(record, ValueError):
        raise record
    if not isinstance(record, dict):
        raise ValueError("a record must be one JSON object")
    # The paper's training files are converted for verl, which wraps each record in another.
    inner: Any = record.get("extra_info")
    with suppress(ValueError, TypeError, RecursionError):
        inner = json.loads(inner)
    is_wrapped = "problem_statement" not in record and isinstance(inner, dict) and "problem_statement" in inner
    return dict(inner) if is_wrapped else record


def validated(record: Fields, kind: type[Record]) -> Record:
    if record and record.keys().isdisjoint(kind.model_fields):
        needed = ", ".join(name for name, field in kind.model_fields.items() if field.is_required())
        raise ValueError(f"a record needs {needed} at its top level, but this has {shorten(', '.join(record), 80)}")
    try:
        return kind.model_validate(json.loads(json.dumps(record, default=str)))
    except ValidationError as error:
        raise ValueError("; ".join(map(_explain, error.errors()[:4]))) from None


def _explain(problem: ErrorDetails) -> str:
    field = shorten(".".join(map(str, problem["loc"])), 80)
    return f"{field} {_PLAINER.get(problem['type']) or cause_of(problem)}".lstrip()
