"""What isolates a command."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from subprocess import PIPE, Popen

from vendsim.sandbox.settings import SandboxSettings

SHARED_MEMORY = 16 * 2**20
VARIABLES = {
    "HOME": "/tmp",
    "LANG": "C.UTF-8",
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONUNBUFFERED": "1",
    # A thread for each of the host's cores would use up the sandbox's processes and memory.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PIP_USER": "1",
    "PIP_COMPILE": "0",
    "PIP_NO_CACHE_DIR": "1",
    "PIP_BREAK_SYSTEM_PACKAGES": "1",
    "PIP_DISABLE_PIP_VERSION_CHECK": "1",
}


@dataclass
class Engine(ABC):
    """One command's machine."""

    settings: SandboxSettings
    disk_bytes: int

    @classmethod
    @abstractmethod
    def prepare(cls) -> None:
        """Raise `Unavailable` if this engine cannot be used here."""

    @abstractmethod
    def start(self, program: Sequence[str]) -> Popen[bytes]: ...

    @abstractmethod
    def stop(self, process: Popen[bytes]) -> None:
        """End the program and all that it started."""

    def memory_used(self, process: Popen[bytes]) -> int:
        """Bytes, where the engine does not cap the total by itself."""
        return 0


class Unavailable(Exception):
    """The engine could not start a command. No model is to blame."""


def piped(arguments: Sequence[str], environment: dict[str, str] | None) -> Popen[bytes]:
    # In its own session, so that Ctrl-C does not reach it and pass for the command's result.
    try:
        return Popen(arguments, 0, stdin=PIPE, stdout=PIPE, stderr=PIPE, env=environment, start_new_session=True)
    except OSError as error:
        raise Unavailable(str(error)) from None
