"""Heavy libraries live in extras, and are imported only when needed."""

from importlib import import_module
from types import ModuleType

from vendsim.core.errors import InputError


def require(module: str, extra: str) -> ModuleType:
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        install = f'In a clone of vendsim, run: pip install ".[{extra}]"'
        install += f'\nWith no clone: pip install "vendsim[{extra}] @ git+URL"'
        raise InputError(f"This needs the `{extra}` extra ({error.name} is missing). {install}") from None
