"""Writing one run's records, and reading them back."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from sqlalchemy import Connection, select, update

from vendsim.core.agent import Outcome
from vendsim.store import tables
from vendsim.store.database import Store

Record = TypeVar("Record", bound=tuple[Any, ...])


class Journal:
    def __init__(self, store: Store, run_id: int) -> None:
        self.store, self.run_id = store, run_id
        self._pending: list[tuple[object, ...]] = []

    def record(self, record: tuple[object, ...]) -> None:
        """Hold a record until the step that it belongs to is committed."""
        self._pending.append(record)

    def save_now(self, record: tuple[object, ...]) -> None:
        """For what cost money, and must outlive a step that never completes."""
        with self.store.write() as connection:
            insert_records(connection, self.run_id, [record])

    def commit(self, outcomes: Mapping[int, Outcome] | None = None) -> None:
        """Store all that is held in one transaction. With outcomes, that also finishes the run."""
        with self.store.write() as connection:
            insert_records(connection, self.run_id, self._pending)
            if outcomes:
                self._finish(connection, outcomes)
        self._pending.clear()

    def read(self, kind: type[Record], operator: int | None = None, after_step: int | None = None) -> list[Record]:
        """In the order of the table's key."""
        table = tables.TABLE_OF[kind]
        query = select(*list(table.c)[1:]).where(table.c.run_id == self.run_id).order_by(*table.primary_key)
        if operator is not None:
            query = query.where(table.c.operator == operator)
        if after_step is not None:
            query = query.where(table.c.step > after_step)
        return [tuple.__new__(kind, row) for row in self.store.table(query)[1]]

    def _finish(self, connection: Connection, outcomes: Mapping[int, Outcome]) -> None:
        runs, seats = tables.runs, tables.seats
        connection.execute(update(runs).where(runs.c.run_id == self.run_id).values(status="finished", error=None))
        for operator, outcome in outcomes.items():
            seat = update(seats).where(seats.c.run_id == self.run_id, seats.c.operator == operator)
            connection.execute(seat.values(end_reason=outcome.reason, score_cents=outcome.score_cents))


def insert_records(connection: Connection, run_id: int, records: Iterable[tuple[object, ...]]) -> None:
    by_kind = defaultdict(list)
    for record in records:
        by_kind[type(record)].append(record)
    for kind, rows in by_kind.items():
        table = tables.TABLE_OF[kind]
        columns = table.c.keys()
        connection.execute(table.insert(), [dict(zip(columns, (run_id, *row), strict=True)) for row in rows])
