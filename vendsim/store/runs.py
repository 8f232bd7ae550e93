"""Planning, finding and deleting runs."""

import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection, bindparam, delete, select, update

from vendsim.core.errors import InputError
from vendsim.core.settings import fingerprint
from vendsim.store.database import Row, Store
from vendsim.store.sources import SourceKeeper
from vendsim.store.tables import SHARED, metadata, runs, scenarios, seats

Status = Literal["planned", "running", "paused", "failed", "finished"]


class StoredRun(NamedTuple):
    run: Row
    agents: list[Row]
    scenario: str
    """Its settings, as JSON."""


def identity_of(experiment: str, agents: Iterable[tuple[str, str]], world: Sequence[object]) -> str:
    """`agents` are names and hashes. `world` is the task's hash, seed, repeat, parent and day of the fork."""
    return fingerprint([experiment, [(PurePath(name).name, digest) for name, digest in agents], world])


def plan(store: Store, planned: Iterable[StoredRun]) -> list[int]:
    """Add the runs that the store does not have yet. Returns the ids of all of them."""
    now = time.time()
    with store.write() as connection:
        keeper = SourceKeeper(connection)
        return [_plan(connection, run, now, keeper) for run in planned]


def load(store: Store, run_id: int, or_question: bool = False) -> StoredRun:
    found = store.rows(select(runs).where(runs.c.run_id == run_id)) if 0 < run_id < 2**31 else []
    if not found:
        raise InputError(f"{store.location} has no run {run_id}. `vendsim runs --all` lists them.")
    if found[0]["question"] is not None and not or_question:
        raise InputError(
            f"Run {run_id} answers a question, and this command is for shops. `vendsim show {run_id}` shows it."
        )
    agents = store.rows(select(seats).where(seats.c.run_id == run_id).order_by(seats.c.operator))
    [scenario] = store.rows(select(scenarios.c.settings).where(scenarios.c.hash == found[0]["scenario_hash"]))
    return StoredRun(found[0], agents, scenario["settings"])


def unfinished(store: Store, run_ids: Iterable[int]) -> list[int]:
    found = {run_id for (run_id,) in store.table(select(runs.c.run_id).where(runs.c.status != "finished"))[1]}
    return [run_id for run_id in run_ids if run_id in found]


def identities(store: Store, experiment: str) -> dict[int, str]:
    """Of its runs, oldest first."""
    query = select(runs.c.run_id, runs.c.identity).where(runs.c.experiment == experiment)
    return {row["run_id"]: row["identity"] for row in store.rows(query.order_by(runs.c.run_id))}


def on_questions(store: Store, experiment: str | None) -> list[int]:
    """The runs that answer questions, which no selection by flags includes. With no experiment, those of all."""
    query = select(runs.c.run_id).where(runs.c.question.is_not(None)).order_by(runs.c.run_id)
    if experiment is not None:
        query = query.where(runs.c.experiment == experiment)
    return [run_id for (run_id,) in store.table(query)[1]]


def latest_experiment(store: Store) -> str | None:
    """Whether of questions or of shops."""
    latest = store.rows(select(runs.c.experiment).order_by(runs.c.requested_at.desc()).limit(1))
    return latest[0]["experiment"] if latest else None


def only_compute(store: Store, run_ids: Iterable[int]) -> bool:
    """Whether these runs never wait for a model: their agents are scripted, and their suppliers go by rule."""
    asks_a_model = ~seats.c.scripted | scenarios.c.settings.contains('"supplier_model"', autoescape=True)
    query = select(runs.c.run_id).where(seats.c.run_id == runs.c.run_id, scenarios.c.hash == runs.c.scenario_hash)
    waiting = store.table(query.where(runs.c.status != "finished", asks_a_model))[1]
    return {run_id for (run_id,) in waiting}.isdisjoint(run_ids)


def amend(store: Store, amended: Mapping[int, StoredRun], code_changed: Iterable[int]) -> None:
    """Store new addresses for these runs, and for those in `code_changed`, the identity of their new code."""
    with store.write() as connection:
        for run_id, planned in amended.items():
            connection.execute(update(runs).where(runs.c.run_id == run_id), {"transport": planned.run["transport"]})
        keeper = SourceKeeper(connection)
        for run_id in code_changed:
            _accept_new_code(connection, run_id, amended[run_id])
            keeper.keep(run_id, amended[run_id])


def move_code(store: Store, moved: Iterable[StoredRun]) -> None:
    """Store these runs' settings, which differ from the stored ones only in where their code lies."""
    with store.write() as connection:
        for stored in moved:
            _keep_scenario(connection, stored)
            _keep_settings(connection, stored.run["run_id"], stored)


