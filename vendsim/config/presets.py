"""Finding scenario and agent files. A bare name is a preset, and a path is a user's file."""

from functools import cache
from pathlib import Path
from typing import Literal

from vendsim.config.document import Document, Origin
from vendsim.core.errors import InputError, did_you_mean
from vendsim.core.files import user_path

Kind = Literal["scenarios", "agents", "recipes"]
MAX_EXTENDED_FILES = 30

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the presets inside the package; a checkout has them beside it.
_ROOT = _PACKAGE / "presets" if (_PACKAGE / "presets").is_dir() else _PACKAGE.parent


def presets(kind: Kind) -> dict[str, Path]:
    return {path.stem: path for path in sorted((_ROOT / kind).glob("*.yaml"))}


def locate(kind: Kind, name: str, origin: Origin) -> Path:
    known = presets(kind)
    if name in known:
        return known[name]
    path = user_path(name.replace("\\", "/"), origin.folder)
    if path.suffix or len(Path(name).parts) > 1:
        if not path.exists():
            raise InputError(f"{origin.label}: there is no file {path}.")
        return path
    hint = did_you_mean(name, known) or " For a file, give its path."
    raise InputError(f"{origin.label}: {name!r} is not one of the preset {kind} ({', '.join(known)}).{hint}")


def read(kind: Kind, name: str, origin: Origin) -> Document:
    """A file, laid over those that it extends."""
    return _read(kind, locate(kind, name, origin), (), [])


def _read(kind: Kind, path: Path, chain: tuple[Path, ...], opened: list[Path]) -> Document:
    document = _read_preset(path) if path.parent.is_relative_to(_ROOT / kind) else Document.read(path)
    parents = document.values.get("extends") or []
    if not isinstance(parents, list):
        parents = [parents]
    opened.append(path)
    base = Document()
    for name in parents:
        if not isinstance(name, str):
            raise document.error(("extends",), "must name a preset or a file.")
        origin = document.origin("extends")
        parent = locate(kind, name, Origin(f"{origin.label}: extends", origin.folder))
        if parent.resolve() in (file.resolve() for file in (*chain, path)):
            circle = " -> ".join(file.name for file in (*chain, path, parent))
            raise document.error(("extends",), f"is circular: {circle}.")
        if len(opened) >= MAX_EXTENDED_FILES:
            raise document.error(("extends",), f"draws on more than the limit of {MAX_EXTENDED_FILES} files.")
        base = _read(kind, parent, (*chain, path), opened).over(base)
    return document.without("extends").over(base)


_read_preset = cache(Document.read)
