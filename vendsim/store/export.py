"""The views as files. They are read a few runs at a time, since a night's messages may not fit in memory."""

import csv
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vendsim.core.errors import InputError, did_you_mean, require
from vendsim.core.files import replacing
from vendsim.store.selection import Selection
from vendsim.store.views import VIEWS

RUNS_A_READ = 10
_ORDER = ("item", "txn", "order_id", "email_id", "step", "day", "first_day", "thread", "position", "product", "account")
_FORMULA_STARTS = ("=", "+", "-", "@")


@dataclass
class _Sheet:
    runs: Selection
    view: str
    rows: int = 0

    @property
    def columns(self) -> list[str]:
        return self.runs.only().table(self.view)[0]

    def __iter__(self) -> Iterator[list[list[Any]]]:
        columns = self.columns
        keys = self.runs.keys
        self.rows = 0
        order = ", ".join(column for column in _ORDER if column in columns)
        for start in range(0, len(keys), RUNS_A_READ):
            rows = self.read(self.runs.only(*keys[start : start + RUNS_A_READ]), order)
            self.rows += len(rows)
            # SQLite has no true or false, and both stores should give the same file.
            yield [[int(cell) if isinstance(cell, bool) else cell for cell in row] for row in rows]

    def read(self, runs: Selection, order: str) -> list[tuple[Any, ...]]:
        return runs.table(self.view, order=order)[1]


class _MessageSheet(_Sheet):
    """With each message's tool calls, which SQLite and PostgreSQL have no one way to take out of their JSON."""

    @property
    def columns(self) -> list[str]:
        return [*super().columns, "tool_calls", "tool_call_id"]

    def read(self, runs: Selection, order: str) -> list[tuple[Any, ...]]:
        own = " AND ".join(f"m.{name} = v_messages.{name}" for name in ("run_id", "operator", "thread", "position"))
        _, rows = runs.table(self.view, f"*, (SELECT m.extra FROM messages m WHERE {own}) AS extra", order)
        return [(*row[:-1], *_calls_and_id(json.loads(row[-1] or "{}"))) for row in rows]


def _calls_and_id(extra: dict[str, Any]) -> tuple[str | None, str | None]:
    calls = [{name: call[name] for name in ("id", "name", "arguments")} for call in extra.get("calls", ())]
    return json.dumps(calls) if calls else None, extra.get("answers")


def export(runs: Selection, folder: Path, kind: str, views: Sequence[str] = ()) -> Iterator[tuple[Path, int]]:
    """Yields each file as it is written, with its number of rows."""
    check_choices("--view", views, list(VIEWS))
    if kind == "parquet":
        require("pyarrow", "parquet")
    for view in dict.fromkeys(views or VIEWS):
        sheet = _MessageSheet(runs, view) if view == "v_messages" else _Sheet(runs, view)
        path = folder / f"{view}.{kind}"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with replacing(path) as draft:
                WRITERS[kind](sheet, draft)
        except OSError as error:
            raise InputError(f"--out: {path} cannot be written: {error.strerror or error}.") from None
        yield path, sheet.rows


def check_choices(flag: str, given: Sequence[str], known: list[str]) -> None:
    for name in given:
        if name not in known:
            raise InputError(f"{flag}: {name!r} is not one of {', '.join(known)}.{did_you_mean(name, known)}")


def _write_csv(sheet: _Sheet, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(sheet.columns)
        for rows in sheet:
            writer.writerows(map(_as_text, row) for row in rows)


def _as_text(cell: object) -> object:
    """A spreadsheet would run a model's words as a formula, but not after an apostrophe."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS) else cell


def _write_jsonl(sheet: _Sheet, path: Path) -> None:
    columns = sheet.columns
    with path.open("w", encoding="utf-8", newline="") as file:
        for rows in sheet:
            file.writelines(json.dumps(dict(zip(columns, row, strict=True))) + "\n" for row in rows)


def _write_parquet(sheet: _Sheet, path: Path) -> None:
    arrow = require("pyarrow", "parquet")
    parquet = require("pyarrow.parquet", "parquet")
    columns = sheet.columns

    def tables(schema: Any = None) -> Iterator[Any]:
        for rows in filter(None, sheet):
            yield arrow.Table.from_pydict(dict(zip(columns, zip(*rows, strict=True), strict=True)), schema)

    # A view's columns have no declared types in SQLite, and the first runs may hold only nulls. So read it twice.
    untyped = arrow.schema([(column, arrow.null()) for column in columns])
    schema = arrow.unify_schemas([untyped, *(table.schema for table in tables())], promote_options="permissive")
    with path.open("wb") as file, parquet.ParquetWriter(file, schema) as writer:
        for table in tables(schema):
            writer.write_table(table)


WRITERS = {"csv": _write_csv, "jsonl": _write_jsonl, "parquet": _write_parquet}
