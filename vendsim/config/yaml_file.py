"""Reading YAML as people really save and type it, and remembering the line of every value."""

import codecs
import re
from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml

from vendsim.core.errors import InputError

LARGEST_FILE = 1_000_000
DEEPEST = 20
MAX_VALUES = 100_000

Place = tuple[str | int, ...]
_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_CODE_FENCE = re.compile(r"^```\w*(?=\r?$)", re.M)
_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9]{0,29})")
_DECIMAL = re.compile(r"[-+]?((0|[1-9][0-9]*)\.[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?|[-+]?[0-9]+[eE][-+][0-9]+")
_SPLIT_NUMBER = re.compile(r"\$?[1-9][0-9]{0,2},[0-9]{3}(\.[0-9]+)?|\$?0,[0-9]{2}")


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    if len(data) > LARGEST_FILE:
        raise InputError(f"{path} is larger than the limit of {LARGEST_FILE:,} bytes.")
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ("utf-16",) if wide else ("utf-8-sig", "cp1252"):
        try:
            return data.decode(encoding).replace("\u00a0", " ").rstrip("\x1a")
        except UnicodeError:
            continue
    raise InputError(f"{path} is not a text file. Save it as UTF-8.")


def parse(text: str, name: str) -> tuple[Any, dict[Place, int]]:
    """The value, and the line on which each of its parts starts."""
    text = _CODE_FENCE.sub("", text)  # Left in by a copy from a chat or a README.
    try:
        _check_depth(text, name)
        node = yaml.compose(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        tabs = " Indent with spaces, not tabs." if re.search(r"^ *\t", text, re.M) else ""
        raise InputError(f"{name}:{line}: this is not valid YAML: {error.problem}.{tabs}") from None
    except (yaml.YAMLError, UnicodeError):
        raise InputError(f"{name} holds characters that are not text. Save it as UTF-8.") from None
    builder = _Builder(name)
    return (builder.build(node, (), 1) if node else None), builder.lines


def _check_depth(text: str, name: str) -> None:
    """Before composing, which recurses and could overflow the stack."""
    depth = 0
    for event in yaml.parse(text, _Loader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > DEEPEST:
            line = event.start_mark.line + 1 if event.start_mark else 1
            raise InputError(f"{name}:{line}: nested deeper than the limit of {DEEPEST} levels.")


class _Builder:
    def __init__(self, name: str) -> None:
        self._name = name
        self._values = 0
        self.lines: dict[Place, int] = {}

    def build(self, node: yaml.Node, place: Place, line: int) -> Any:
        self._values += 1
        self.lines[place] = line
        # Anchors can make a small file vast, or endless.
        if self._values > MAX_VALUES or len(place) > DEEPEST:
            raise self._error(line, f"past the limit of {MAX_VALUES:,} values or {DEEPEST} levels, anchors included")
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, place)
        if isinstance(node, yaml.SequenceNode):
            self._check_commas(node.value, place)
            return [self.build(item, (*place, index), _line(item)) for index, item in enumerate(node.value)]
        return _scalar(node)

    def _mapping(self, node: yaml.MappingNode, place: Place) -> dict[str, Any]:
        self._check_commas([part for pair in node.value for part in pair], place)
        mapping: dict[str, Any] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise self._error(_line(key), "a key must be a plain name")
            if key.value in mapping:
                first = self.lines[*place, key.value]
                raise self._error(_line(key), f"{dotted((*place, key.value))} is repeated; it is also on line {first}")
            mapping[key.value] = self.build(value, (*place, key.value), _line(key))
        merged = mapping.pop("<<", {})
        for inherited in merged if isinstance(merged, list) else [merged]:
            if not isinstance(inherited, dict):
                raise self._error(_line(node), "<< takes a mapping, or a list of them")
            mapping = inherited | mapping
        return mapping

    def _check_commas(self, nodes: list[yaml.Node], place: Place) -> None:
        """Within brackets, YAML reads 10,000 as two values."""
        for before, after in pairwise(node for node in nodes if isinstance(node, yaml.ScalarNode) and node.value):
            touching = after.start_mark.index - before.end_mark.index == 1 and _line(before) == _line(after)
            written = f"{before.value},{after.value}"
            if touching and _SPLIT_NUMBER.fullmatch(written):
                mend = "Leave the comma out of one number, or put a space after it between two"
                raise self._error(_line(before), f"{dotted(place)}: within brackets, {written} is ambiguous. {mend}")

    def _error(self, line: int, problem: str) -> InputError:
        return InputError(f"{self._name}:{line}: {problem}.")


def _scalar(node: yaml.Node) -> Any:
    """Only what is plainly a number or a truth value becomes one: YAML 1.1 would make 0123 octal, and "no" false."""
    text: str = node.value
    if getattr(node, "style", None):
        return text
    if _INTEGER.fullmatch(text):
        return int(text)
    return float(text) if _DECIMAL.fullmatch(text) else _WORDS.get(text.lower(), text)


def _line(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1


def dotted(place: Place) -> str:
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in place).removeprefix(".")
