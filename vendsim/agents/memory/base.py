"""What the author of a memory strategy works with."""

from collections.abc import Callable, Iterable, MutableMapping, Sequence
from typing import Any, NamedTuple

from vendsim.agents.window import CurrentStep, Turn, Window
from vendsim.core.model import ContextOverflow, Model, ask
from vendsim.core.text import after_thinking, clean
from vendsim.core.tool import result_text, tools_of

SHORTEST_QUESTION = 1000


class Context:
    """A memory's view of its run."""

    def __init__(
        self, name: str, notes: MutableMapping[str, Any], now: CurrentStep, window: Window, model: Model
    ) -> None:
        self._name = name
        self._notes = notes
        self._now = now
        self._window = window
        self._model = model

    @property
    def notes(self) -> MutableMapping[str, Any]:
        """This memory's own JSON values. Keep all state here: it is what resume and fork restore."""
        return self._notes

    @property
    def day(self) -> int:
        return self._now.day

    @property
    def step(self) -> int:
        return self._now.step

    @property
    def turns(self) -> Sequence[Turn]:
        """The turns that are still in the window, oldest first."""
        return tuple(self._window.turns)

    def ask(self, question: str) -> str:
        """Ask the agent's model one question, outside the conversation. The call is stored and costed.

        A question too long for the model loses its middle. The answer may be empty.
        """
        try:
            return after_thinking(clean(ask(self._model, clean(question), self._name))).strip()
        except ContextOverflow:
            if len(question) <= SHORTEST_QUESTION:
                return ""
            quarter = len(question) // 4
            return self.ask(f"{question[:quarter]}\n[...]\n{question[-quarter:]}")

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        """A vector of unit length for each text, from the agent's embedding model."""
        if isinstance(texts, str):
            raise TypeError("embed takes a list of texts")
        return self._model.embed(texts) if texts else []


class Memory:
    """Subclass this, mark methods with `@tool` to offer them to the model, and override any of the hooks."""

    instructions = ""
    """Added to the system prompt."""
    ends_waits = True
    """Whether text from `on_morning` ends a wait of several days. Set it to False if there is some every morning."""

    def on_morning(self, ctx: Context) -> str | None:
        """Text to add to the morning report."""
        return None

    def on_result(self, ctx: Context, result: str) -> str:
        """Each result as it arrives: the text that the model is to see for it."""
        return result

    def on_cut(self, ctx: Context, dropped: list[Turn]) -> str | None:
        """Text to pin above the kept turns until the next cut."""
        return None

    def shorten(self, ctx: Context, turn: Turn, result: str) -> str:
        """When the window is full, and before any turn is dropped: a shorter text for one of a turn's results."""
        return result


class MorningNews(NamedTuple):
    text: str
    ends_wait: bool


class Memories:
    def __init__(self, members: Sequence[tuple[Memory, Context]]) -> None:
        self._members = members
        self._owners = {
            name: (tool, memory, context)
            for memory, context in members
            for name, tool in tools_of(type(memory)).items()
        }
        self._shorteners = [
            (memory, context) for memory, context in members if type(memory).shorten is not Memory.shorten
        ]
        self.tools = {name: tool.spec for name, (tool, _, _) in self._owners.items()}
        self.instructions = _joined(memory.instructions for memory, _ in members)

    def call(self, name: str, arguments: object) -> str:
        tool, memory, context = self._owners[name]
        return result_text(tool.call(memory, arguments, context))

    def on_morning(self) -> MorningNews:
        texts = [(memory, _text(memory.on_morning, context)) for memory, context in self._members]
        wakes = any(text and memory.ends_waits for memory, text in texts)
        return MorningNews(_joined(text for _, text in texts), wakes)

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
