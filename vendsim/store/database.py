"""An open store."""

import copy
import re
import secrets
import sqlite3
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import partial
from os import PathLike
from pathlib import Path
from threading import Lock
from typing import Any, Self

from sqlalchemy import Connection, Executable, Table, select, text, update
from sqlalchemy.exc import DBAPIError

from vendsim.core.errors import InputError, Paused
from vendsim.store import postgres, schema
from vendsim.store.overlay import Overlay
from vendsim.store.sqlite import Sqlite, is_zip
from vendsim.store.tables import runs

Location = str | PathLike[str]
Row = dict[str, Any]
ABANDONED = "The process that was playing it ended without warning."
_OVERLAYING = Lock()


class StoreFailed(Paused):
    """The store is full, out of reach or no longer ours to write, so nothing more should be paid for."""


class Store:
    def __init__(self, location: Location, create: bool = False, untouched: bool = False) -> None:
        """One that is to stay `untouched` is only read: it is not even upgraded."""
        self._backend = _backend_for(str(location), create)
        self.location = self._backend.name
        """For messages: it holds no password."""
        self.address = self._backend.address
        """For opening the store in another process. Never show it."""
        self._snapshot: Connection | None = None
        self._overlay: Overlay | None = None
        self._why_overlaid = ""
        self._untouched = untouched
        try:
            if untouched:
                self._open_untouched()
            else:
                self._open(create)
        except (DBAPIError, sqlite3.Error) as error:
            raise InputError(f"{self.location} cannot be opened as a vendsim store: {_cause(error)}.") from None
        if untouched:
            return
        weakref.finalize(self, self._backend.close)  # At the latest as Python exits.
        with suppress(StoreFailed):  # A server that takes no writes can still be read.
            self.pause_abandoned()

    @contextmanager
    def write(self, alone: bool = True) -> Iterator[Connection]:
        """One transaction. Never hold it across a model call. Only one that is `alone` may write from what it read."""
        self.check_writable()
        with self._outages("written"), self._backend.transaction(alone) as connection:
            yield connection

    def write_derived(self, tables: Iterable[Table], change: Callable[[Connection], object]) -> None:
        """Store what could be worked out again. If the file cannot be written, this object holds it in memory."""
        try:
            with self.write() as connection:
                change(connection)
        except StoreFailed as failure:
            with self._outages("read"), self._overlaid(failure).transaction(table.name for table in tables) as memory:
                change(memory)

    def check_writable(self) -> None:
        """Raises if the store is already known not to be."""
        if self._overlay:
            raise StoreFailed(self._why_overlaid)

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
        with self._outages("read"), self._connect() as connection:
            if not self._snapshot and not self._overlay:
                connection.exec_driver_sql(self._backend.BEGIN_SNAPSHOT)
            frozen = copy.copy(self)
            frozen._snapshot = connection
            yield frozen

    @contextmanager
    def presence(self) -> Iterator[int]:
        """A token that any process can see to be present, until this block or this process ends."""
        self.check_writable()
        token = secrets.randbits(63)
        with self._outages("written"):
            self._backend.check_fit_for_runs()
            with self._backend.lock(token):
                yield token

    def is_present(self, token: int) -> bool:
        with self._outages("read"):
            return self._backend.is_locked(token)

    def pause_abandoned(self) -> None:
        """Free the runs of every owner that has died. Opening a store does this."""
        for (owner,) in self.table(select(runs.c.owner).where(runs.c.owner.is_not(None)).distinct())[1]:
            if not self.is_present(owner):
                self.write_derived([runs], partial(_pause, owner, ABANDONED))

    def pause_owned(self, owner: int, reason: str) -> None:
        with self.write() as connection:
            _pause(owner, reason, connection)

    def close(self) -> None:
        if self._overlay:
            self._overlay.close()
        if self._untouched:
            self._backend.engine.dispose()
        else:
            self._backend.close()

    def _connect(self) -> AbstractContextManager[Connection]:
        if self._snapshot:
            return nullcontext(self._snapshot)
        return self._overlay.transaction() if self._overlay else self._backend.engine.connect()

    def _open(self, create: bool) -> None:
        try:
            if cause := self._backend.why_read_only():
                raise StoreFailed(f"{self.location} cannot be written: {cause}.")
            with self._outages("opened as a vendsim store"):
                self._prepare(create)
        except StoreFailed as failure:
            self._backend.engine.dispose()
            if create or is_server(self.address):
                raise InputError(str(failure)) from None
            self._check_not_empty(self._overlaid(failure).format)

    def _open_untouched(self) -> None:
        if not is_server(self.address):
            self._check_not_empty(self._overlaid(StoreFailed(f"{self.location} is only being read.")).format)
            return
        with self._backend.engine.connect() as connection:
            found = schema.format_of(connection, self.location)
        self._check_not_empty(found)
        if found < schema.FORMAT:
            raise InputError(
                f"{self.location} is in an older format. `vendsim runs --db` with its address upgrades it."
            )

    def _prepare(self, create: bool) -> None:
        with self._backend.engine.connect() as connection:
            found = schema.format_of(connection, self.location)
        if create:
            self._backend.check_fit_for_runs()
        else:
            self._check_not_empty(found)
        if not found:
            self._backend.set_up()
        if found < schema.FORMAT:
            with self.write() as connection:
                schema.bring_up_to_date(connection, self.location)

    def _check_not_empty(self, found_format: int) -> None:
        if not found_format:
            hint = "" if is_server(self.address) else " If it is a copy of one, copy the -wal file beside it too."
            raise InputError(f"{self.location} is empty, so it is not a vendsim store yet.{hint}")

    def _overlaid(self, failure: StoreFailed) -> Overlay:
        """From now on all reads go through the overlay, and all other writes fail as this one did."""
        with _OVERLAYING:
            self._overlay = self._overlay or self._backend.overlay()
        if not self._overlay:
            raise failure
        self._why_overlaid = str(failure)
        return self._overlay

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


def _backend_for(location: str, create: bool) -> postgres.Postgres | Sqlite:
    if is_server(location):
        return postgres.Postgres(location)
    backend = Sqlite(location, create)
    if not is_zip(Path(backend.address)):
        return backend
    from vendsim.store.bundle import Bundle  # Late: it is built on this module.

    return Bundle(location, create)


def _pause(owner: int, reason: str, connection: Connection) -> None:
    freed = {"status": "paused", "error": reason, "owner": None, "batch": None}
    connection.execute(update(runs).where(runs.c.owner == owner), freed)


def _cause(error: Exception) -> str:
    cause = str(getattr(error, "orig", error)).partition("\n")[0].rstrip(".")
    return f"{cause} (is the disk full?)" if cause == "disk I/O error" else cause
