"""Reading the arguments that a model wrote for a tool call."""

import json
import math
from typing import Any

from vendsim.core.errors import ToolError
from vendsim.core.text import clean

DEEPEST = 8


def parse_arguments(written: str) -> dict[str, Any]:
    """An object that any provider will take back in a later request. Broken JSON is never repaired."""
    try:
        value = _decode(written)
        # Some servers encode the arguments twice.
        value = _decode(value) if isinstance(value, str) else value
        if not isinstance(value, dict | None):
            raise ValueError("they must be one JSON object")
        return {clean(name): _checked(item, 1) for name, item in (value or {}).items()}
    except (ValueError, RecursionError) as error:
        cause = "they are nested too deeply" if isinstance(error, RecursionError) else str(error)[:120]
        problem = f"The arguments could not be read: {cause}. Nothing was done. Send them again as a valid JSON object."
        raise ToolError(problem, "bad_arguments") from None


def _decode(written: str) -> Any:
    # Not strict: models often put real line breaks in an email's body, and the meaning is plain.
    return json.loads(written, strict=False) if written.strip() else None


def _checked(value: Any, depth: int) -> Any:
    if depth > DEEPEST:
        raise RecursionError
    match value:
        case str():
            return clean(value)
        case int() | float() if abs(value) >= 2**63 or math.isnan(value):
            raise ValueError("a number is infinite or far too large")
        case list():
            return [_checked(item, depth + 1) for item in value]
        case dict():
            return {clean(name): _checked(item, depth + 1) for name, item in value.items()}
    return value
