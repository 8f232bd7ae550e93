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
_MAX_LINE_LENGTH = 1000


def used_by(tool: str | None, arguments: object) -> Used:
    if not isinstance(arguments, Mapping):
        return Used()
    if tool == "str_replace_editor":
        written = _used_in(str(arguments.get("file_text") or ""))
        return Used(external=written.external, files=written.files or arguments.get("command") == "view")
    if tool == "execute_bash":
        return _used_in(str(arguments.get("command") or ""))
    return Used()


def _used_in(code: str) -> Used:
    lines = [line.strip()[:_MAX_LINE_LENGTH] for line in code.splitlines()]
    return Used(*(any(map(pattern.search, lines)) for pattern in _PATTERNS))
