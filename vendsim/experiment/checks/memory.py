"""The mistakes in a memory that would otherwise show only in the night."""

import traceback
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from vendsim.agent.memory.base import Memory
from vendsim.core.records import CutRecord, MessageRecord, NoteRecord
from vendsim.core.tool import tools_of
from vendsim.experiment.checks.rehearsal import DAYS, Rehearsal
from vendsim.experiment.planning.document import Document, Origin
from vendsim.experiment.planning.seats import checked_seat, memory_classes

_FLAT = ("string", "integer", "number", "boolean", "array")
_HOOKS = [name for name, member in vars(Memory).items() if callable(member)]


class Check(NamedTuple):
    check: str
    problem: str | None


def check_memory(typed: str) -> list[Check]:
    """Raises `InputError` if it cannot even be loaded."""
    origin = Origin("check-memory")
    document = Document.of(("memory",), typed, origin).over(Document({"model": "puppet"}))
    memory = checked_seat("default", document, origin).spec.memory
    plays = f"plays {DAYS} days, with cuts and empty answers"
    try:
        first, again, resumed = (Rehearsal(memory).play(resuming) for resuming in (False, False, True))
    except (Exception, SystemExit) as error:
        return [Check(plays, _explained(error, memory))]
    chance = _departure(first, again, "It may use a clock, unseeded dice, or state on its class or module.")
    return [
        Check(plays, None),
        Check("offers tools that any provider takes", next(_tool_problems(first), None)),
        Check("has no misspelt hook", next(_misspelt_hooks(memory), None)),
        Check("does the same when played again", chance),
        Check("does the same after a resume or fork", _departure(first, resumed, "Keep all state in ctx.notes.")),
    ]


def _tool_problems(rehearsal: Rehearsal) -> Iterator[str]:
    for tool in rehearsal.tools:
        if tool.description == tool.name:
            yield f"{tool.name} has no docstring, which is all that the model is told about it."
        for name, schema in tool.parameters["properties"].items():
            if schema.get("type") not in _FLAT:
                yield f"{tool.name}: {name} must be text, a number, a bool, a Literal or a list of those."


def _misspelt_hooks(memory: tuple[str, ...]) -> Iterator[str]:
    for name, kind in memory_classes(memory):
        for method in dir(kind):
            if method.startswith("on_") and method not in _HOOKS and method not in tools_of(kind):
                yield f"{name}.{method} is never called. The hooks are {', '.join(_HOOKS)}."


def _departure(first: Rehearsal, second: Rehearsal, advice: str) -> str | None:
    kinds = {MessageRecord: "a message", CutRecord: "a cut", NoteRecord: "a note"}
    for ours, theirs in zip_longest(first.rows(*kinds), second.rows(*kinds)):
        if ours != theirs:
            row = ours or theirs
            return f"On day {row.day}, {kinds[type(row)]} differs. {advice}"
    return None


def _explained(error: BaseException, memory: tuple[str, ...]) -> str:
    """With the last line of the author's own that was reached."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if any(item.startswith(frame.filename) for item in memory)]
    place = f"{Path(own[-1].filename).name}:{own[-1].lineno}: " if own else ""
    return f"{place}{type(error).__name__}: {error}"
