"""IFBench's own checkers, where its package is installed. They serve the constraints that have no built-in check."""

import logging
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from vendsim.core.errors import InputError
from vendsim.core.text import shorten

# It is in no extra, since it downloads language data as it is imported.
HOW_TO_INSTALL = "pip install git+https://github.com/allenai/IFBench"


def checker(name: str, arguments: dict[str, Any]) -> Callable[[str], bool] | None:
    """None if there is none that works here. Raises ValueError for arguments that it refuses."""
    kind = _registry().get(name)
    if kind is None:
        return None
    instruction = kind(name)
    try:
        instruction.build_description(**arguments)
    except (TypeError, ValueError, AttributeError) as error:
        raise ValueError(f"kwargs of {name}: {shorten(str(error), 200)}") from None

    def check(text: str) -> bool:
        try:
            return bool(instruction.check_following(text))
        except Exception as error:
            if type(error) is LookupError:  # How NLTK reports data that it lacks, which is no fault of the answer.
                cause = shorten(" ".join(str(error).replace("*", "").split()), 200)
                raise InputError(f"IFBench's check of {name} lacks language data: {cause}") from None
            return False  # Some trip over an odd answer, such as one with no words. The paper scores that 0 too.

    try:
        check("This is a trial. It finds missing data before an answer is paid for.")
    except InputError as lack:
        _warn_once(str(lack))
        return None
    return check


@cache
def _warn_once(message: str) -> None:
    logging.getLogger("vendsim").warning(message)


def _registry() -> dict[str, Any]:
    if not find_spec("ifbench"):
        return {}
    try:
        return dict(import_module("ifbench.instructions_registry").INSTRUCTION_DICT)
    except Exception as error:  # It raises whatever its downloads do.
        raise InputError(f"The ifbench package cannot be imported: {shorten(str(error), 200)}") from None
