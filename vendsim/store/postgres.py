"""A store in PostgreSQL, which several machines can share."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from sqlalchemy import URL, Connection, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from vendsim.core.errors import InputError, require
from vendsim.store.overlay import Overlay

SCHEMES = ("postgresql", "postgres", "postgresql+psycopg")
# The heartbeat: each side probes a silent connection, and gives it up after 40 seconds. That frees a lost host's locks.
_HEARTBEAT = {"keepalives_idle": 20, "keepalives_interval": 5, "keepalives_count": 4}

# A lock's connection is idle all night. Older servers lack some of these settings.
_NO_IDLE_TIMEOUTS = """
    SELECT set_config(name, '0', false) FROM pg_settings
    WHERE name IN ('idle_session_timeout', 'idle_in_transaction_session_timeout')"""
# SQL_ASCII keeps the bytes that it is given.
_HOLD_ANY_TEXT = ("UTF8", "SQL_ASCII")


class Postgres:
    BEGIN_SNAPSHOT = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"

    def __init__(self, location: str) -> None:
        self._psycopg = require("psycopg", "postgres")
        url = _parse(location)
        self.name = url.set(query={}).render_as_string(hide_password=True)
        self.address = location
        options = {"connect_timeout": 10, "client_encoding": "utf8", **_HEARTBEAT}
        self.engine = create_engine(
            url.set(drivername="postgresql+psycopg"),
            connect_args={name: value for name, value in options.items() if name not in url.query},
            pool_size=4,  # A server takes 100 connections by default, and a commit needs one only briefly.
            max_overflow=0,
            pool_timeout=None,
            pool_pre_ping=True,
        )
        event.listen(self.engine, "connect", self._read_sums_as_sqlite_does)
        event.listen(self.engine, "connect", _stay_connected)

    def why_read_only(self) -> str | None:
        """The server says so at the first write."""
        return None

    def check_fit_for_runs(self) -> None:
        with self.engine.connect() as connection:
            encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
        if encoding not in _HOLD_ANY_TEXT:
            raise InputError(
                f"{self.name} has the encoding {encoding}, which cannot hold all that models write. "
                "Make a database in UTF8: createdb --encoding UTF8 --locale C --template template0 NAME"
            )

    def overlay(self) -> Overlay | None:
        """Only a file can have one."""
        return None

    def set_up(self) -> None:
        """There is nothing to switch on."""

    @contextmanager
    def transaction(self, alone: bool) -> Iterator[Connection]:
        with self.engine.begin() as connection:
            if alone:
                connection.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtext('vendsim'), 0)")
            yield connection

    @contextmanager
    def lock(self, token: int) -> Iterator[None]:
        """An advisory lock, which the server frees when its connection ends."""
        connection = self.engine.raw_connection()
        connection.detach()
        with closing(connection):
            for name, value in _HEARTBEAT.items():
                connection.cursor().execute(f"SET tcp_{name} = {value}")
            connection.cursor().execute(f"SELECT pg_advisory_lock({token:d})")
            connection.commit()
            yield

    def is_locked(self, token: int) -> bool:
        with self.engine.connect() as connection:
            return not connection.exec_driver_sql(f"SELECT pg_try_advisory_xact_lock_shared({token:d})").scalar()

    def is_outage(self, error: BaseException) -> bool:
        errors = self._psycopg.errors
        refusals = errors.ReadOnlySqlTransaction | errors.InsufficientPrivilege | errors.UntranslatableCharacter
        return isinstance(error, errors.OperationalError | refusals)

    def close(self) -> None:
        self.engine.dispose()

    def _read_sums_as_sqlite_does(self, connection: Any, _: object) -> None:
        """As int or float. A Decimal could not be written as JSON, nor added to a float."""

        def load(_: object, data: bytes) -> int | float:
            text = bytes(data)
            return int(text) if text.lstrip(b"-").isdigit() else float(text)

        connection.adapters.register_loader("numeric", type("Number", (self._psycopg.adapt.Loader,), {"load": load}))


def _stay_connected(connection: Any, _: object) -> None:
    connection.execute(_NO_IDLE_TIMEOUTS)
    connection.commit()


def _parse(location: str) -> URL:
    """The error never quotes the address: in one that is malformed, any part might be the password."""
    try:
        url = make_url(location)
    except (ArgumentError, ValueError):
        url = None
    if url is None or location.count("@") > (url.username is not None):
        raise InputError("--db must look like postgresql://USER:PASSWORD@HOST:PORT/NAME. Write any other @ as %40.")
    return url
