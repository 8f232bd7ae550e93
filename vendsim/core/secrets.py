"""Finding API keys, and keeping them out of everything that is stored or shown."""

import os
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from pathlib import Path

from vendsim.core.errors import InputError

SECRET_NAME = re.compile(
    r"api.?key|access.?key|^key$|[-_]key$|[-_]auth$|cookie|secret|password|credential|authorization|token$", re.I
)


def load_env_file() -> None:
    """The working folder's .env joins the environment, where workers inherit its keys and `redact` finds them."""
    if not (file := Path(".env")).is_file():  # A virtual environment can have that name too.
        return
    from dotenv import load_dotenv

    try:
        wide = file.read_bytes().startswith((BOM_UTF16_LE, BOM_UTF16_BE))  # As PowerShell's > writes it.
        load_dotenv(file, override=False, encoding="utf-16" if wide else "utf-8-sig")
    except OSError as error:
        raise InputError(f".env cannot be read: {error.strerror}.") from None
    except ValueError:
        raise InputError(".env is not a text file. Save it as UTF-8.") from None


def redact(text: str) -> str:
    """Providers echo a bad key in their errors, and a traceback can quote one."""
    for name, value in os.environ.items():
        if len(value.strip()) >= 8 and SECRET_NAME.search(name):
            text = text.replace(value.strip(), f"[{name}]")
    return text
