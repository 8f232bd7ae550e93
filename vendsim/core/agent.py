"""What passes between an agent and its environment."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, MutableMapping
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Protocol, Self

from vendsim.core.errors import ToolError
from vendsim.core.text import Cents
from vendsim.core.tool import ToolSpec

MAIN = "main"


class Result(NamedTuple):
    text: str
    data: Mapping[str, Any] = {}
    error: str | None = None

    @classmethod
    def of(cls, error: ToolError) -> Self:
        return cls(f"Error: {error}", error=error.code)


@dataclass(frozen=True, slots=True)
class Action:
    """One tool call, or with no tool, a reply that calls nothing.

    `handled`, `messages` and `thread` are for vendsim's own agents and adapters, and may change.
    """

    tool: str | None = None
    """The tool's name."""
    arguments: Mapping[str, Any] | str = field(default_factory=dict)
    """Its arguments, as a mapping or as JSON text."""
    _: KW_ONLY
    handled: Result | None = None
    """The result of a tool that the agent ran itself, such as its memory. The environment only charges the time."""
    messages: int = 2
    """It counts only for an agent whose conversation the harness keeps. See `Env.transcribed`."""
    output_tokens: int = 0
    """What a model wrote to choose it, for scenarios that bill them."""
    thread: str = MAIN
    ends_run: str | None = None
    """A reason to end the run at today's close, with the score that it has by then."""


@dataclass(frozen=True, slots=True)
class Outcome:
    """How a run ended."""

    reason: str
    """As `end_reason` in v_runs, such as "max_days" or "bankrupt"."""
    score_cents: Cents
    """The final score."""


@dataclass(frozen=True)
class Briefing:
    """What an agent is told before its first step."""

    text: str
    """The rules of the task, in prose."""
    tools: tuple[ToolSpec, ...]
    """The tools that it may call."""
    data: Mapping[str, Any]
    """The facts of the text, for code to read."""


class Observation(NamedTuple):
    """What an agent learns from a step. `data` and `report` hold nothing that `text` does not say."""

    step: int
    """Steps taken so far."""
    day: int
    """The simulated day, from 1."""
    time: str
    """The time of day, such as "08:00"."""
    text: str
    """The result of the last action, as a model would read it."""
    data: Mapping[str, Any]
    """The same facts, for code to read."""
    error: str | None
    """A code such as "not_in_storage", or None if the action worked."""
    report: Mapping[str, Any] | None
    """The morning report, on the first observation of each day."""
    outcome: Outcome | None
    """None until the run has ended."""
    briefing: Briefing
    """The rules and the tools. It is the same at every step."""


class Workplace(Protocol):
    """What the runner gives to a user's own agent."""

    def folder(self) -> Path: ...

    def model_url(self) -> str: ...

    def model_key(self) -> str: ...

    def ask(self, question: str, model: str | None) -> str: ...


class Agent(ABC):
    """Subclass this and write `act`."""

    scripted: ClassVar[bool] = False
    """True if `act` costs nothing and the same observations give the same actions. A resumed run then plays the agent
    through its past steps, which restores any attribute. Any other agent keeps what it must not lose in `notes`."""

    notes: MutableMapping[str, Any]
    """JSON values that are stored with each step, and restored on resume."""
    seed: int
    """For the agent's own dice. It is not the world's seed."""
    _workplace: Workplace

    # These are cached properties so that a subclass can still set attributes of its own with the same names.
    @cached_property
    def folder(self) -> Path:
        """A folder of its own, which is stored with each step, and restored on resume and fork under a new path."""
        return self._workplace.folder()

    @cached_property
    def model_url(self) -> str:
        """An OpenAI-style endpoint. Calls go to the agent's `model`, and are stored, costed and held to the budget."""
        return self._workplace.model_url()

    @cached_property
    def model_key(self) -> str:
        """The key for `model_url`. It works for this run alone."""
        return self._workplace.model_key()

    def ask(self, question: str, model: str | None = None) -> str:
        """Ask the agent's `model`, or another, one question. The call is stored and costed."""
        return self._workplace.ask(question, model)

    @abstractmethod
    def act(self, observation: Observation) -> Action:
        """Choose the next action."""

    def observe(self, observation: Observation) -> None:  # noqa: B027
        """Called with the result of each action, the last included, before the step is stored."""
