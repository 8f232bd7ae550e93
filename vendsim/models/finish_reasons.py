"""Why a reply ended, in one set of words for all providers, and which endings were the provider's doing."""

import json
import re

from vendsim.core.model import REFUSALS, FinishReason, Reply, Withheld
from vendsim.core.text import after_thinking

# litellm calls any reason that it does not know "stop", so the provider's own word is read first.
_WORDINGS: dict[FinishReason, str] = {
    "refusal": r"refus",
    "content_filter": r"filter|safety|block|prohibit|guardrail|sensitive|toxic|recitation|spii|moderat|policy",
    "length": r"length|max_(output_)?tokens|context_window",
    "error": r"error|fail|overload|insufficient|resource|capacity|unavailable|timeout|abort|cancel|busy",
}
_ADVICE: dict[FinishReason, str] = {
    "refusal": "refused to answer, by its provider's safety rules",
    "content_filter": "had its prompt or reply blocked by its provider's content filter",
    "length": "was cut off at max_tokens before it said anything, as when reasoning uses them all. Raise max_tokens in "
    "the agent's params, or lower its reasoning effort",
    "no_reply": "answered with no reply in it",
}


def finish_reason_of(has_calls: bool, *words: object) -> FinishReason:
    """`words` are what the provider and litellm call it, the most exact first."""
    for word in words:
        for reason, wording in _WORDINGS.items():
            if isinstance(word, str) and re.search(wording, word, re.I):
                return reason
    return "tool_calls" if has_calls else "stop"


def endings_in(body: str | None) -> list[object]:
    """What an answer itself says of its end, in the places that litellm rewords or passes over."""
    try:
        answer = json.loads(body or "")
        if "choices" in answer:
            choice = answer["choices"][0]
            return [choice.get("native_finish_reason"), choice.get("error") and "error"]
        if isinstance(answer.get("output"), list):
            parts = [part for item in answer["output"] if item["type"] == "message" for part in item["content"]]
            return [*(part["type"] for part in parts), (answer.get("incomplete_details") or {}).get("reason")]
        # Ollama says that a reply is not done when its model has crashed.
        return [answer.get("stop_reason"), answer.get("stopReason"), answer.get("done") is False and "error"]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return []


def is_withheld(reply: Reply, needs_output: bool) -> bool:
    if reply.finish_reason == "length":
        return needs_output and not reply.message.calls and not _visible(reply.message.text)
    return reply.finish_reason in (*REFUSALS, "no_reply")


def withheld(model: str, reason: FinishReason, tries: int, was_stored: bool) -> Withheld:
    text = f"{model} {_ADVICE[reason]}. That happened {tries} times in a row, and each resume tries as often again."
    return Withheld(text, reason, was_stored)


def _visible(text: str) -> str:
    return after_thinking(text, drop_unfinished=True).strip()
