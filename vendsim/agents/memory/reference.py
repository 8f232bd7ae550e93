"""How a memory is named: `recall`, `recall(top_k=5)` or `mine.py:Mine(top_k=5)`, and several joined by +."""

import ast
import json
import re
from typing import Any, NamedTuple

_ARGUMENTS = re.compile(r"(?P<name>\w+|.*\.py(?::\w*)?)\s*(?P<arguments>\(.*)", re.S)
_QUOTED_OR_SIGN = re.compile(r"""(?<=[=(\[{,:\s])(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|[()+]""")
_YAML_WORDS = {"true": True, "false": False, "null": None}
_EXAMPLE = "as in recall(top_k=5) or mine.py:Mine(style='brief')"


class Reference(NamedTuple):
    name: str
    arguments: dict[str, Any]

    def __str__(self) -> str:
        """One spelling for each meaning, so that spaces and order start no new run."""
        written = ", ".join(f"{name}={value!r}" for name, value in sorted(self.arguments.items()))
        return f"{self.name}({written})" if written else self.name


def parse(text: str) -> Reference:
    """Raises `ValueError`. The values are read as literals, and nothing is evaluated."""
    text = text.strip()
    found = None if re.fullmatch(r"[^=]*\.py(:\w*)?", text) else _ARGUMENTS.fullmatch(text)
    if not found:
        return Reference(text, {})
    try:
        call = ast.parse(f"memory{found['arguments']}", mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        call = None
    if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Name):
        raise ValueError(f"has parameters that cannot be read, in {text[:200]}. Write them {_EXAMPLE}")
    names = [str(keyword.arg) for keyword in call.keywords if keyword.arg]
    if call.args or len(set(names)) < len(call.keywords):
        raise ValueError(f"must give each parameter once and by name, {_EXAMPLE}")
    return Reference(found["name"], {str(keyword.arg): _literal(keyword) for keyword in call.keywords})


def split(joined: str) -> list[str]:
    """At each + that is outside any brackets."""
    ends = []
    depth = 0
    for found in _QUOTED_OR_SIGN.finditer(joined):
        depth += (found[0] == "(") - (found[0] == ")")
        if found[0] == "+" and depth <= 0:
            ends.append(found.start())
    return [joined[start + 1 : end] for start, end in zip([-1, *ends], [*ends, len(joined)], strict=True)]


def _literal(keyword: ast.keyword) -> Any:
    if isinstance(keyword.value, ast.Name) and keyword.value.id in _YAML_WORDS:
        return _YAML_WORDS[keyword.value.id]
    try:
        value = ast.literal_eval(keyword.value)
        json.dumps(value, allow_nan=False)
    except (ValueError, TypeError, RecursionError):
        kinds = "a number, a quoted text, True, False, None, or a list or dict of those"
        raise ValueError(f"has the parameter {keyword.arg}, whose value must be {kinds}") from None
    return value
