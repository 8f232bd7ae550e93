"""The text of a user's Python file, and of the files beside it that it imports. Nothing here runs any of it."""

import ast
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from vendsim.core.errors import InputError
from vendsim.core.files import write_whole
from vendsim.core.secrets import redact
from vendsim.core.settings import fingerprint
from vendsim.core.text import shorten

Files = dict[str, str]
"""Each text under its path from the first file's folder. The first is the one that was named."""

_REMOVED = "[removed]"
_KEY_SHAPED = re.compile(r"\b(?:sk-|xai-|gsk_|hf_|AIza|AKIA)(?=[\w-]*\d)[\w-]{16,}")
_SECRET_NAME = r"(?:api.?key|access.?key|secret|password|token|authorization)"
_IS_SET_TO = r"""["']?\]?\s*(?::\s*str\s*)?[=:]\s*["'](?:Bearer )?"""
_NAMED_AS_SECRET = re.compile(rf"""({_SECRET_NAME}{_IS_SET_TO})(?=[^"'\s]*\d)[\w+/=.!@#$%&*-]{{8,}}(?=["'])""", re.I)


def with_imports(path: Path) -> Files:
    files: Files = {}
    waiting = [path]
    while waiting:
        file = waiting.pop()
        name = file.relative_to(path.parent).as_posix()
        if name not in files and (text := text_of(file)) is not None:
            files[name] = text
            waiting += _imported(text, file, path.parent)
    return files


def text_of(path: Path) -> str | None:
    """As it is stored, which is without any API key. None if it cannot be read."""
    try:
        text = path.read_bytes().decode(errors="replace").replace("\r\n", "\n").replace("\x00", "")
    except (OSError, ValueError):
        return None
    return _NAMED_AS_SECRET.sub(rf"\1{_REMOVED}", _KEY_SHAPED.sub(_REMOVED, redact(text)))


def write(files: Mapping[str, str], folder: Path) -> Path:
    """Into a folder in this one that is named for their text. Returns the path of the first.

    A file that is there already is kept, as someone may have edited it."""
    folder = folder.resolve() / fingerprint(files)[:12]
    for name, text in files.items():
        try:
            path = (folder / name).resolve()
            if path.suffix != ".py" or not path.is_relative_to(folder):
                raise ValueError("it is no Python file inside that folder")
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                write_whole(path, text)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"The stored file {shorten(name, 80)!r} cannot be put in {folder}: {cause}.") from None
    return folder / next(iter(files))


def _imported(text: str, file: Path, root: Path) -> Iterator[Path]:
    """Where each module that it imports would be, if that is one of the user's."""
    try:
        nodes = list(ast.walk(ast.parse(text.removeprefix("\ufeff"))))
    except (SyntaxError, ValueError, RecursionError):
        return
    for node in nodes:
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield from _module_files(root, alias.name)
        elif isinstance(node, ast.ImportFrom) and node.level <= len(file.relative_to(root).parts):
            start = file.parents[node.level - 1] if node.level else root
            for alias in node.names:
                yield from _module_files(start, f"{node.module or ''}.{alias.name}".lstrip("."))


def _module_files(folder: Path, module: str) -> Iterator[Path]:
    if module.partition(".")[0] == "vendsim":  # The user's file may lie in a clone of it.
        return
    for part in module.split("."):
        yield folder / f"{part}.py"
        folder /= part
        yield folder / "__init__.py"
