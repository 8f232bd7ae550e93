"""Replacing what was worked out about a run."""

from collections.abc import Iterable

from sqlalchemy import Connection, delete, select

from vendsim.store import tables
from vendsim.store.database import Store
from vendsim.store.journal import insert_records
from vendsim.store.selection import Key, Selection


def replace(
    store: Store, key: Key, kinds: Iterable[type], records: Iterable[tuple[object, ...]], found_by: str | None = None
) -> None:
    """Put these records in place of one operator's rows of these kinds, in one transaction."""
    run_id, operator = key
    changed = [tables.TABLE_OF[kind] for kind in kinds]
    rows = list(records)

    def change(connection: Connection) -> None:
        if not connection.scalar(select(tables.runs.c.run_id).where(tables.runs.c.run_id == run_id)):
            return  # It was deleted while we read it.
        for table in changed:
            old = delete(table).where(table.c.run_id == run_id, table.c.operator == operator)
            connection.execute(old.where(table.c.found_by == found_by) if "found_by" in table.c else old)
        insert_records(connection, run_id, rows)

    store.write_derived({*changed, *(tables.TABLE_OF[type(row)] for row in rows)}, change)


def unscanned(selection: Selection, rules: int) -> list[Key]:
    """The operators that have taken a step or closed a day since these rules last read them."""
    own = "x.run_id = seats.run_id AND x.operator = seats.operator"
    query = f"""
        SELECT run_id, operator FROM seats WHERE {selection.condition} AND NOT EXISTS (
            SELECT 1 FROM scans s
            WHERE s.run_id = seats.run_id AND s.operator = seats.operator AND s.rules = {rules:d}
                AND s.steps = (SELECT COALESCE(MAX(x.step), 0) FROM actions x WHERE {own})
                AND s.days = (SELECT COALESCE(MAX(x.day), 0) FROM days x WHERE {own}))
        ORDER BY run_id, operator"""
    return selection.store.table(query)[1]
