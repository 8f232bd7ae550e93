"""Messages, and what an agent needs of a language model."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

from vendsim.core.errors import Paused
from vendsim.core.settings import fingerprint
from vendsim.core.text import after_thinking
from vendsim.core.tool import ToolSpec

Role = Literal["system", "user", "assistant", "tool"]
FinishReason = Literal["stop", "tool_calls", "length", "refusal", "content_filter", "no_reply", "error"]
REFUSALS = ("refusal", "content_filter")
UNREADABLE_CALL = "unreadable_call"
"""The name given to a call that the model's own server could not parse."""
# Libraries put the time and fresh ids in their prompts, and a resumed step must still find its stored call.
_CHANGES_BY_ITSELF = re.compile(
    r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?)?|[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}"
    r"|\b1\d{9}(\.\d+)?\b|[A-Z][a-z]{2,8} \d\d?, \d{4}"
)


@dataclass(frozen=True)
class ToolCall:
    """One call in a model's reply."""

    id: str
    name: str
    """The tool's name."""
    arguments: str
    """As the model wrote them."""
    opaque: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Message:
    """One message of a conversation."""

    role: Role
    """"system", "user", "assistant" or "tool"."""
    text: str
    """Its words."""
    calls: tuple[ToolCall, ...] = ()
    """The tool calls of a reply."""
    answers: str | None = None
    """The id of the call that a tool message is the result of."""
    opaque: dict[str, Any] = field(default_factory=dict)
    """Reasoning blocks and signatures, which only their provider understands."""
    stale: bool = False
    """Something before this message has changed since the model wrote it."""
    wire: dict[str, Any] = field(default_factory=dict, init=False, repr=False, compare=False)
    """Its form in a request: a message is sent hundreds of times, and need be translated only once."""

    def as_text(self) -> str:
        """Its words, and then its calls."""
        return " ".join([self.text, *(f"{call.name}({call.arguments})" for call in self.calls)]).strip()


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
    needs_output: bool = False
    """A reply that was cut off before it said anything is of no use, and is asked for again."""
    decides: bool = False
    """Its reply chooses an action of a user's own agent, so if the provider withholds it, the run pauses."""
    any_host: bool = False
    """The host that answered before has gone, so a router may choose another."""
    model: str | None = None
    """Another model than the run's own."""
    params: Mapping[str, Any] = field(default_factory=dict)
    """The caller's wishes. The agent's own params win, and one that the model cannot take is left out."""
    question: str | None = None
    """What to store of it, for a call whose prompt is in no conversation."""
    key: str | None = None
    """Finds its stored reply, for a caller whose calls come in no fixed order."""


class Usage(NamedTuple):
    """Tokens as the provider billed them; None where it did not say. `prompt` includes both kinds of cached."""

    prompt: int | None = None
    cached: int | None = None
    cache_write: int | None = None
    completion: int | None = None


class Reply(NamedTuple):
    message: Message
    usage: Usage = Usage()
    finish_reason: FinishReason = "stop"
    cost_usd: float | None = None
    anomaly: str | None = None
    """Something about this call that makes its run unlike its label."""


class ContextOverflow(Exception):
    """The provider found the prompt too long."""


class StaleReasoning(Paused):
    """The provider will not take back reasoning that it signed. Unless that is dropped, the run must pause."""


class RefusedReasoning(StaleReasoning):
    """The provider takes back no reasoning at all."""


class Withheld(Paused):
    """The provider kept giving no usable reply. That is not the model's silence, so it must not become a step."""

    def __init__(self, text: str, finish_reason: FinishReason, was_stored: bool = False) -> None:
        super().__init__(text)
        self.finish_reason = finish_reason
        self.was_stored = was_stored
        """It happened before the run was resumed."""


class Model(Protocol):
    """A model behind the call cache: each call is stored as it arrives, and never paid for twice."""

    def reply(self, prompt: Prompt, purpose: str) -> Reply: ...

    def embed(self, texts: Sequence[str], key: str | None = None) -> list[list[float]]: ...

    def count_tokens(self, text: str) -> int: ...


def ask(model: Model, question: str, purpose: str, other_model: str | None = None) -> str:
    """One question outside any conversation. The answer has no thinking in it, and is empty if it was withheld."""
    key = key_of([question, other_model])
    try:
        reply = model.reply(Prompt([Message("user", question)], model=other_model, question=question, key=key), purpose)
    except Withheld:
        return ""
    return after_thinking(reply.message.text, drop_unfinished=True)


def key_of(request: object) -> str:
    return fingerprint(_CHANGES_BY_ITSELF.sub("", json.dumps(request)))[:24]


def extra_of(message: Message) -> dict[str, Any]:
    """All of a message but its role and text, as JSON data."""
    extra = {"calls": [vars(call) for call in message.calls], "answers": message.answers, "opaque": message.opaque}
    return {key: value for key, value in extra.items() if value}


def message_from(role: Any, text: str, extra: dict[str, Any]) -> Message:
    calls = tuple(ToolCall(**call) for call in extra.get("calls", ()))
    return Message(role, text, calls, extra.get("answers"), extra.get("opaque", {}))
