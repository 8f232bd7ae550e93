"""From litellm's response to our own reply."""

from typing import Any

from vendsim.core.model import Message, Reply, ToolCall, Usage
from vendsim.models.errors import Failure, Kind

_REASONING = ("reasoning_content", "thinking_blocks", "reasoning_items")
# litellm files the fields that it does not know under provider_specific_fields.
_NESTED_REASONING = ("reasoning_details", "thought_signatures")
MAX_TOKENS = 10**9


def reply_from(response: Any) -> Reply:
    if not response.choices and usage_from(response).prompt is None:
        raise Failure(Kind.DOWN, "Its answer holds neither a reply nor a bill.")
    if not response.choices:
        return Reply(Message("assistant", ""), usage_from(response), blank=True)
    choice = response.choices[0]
    if (getattr(choice, "provider_specific_fields", None) or {}).get("native_finish_reason") == "error":
        raise Failure(Kind.DOWN, "The reply broke off with an error.")
    said = choice.message
    nested = getattr(said, "provider_specific_fields", None) or {}
    opaque = {name: getattr(said, name, None) for name in _REASONING} | {n: nested.get(n) for n in _NESTED_REASONING}
    opaque["host"] = getattr(response, "provider", None)  # The upstream that OpenRouter chose.
    calls = tuple(map(_call, said.tool_calls or ()))
    return Reply(Message("assistant", said.content or "", calls, opaque=_given(opaque)), usage_from(response))


def usage_from(response: Any) -> Usage:
    if not (usage := getattr(response, "usage", None)):
        return Usage()
    details = usage.prompt_tokens_details
    written = getattr(usage, "cache_creation_input_tokens", None) or getattr(details, "cache_write_tokens", None)
    return usage_of(usage.prompt_tokens, getattr(details, "cached_tokens", None), written, usage.completion_tokens)


def usage_of(prompt: Any, cached: Any, written: Any, completion: Any) -> Usage:
    """Unknown if the counts are absurd, or zero: litellm turns missing usage into zeros, which would read as free."""
    counts = [prompt, cached or 0, written or 0, completion or 0]
    if not prompt or not all(isinstance(count, int) and 0 <= count < MAX_TOKENS for count in counts):
        return Usage()
    # Some proxies leave the cached tokens out of the prompt's count.
    return Usage(prompt if prompt >= counts[1] + counts[2] else sum(counts[:3]), *counts[1:])


def _call(call: Any) -> ToolCall:
    # Gemini's signature is in the first on its own route, and in the second on its OpenAI-style one.
    opaque = {name: getattr(call, name, None) for name in ("provider_specific_fields", "extra_content")}
    function = getattr(call, "function", None)
    name, arguments = (getattr(function, field, None) or "" for field in ("name", "arguments"))
    return ToolCall(str(call.id or ""), str(name), str(arguments), _given(opaque))


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}