def reopen(store: Store, run_ids: Sequence[int]) -> None:
    """So that their answers are scored again."""
    one_run = update(runs).where(runs.c.run_id == bindparam("id"), runs.c.status == "finished").values(status="planned")
    if run_ids:
        with store.write() as connection:
            connection.execute(one_run, [{"id": run_id} for run_id in run_ids])


def remove(store: Store, run_ids: Sequence[int]) -> None:
    with store.write() as connection:
        _check_idle(connection, run_ids, "deleted")
        for run_id in run_ids:
            delete_rows(connection, run_id)
        for table, reference in SHARED.items():
            [key] = table.primary_key
            connection.execute(delete(table).where(key.not_in(select(reference).where(reference.is_not(None)))))


def delete_rows(connection: Connection, run_id: int) -> None:
    for table in metadata.tables.values():
        if "run_id" in table.c:
            connection.execute(delete(table).where(table.c.run_id == run_id))


def _plan(connection: Connection, planned: StoredRun, now: float, keeper: SourceKeeper) -> int:
    run = planned.run
    run_id: int | None = connection.scalar(select(runs.c.run_id).where(runs.c.identity == run["identity"]))
    _keep_scenario(connection, planned)
    if run_id is not None:
        _refresh(connection, run_id, planned, now, keeper)
        return run_id
    row: Mapping[str, Any] = run | {"status": "planned", "requested_at": now}
    new_id: int = connection.execute(runs.insert().returning(runs.c.run_id), row).scalar_one()
    connection.execute(seats.insert(), [agent | {"run_id": new_id} for agent in planned.agents])
    keeper.keep(new_id, planned)
    return new_id


def _keep_scenario(connection: Connection, planned: StoredRun) -> None:
    """One that is stored already is written again only if it differs, as when its plugin has moved."""
    digest = planned.run["scenario_hash"]
    stored = connection.scalar(select(scenarios.c.settings).where(scenarios.c.hash == digest))
    if stored is None:
        connection.execute(scenarios.insert(), {"hash": digest, "settings": planned.scenario})
    elif stored != planned.scenario:
        connection.execute(update(scenarios).where(scenarios.c.hash == digest), {"settings": planned.scenario})


def _refresh(connection: Connection, run_id: int, planned: StoredRun, now: float, keeper: SourceKeeper) -> None:
    """What cannot change a result, such as an address, a price or a file's place, follows the latest command."""
    this_run = runs.c.run_id == run_id
    status, options = connection.execute(select(runs.c.status, runs.c.options).where(this_run)).one()
    # The files that its code imports may have been edited since it finished. Its options name any scorer.
    keeper.keep(run_id, planned, replace=status != "finished" or options != planned.run.get("options"))
    connection.execute(update(runs).where(this_run), {"transport": planned.run.get("transport"), "requested_at": now})
    _keep_settings(connection, run_id, planned)


def _keep_settings(connection: Connection, run_id: int, planned: StoredRun) -> None:
    latest = {name: planned.run.get(name) for name in ("environment", "options", "imported")}
    connection.execute(update(runs).where(runs.c.run_id == run_id), latest)
    for agent in planned.agents:
        this_agent = update(seats).where(seats.c.run_id == run_id, seats.c.operator == agent["operator"])
        connection.execute(this_agent, {"settings": agent["settings"]})


def _accept_new_code(connection: Connection, run_id: int, planned: StoredRun) -> None:
    _check_idle(connection, [run_id], "given new code")
    identity = planned.run["identity"]
    if twin := connection.scalar(select(runs.c.run_id).where(runs.c.identity == identity, runs.c.run_id != run_id)):
        raise InputError(f"With its new code, run {run_id} would be the same as run {twin}. Delete one of them first.")
    _keep_scenario(connection, planned)
    hashes = {name: planned.run[name] for name in ("identity", "scenario_hash", "benchmark")}
    connection.execute(update(runs).where(runs.c.run_id == run_id), hashes | {"code_changed": True})
    for agent in planned.agents:
        this_agent = update(seats).where(seats.c.run_id == run_id, seats.c.operator == agent["operator"])
        connection.execute(this_agent, {"agent_hash": agent["agent_hash"]})


def _check_idle(connection: Connection, run_ids: Iterable[int], verb: str) -> None:
    if busy := set(connection.scalars(select(runs.c.run_id).where(runs.c.owner.is_not(None)))) & set(run_ids):
        raise InputError(f"Run {min(busy)} is running, so it cannot be {verb}. Stop the command that runs it.")
