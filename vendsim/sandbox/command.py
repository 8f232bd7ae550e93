"""One command: the files go into a new machine, the command runs, and the files come back."""

import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from subprocess import Popen
from typing import IO, NamedTuple

from vendsim.sandbox.archive import pack
from vendsim.sandbox.engine import Engine, Unavailable
from vendsim.sandbox.workspace import MB, File

MAX_OUTPUT = 16 * MB
SECONDS_BETWEEN_CHECKS = 0.05

_COMMAND = "/dev/shm/.command"
_STARTED = b"started\n"
# Standard output carries the files, so all that the command prints goes to standard error.
_SCRIPT = f"""
tar -xm -C / || exit
echo started
bash -c 'pip() {{ python -m pip "$@"; }}; eval "$(<{_COMMAND})"' </dev/null >&2
status=$?
kill -KILL -1 2>/dev/null
chmod -R u+rX /testbed /tmp 2>/dev/null
tar -c --hard-dereference --anchored --warning=none -C / "$@" testbed tmp || echo incomplete
exit $status
"""


class CommandResult(NamedTuple):
    status: int
    output: str
    archive: bytes | None
    """None if it was too large to take."""
    stopped_by: str | None
    """The cap that cut the command short."""


class _Stream(threading.Thread):
    """Reads a pipe up to a limit. A thread, as Windows cannot wait on several pipes at once."""

    def __init__(self, pipe: IO[bytes] | None, max_bytes: int) -> None:
        super().__init__(daemon=True)
        self._pipe = pipe
        self._max_bytes = max_bytes
        self.data = bytearray()
        self.start()

    def run(self) -> None:
        assert self._pipe
        while not self.overflowed and (chunk := self._pipe.read(65_536)):
            self.data += chunk

    @property
    def overflowed(self) -> bool:
        return len(self.data) > self._max_bytes


def run(engine: Engine, command: str, files: Mapping[str, File], leave: Sequence[str] = ()) -> CommandResult:
    """The folders in `leave` do not come back."""
    excluded = [f"--exclude={folder.lstrip('/')}" for folder in leave]
    with engine.start(["sh", "-c", _SCRIPT, "sh", *excluded]) as process:
        # Twice the disk, since each file also has a header.
        archive = _Stream(process.stdout, 2 * engine.disk_bytes)
        output = _Stream(process.stderr, MAX_OUTPUT)
        try:
            _feed(process, pack({**files, _COMMAND: File(command.encode())}))
            stopped_by = _watch(engine, process, archive, output)
        finally:
            if archive.is_alive() or archive.overflowed or output.overflowed:
                engine.stop(process)
            archive.join()
            output.join()
    text = output.data.decode(errors="replace")
    if not archive.data.startswith(_STARTED) and not stopped_by:
        raise Unavailable(text.strip()[-300:] or f"exit status {process.returncode}")
    returned = None if archive.overflowed else bytes(archive.data).removeprefix(_STARTED)
    return CommandResult(status=process.returncode, output=text, archive=returned, stopped_by=stopped_by)


def _feed(process: Popen[bytes], archive: bytes) -> None:
    assert process.stdin
    with suppress(OSError), process.stdin:  # If the machine did not start, its output says why.
        rest = memoryview(archive)
        while rest:
            rest = rest[process.stdin.write(rest) :]


def _watch(engine: Engine, process: Popen[bytes], archive: _Stream, output: _Stream) -> str | None:
    settings = engine.settings
    deadline = time.monotonic() + engine.settings.seconds
    while True:
        archive.join(SECONDS_BETWEEN_CHECKS)
        if output.overflowed:
            return f"It printed more than the limit of {MAX_OUTPUT // MB} MB."
        if not archive.is_alive():
            return None
        if time.monotonic() > deadline:
            return f"It ran past the time limit of {settings.seconds:g} seconds."
        if engine.memory_used(process) > settings.memory_mb * MB:
            return f"Its processes went over the memory limit of {settings.memory_mb:,} MB."
