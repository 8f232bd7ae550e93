"""A user's program as a process: what it is told, what it prints, and how it is stopped."""

import os
import shutil
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from vendsim.core.errors import InputError
from vendsim.core.secrets import SECRET_NAME, redact
from vendsim.core.text import clean

BYTES_OF_OUTPUT_KEPT = 200_000
SECONDS_TO_STOP = 1
# Its input closes when vendsim ends, even by a kill. A program left running might go on paying a provider of its own.
_WATCHDOG = ("/bin/sh", "-c", 'read line; kill -s KILL -- "-$0"')


def executable_of(command: Sequence[str], folder: Path) -> str | None:
    """`python` is the one that runs vendsim, whether or not its environment has been activated."""
    if command[0] in ("python", "python3"):
        return sys.executable
    return shutil.which(folder / command[0] if os.sep in command[0] else command[0])


class Program:
    def __init__(self, command: Sequence[str], folder: Path, variables: Mapping[str, str], hides_keys: bool) -> None:
        inherited = {name: value for name, value in os.environ.items() if not (hides_keys and SECRET_NAME.search(name))}
        self._secrets = [value for name, value in variables.items() if SECRET_NAME.search(name)]
        self._output: deque[int] = deque(maxlen=BYTES_OF_OUTPUT_KEPT)
        try:
            self._process = subprocess.Popen(
                [executable_of(command, folder) or command[0], *command[1:]],
                cwd=folder,
                env={"PYTHONUNBUFFERED": "1", **inherited, **variables},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,  # So that all that it starts can be stopped with it.
            )
        except OSError as error:
            raise InputError(f"The command {command[0]} cannot be started in {folder}: {error.strerror}.") from None
        self._watchdog = subprocess.Popen(
            [*_WATCHDOG, str(self._process.pid)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    @property
    def exit_status(self) -> int | None:
        return self._process.poll()

    @property
    def output(self) -> str:
        """The end of it. Call `stop` first."""
        text = redact(clean(bytes(self._output).decode(errors="replace")))
        for secret in self._secrets:
            text = text.replace(secret, "[key]")
        return text

    def stop(self, seconds_to_end_itself: float = 0) -> int:
        self._wait(seconds_to_end_itself)
        for number in (signal.SIGTERM, signal.SIGKILL):
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, number)
            self._wait(SECONDS_TO_STOP)
        with self._watchdog:
            self._watchdog.kill()
        self._reader.join(SECONDS_TO_STOP)
        return self._process.wait()

    def _wait(self, seconds: float) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)

    def _read(self) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe:
            while data := os.read(pipe.fileno(), 65_536):
                self._output.extend(data)
