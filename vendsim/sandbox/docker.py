"""Isolation by a container, for macOS and Windows."""

import shutil
import subprocess
import sys
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field

from vendsim.core.settings import fingerprint
from vendsim.sandbox.engine import SHARED_MEMORY, VARIABLES, Engine, Unavailable, piped
from vendsim.sandbox.workspace import HOME, ROOTS

_DOCKERFILE = "FROM python:3.11-slim\nRUN pip install --no-cache-dir numpy scipy sympy\n"
IMAGE = f"vendsim-sandbox:{fingerprint(_DOCKERFILE)[:12]}"
_ISOLATION = "--rm -i --read-only --user 1000:1000 --cap-drop ALL --security-opt no-new-privileges --log-driver none"
# Docker hands the proxies in its client's settings to every container, and their addresses can hold a password.
_PROXIES = [case(f"{kind}_proxy") for kind in ("http", "https", "ftp", "all") for case in (str.lower, str.upper)]


@dataclass
class Docker(Engine):
    name: str = field(default_factory=lambda: f"vendsim-{uuid.uuid4().hex}")

    @classmethod
    def prepare(cls) -> None:
        if not shutil.which("docker"):
            raise Unavailable("it is not installed")
        if _docker("version").returncode:
            raise Unavailable("no engine is running")
        if _docker("image", "inspect", IMAGE).returncode:
            print(f"Building the Docker image {IMAGE}. This happens once.", file=sys.stderr)
            build = _docker("build", "--tag", IMAGE, "-", stdin=_DOCKERFILE)
            if build.returncode:
                raise Unavailable(f"its image could not be built: {build.stderr[-300:]}")

    def start(self, program: Sequence[str]) -> subprocess.Popen[bytes]:
        # A container outlives a client that is killed, so it carries a deadline of its own.
        deadline = ["timeout", "--signal=KILL", f"{self.settings.seconds + 30:g}"]
        return piped(["docker", "run", *self._machine(), IMAGE, *deadline, *program], None)

    def stop(self, process: subprocess.Popen[bytes]) -> None:
        process.kill()
        _docker("rm", "--force", self.name)

    def _machine(self) -> list[str]:
        settings = self.settings
        variables = VARIABLES | dict.fromkeys(_PROXIES, "")
        return [
            *_ISOLATION.split(),
            f"--name={self.name}",
            f"--workdir={HOME}",
            f"--network={'bridge' if settings.network else 'none'}",
            f"--memory={settings.memory_mb}m",
            f"--memory-swap={settings.memory_mb}m",
            f"--pids-limit={settings.processes}",
            f"--shm-size={SHARED_MEMORY}",
            "--ulimit=core=0",
            *(f"--tmpfs={root}:exec,size={self.disk_bytes},uid=1000,gid=1000" for root in ROOTS),
            *(f"--env={name}={value}" for name, value in variables.items()),
        ]


def _docker(*arguments: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
    return subprocess.run(["docker", *arguments], input=stdin, capture_output=True, text=True, errors="replace")
