"""A sandbox's files. They are never on the host's disk, so a link among them is only text and leads nowhere."""

import base64
import posixpath
import zlib
from collections.abc import Iterable, Mapping, MutableMapping
from typing import Any, Literal, NamedTuple

from vendsim.core.text import clean

HOME = "/testbed"
ROOTS = (HOME, "/tmp")
MB = 2**20
LONGEST_PATH = 400
_LONGEST_NAME = 255
_PAGE = 4096


class File(NamedTuple):
    data: bytes = b""
    kind: Literal["file", "program", "link", "folder"] = "file"


class Unsaved(Exception):
    """Files that cannot be kept. The text tells the model why."""


class Workspace:
    def __init__(self, saved: MutableMapping[str, Any], disk_mb: int, given: Mapping[str, File]) -> None:
        """`saved` holds, as JSON values by absolute path, how the files differ from those given at the start."""
        self._saved = saved
        self._disk_mb = disk_mb
        self.room = disk_mb * MB + space(given.values())
        changes = {path: saved[path] for path in saved if path.startswith("/")}
        files = {**given, **{path: value if value is None else _decoded(value) for path, value in changes.items()}}
        self.files = {path: file for path, file in files.items() if file is not None}
        self._given = frozenset(given)

    def become(self, files: dict[str, File]) -> None:
        """All of the change is made, or none of it."""
        if space(files.values()) > self.room:
            raise self.full()
        if not all(map(is_keepable, files)):
            raise Unsaved(f"A path must be in {' or '.join(ROOTS)}, in UTF-8, and under {LONGEST_PATH} characters.")
        for path in self.files.keys() - files.keys():
            if path in self._given:
                self._saved[path] = None
            else:
                del self._saved[path]
        self._saved.update({path: _encoded(file) for path, file in files.items() if self.files.get(path) != file})
        self.files = files

    def full(self) -> Unsaved:
        return Unsaved(f"The disk is full: the limit is {self._disk_mb} MB.")


def space(files: Iterable[File]) -> int:
    """In whole pages, as the sandbox's disk counts it. Even an empty file takes one, which caps their number."""
    return sum(-(-max(len(file.data), 1) // _PAGE) * _PAGE for file in files)


def is_keepable(path: str) -> bool:
    inside = path.startswith(tuple(f"{root}/" for root in ROOTS)) and posixpath.normpath(path) == path
    plain = len(path) < LONGEST_PATH and clean(path) == path
    return inside and plain and all(len(name.encode()) <= _LONGEST_NAME for name in path.split("/"))


def folders_above(path: str) -> list[str]:
    """Those below the root that the path is in."""
    parts = path.split("/")
    return ["/".join(parts[:end]) for end in range(3, len(parts))]


def with_folders(texts: Mapping[str, str]) -> dict[str, File]:
    """Text files, by their path from /testbed."""
    files = {posixpath.join(HOME, name): File(text.encode()) for name, text in texts.items()}
    return {folder: File(kind="folder") for path in files for folder in folders_above(path)} | files


def _encoded(file: File) -> Any:
    """A plain text file is saved as its text, so that it can be read and searched in the store."""
    text = file.data.decode(errors="replace")
    if file.kind == "file" and "\ufffd" not in text and "\x00" not in text:
        return text
    return {"kind": file.kind, "zlib": base64.b64encode(zlib.compress(file.data, 1)).decode()}


def _decoded(value: Any) -> File:
    if isinstance(value, str):
        return File(value.encode())
    return File(zlib.decompress(base64.b64decode(value["zlib"])), value["kind"])
