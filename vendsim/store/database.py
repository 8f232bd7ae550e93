"""An open store."""

import copy
import re
import secrets
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from os import PathLike
from typing import Any, Self

from sqlalchemy import Connection, Executable, select, text, update
from sqlalchemy.exc import DBAPIError

from vendsim.core.errors import InputError, Paused
from vendsim.store import postgres, schema
from vendsim.store.sqlite import Sqlite
from vendsim.store.tables import runs

Location = str | PathLike[str]
Row = dict[str, Any]
ABANDONED = "The process that was playing it ended without warning."


class StoreFailed(Paused):
    """The store is full, out of reach or no longer ours to write, so nothing more should be paid for."""


class Store:
    def __init__(self, location: Location, create: bool = False) -> None:
        self._backend = postgres.Postgres(str(location)) if is_server(location) else Sqlite(str(location), create)
        self.location = self._backend.name
        """For messages: it holds no password."""
        self.address = self._backend.address
        """For opening the store in another process. Never show it."""
        self._connect: Callable[[], AbstractContextManager[Connection]] = self._backend.engine.connect
        try:
            self._prepare(create)
        except (DBAPIError, sqlite3.Error) as error:
            raise InputError(f"{self.location} cannot be opened as a vendsim store: {_cause(error)}.") from None
        with suppress(StoreFailed):  # A store that is full or read-only can still be read.
            self.pause_abandoned()

    @contextmanager
    def write(self, alone: bool = True) -> Iterator[Connection]:
        """One transaction. Never hold it across a model call. Only one that is `alone` may write from what it read."""
        with self._outages("written"), self._backend.transaction(alone) as connection:
            yield connection

    def rows(self, query: str | Executable, parameters: Mapping[str, Any] | None = None) -> list[Row]:
        columns, rows = self.table(query, parameters)
        return [dict(zip(columns, row, strict=True)) for row in rows]

    def table(
        self, query: str | Executable, parameters: Mapping[str, Any] | None = None
    ) -> tuple[list[str], list[tuple[Any, ...]]]:
        with self._outages("read"), self._connect() as connection:
            result = connection.execute(text(query) if isinstance(query, str) else query, parameters)
            return list(result.keys()), list(map(tuple, result.fetchall()))

    @contextmanager
    def snapshot(self) -> Iterator[Self]:
        """This store as it stood at one moment, for several reads that must agree. Keep it short."""
        with self._outages("read"), self._backend.engine.connect() as connection:
            connection.exec_driver_sql(self._backend.BEGIN_SNAPSHOT)
            frozen = copy.copy(self)
            frozen._connect = lambda: nullcontext(connection)
            yield frozen

    @contextmanager
    def presence(self) -> Iterator[int]:
        """A token that any process can see to be present, until this block or this process ends."""
        token = secrets.randbits(63)
        with self._outages("written"), self._backend.lock(token):
            yield token

    def is_present(self, token: int) -> bool:
        with self._outages("read"):
            return self._backend.is_locked(token)

    def pause_abandoned(self) -> None:
        """Free the runs of every owner that has died. Opening a store does this."""
        for (owner,) in self.table(select(runs.c.owner).where(runs.c.owner.is_not(None)).distinct())[1]:
            if not self.is_present(owner):
                self.pause_owned(owner, ABANDONED)

    def pause_owned(self, owner: int, reason: str) -> None:
        freed = {"status": "paused", "error": reason, "owner": None, "batch": None}
        with self.write() as connection:
            connection.execute(update(runs).where(runs.c.owner == owner), freed)

    def close(self) -> None:
        self._backend.engine.dispose()

    def _prepare(self, create: bool) -> None:
        with self._backend.engine.connect() as connection:
            found = schema.format_of(connection, self.location)
        if not found and not create:
            raise InputError(f"{self.location} is empty, so it is not a vendsim store yet.")
        if not found:
            self._backend.set_up()
        if found < schema.FORMAT:
            with self.write() as connection:
                schema.bring_up_to_date(connection, self.location)

    @contextmanager
    def _outages(self, verb: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if not self._backend.is_outage(getattr(error, "orig", error)):
                raise
            raise StoreFailed(f"{self.location} cannot be {verb}: {_cause(error)}.") from None


def is_server(location: Location) -> bool:
    url = re.match(r"([\w+]+)://", str(location))
    if url and url[1] not in ("sqlite", *postgres.SCHEMES):
        raise InputError(f"--db takes a file or a postgresql:// address, not {url[1]}://.")
    return bool(url and url[1] != "sqlite")


def _cause(error: Exception) -> str:
    cause = str(getattr(error, "orig", error)).partition("\n")[0].rstrip(".")
    return f"{cause} (is the disk full?)" if cause == "disk I/O error" else cause
