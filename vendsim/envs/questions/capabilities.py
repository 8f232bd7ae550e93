"""Which of the paper's three capabilities a step used. The paper does not give its patterns, so these are ours."""

import re
from collections.abc import Mapping
from typing import NamedTuple


class Used(NamedTuple):
    external: bool = False
    files: bool = False
    computation: bool = False


def _programs(names: str) -> str:
    """Only where a command can start, so that a word in an answer does not count."""
    return rf"(?:^|[;&|(`]|\b(?:do|then|xargs|time|sudo)\s)\s*(?:/\S*/)?(?:{names})(?=\s|$)"


_EXTERNAL = _programs(r"curl|wget|git clone|(?:pip3?|python3? -m pip|uv pip|apt|apt-get|conda|npm) install")
_EXTERNAL += r"|\b(?:requests|httpx)\.(?:get|post)\(|\burlopen\("
# A cat that reads no file only writes one.
_FILES = _programs(r"ls|cat(?!\s*[<>])|head|tail|[ef]?grep|rg|sed|awk|find|wc|cut|sort|less|more")
_FILES += r"|\bopen\((?![^)]*,\s*['\"][wa])|\.read_(?:text|csv)\(|\b(?:listdir|glob|loadtxt|genfromtxt)\("
_COMPUTATION = _programs(r"python[\d.]*(?! -m pip)|bc|expr|gcc|g\+\+|perl|node|\./\S+")
_COMPUTATION += r"|\$\(\(|\bawk\b.*(?:[-+*/]=|\+\+)"
_PATTERNS = [re.compile(pattern, re.MULTILINE) for pattern in (_EXTERNAL, _FILES, _COMPUTATION)]
_LONGEST_LINE = 1000


def used_by(tool: str | None, arguments: object) -> Used:
    if not isinstance(arguments, Mapping):
        return Used()
    if tool == "str_replace_editor":
        external, files, _ = _found(str(arguments.get("file_text") or ""))
        return Used(external, files or arguments.get("command") == "view")
    return _found(str(arguments.get("command") or "")) if tool == "execute_bash" else Used()


def _found(code: str) -> Used:
    lines = [line.strip()[:_LONGEST_LINE] for line in code.splitlines()]
    return Used(*(any(map(pattern.search, lines)) for pattern in _PATTERNS))
