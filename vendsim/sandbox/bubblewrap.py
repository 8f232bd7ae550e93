"""Isolation by Linux namespaces."""

import os
import posixpath
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from subprocess import Popen

from vendsim.sandbox.engine import SHARED_MEMORY, VARIABLES, Engine, Unavailable, piped
from vendsim.sandbox.host_view import PACKAGES, PYTHON_BIN, Mount, hidden, shown
from vendsim.sandbox.workspace import HOME, MB, ROOTS

_VARIABLES = VARIABLES | {"PATH": f"{PYTHON_BIN}:/tmp/.local/bin:/usr/bin:/bin", "PYTHONPATH": PACKAGES}
_ISOLATION = (
    "--unshare-all --unshare-user --disable-userns --uid 1000 --gid 1000 --hostname sandbox --cap-drop ALL "
    "--die-with-parent --new-session --as-pid-1"
)
_INNER_BWRAP = "/bwrap"


class Bubblewrap(Engine):
    @classmethod
    def prepare(cls) -> None:
        if not shutil.which("bwrap"):
            raise Unavailable("it is not installed")

    def start(self, program: Sequence[str]) -> Popen[bytes]:
        bwrap = str(shutil.which("bwrap"))
        mounts = shown(self.settings.network)
        view = _view_as_nobody(bwrap, mounts) if os.geteuid() == 0 else _view(mounts)
        return piped([bwrap, *view, *self._machine(), *self._limits(), *program], _VARIABLES)

    def stop(self, process: Popen[bytes]) -> None:
        process.kill()  # The kernel then ends the sandbox's first process, and with it all the others.

    def memory_used(self, process: Popen[bytes]) -> int:
        return sum(_resident_bytes(process.pid))

    def _machine(self) -> list[str]:
        disks = dict.fromkeys(ROOTS, self.disk_bytes) | {"/dev/shm": SHARED_MEMORY}
        words = _ISOLATION.split()
        if self.settings.network:
            words.append("--share-net")
        words += ["--proc", "/proc", "--dev", "/dev"]
        words += [word for path, size in disks.items() for word in ("--size", str(size), "--tmpfs", path)]
        words += [word for folder in hidden() for word in ("--tmpfs", folder, "--remount-ro", folder)]
        return [*words, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", HOME]

    def _limits(self) -> list[str]:
        memory = self.settings.memory_mb * MB
        processes = self.settings.processes
        return ["prlimit", f"--as={memory}", f"--nproc={processes}", f"--fsize={self.disk_bytes}", "--core=0"]


def _view(mounts: Sequence[Mount]) -> list[str]:
    # Left to itself, bubblewrap makes the folders above a file readable only by their owner.
    folders = dict.fromkeys(posixpath.dirname(mount.place) for mount in mounts)
    return [*(word for folder in folders if folder != "/" for word in ("--dir", folder)), *chain(*mounts)]


def _view_as_nobody(bwrap: str, mounts: Sequence[Mount]) -> list[str]:
    """The kernel lets root ignore the cap on processes, so the sandbox proper is started by the user nobody.

    That user may be unable to reach root's Python, so root first lays out the view in a sandbox of its own. The kernel
    allows a new /proc only where a whole one is already mounted.
    """
    outer = "--unshare-pid --die-with-parent --bind /proc /whole-proc --proc /proc --dev-bind /dev /dev --dir /tmp"
    drop = "--cap-drop ALL --cap-add CAP_SETUID --cap-add CAP_SETGID setpriv --reuid=65534 --regid=65534 --clear-groups"
    links = [mount for mount in mounts if mount.how == "--symlink" and mount.place.count("/") == 1]
    tops = sorted({f"/{mount.place.split('/')[1]}" for mount in mounts if mount not in links})
    laid_out = _view([*mounts, Mount("--ro-bind", bwrap, _INNER_BWRAP)])
    again = _view([*links, *(Mount("--ro-bind", top, top) for top in tops)])
    return [*laid_out, *outer.split(), *drop.split(), "--inh-caps=-all", _INNER_BWRAP, *again]


def _resident_bytes(pid: int) -> Iterator[int]:
    """Of a process and of each that descends from it."""
    waiting = [pid]
    while waiting:
        process = Path("/proc", str(waiting.pop()))
        with suppress(OSError):  # It has just ended.
            yield int((process / "statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
            for thread in (process / "task").iterdir():
                waiting += map(int, (thread / "children").read_text().split())
