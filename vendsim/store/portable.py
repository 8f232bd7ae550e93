"""One run with all its rows, as it travels between stores. A new table in `tables.py` needs no code here."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Table, select

from vendsim.core import plugins
from vendsim.store import runs, sources, tables
from vendsim.store.database import Row, Store
from vendsim.store.runs import StoredRun

_IN_STORED_RUN = (tables.runs, tables.seats, tables.scenarios)
TRAVELLING = {
    table.name: table
    for table in tables.metadata.tables.values()
    if ("run_id" in table.c or table in tables.SHARED) and table not in _IN_STORED_RUN
}
_OF_ITS_OWN_STORE = ("owner", "batch", "lease_number", "budget_id")


class Batch(NamedTuple):
    table: Table
    rows: list[Row]


class PortableRun(NamedTuple):
    stored: StoredRun
    batches: Iterable[Batch]
    """The rest of its rows. They are read as they are needed, and only once."""


def read(store: Store, run_id: int) -> PortableRun:
    """`store` should be a snapshot, since the run may be under way."""
    return PortableRun(detached(runs.load(store, run_id, or_question=True)), _batches(store, run_id))


def detached(stored: StoredRun) -> StoredRun:
    """With nothing that ties it to a machine: no lease, no path of code to run, and no address to send a key to."""
    stored = sources.with_references(stored, plugins.detached)
    run: Row = stored.run | dict.fromkeys(_OF_ITS_OWN_STORE) | {"imported": True}
    run["transport"] = json.dumps(json.loads(run["transport"]) | {"api_base": None})
    options = json.loads(run.get("options") or "{}")
    if options.get("scoring", {}).pop("judge_api_base", None):
        run["options"] = json.dumps(options)
    if run["status"] == "running":
        run["status"] = "paused"
    return stored._replace(run=run, agents=list(map(_without_folder, stored.agents)))


def insert(connection: Connection, run: PortableRun, run_id: int | None) -> int:
    """Under this id, or with None, under the next free one."""
    stored = run.stored
    row = {name: value for name, value in stored.run.items() if name != "run_id"}
    if run_id is not None:
        row["run_id"] = run_id
    new_id: int = connection.execute(tables.runs.insert().returning(tables.runs.c.run_id), row).scalar_one()
    _insert(connection, Batch(tables.scenarios, [{"hash": row["scenario_hash"], "settings": stored.scenario}]), new_id)
    _insert(connection, Batch(tables.seats, stored.agents), new_id)
    for batch in run.batches:
        _insert(connection, batch, new_id)
    return new_id


def _without_folder(agent: Row) -> Row:
    """A command with no stored script is then started in the working folder."""
    settings = json.loads(agent["settings"])
    folder = settings.pop("command_folder", None)
    return agent | {"settings": json.dumps(settings)} if folder and not plugins.is_detached(Path(folder)) else agent


def _batches(store: Store, run_id: int) -> Iterator[Batch]:
    own: ColumnElement[bool]
    for table in TRAVELLING.values():
        if table in tables.SHARED:
            reference = tables.SHARED[table]
            [key] = table.primary_key
            own = key.in_(select(reference).where(reference.table.c.run_id == run_id))
        else:
            own = table.c.run_id == run_id
        if rows := store.rows(select(table).where(own).order_by(*table.primary_key)):
            yield Batch(table, rows)


def _insert(connection: Connection, batch: Batch, run_id: int) -> None:
    table = batch.table
    if table in tables.SHARED:
        [key] = table.primary_key
        rows = [row for row in batch.rows if not connection.execute(select(key).where(key == row[key.name])).first()]
    else:
        rows = [row | {"run_id": run_id} for row in batch.rows]
    if rows:
        connection.execute(table.insert(), rows)
