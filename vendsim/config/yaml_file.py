"""Reading YAML as people really save and type it, and remembering the line of every value."""

import re
from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml
from yaml.constructor import ConstructorError, SafeConstructor

from vendsim.core.errors import InputError
from vendsim.core.files import decode

MAX_BYTES = 1_000_000
MAX_DEPTH = 20
MAX_VALUES = 100_000

Place = tuple[str | int, ...]
_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_CODE_FENCE = re.compile(r"^```\w*(?=\r?$)", re.M)
_TAG = "tag:yaml.org,2002:"
_WORD_TYPES = {"": "null", "~": "null", "null": "null", "true": "bool", "false": "bool"}
_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9]{0,29})")
_DECIMAL = re.compile(r"[-+]?((0|[1-9][0-9]*)\.[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?|[-+]?[0-9]+[eE][-+][0-9]+")
_SPLIT_NUMBER = re.compile(r"\$?[1-9][0-9]{0,2},[0-9]{3}(\.[0-9]+)?|\$?0,[0-9]{2}")


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_BYTES:,} bytes.")
    # Text copied from a web page is indented with no-break spaces, and old Windows tools end a file with Ctrl-Z.
    return decode(data, path).replace("\u00a0", " ").rstrip("\x1a")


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
    if node is None:
        return None, {}
    checker = _Checker(name)
    checker.visit(node, place=(), line=1)
    try:
        return SafeConstructor().construct_document(node), checker.lines
    except ConstructorError as error:  # The checker has ruled out every other cause.
        line = error.context_mark.line + 1 if error.context_mark else 1
        raise InputError(f"{name}:{line}: << takes a mapping, or a list of them.") from None


def _check_depth(text: str, name: str) -> None:
    """Before composing, which recurses and could overflow the stack."""
    depth = 0
    for event in yaml.parse(text, _Loader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            line = event.start_mark.line + 1 if event.start_mark else 1
            raise InputError(f"{name}:{line}: nested deeper than the limit of {MAX_DEPTH} levels.")


class _Checker:
    """Notes each value's line, refuses what PyYAML would silently misread, and tags each node with its type."""

    def __init__(self, name: str) -> None:
        self._name = name
        self.lines: dict[Place, int] = {}

    def visit(self, node: yaml.Node, place: Place, line: int) -> None:
        self.lines[place] = line
        # Anchors can make a small file vast, or endless.
        if len(self.lines) > MAX_VALUES or len(place) > MAX_DEPTH:
            limits = f"{MAX_VALUES:,} values or {MAX_DEPTH} levels"
            raise self._error(line, f"past the limit of {limits}, anchors included")
        node.tag = _TAG + _type_of(node)
        if isinstance(node, yaml.MappingNode):
            self._visit_mapping(node, place)
        elif isinstance(node, yaml.SequenceNode):
            self._check_commas(node.value, place)
            for index, item in enumerate(node.value):
                self.visit(item, (*place, index), _line(item))

    def _visit_mapping(self, node: yaml.MappingNode, place: Place) -> None:
        self._check_commas([part for pair in node.value for part in pair], place)
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise self._error(_line(key), "a key must be a plain name")
            inner = (*place, key.value)
            if inner in self.lines:
                raise self._error(_line(key), f"{dotted(inner)} is repeated; it is also on line {self.lines[inner]}")
            key.tag = _TAG + ("merge" if key.value == "<<" else "str")
            self.visit(value, inner, _line(key))

    def _check_commas(self, nodes: list[yaml.Node], place: Place) -> None:
        """Within brackets, YAML reads 10,000 as two values."""
        for before, after in pairwise(node for node in nodes if isinstance(node, yaml.ScalarNode) and node.value):
            touching = after.start_mark.index - before.end_mark.index == 1 and _line(before) == _line(after)
            written = f"{before.value},{after.value}"
            if touching and _SPLIT_NUMBER.fullmatch(written):
                fix = "Leave the comma out of one number, or put a space after it between two"
                raise self._error(_line(before), f"{dotted(place)}: within brackets, {written} is ambiguous. {fix}")

    def _error(self, line: int, problem: str) -> InputError:
        return InputError(f"{self._name}:{line}: {problem}.")


def _type_of(node: yaml.Node) -> str:
    """Only what is plainly a number or a truth value becomes one: YAML 1.1 would make 0123 octal, and "no" false."""
    if not isinstance(node, yaml.ScalarNode):
        return "map" if isinstance(node, yaml.MappingNode) else "seq"
    if node.style:  # Quoted, or a block of text.
        return "str"
    if _INTEGER.fullmatch(node.value):
        return "int"
    if _DECIMAL.fullmatch(node.value):
        return "float"
    return _WORD_TYPES.get(node.value.lower(), "str")


def _line(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1


def dotted(place: Place) -> str:
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in place).removeprefix(".")
