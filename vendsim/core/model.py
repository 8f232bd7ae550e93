"""Messages, and what an agent needs of a language model."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

from vendsim.core.errors import Paused
from vendsim.core.tool import ToolSpec

Role = Literal["system", "user", "assistant", "tool"]


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: str
    """As the model wrote them."""
    opaque: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Message:
    role: Role
    text: str
    calls: tuple[ToolCall, ...] = ()
    answers: str | None = None
    """The id of the call that a tool message is the result of."""
    opaque: dict[str, Any] = field(default_factory=dict)
    """Reasoning blocks and signatures, which only their provider understands."""
    stale: bool = False
    """Something before this message has changed since the model wrote it."""
    wire: dict[str, Any] = field(default_factory=dict, init=False, repr=False, compare=False)
    """Its form in a request: a message is sent hundreds of times, and need be translated only once."""


@dataclass(frozen=True)
class Prompt:
    messages: Sequence[Message]
    tools: Sequence[ToolSpec] = ()
    json_calls: bool = False
    """The system message lists the tools, and the model writes its calls as JSON text."""
    may_call: bool = True
    tokens: int | None = None
    """Our own count of its size."""
    reusable: bool = False
    """The next prompt will start with this one, so caching it pays."""
    drops_stale: bool = False
    """The provider has refused stale reasoning, so none is sent."""


class Usage(NamedTuple):
    """Tokens as the provider billed them; None where it did not say. `prompt` includes both kinds of cached."""

    prompt: int | None = None
    cached: int | None = None
    cache_write: int | None = None
    completion: int | None = None


class Reply(NamedTuple):
    message: Message
    usage: Usage = Usage()
    blank: bool = False
    """The provider answered, but with no reply in it: not even an empty one."""


class ContextOverflow(Exception):
    """The provider found the prompt too long."""


class StaleReasoning(Paused):
    """The provider will not take back reasoning that it signed. Unless that is dropped, the run must pause."""


class Model(Protocol):
    """A model behind the call cache: each call is stored as it arrives, and never paid for twice."""

    def reply(self, prompt: Prompt, purpose: str) -> Reply: ...

    def embed(self, texts: Sequence[str]) -> list[list[float]]: ...

    def count_tokens(self, text: str) -> int: ...


def ask(model: Model, question: str, purpose: str) -> str:
    """One question outside any conversation."""
    return model.reply(Prompt([Message("user", question)]), purpose).message.text


def extra_of(message: Message) -> dict[str, Any]:
    """All of a message but its role and text, as JSON data."""
    extra = {"calls": [vars(call) for call in message.calls], "answers": message.answers, "opaque": message.opaque}
    return {key: value for key, value in extra.items() if value}


def message_from(role: Any, text: str, extra: dict[str, Any]) -> Message:
    calls = tuple(ToolCall(**call) for call in extra.get("calls", ()))
    return Message(role, text, calls, extra.get("answers"), extra.get("opaque", {}))
