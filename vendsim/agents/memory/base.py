"""What the author of a memory strategy works with."""

from collections.abc import Callable, Iterable, Iterator, MutableMapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from vendsim.agents.notes import Notebook
from vendsim.agents.services import AgentServices
from vendsim.agents.window import CurrentStep, Turn, Window
from vendsim.core.model import ContextOverflow, Model, ask
from vendsim.core.text import clean
from vendsim.core.tool import result_text, tools_of

SHORTEST_QUESTION = 1000
_CUT_REQUEST = "turns_to_keep"


class Context:
    """A memory's view of its run."""

    def __init__(
        self, name: str, notebook: Notebook, now: CurrentStep, window: Window, services: AgentServices
    ) -> None:
        self._name = name
        self._notebook = notebook
        self._now = now
        self._window = window
        self._services = services

    @property
    def notes(self) -> MutableMapping[str, Any]:
        """This memory's own JSON values, which resume and fork restore."""
        return self._notebook.section(self._name)

    @property
    def folder(self) -> Path:
        """This memory's own folder, which resume and fork restore under a new path."""
        return self._notebook.folder(self._name).open()

    @property
    def model_url(self) -> str:
        """An OpenAI-style endpoint for a library. Calls go to the run's model, and are stored and costed."""
        return self._services.server.url

    @property
    def model_key(self) -> str:
        """The key for `model_url`. It works for this run alone."""
        return self._services.server.key

    @property
    def day(self) -> int:
        """The simulated day, from 1."""
        return self._now.day

    @property
    def step(self) -> int:
        """The current step, as in v_actions."""
        return self._now.step

    @property
    def turns(self) -> Sequence[Turn]:
        """The turns that are still in the window, oldest first."""
        return tuple(self._window.turns)

    def ask(self, question: str, model: str | None = None) -> str:
        """Ask the agent's model, or another, one question outside the conversation. The call is stored and costed.

        If the question is too long for the model, its middle is removed. The answer may be empty.
        """
        return ask_within_context(self._services.model, question, self._name, model)

    def cut(self, keep_turns: int = 1) -> None:
        """Have all but the latest turns dropped before the next request, as if the window were full."""
        if not isinstance(keep_turns, int) or keep_turns < 1:
            raise ValueError(f"keep_turns must be a whole number of at least 1, not {keep_turns!r}")
        self._notebook.section("agent")[_CUT_REQUEST] = keep_turns

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        """A vector of unit length for each text, from the agent's embedding model."""
        if isinstance(texts, str):
            raise TypeError("embed takes a list of texts")
        return self._services.model.embed(texts) if texts else []


def ask_within_context(model: Model, question: str, purpose: str, other_model: str | None) -> str:
    try:
        return clean(ask(model, clean(question), purpose, other_model)).strip()
    except ContextOverflow:
        if len(question) <= SHORTEST_QUESTION:
            return ""
        quarter = len(question) // 4
        return ask_within_context(model, f"{question[:quarter]}\n[...]\n{question[-quarter:]}", purpose, other_model)


class Memory:
    """Subclass this, mark methods with `@tool` to offer them to the model, and override any of the hooks."""

    instructions = ""
    """Added to the system prompt."""
    ends_waits = True
    """Whether text from `on_morning` ends a wait of several days. Set it to False if there is some every morning."""
    caches: Sequence[str] = ()
    """The attributes that it rebuilds from its notes or folder. Any other that keeps changing gets a warning."""

    def on_prompt(self, ctx: Context, turns: list[Turn]) -> list[Turn | str]:
        """Given the turns not yet cut: all that this one request shows after the fixed start.

        A string is a user message.
        """
        return list(turns)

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
    def __init__(self, members: Sequence[tuple[Memory, Context]], notebook: Notebook) -> None:
        self._members = members
        self._agent_notes = notebook.section("agent")
        self._builders = [member for member in members if type(member[0]).on_prompt is not Memory.on_prompt]
        self.builds_prompts = bool(self._builders)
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

    def __iter__(self) -> Iterator[Memory]:
        return (memory for memory, _ in self._members)

    def call(self, name: str, arguments: object) -> str:
        tool, memory, context = self._owners[name]
        return result_text(tool.call(memory, arguments, context))

    def on_prompt(self, turns: Sequence[Turn]) -> Sequence[Turn | str]:
        """Each memory gets the turns that the one before it kept. The texts that that one added stay at its ends."""
        shown: list[Turn | str] = [replace(turn, messages=list(turn.messages)) for turn in turns]
        for memory, context in self._builders:
            kept = [item for item in shown if isinstance(item, Turn)]
            last_turn = max((at for at, item in enumerate(shown) if isinstance(item, Turn)), default=len(shown))
            before = [item for item in shown[:last_turn] if isinstance(item, str)]
            shown = [*before, *_built_by(memory, context, kept), *shown[last_turn + 1 :]]
        return shown

    def take_cut_request(self) -> int | None:
        """The number of turns to keep."""
        return self._agent_notes.pop(_CUT_REQUEST) if _CUT_REQUEST in self._agent_notes else None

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


def _built_by(memory: Memory, context: Context, turns: list[Turn]) -> list[Turn | str]:
    returned: object = memory.on_prompt(context, turns)
    if returned is None:  # It changed the list in place, or not at all.
        returned = turns
    items = list(returned) if isinstance(returned, Iterable) and not isinstance(returned, str) else [returned]
    if wrong := [item for item in items if not isinstance(item, Turn | str | None)]:
        hook = memory.on_prompt.__qualname__
        raise TypeError(f"{hook} must return a list of turns and texts, not of {type(wrong[0]).__name__}")
    return [item for item in items if isinstance(item, Turn | str)]


def _text(hook: Callable[..., object], *arguments: object) -> str:
    text = hook(*arguments)
    if text is not None and not isinstance(text, str):
        raise TypeError(f"{hook.__qualname__} must return text or None, not {type(text).__name__}")
    return clean(text or "")


def _joined(texts: Iterable[str | None]) -> str:
    return "\n\n".join(filter(None, texts))
