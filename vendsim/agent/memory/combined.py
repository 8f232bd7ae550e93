"""Several memories acting as one."""

import json
from collections.abc import Callable, Iterable, Sequence

from vendsim.agent.memory.base import Context, Memory
from vendsim.agent.window import Turn
from vendsim.core.text import clean
from vendsim.core.tool import tools_of


class Memories:
    def __init__(self, members: Sequence[tuple[Memory, Context]]) -> None:
        self._members = members
        self._owners = {name: (tool, *member) for member in members for name, tool in tools_of(type(member[0])).items()}
        self._shorteners = [member for member in members if type(member[0]).shorten is not Memory.shorten]
        self.tools = {name: tool.spec for name, (tool, _, _) in self._owners.items()}
        self.instructions = _joined(memory.instructions for memory, _ in members)

    def call(self, name: str, arguments: object) -> str:
        tool, memory, context = self._owners[name]
        result = tool.call(memory, arguments, context)
        return result if isinstance(result, str) else "Done." if result is None else json.dumps(result, default=str)

    def on_morning(self) -> str:
        return _joined(_text(memory.on_morning, context) for memory, context in self._members)

    def on_result(self, result: str) -> str:
        for memory, context in self._members:
            result = _text(memory.on_result, context, result) or result
        return result

    def on_cut(self, dropped: list[Turn]) -> str:
        return _joined(_text(memory.on_cut, context, list(dropped)) for memory, context in self._members)

    def shorten(self, turn: Turn, result: str) -> str:
        for memory, context in self._shorteners:
            result = _text(memory.shorten, context, turn, result) or "(removed)"
        return result


def _text(hook: Callable[..., object], *arguments: object) -> str:
    text = hook(*arguments)
    if text is not None and not isinstance(text, str):
        raise TypeError(f"{hook.__qualname__} must return text or None, not {type(text).__name__}")
    return clean(text or "")


def _joined(texts: Iterable[str | None]) -> str:
    return "\n\n".join(filter(None, texts))
