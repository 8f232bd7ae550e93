"""A bundle's file: a zip with a manifest and a JSON Lines file for each run, closed by a checksum of all its bytes.

It holds only data. A SQLite file would bring its own views and triggers, and the text of deleted rows."""

import hashlib
import json
import zlib
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from sqlalchemy import Table

from vendsim.core.errors import InputError
from vendsim.store import schema, tables
from vendsim.store.database import Row
from vendsim.store.portable import TRAVELLING, Batch, PortableRun, detached
from vendsim.store.runs import StoredRun

MAX_BYTES = 2 * 10**9
MAX_UNPACKED_BYTES = 10 * 10**9
MAX_ROW_BYTES = 200 * 10**6
_BATCH_BYTES = 10**6
_MANIFEST = "manifest.json"
# It is the zip's comment, so other programs can still open the file.
_SEAL = b"vendsim bundle sha256:"
_DIGEST_BYTES = 64
DAMAGE = (BadZipFile, zlib.error, ValueError, LookupError, TypeError, AttributeError, OverflowError, RuntimeError)
"""What reading can raise if the checksum holds, but vendsim did not write the file."""


def write(path: Path, name: str, runs: Iterable[PortableRun]) -> None:
    """`name` is for messages."""
    run_ids = []
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for run in runs:
            run_ids.append(run.stored.run["run_id"])
            with archive.open(_member(run_ids[-1]), "w", force_zip64=True) as member:
                for text in _chunks(run, name):
                    member.write(text)
            _check_size(name, path.stat().st_size, MAX_BYTES, "is")
        manifest = {"store_format": schema.FORMAT, "vendsim": metadata.version("vendsim"), "runs": run_ids}
        archive.writestr(_MANIFEST, json.dumps(manifest))
        archive.comment = _SEAL + b"0" * _DIGEST_BYTES
        _check_members(archive, name)
    with path.open("r+b") as file:
        digest = _digest(file, path.stat().st_size)
        file.seek(-_DIGEST_BYTES, 2)
        file.write(digest)


def read(path: Path, name: str) -> Iterator[PortableRun]:
    """Each run's batches must be read before the next run."""
    _check_seal(path, name)
    with ZipFile(path) as archive:
        _check_members(archive, name)
        with archive.open(_MANIFEST) as member:
            manifest = json.loads(next(_lines(member, name), b""))
        if manifest["store_format"] > schema.FORMAT:
            raise InputError(f"{name} is a bundle from a newer vendsim. Upgrade vendsim to open it.")
        for run_id in manifest["runs"]:
            with archive.open(_member(run_id)) as member:
                lines = _lines(member, name)
                yield PortableRun(_stored_run(json.loads(next(lines, b""))), _batches(lines))


def _member(run_id: int) -> str:
    return f"runs/{run_id:d}.jsonl"


def _chunks(run: PortableRun, name: str) -> Iterator[bytes]:
    """The run's settings, and then for each table an object that names its columns, and an array for each row."""

    def line(value: object) -> bytes:
        text = json.dumps(value, separators=(",", ":")).encode() + b"\n"
        _check_size(name, len(text), MAX_ROW_BYTES, "has a row that is")
        return text

    yield line(run.stored._asdict())
    for table, rows in run.batches:
        yield line({"table": table.name, "columns": list(rows[0])})
        yield b"".join(line(list(row.values())) for row in rows)


def _check_seal(path: Path, name: str) -> None:
    size = path.stat().st_size
    _check_size(name, size, MAX_BYTES, "is")
    with path.open("rb") as file:
        file.seek(max(0, size - len(_SEAL) - _DIGEST_BYTES))
        seal = file.read()
        if not seal.startswith(_SEAL):
            raise InputError(f"{name} is cut short or altered, or is no vendsim bundle: it does not end in a checksum.")
        if seal.removeprefix(_SEAL) != _digest(file, size):
            raise InputError(f"{name} has been altered or damaged since it was written: its checksum does not match.")


def _digest(file: IO[bytes], size: int) -> bytes:
    """Of all the file but the digest itself."""
    digest = hashlib.sha256()
    file.seek(0)
    while chunk := file.read(min(_BATCH_BYTES, size - _DIGEST_BYTES - file.tell())):
        digest.update(chunk)
    return digest.hexdigest().encode()


def _check_members(archive: ZipFile, name: str) -> None:
    """Reading a member stops at the size that it declares, but only this method is read a piece at a time."""
    if any(member.compress_type != ZIP_DEFLATED for member in archive.infolist()):
        raise ValueError("it is compressed in another way")
    _check_size(name, sum(member.file_size for member in archive.infolist()), MAX_UNPACKED_BYTES, "would unpack to be")


def _check_size(name: str, size: int, limit: int, verb: str) -> None:
    if size > limit:
        raise InputError(f"{name} {verb} too large: the limit is {limit // 10**6:,} MB. Put fewer runs in one bundle.")


def _lines(member: IO[bytes], name: str) -> Iterator[bytes]:
    while line := member.readline(MAX_ROW_BYTES + 1):
        _check_size(name, len(line), MAX_ROW_BYTES, "has a row that is")
        yield line


def _stored_run(head: dict[str, Any]) -> StoredRun:
    """It is detached again, as the writer cannot be trusted to have done so."""
    stored = detached(StoredRun(**head))
    _check_rows(tables.runs, [stored.run])
    _check_rows(tables.seats, stored.agents)
    _check_rows(tables.scenarios, [{"settings": stored.scenario}])
    if not stored.agents or (stored.run["parent_run_id"] or 0) >= stored.run["run_id"]:
        raise ValueError("a run has no agent, or comes before its parent")
    return stored


def _batches(lines: Iterator[bytes]) -> Iterator[Batch]:
    heading: dict[str, Any] = {}
    held: list[bytes] = []
    size = 0
    for line in lines:
        is_heading = line.startswith(b"{")
        if held and (is_heading or size > _BATCH_BYTES):
            yield _batch(heading, held)
            held = []
            size = 0
        if is_heading:
            heading = json.loads(line)
        else:
            held.append(line)
            size += len(line)
    if held:
        yield _batch(heading, held)


def _batch(heading: dict[str, Any], lines: list[bytes]) -> Batch:
    table = TRAVELLING[heading["table"]]
    rows = [dict(zip(heading["columns"], cells, strict=True)) for cells in json.loads(b"[%s]" % b",".join(lines))]
    _check_rows(table, rows)
    return Batch(table, rows)


def _check_rows(table: Table, rows: list[Row]) -> None:
    """SQLite would keep text in a column of numbers, which all later code takes for a number."""
    for name in set().union(*rows):
        allowed = {str} if table.c[name].type.python_type is str else {int, float, bool}
        if not {type(row[name]) for row in rows} <= {*allowed, type(None)}:
            raise ValueError(f"{table.name}.{name} holds a value of the wrong type")
