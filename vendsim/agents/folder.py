"""A folder of a memory's or an agent's own. Its changes are stored with each step, so it can be made again anywhere."""

import json
import os
import shutil
import time
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote_from_bytes, unquote_to_bytes

from vendsim.agents.chunks import Chunks
from vendsim.core.errors import InputError

MAX_MEGABYTES = 256
# A file's time is coarse, so one written this recently may be written again and keep the same time.
_NANOSECONDS_TO_SETTLE = 20_000_000
_EMPTY = "[]"


class Folder:
    def __init__(self, chunks: Chunks, stored: Mapping[str, str], original: "Folder | None" = None) -> None:
        """`stored` has the chunks of each file, as JSON. With `original`, it starts as a copy of that one."""
        self._chunks = chunks
        self._stored = dict(stored)
        self._original = original
        self._is_wiped = False
        self._stamps: dict[str, tuple[int, ...]] = {}
        self._directory: TemporaryDirectory[str] | None = None

    @property
    def is_open(self) -> bool:
        return self._directory is not None

    def open(self) -> Path:
        if self._directory is None:
            self._directory = TemporaryDirectory(prefix="vendsim-folder-", ignore_cleanup_errors=True)
            if self._original:
                shutil.copytree(self._original.open(), self._directory.name, symlinks=True, dirs_exist_ok=True)
            elif not self._is_wiped:
                self._restore(Path(self._directory.name))
        return Path(self._directory.name)

    def close(self) -> None:
        if self._directory:
            self._directory.cleanup()
            self._directory = None

    def wipe(self) -> None:
        """The next folder has a new path, so that a library with the old one open cannot write to it."""
        self.close()
        self._is_wiped = True
        self._stamps.clear()

    def take_changes(self, step: int) -> Iterator[tuple[str, str | None]]:
        if not self.is_open and not self._is_wiped:
            return
        found = self._scan(step) if self.is_open else {}
        for name in sorted(found.keys() | self._stored.keys()):
            if found.get(name) != self._stored.get(name):
                yield name, found.get(name)
        self._stored = found
        self._stamps = {name: stamp for name, stamp in self._stamps.items() if name in found}

    def _scan(self, step: int) -> dict[str, str]:
        """Only a file whose size or time has changed is read, or one that is mapped into memory."""
        mapped = _mapped_inodes(self.open())
        found = {}
        total = 0
        for name, entry in _entries(self.open(), ""):
            with suppress(FileNotFoundError):  # A library's thread may remove one meanwhile.
                total += entry.stat().st_size
                if total > MAX_MEGABYTES * 2**20:
                    raise InputError(
                        f"The folder holds more than {MAX_MEGABYTES} MB, which is the most that is stored."
                    )
                found[name] = _EMPTY if name.endswith("/") else self._chunks_of(name, entry, step, mapped)
        return found

    def _chunks_of(self, name: str, entry: os.DirEntry[str], step: int, mapped: set[int]) -> str:
        status = entry.stat()
        checksum = zlib.crc32(Path(entry).read_bytes()) if status.st_ino in mapped else 0
        stamp = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns, checksum)
        if self._stamps.get(name) == stamp:
            return self._stored[name]
        has_settled = time.time_ns() - status.st_ctime_ns > _NANOSECONDS_TO_SETTLE
        chunks = json.dumps(self._chunks.put(Path(entry).read_bytes(), step), separators=(",", ":"))
        self._stamps[name] = stamp if has_settled else ()
        return chunks

    def _restore(self, root: Path) -> None:
        for name, chunks in sorted(self._stored.items()):
            path = root / os.fsdecode(unquote_to_bytes(name))
            if not path.resolve().is_relative_to(root.resolve()):  # The store may have come from someone else.
                raise InputError(f"The stored file {name} lies outside its folder.")
            if name.endswith("/"):
                path.mkdir()
            else:
                path.write_bytes(self._chunks.get(json.loads(chunks)))


def _mapped_inodes(folder: Path) -> set[int]:
    """A write through memory, as by LMDB or numpy.memmap, leaves the file's time as it was. Linux lists such files."""
    maps = Path("/proc/self/maps")
    lines = maps.read_bytes().splitlines() if maps.exists() else []
    name = os.fsencode(folder.name)
    return {int(line.split()[4]) for line in lines if name in line}


def _entries(folder: Path, prefix: str) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Files and folders. A link is left out, since what it points to may not be the run's own."""
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        name = prefix + quote_from_bytes(os.fsencode(entry.name))
        if entry.is_dir(follow_symlinks=False):
            yield f"{name}/", entry
            yield from _entries(Path(entry), f"{name}/")
        elif entry.is_file(follow_symlinks=False):
            yield name, entry
