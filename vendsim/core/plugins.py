"""A user's own class, named as FILE.py:Class."""

import hashlib
import inspect
import re
import sys
import threading
import traceback
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from vendsim.core.errors import InputError, did_you_mean
from vendsim.core.files import user_path

Base = TypeVar("Base")
_STORED = "stored:"
"""In place of a folder, in a run that came from elsewhere. No file is ever read from it."""
_MODULE_PREFIX = "vendsim_plugin_"
_loading = threading.RLock()


def split_arguments(reference: str) -> tuple[str, str]:
    """A memory's reference may end with its parameters, in brackets."""
    found = re.fullmatch(r"(\w+|.*?\.py(?::\w*)?)(\(\w+=.*\))", reference, re.S)
    return (found[1], found[2]) if found else (reference, "")


def is_plugin(reference: str) -> bool:
    name, _ = split_arguments(reference)
    return name.endswith(".py") or ".py:" in name


def anchored(reference: str, folder: Path) -> str:
    """With an absolute path, so that a run can be resumed from any folder."""
    return with_file(reference, user_path(file_of(reference), folder).resolve())


def file_of(reference: str) -> Path:
    return _split(reference)[0]


def with_file(reference: str, file: Path | str) -> str:
    """The same class, in a file that lies elsewhere."""
    _, class_name = _split(reference)
    return f"{file}{':' if class_name else ''}{class_name}{split_arguments(reference)[1]}"


def detached(reference: str) -> str:
    """With no folder, so that it tells nothing of the machine that it came from, and names no file on this one."""
    name = re.split(r"[/\\]", str(file_of(reference)))[-1]
    return with_file(reference, f"{_STORED}/{name}")


def is_detached(path: Path) -> bool:
    return str(path).startswith(_STORED)


def source_hash(reference: str) -> str:
    """Of the code and the class's name, but not of where the file lies or how its lines end."""
    path, class_name = _split(reference)
    return hashlib.sha256(_source(path).replace(b"\r\n", b"\n") + class_name.encode()).hexdigest()


def load_class(reference: str, base: type[Base], takes_arguments: bool = False) -> type[Base]:
    path, class_name = _split(reference)
    module = _module(path)
    classes = {name: item for name, item in vars(module).items() if inspect.isclass(item) and issubclass(item, base)}
    defined = [name for name, item in classes.items() if item.__module__ == module.__name__]
    chosen = class_name or (defined[0] if len(defined) == 1 else "")
    if chosen not in classes:
        hint = did_you_mean(chosen, defined) or f" It defines: {', '.join(defined) or 'none'}. Write FILE.py:Class."
        raise InputError(f"{path}: {chosen or 'the file'} does not name one subclass of vendsim.{base.__name__}.{hint}")
    try:
        if not takes_arguments:
            inspect.signature(classes[chosen]).bind()
    except TypeError:
        raise InputError(f"{path}: {chosen} is made with no arguments, so give each of them a default.") from None
    if missing := getattr(classes[chosen], "__abstractmethods__", None):
        raise InputError(f"{path}: {chosen} must define {', '.join(sorted(missing))}.")
    return classes[chosen]


def load_subclasses(file: str, base: type[Base]) -> list[type[Base]]:
    """All that the file itself defines, in the order written."""
    module = _module(Path(file))
    classes = (item for item in vars(module).values() if inspect.isclass(item) and issubclass(item, base))
    return [item for item in dict.fromkeys(classes) if item.__module__ == module.__name__]


def load_function(file: str, name: str) -> Callable[..., Any]:
    function: Callable[..., Any] | None = getattr(_module(Path(file)), name, None)
    if not callable(function):
        raise InputError(f"{file} must define a function named {name}.")
    return function


def explained(error: BaseException) -> str:
    """The error in one line, after the last line of a user's own code that was reached."""
    # SimPy raises a copy of a process's error, with the original as its cause.
    frames = (
        place for raised in (error, error.__cause__) if raised for place in traceback.walk_tb(raised.__traceback__)
    )
    own = [
        f"{Path(frame.f_code.co_filename).name}:{line}: "
        for frame, line in frames
        if frame.f_globals.get("__name__", "").startswith(_MODULE_PREFIX)
    ]
    return f"{own[-1] if own else ''}{type(error).__name__}: {error}"


def _split(reference: str) -> tuple[Path, str]:
    reference, _ = split_arguments(reference)
    if ".py:" not in reference:
        return Path(f"{reference[:-3]}.py"), ""
    file, _, class_name = reference.rpartition(".py:")
    return Path(f"{file}.py"), class_name


def _source(path: Path) -> bytes:
    if is_detached(path):
        raise InputError(f"This needs {path.name}, which came with the run from elsewhere, and so is not run unasked.")
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None


def _module(path: Path) -> ModuleType:
    """Named after its text, so that a file that is edited while a notebook runs is loaded again."""
    source = _source(path)
    name = f"{_MODULE_PREFIX}{hashlib.sha256(bytes(path) + source).hexdigest()[:16]}"
    with _loading:
        if name not in sys.modules:
            _execute(name, path, source)
        return sys.modules[name]


def _execute(name: str, path: Path, source: bytes) -> None:
    module = ModuleType(name)
    module.__file__ = str(path)
    sys.modules[name] = module
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # So that it can import the files beside it.
    try:
        exec(compile(source, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        del sys.modules[name]
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        line = lines[-1] if lines else getattr(error, "lineno", None) or 1
        raise InputError(f"{path}:{line}: {type(error).__name__}: {_cause(error, source)}") from None


def _cause(error: BaseException, source: bytes) -> str:
    if isinstance(error, SyntaxError) and source.decode(errors="replace").encode() != source:
        return f"{error.msg}. The file is not UTF-8: save it as that."
    return str(error)
