"""Reading a SQLite store that cannot be written, as in a read-only folder or on a full disk.

A database in memory has the store's tables, empty, and views that pass each one's rows through from the file. A table
that must change, for a migration or for findings, is first copied into memory. Nothing is put on the disk."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import RLock

from sqlalchemy import Connection, StaticPool, create_engine

from vendsim.store import schema
from vendsim.store.views import ALL_VIEWS

# A smaller -shm file is one that SQLite found no room for.
_WHOLE_INDEX_BYTES = 32_768


class Overlay:
    def __init__(self, path: Path, name: str) -> None:
        self._path = path
        options = {"uri": True, "isolation_level": None, "check_same_thread": False}
        self._connection = create_engine("sqlite://", connect_args=options, poolclass=StaticPool).connect()
        self._run = self._connection.exec_driver_sql
        self._in_use = RLock()
        self._run("PRAGMA temp_store = MEMORY")
        self._attach()
        self._passed_through = self._copy_definitions()
        self._copy_rows(["alembic_version"])
        self.format = schema.format_of(self._connection, name)
        if 0 < self.format < schema.FORMAT:
            self._copy_rows(schema.REWRITTEN_BY_MIGRATIONS)
            self._run("DETACH stored")  # Or a name that is not in memory would be looked up in the file.
            schema.bring_up_to_date(self._connection, name)
            self._attach()
        for table in self._passed_through:
            self._run(f'CREATE TEMP VIEW "{table}" AS {self._stored_rows(table)}')
        for view, query in ALL_VIEWS.items():
            self._run(f"CREATE TEMP VIEW {view} AS {query}")

    @contextmanager
    def transaction(self, changing: Iterable[str] = ()) -> Iterator[Connection]:
        """A savepoint, since there is one connection, and a snapshot may be open on it."""
        with self._in_use:
            self._copy_rows(changing)
            self._run("SAVEPOINT overlay")
            try:
                yield self._connection
            finally:
                self._run("RELEASE overlay")

    def close(self) -> None:
        self._connection.close()
        self._connection.engine.dispose()

    def _attach(self) -> None:
        """In none of these ways does SQLite make a -wal or -shm file, which would be read-only like the store."""
        log = Path(f"{self._path}-wal")
        index = Path(f"{self._path}-shm")
        if log.exists() and index.exists() and index.stat().st_size >= _WHOLE_INDEX_BYTES:
            access = "mode=ro&readonly_shm=1"  # Another process may be writing.
        elif log.exists() and log.stat().st_size:
            # In exclusive mode SQLite indexes the log in memory. A reader can be exclusive only if it takes no locks.
            self._run("PRAGMA locking_mode = EXCLUSIVE")
            access = f"mode=ro&vfs={'win32' if os.name == 'nt' else 'unix'}-none"
        else:
            access = "mode=ro&immutable=1"
        self._run("ATTACH ? AS stored", (f"{self._path.as_uri()}?{access}",))

    def _copy_definitions(self) -> set[str]:
        """Returns the tables."""
        query = """
            SELECT tbl_name, sql FROM stored.sqlite_master
            WHERE type IN ('table', 'index') AND name NOT LIKE 'sqlite%' ORDER BY type DESC"""
        definitions = self._run(query).all()
        for _, definition in definitions:
            self._run(definition)
        return {table for table, _ in definitions}

    def _copy_rows(self, tables: Iterable[str]) -> None:
        for table in self._passed_through.intersection(tables):
            self._run(f'INSERT INTO main."{table}" {self._stored_rows(table)}')
            self._run(f'DROP VIEW IF EXISTS temp."{table}"')
            self._passed_through.remove(table)

    def _stored_rows(self, table: str) -> str:
        """A query for them. A column that a migration has added holds its default."""
        stored = self._defaults("stored", table)
        columns = [
            f'"{column}"' if column in stored else f'{default or "NULL"} AS "{column}"'
            for column, default in self._defaults("main", table).items()
        ]
        return f'SELECT {", ".join(columns)} FROM stored."{table}"'

    def _defaults(self, database: str, table: str) -> dict[str, str | None]:
        rows = self._run("SELECT name, dflt_value FROM pragma_table_info(?, ?) ORDER BY cid", (table, database))
        return {row.name: row.dflt_value for row in rows}
