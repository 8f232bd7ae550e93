"""Finding API keys, and keeping them out of everything that is stored or shown."""

import logging
import os
import re
from collections.abc import Iterator
from io import StringIO
from pathlib import Path

from vendsim.core.errors import InputError
from vendsim.core.files import decode

SECRET_NAME = re.compile(
    r"api.?key|access.?key|^key$|[-_]key$|[-_]auth$|cookie|secret|password|credential|authorization|bearer|token$",
    re.I,
)


def load_env_file() -> None:
    """The working folder's .env joins the environment, where workers inherit its keys and `redact` finds them."""
    file = Path(".env")
    if not file.is_file():  # A virtual environment can have that name too.
        return
    from dotenv import load_dotenv

    try:
        text = decode(file.read_bytes(), file)
    except OSError as error:
        raise InputError(f".env cannot be read: {error.strerror}.") from None
    if "\x00" in text:  # The environment cannot hold one.
        raise InputError(".env is not a text file. Save it as UTF-8.")
    try:
        load_dotenv(stream=StringIO("".join(_assignments(text))), override=False)
    except UnicodeEncodeError:
        raise InputError(
            ".env holds a character that this locale cannot put in a variable. Set PYTHONUTF8=1."
        ) from None


def _assignments(text: str) -> Iterator[str]:
    """Another program may share the file, so any other line is passed over. It is not quoted: it may hold a key."""
    from dotenv.parser import parse_stream

    for found in parse_stream(StringIO(text, newline=None)):
        written, line = found.original
        if found.error or (found.key and (found.value is None or not re.fullmatch(r"[\w.-]+", found.key))):
            line += written.removesuffix(written.lstrip()).count("\n")
            logging.getLogger("vendsim").warning(".env:%d is left out. Write it as NAME=value.", line)
        else:
            yield written


def redact(text: str) -> str:
    """Providers echo a bad key in their errors, and a traceback can quote one."""
    for key, name in keys_in_environment().items():
        text = text.replace(key, f"[{name}]")
    return text


def keys_in_environment() -> dict[str, str]:
    """Each with the name of its variable."""
    values = {name: value.strip() for name, value in os.environ.items() if SECRET_NAME.search(name)}
    return {value: name for name, value in values.items() if len(value) >= 8}
