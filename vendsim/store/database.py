"""An open store."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, Executable, create_engine, event, text
from sqlalchemy.exc import DBAPIError

from vendsim.core.errors import InputError
from vendsim.store import schema

Location = str | PathLike[str]
Row = dict[str, Any]
BUSY_SECONDS = 120


class Store:
    def __init__(self, location: Location, create: bool = False) -> None:
        self.location = str(location)
        self._engine = _sqlite_engine(self.location, create)
        # SQLite takes one writer at a time, and waiting here is far cheaper than its own sleep and retry.
        self._writing = threading.Lock()
        try:
            self._prepare(create)
        except DBAPIError as error:
            raise InputError(f"{self.location} cannot be opened as a vendsim store: {error.orig}.") from None

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction. Never hold it across a model call."""
        with self._writing, self._engine.begin() as connection:
            # A plain BEGIN fails at once, whatever the timeout, if another process commits between a read and a write.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def rows(self, query: str | Executable, parameters: Mapping[str, Any] | None = None) -> list[Row]:
        columns, rows = self.table(query, parameters)
        return [dict(zip(columns, row, strict=True)) for row in rows]

    def table(
        self, query: str | Executable, parameters: Mapping[str, Any] | None = None
    ) -> tuple[list[str], list[tuple[Any, ...]]]:
        with self._engine.connect() as connection:
            result = connection.execute(text(query) if isinstance(query, str) else query, parameters)
            return list(result.keys()), list(map(tuple, result.fetchall()))

    def close(self) -> None:
        self._engine.dispose()

    def _prepare(self, create: bool) -> None:
        with self._engine.connect() as connection:
            found = schema.format_of(connection, self.location)
            if not found and not create:
                raise InputError(f"{self.location} is empty, so it is not a vendsim store yet.")
            if not found:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")  # Readers then never block a batch.
        if found < schema.FORMAT:
            with self.write() as connection:
                schema.bring_up_to_date(connection, self.location)


def _sqlite_engine(location: str, create: bool) -> Engine:
    path = Path(location.removeprefix("sqlite:///")).expanduser()
    if not create and not path.exists():
        raise InputError(f"There is no store at {location}. `vendsim run` makes one, and --db names another.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{location}: its folder cannot be made: {error.strerror}.") from None
    options = {"timeout": BUSY_SECONDS, "isolation_level": None}
    engine = create_engine(URL.create("sqlite", database=str(path.absolute())), connect_args=options, pool_timeout=None)
    event.listen(engine, "connect", lambda connection, _: connection.execute("PRAGMA synchronous = NORMAL"))
    return engine
