"""Writing one run's records, and reading them back."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Connection, Table, bindparam, func, select, update

from vendsim.core.agent import Outcome
from vendsim.core.records import ModelCallRecord
from vendsim.core.secrets import redact
from vendsim.core.text import clean
from vendsim.store import tables
from vendsim.store.database import Store, StoreFailed

Record = TypeVar("Record", bound=tuple[Any, ...])
MAX_ANOMALY_CHARACTERS = 500
_OWNER = select(tables.runs.c.owner).where(tables.runs.c.run_id == bindparam("run_id")).with_for_update()


class Journal:
    def __init__(self, store: Store, run_id: int, owner: int | None = None) -> None:
        """With an owner, it writes only for as long as that owner has the run's lease."""
        self.store = store
        self.run_id = run_id
        self._owner = owner
        self._pending: list[tuple[object, ...]] = []
        self._is_waiting = False

    def record(self, record: tuple[object, ...]) -> None:
        """Hold a record until the step that it belongs to is committed."""
        self._pending.append(record)

    def save_now(self, record: tuple[object, ...]) -> None:
        """For what cost money, and must outlive a step that never completes."""
        with self._writing() as connection:
            insert_records(connection, self.run_id, [record])

    def commit(self, outcomes: Mapping[int, Outcome] | None = None) -> None:
        """Store all that is held in one transaction. With outcomes, that also finishes the run."""
        with self._writing() as connection:
            insert_records(connection, self.run_id, self._pending)
            if outcomes:
                self._finish(connection, outcomes)
        self._pending.clear()

    def read(
        self, kind: type[Record], operator: int | None = None, after_step: int | None = None, at_step: int | None = None
    ) -> list[Record]:
        """In the order of the table's key."""
        table = tables.TABLE_OF[kind]
        query = select(*list(table.c)[1:]).where(table.c.run_id == self.run_id).order_by(*table.primary_key)
        if operator is not None:
            query = query.where(table.c.operator == operator)
        if after_step is not None:
            query = query.where(table.c.step > after_step)
        if at_step is not None:
            query = query.where(table.c.step == at_step)
        return [tuple.__new__(kind, row) for row in self.store.table(query)[1]]

    def count(self, kind: type[Record], operator: int) -> int:
        return self._count(tables.TABLE_OF[kind], operator)

    def count_replies(self, operator: int) -> int:
        calls = tables.TABLE_OF[ModelCallRecord]
        return self._count(calls, operator, calls.c.finish_reason.is_not(None))

    def note_anomaly(self, operator: int, sentence: str) -> None:
        """Say how the run is unlike its label, unless that has been said. The first few are enough."""
        seats = tables.seats
        own = (seats.c.run_id == self.run_id, seats.c.operator == operator)
        with self._writing() as connection:
            said = connection.scalar(select(seats.c.anomalies).where(*own)) or ""
            if sentence not in said and len(said) < MAX_ANOMALY_CHARACTERS:
                connection.execute(update(seats).where(*own).values(anomalies=f"{said} {clean(sentence)}".strip()))

    def note_outage(self, text: str) -> None:
        """Say in the run's `error` what it is waiting for, until its next write. Failing to say so stops nothing."""
        with suppress(StoreFailed), self._writing() as connection:
            self._set_error(connection, clean(redact(text)))

    def uncommitted(self, kind: type[Record]) -> list[Record]:
        return [record for record in self._pending if isinstance(record, kind)]

    def _count(self, table: Table, operator: int, *conditions: ColumnElement[bool]) -> int:
        query = select(func.count()).where(table.c.run_id == self.run_id, table.c.operator == operator, *conditions)
        return int(self.store.table(query)[1][0][0])

    @contextmanager
    def _writing(self) -> Iterator[Connection]:
        with self.store.write(alone=False) as connection:
            if self._owner is not None and connection.scalar(_OWNER, {"run_id": self.run_id}) != self._owner:
                raise StoreFailed(f"This process lost its lease on run {self.run_id} in {self.store.location}.")
            if self._is_waiting:
                self._set_error(connection, None)
            yield connection

    def _set_error(self, connection: Connection, error: str | None) -> None:
        connection.execute(update(tables.runs).where(tables.runs.c.run_id == self.run_id), {"error": error})
        self._is_waiting = error is not None

    def _finish(self, connection: Connection, outcomes: Mapping[int, Outcome]) -> None:
        runs = tables.runs
        seats = tables.seats
        finished = {"status": "finished", "error": None, "owner": None}
        connection.execute(update(runs).where(runs.c.run_id == self.run_id), finished)
        for operator, outcome in outcomes.items():
            agent = update(seats).where(seats.c.run_id == self.run_id, seats.c.operator == operator)
            connection.execute(agent.values(end_reason=outcome.reason, score_cents=outcome.score_cents))


def insert_records(connection: Connection, run_id: int, records: Iterable[tuple[object, ...]]) -> None:
    by_kind = defaultdict(list)
    for record in records:
        by_kind[type(record)].append((run_id, *record))
    for kind, rows in by_kind.items():
        connection.exec_driver_sql(_insert(tables.TABLE_OF[kind], connection.dialect.paramstyle), rows)


@cache
def _insert(table: Table, paramstyle: str) -> str:
    """Written out, so that rows reach the driver as they are, with no work on each by SQLAlchemy."""
    columns = ", ".join(f'"{column.name}"' for column in table.c)
    placeholders = ", ".join(["?" if paramstyle == "qmark" else "%s"] * len(table.c))
    return f"INSERT INTO {table.name} ({columns}) VALUES ({placeholders})"
