"""Adding the runs of one store to another. Each run is one transaction, and one that is there already is recognised."""

from collections.abc import Iterator
from itertools import count
from typing import Literal, NamedTuple

from sqlalchemy import select

from vendsim.store import portable, runs, tables
from vendsim.store.database import Row, Store
from vendsim.store.history import History
from vendsim.store.portable import PortableRun
from vendsim.store.runs import StoredRun

Outcome = Literal["added", "new repeat", "advanced", "present"]


class Merged(NamedTuple):
    their_id: int
    our_id: int
    experiment: str
    outcome: Outcome
    is_finished: bool


def merge(source: Store, target: Store) -> Iterator[Merged]:
    merger = _Merger(target)
    for (run_id,) in source.table(select(tables.runs.c.run_id).order_by(tables.runs.c.run_id))[1]:
        with source.snapshot() as frozen:
            merged = merger.add(frozen, run_id)
        yield merged


class _Merger:
    """For the runs of one source, parents first."""

    def __init__(self, target: Store) -> None:
        self._target = target
        self._our_ids: dict[int, int] = {}
        self._claimed: set[int] = set()

    def add(self, source: Store, run_id: int) -> Merged:
        run = portable.read(source, run_id)
        theirs = self._under_our_parent(run.stored)
        outcome: Outcome
        # The lock is taken before anything is looked up, so that two merges at once cannot both add a run.
        with self._target.write() as connection:
            holder = self._holder_of(theirs)
            twin = self._twin_of(theirs, holder, source)
            if twin is None:
                outcome = "new repeat" if holder else "added"
                placed = self._as_new_repeat(theirs) if holder else theirs
                our_id = portable.insert(connection, PortableRun(placed, run.batches), None)
            elif self._is_behind(twin, theirs, source):
                outcome = "advanced"
                our_id = twin["run_id"]
                advanced = _advanced(runs.load(self._target, our_id, or_question=True), theirs)
                runs.delete_rows(connection, our_id)
                portable.insert(connection, PortableRun(advanced, run.batches), our_id)
            else:
                outcome = "present"
                our_id = twin["run_id"]
        self._our_ids[run_id] = our_id
        self._claimed.add(our_id)
        return Merged(
            their_id=run_id,
            our_id=our_id,
            experiment=theirs.run["experiment"],
            outcome=outcome,
            is_finished=theirs.run["status"] == "finished",
        )

    def _under_our_parent(self, theirs: StoredRun) -> StoredRun:
        parent = theirs.run["parent_run_id"]
        if parent is None:
            return theirs
        if parent not in self._our_ids:  # It was deleted. Here its id may be another run's, but no id is negative.
            return theirs._replace(run=theirs.run | {"parent_run_id": -abs(parent)})
        return _renamed(theirs, parent_run_id=self._our_ids[parent])

    def _holder_of(self, stored: StoredRun) -> Row | None:
        """Our run with this identity."""
        found = self._target.rows(select(tables.runs).where(tables.runs.c.identity == stored.run["identity"]))
        return found[0] if found else None

    def _twin_of(self, theirs: StoredRun, holder: Row | None, source: Store) -> Row | None:
        """Our copy of their run. An earlier merge, in either direction, may have given it another repeat."""
        is_scripted = all(agent["scripted"] for agent in theirs.agents)
        others = [] if is_scripted and not holder else self._other_repeats(theirs)
        if not holder and not others:
            return None
        history = History(source, theirs.run["run_id"])
        if not history.length:
            return holder
        # No run of ours stands for two of theirs, however alike those are.
        free = [ours for ours in [holder, *others] if ours and ours["run_id"] not in self._claimed]
        for ours in free:
            if History(self._target, ours["run_id"]).is_copy_of(history):
                return ours
        is_alike = holder and holder in free and History(self._target, holder["run_id"]).agrees_with(history)
        return holder if is_alike else None

    def _other_repeats(self, theirs: StoredRun) -> list[Row]:
        found = {}
        for start in (0, theirs.run["repeat"] + 1):
            for repeat in count(start):
                if not (ours := self._holder_of(_renamed(theirs, repeat=repeat))):
                    break
                if repeat != theirs.run["repeat"]:
                    found[repeat] = ours
        return list(found.values())

    def _as_new_repeat(self, theirs: StoredRun) -> StoredRun:
        """Both were paid for, and each is as good a sample of that seed as the other."""
        later = (_renamed(theirs, repeat=repeat) for repeat in count(theirs.run["repeat"] + 1))
        return next(placed for placed in later if not self._holder_of(placed))

    def _is_behind(self, ours: Row, theirs: StoredRun, source: Store) -> bool:
        if ours["status"] == "finished" or ours["owner"] is not None:
            return False
        if theirs.run["status"] == "finished":
            return True
        return History(self._target, ours["run_id"]).length < History(source, theirs.run["run_id"]).length


def _renamed(stored: StoredRun, **changes: int) -> StoredRun:
    run: Row = stored.run | changes
    agents = [(agent["agent"], agent["agent_hash"]) for agent in stored.agents]
    world = (run["scenario_hash"], run["seed"], run["repeat"], run["parent_run_id"], run["fork_day"])
    return stored._replace(run=run | {"identity": runs.identity_of(run["experiment"], agents, world)})


def _advanced(ours: StoredRun, theirs: StoredRun) -> StoredRun:
    """Their progress, under our settings, which say where our code and server are."""
    run = ours.run | {name: theirs.run[name] for name in ("status", "error")}
    run["code_changed"] = ours.run["code_changed"] or theirs.run["code_changed"]
    agents = [new | {"settings": old["settings"]} for old, new in zip(ours.agents, theirs.agents, strict=True)]
    return ours._replace(run=run, agents=agents)
