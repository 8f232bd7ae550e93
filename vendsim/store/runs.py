"""Planning, finding and deleting runs."""

import time
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection, delete, select, update

from vendsim.core.errors import InputError
from vendsim.core.secrets import redact
from vendsim.core.text import clean
from vendsim.store.database import Row, Store
from vendsim.store.tables import metadata, runs, scenarios, seats

Status = Literal["planned", "running", "paused", "failed", "finished"]


class StoredRun(NamedTuple):
    run: Row
    seats: list[Row]
    scenario: str
    """Its settings, as JSON."""


def plan(store: Store, planned: Iterable[StoredRun]) -> list[int]:
    """Add the runs that the store does not have yet. Returns the ids of all of them."""
    now = time.time()
    with store.write() as connection:
        return [_plan(connection, run, now) for run in planned]


def load(store: Store, run_id: int) -> StoredRun:
    found = store.rows(select(runs).where(runs.c.run_id == run_id)) if 0 < run_id < 2**31 else []
    if not found:
        raise InputError(f"{store.location} has no run {run_id}. `vendsim runs --all` lists them.")
    players = store.rows(select(seats).where(seats.c.run_id == run_id).order_by(seats.c.operator))
    [scenario] = store.rows(select(scenarios.c.settings).where(scenarios.c.hash == found[0]["scenario_hash"]))
    return StoredRun(found[0], players, scenario["settings"])


def set_status(store: Store, run_id: int, status: Status, error: str | None = None) -> None:
    error = error and clean(redact(error))
    with store.write() as connection:
        connection.execute(update(runs).where(runs.c.run_id == run_id).values(status=status, error=error))


def remove(store: Store, run_ids: Sequence[int]) -> None:
    with store.write() as connection:
        for table in metadata.sorted_tables:
            for run_id in run_ids if "run_id" in table.c else ():
                connection.execute(delete(table).where(table.c.run_id == run_id))
        connection.execute(delete(scenarios).where(scenarios.c.hash.not_in(select(runs.c.scenario_hash))))


def _plan(connection: Connection, planned: StoredRun, now: float) -> int:
    run = planned.run
    run_id: int | None = connection.scalar(select(runs.c.run_id).where(runs.c.identity == run["identity"]))
    if run_id is not None:
        _refresh(connection, run_id, planned, now)
        return run_id
    if not connection.scalar(select(scenarios.c.hash).where(scenarios.c.hash == run["scenario_hash"])):
        connection.execute(scenarios.insert(), {"hash": run["scenario_hash"], "settings": planned.scenario})
    row: Mapping[str, Any] = run | {"status": "planned", "requested_at": now}
    new_id: int = connection.execute(runs.insert().returning(runs.c.run_id), row).scalar_one()
    connection.execute(seats.insert(), [seat | {"run_id": new_id} for seat in planned.seats])
    return new_id


def _refresh(connection: Connection, run_id: int, planned: StoredRun, now: float) -> None:
    """What cannot change a result, such as an address, a price or a file's place, follows the latest command."""
    connection.execute(
        update(runs).where(runs.c.run_id == run_id), {"requested_at": now, "transport": planned.run["transport"]}
    )
    for seat in planned.seats:
        this_seat = update(seats).where(seats.c.run_id == run_id, seats.c.operator == seat["operator"])
        connection.execute(this_seat, {"settings": seat["settings"]})
