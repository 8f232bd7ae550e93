"""Memory strategies. The built-in ones use nothing that a user's own cannot."""

import copy
import inspect
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from pydantic import TypeAdapter, ValidationError

from vendsim.agents.memory.base import Memory
from vendsim.agents.memory.fold import Fold
from vendsim.agents.memory.kv import KeyValue
from vendsim.agents.memory.mask import Mask
from vendsim.agents.memory.pinned import Pinned
from vendsim.agents.memory.recall import Recall
from vendsim.agents.memory.reference import parse
from vendsim.agents.memory.reminders import Reminders
from vendsim.agents.memory.scratchpad import Scratchpad
from vendsim.agents.memory.summary import Summary
from vendsim.agents.memory.vector import Vector
from vendsim.core import plugins
from vendsim.core.errors import did_you_mean
from vendsim.core.tool import cause_of

BUILT_IN: dict[str, type[Memory]] = {
    "scratchpad": Scratchpad,
    "kv": KeyValue,
    "vector": Vector,
    "pinned": Pinned,
    "summary": Summary,
    "recall": Recall,
    "mask": Mask,
    "fold": Fold,
    "reminders": Reminders,
}


class MemoryChoice(NamedTuple):
    name: str
    """What its notes are kept under."""
    kind: type[Memory]
    arguments: dict[str, Any]

    def make(self) -> Memory:
        return self.kind(**copy.deepcopy(self.arguments))

    def problem_with_arguments(self) -> str | None:
        parameters = inspect.signature(self.kind).parameters
        takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values())
        for name, value in self.arguments.items():
            if name not in parameters and not takes_any:
                hint = did_you_mean(name, parameters) or f" It takes {', '.join(parameters) or 'none'}."
                return f"gives {self.name} the parameter {name}, which it does not take.{hint}"
            if self.kind in BUILT_IN.values():
                try:
                    TypeAdapter(parameters[name].annotation).validate_python(value, strict=True)
                except ValidationError as error:
                    return f"gives {self.name} the parameter {name}, which {cause_of(error.errors()[0])}."
        try:
            inspect.signature(self.kind).bind(**self.arguments)
        except TypeError as error:
            return f"names {self.name}, which is {error}. Give it in brackets, or give it a default."
        return None


def memory_choices(references: Iterable[str], built_in: Mapping[str, type[Memory]] = BUILT_IN) -> list[MemoryChoice]:
    choices = []
    for name, arguments in map(parse, references):
        kind = built_in.get(name) or plugins.load_class(name, Memory, takes_arguments=True)
        choices.append(MemoryChoice(name if name in built_in else kind.__name__, kind, arguments))
    return choices
