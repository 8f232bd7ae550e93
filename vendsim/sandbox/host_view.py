"""The parts of the host that bubblewrap shows: system programs, this Python, and a few of its packages."""

import site
import sys
import sysconfig
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

PYTHON_BIN = "/opt/sandbox/bin"
PACKAGES = "/opt/sandbox/packages"

# Not all of /usr: projects, and so stores and keys, are often kept in /usr/src, /usr/share or /usr/local.
_SYSTEM = ("/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/include", "/bin", "/lib", "/lib64")
_SETTINGS = ("/etc/alternatives", "/etc/ld.so.cache")
_NETWORK = ("/etc/resolv.conf", "/etc/hosts", "/etc/ssl/certs", "/usr/share/ca-certificates")
_PACKAGES = ("numpy", "scipy", "sympy", "mpmath")


class Mount(NamedTuple):
    """As bubblewrap's arguments."""

    how: str
    source: str
    place: str


@cache
def shown(network: bool) -> list[Mount]:
    links = [path for path in map(Path, _SYSTEM) if path.is_symlink()]
    settings = (*_SETTINGS, *_NETWORK) if network else _SETTINGS
    others = [path for path in map(Path, settings) if path.exists()]
    packages = _packages((*_PACKAGES, "pip") if network else _PACKAGES, with_records=network)
    return [
        *(Mount("--symlink", str(path.readlink()), str(path)) for path in links),
        *(Mount("--ro-bind", str(path), str(path)) for path in _trees() + others),
        *(Mount("--ro-bind", str(path), f"{PACKAGES}/{path.name}") for path in packages),
        *(Mount("--symlink", str(_python()), f"{PYTHON_BIN}/{name}") for name in ("python", "python3")),
    ]


@cache
def hidden() -> list[str]:
    """Folders inside what is shown, where vendsim and its scenarios may be installed."""
    places = [*site.getsitepackages([sys.base_prefix]), str(Path(__file__).parents[2])]
    folders = sorted({Path(place).resolve() for place in places if Path(place).is_dir()})
    return [str(folder) for folder in folders if _within(folder, _trees())]


def _trees() -> list[Path]:
    system = [path for path in map(Path, _SYSTEM) if path.exists() and not path.is_symlink()]
    libraries = {Path(sysconfig.get_path("stdlib")).resolve().parent, Path(sys.base_prefix, "lib").resolve()}
    return system + [path for path in (_python(), *sorted(libraries)) if not _within(path, system)]


def _python() -> Path:
    """The program itself, not that of a virtual environment."""
    return Path(getattr(sys, "_base_executable", sys.executable)).resolve()


def _packages(names: tuple[str, ...], with_records: bool) -> list[Path]:
    """The records tell pip that these need no installing."""
    folders = [Path(spec.origin).parent for name in names if (spec := find_spec(name)) and spec.origin]
    patterns = ("{}", "{}.libs", "{}-*.dist-info") if with_records else ("{}", "{}.libs")
    return [path for folder in folders for form in patterns for path in folder.parent.glob(form.format(folder.name))]


def _within(path: Path, trees: list[Path]) -> bool:
    return any(path.is_relative_to(tree) for tree in trees)
