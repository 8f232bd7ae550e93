"""The failures that callers tell apart."""

from collections.abc import Iterable
from difflib import get_close_matches
from importlib import import_module
from types import ModuleType

INTERRUPTED = "Interrupted."
"""The reason stored with a run that a signal paused, wherever it was noticed."""


class InputError(ValueError):
    """A user's file, flag or store cannot be used. The message says where, what and how to fix it."""


class ToolError(Exception):
    """A tool call that did nothing. The agent reads the text; the store also keeps the code."""

    def __init__(self, text: str, code: str = "refused") -> None:
        super().__init__(text)
        self.code = code


class Paused(Exception):
    """A run cannot continue for now, through no fault of its agent. It keeps its place and has no score."""


def did_you_mean(typed: str, choices: Iterable[str]) -> str:
    """A closing sentence that names the nearest choice, or nothing."""
    nearest = get_close_matches(typed[:100].lower(), list(choices), n=1)
    return f" Did you mean {nearest[0]}?" if nearest else ""


def require(module: str, extra: str) -> ModuleType:
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise missing_extra(error.name or module, extra) from None


def missing_extra(missing: str, extra: str) -> InputError:
    install = f'In a clone of vendsim, run: pip install ".[{extra}]"'
    install += f'\nWith no clone: pip install "vendsim[{extra}] @ git+URL"'
    return InputError(f"This needs the `{extra}` extra ({missing} is missing). {install}")
