"""Which process owns which run. Each holds one lock while it lives, and writes its token on the runs that it takes."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from sqlalchemy import ColumnElement, select, update

from vendsim.core.errors import INTERRUPTED, InputError
from vendsim.core.secrets import redact
from vendsim.core.text import clean
from vendsim.store.database import Store, StoreFailed
from vendsim.store.journal import Journal
from vendsim.store.runs import Status
from vendsim.store.tables import runs


@dataclass(frozen=True)
class Owner:
    store: Store
    token: int
    batch: int
    """Shared by the processes of one command, so that a run which one of them gave up is not tried by the rest."""

    def outstanding(self) -> dict[int, bool]:
        """Each run that this batch may yet take, and whether it is free now."""
        self.store.pause_abandoned()
        query = select(runs.c.run_id, runs.c.owner).where(self._untried() | runs.c.owner.is_not(None))
        return {run_id: owner is None for run_id, owner in self.store.table(query)[1]}

    def take(self, run_id: int) -> Journal | None:
        """The run's journal, unless another has the run or this batch is done with it."""
        free = update(runs).where(runs.c.run_id == run_id, runs.c.owner.is_(None), self._untried())
        mine = {"status": "running", "error": None, "owner": self.token, "batch": self.batch}
        with self.store.write() as connection:
            return Journal(self.store, run_id, self.token) if connection.execute(free, mine).rowcount else None

    def give_up(self, run_id: int, status: Status, error: str) -> None:
        mine = update(runs).where(runs.c.run_id == run_id, runs.c.owner == self.token)
        with self.store.write() as connection:
            connection.execute(mine, {"status": status, "error": clean(redact(error)), "owner": None})

    def _untried(self) -> ColumnElement[bool]:
        return (runs.c.status != "finished") & runs.c.batch.is_distinct_from(self.batch)


@contextmanager
def owning(store: Store, batch: int | None = None) -> Iterator[Owner]:
    """Runs that are still held at the end are paused, and their journals take no more."""
    with store.presence() as token:
        try:
            yield Owner(store, token, batch or token)
        finally:
            with suppress(StoreFailed):  # Then whoever next opens the store does it.
                store.pause_owned(token, INTERRUPTED)


@contextmanager
def holding(store: Store, run_id: int) -> Iterator[Journal]:
    """For one run outside a batch."""
    with owning(store) as owner:
        if (journal := owner.take(run_id)) is None:
            raise InputError(f"Run {run_id} has finished, or another command is running it.")
        yield journal
