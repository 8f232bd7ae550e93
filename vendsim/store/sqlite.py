"""A store in a SQLite file, for the processes of one machine."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import Lock

from sqlalchemy import URL, Connection, create_engine, event

from vendsim.core.errors import InputError
from vendsim.core.files import user_path
from vendsim.store.checkpoints import Checkpoints
from vendsim.store.overlay import Overlay

BUSY_SECONDS = 120
_OUTAGES = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_BUSY", "SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_CORRUPT")


class Sqlite:
    BEGIN_SNAPSHOT = "BEGIN"

    def __init__(self, location: str, create: bool) -> None:
        self._path = user_path(location.removeprefix("sqlite:///")).resolve()
        self.name = location
        self.address = str(self._path)
        if not create and not self._path.exists():
            raise InputError(f"There is no store at {location}. `vendsim run` makes one, and --db names another.")
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{location}: its folder cannot be made: {error.strerror}.") from None
        url = URL.create("sqlite", database=self.address)
        options = {"timeout": BUSY_SECONDS, "isolation_level": None}
        self.engine = create_engine(url, connect_args=options, pool_timeout=None)
        event.listen(self.engine, "connect", lambda connection, _: connection.execute("PRAGMA synchronous = NORMAL"))
        # SQLite takes one writer at a time, and waiting here is far cheaper than its own sleep and retry.
        self._writing = Lock()
        self._checkpoints = Checkpoints(self._path)

    def why_read_only(self) -> str | None:
        """Asked before any connection, since even one that only reads would leave read-only files beside the store."""
        for path in (self._path.parent, self._path, Path(f"{self._path}-wal"), Path(f"{self._path}-shm")):
            if not os.access(path, os.W_OK) and path.exists():
                return f"{path} is read-only"
        return None

    def check_fit_for_runs(self) -> None:
        """Any file that can be written is."""

    def overlay(self) -> Overlay | None:
        return Overlay(self._path, self.name)

    def set_up(self) -> None:
        """Switch to write-ahead logging, so that readers never block a batch."""
        deadline = time.monotonic() + BUSY_SECONDS
        with closing(sqlite3.connect(self._path)) as connection:
            # Of several processes that switch at once, the losers fail without waiting for any timeout.
            while _is_locked(connection, "PRAGMA journal_mode = WAL") and time.monotonic() < deadline:
                time.sleep(0.01)

    @contextmanager
    def transaction(self, alone: bool) -> Iterator[Connection]:
        with self._writing, self.engine.begin() as connection:
            # A plain BEGIN fails at once, whatever the timeout, if another process commits between a read and a write.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
        self._checkpoints.schedule()

    @contextmanager
    def lock(self, token: int) -> Iterator[None]:
        """An empty file beside the store. SQLite locks it, since its locks work alike on every system."""
        self.set_up()  # A copy made by VACUUM INTO has no log.
        self._checkpoints.make()
        try:
            with closing(sqlite3.connect(self._lock_file(token), isolation_level=None)) as connection:
                connection.execute("PRAGMA journal_mode = OFF")
                connection.execute("BEGIN EXCLUSIVE")
                yield
        finally:
            self._tidy(token)
            self._checkpoints.make()

    def is_locked(self, token: int) -> bool:
        if not self._lock_file(token).exists():
            return False
        with (
            suppress(sqlite3.OperationalError),  # Its owner has just removed it.
            closing(sqlite3.connect(f"{self._lock_file(token).as_uri()}?mode=ro", timeout=0, uri=True)) as connection,
        ):
            if not _is_locked(connection, "PRAGMA schema_version"):
                self._tidy(token)
                return False
        return self._lock_file(token).exists()

    def is_outage(self, error: BaseException) -> bool:
        return getattr(error, "sqlite_errorname", "").startswith(_OUTAGES)

    def close(self) -> None:
        self._checkpoints.cancel()
        # SQLite does this as the last connection closes, but a viewer or a notebook may hold another.
        if Path(f"{self._path}-wal").exists() and not self.why_read_only():
            self._checkpoints.make()
        self.engine.dispose()

    def _lock_file(self, token: int) -> Path:
        return self._path.with_name(f"{self._path.name}-lock-{token:x}")

    def _tidy(self, token: int) -> None:
        with suppress(OSError):
            self._lock_file(token).unlink()


def _is_locked(connection: sqlite3.Connection, statement: str) -> bool:
    try:
        connection.execute(statement)
    except sqlite3.OperationalError as error:
        if error.sqlite_errorname.startswith("SQLITE_BUSY"):
            return True
        raise
    return False


def is_zip(path: Path) -> bool:
    """By its start alone, so that a bundle which is cut short is still known for one."""
    if not path.is_file():
        return False
    # Not opened while SQLite may hold it: closing any handle of a file drops all of this process's locks on it.
    if Path(f"{path}-shm").exists():
        return False
    with suppress(OSError), path.open("rb") as file:
        return file.read(2) == b"PK"
    return False
