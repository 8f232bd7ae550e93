"""The paths that users type, and the text of their files."""

import logging
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from vendsim.core.errors import InputError
from vendsim.core.text import shorten

DEFAULT_STORE = "results/vendsim.db"
_ENCODINGS = ("utf-8", "utf-16le", "utf-16be", "windows-1252")


def user_path(typed: str | Path, folder: Path = Path()) -> Path:
    """The path from `folder`, with ~ expanded. A name that the system cannot look up is refused."""
    try:
        path = folder / Path(typed).expanduser()
        path.resolve().exists()
    except (OSError, RuntimeError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error).rstrip(".")
        raise InputError(f"{shorten(str(typed), 80)} cannot be used as a path: {cause}.") from None
    return path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write, which then takes the file's place. A failure or an interruption leaves the file as it was."""
    if path.exists() and not path.is_file():  # Such as /dev/stdout, which must not be replaced.
        yield path
        return
    target = path.resolve()
    draft = target.with_name(f".vendsim-{secrets.token_hex(8)}")
    try:
        yield draft
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def write_whole(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


def decode(data: bytes, path: Path) -> str:
    """The text of a user's file, which is in UTF-8, UTF-16 or Windows-1252."""
    from bs4 import UnicodeDammit

    logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # Its warning names no file, and ours do.
    # A byte-order mark decides, or else the first of these that fits. A statistical guess misreads short files.
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    if text and (decoded.contains_replacement_characters or decoded.original_encoding not in _ENCODINGS):
        raise InputError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    if decoded.original_encoding == "windows-1252":
        _warn_once(path, path.absolute())
    return text


@cache
def _warn_once(path: Path, absolute: Path) -> None:
    """A file is read again for each variant of an experiment. `absolute` tells apart files of one name."""
    message = "%s is not valid UTF-8, so it was read as Windows-1252. If that is wrong, save it as UTF-8."
    logging.getLogger("vendsim").warning(message, path)
