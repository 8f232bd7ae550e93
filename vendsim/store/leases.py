"""Which process owns which run. Each holds one lock while it lives, and writes its token on the runs that it takes."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, func, select, update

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
            is_taken = connection.execute(free, mine | {"lease_number": _next_lease_number(connection)}).rowcount
        return Journal(self.store, run_id, self.token) if is_taken else None

    def give_up(self, run_id: int, status: Status, error: str) -> None:
        mine = update(runs).where(runs.c.run_id == run_id, runs.c.owner == self.token)
        with self.store.write() as connection:
            connection.execute(mine, {"status": status, "error": clean(redact(error)), "owner": None})

    def _untried(self) -> ColumnElement[bool]:
        return (runs.c.status != "finished") & runs.c.batch.is_distinct_from(self.batch)


def _next_lease_number(connection: Connection) -> int:
    """The clock keeps it growing when the run with the latest is deleted."""
    latest = connection.scalar(select(func.max(runs.c.lease_number))) or 0
    return max(latest + 1, time.time_ns())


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
