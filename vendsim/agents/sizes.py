"""How much of the window a message takes. It is measured on what is sent, so a window is the same for every model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from vendsim.core.model import Message, Usage
from vendsim.models.dialects import has_sealed_reasoning
from vendsim.models.history import arguments_as_sent

WINDOW_RULES = 2
"""Raised with any change to how a window is measured or cut. A stored run goes on under the rules that it began with.

Rules 1 count calls as they were written, leave sealed reasoning out, and let a single turn pass the window.
"""
TOKENS_A_MESSAGE = 4
CUT_SHORT = "\n[The rest was cut: it is too long for your context.]"
SMALLEST_SHARE = 30
# Less reasoning than this is lost among the differences between tokenizers.
_TOKENS_THAT_SHOW_ON_A_BILL = 200


@dataclass
class Measure:
    count_tokens: Callable[[str], int]
    rules: int = WINDOW_RULES
    drops_stale: bool = False
    """Reasoning from before the last change to the prompt's start is not sent."""
    drops_reasoning: bool = False

    def size(self, message: Message) -> int:
        if self.rules == 1:
            calls = "".join(f"{call.name}{call.arguments}" for call in message.calls)
            return TOKENS_A_MESSAGE + self.count_tokens(message.text + calls + _reasoning_text(message))
        if message.stale and self.drops_stale:
            return self._visible_size(message)
        if sealed := message.opaque.get("sealed"):
            return self._visible_size(message) + (int(sealed["tokens"]) if sealed["is_billed"] else 0)
        return self._visible_size(message, _reasoning_text(message))

    def with_sealed_size(self, reply: Message, usage: Usage, sent: Sequence[Message]) -> Message:
        """Sealed reasoning cannot be read, so its size is what the reply was billed for beyond its words."""
        if self.rules == 1 or not usage.completion or not has_sealed_reasoning(reply):
            return reply
        sealed = {
            "tokens": max(0, usage.completion - self._visible_size(reply)),
            "is_billed": self._is_sealed_billed(usage, sent),
            "prompt": usage.prompt,
        }
        return replace(reply, opaque=reply.opaque | {"sealed": sealed})

    def shortened(self, text: str, tokens: int) -> str:
        """Its start, such that a message of it takes at most so many tokens."""
        shown = text
        while text and (size := TOKENS_A_MESSAGE + self.count_tokens(shown)) > tokens:
            text = text[: min(len(text) * tokens // size, len(text) * 19 // 20)]
            shown = text + CUT_SHORT
        return shown

    def _visible_size(self, message: Message, reasoning: str = "") -> int:
        calls = "".join(f"{call.name}{arguments_as_sent(call)}" for call in message.calls)
        return TOKENS_A_MESSAGE + self.count_tokens(message.text + calls + reasoning)

    def _is_sealed_billed(self, usage: Usage, sent: Sequence[Message]) -> bool:
        """Some providers throw earlier reasoning away unread. Then the bill grows only by the visible words."""
        latest = next((at for at in reversed(range(len(sent))) if "sealed" in sent[at].opaque), None)
        if latest is None:
            return True
        sealed = sent[latest].opaque["sealed"]
        visible = sum(map(self._visible_size, sent[latest:]))
        shows = sealed["tokens"] >= max(_TOKENS_THAT_SHOW_ON_A_BILL, visible)
        if sent[latest].stale or not (shows and usage.prompt and sealed["prompt"]):
            return bool(sealed["is_billed"])
        return bool(usage.prompt - sealed["prompt"] >= visible + sealed["tokens"] / 2)


def equal_share(sizes: Sequence[int], room: int) -> int:
    """The most that any one text may keep for all to fit. Short ones stay whole, and leave more to the others."""
    for done, size in enumerate(sorted(sizes)):
        share = room // (len(sizes) - done)
        if size > share:
            return share
        room -= size
    return max(sizes, default=0) if room >= 0 else 0


def _reasoning_text(message: Message) -> str:
    return str(message.opaque.get("reasoning_content") or "")
