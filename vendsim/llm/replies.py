"""From litellm's response to our own reply."""

from typing import Any

from vendsim.core.model import Message, Reply, ToolCall, Usage

_OPAQUE_FIELDS = ("reasoning_content", "thinking_blocks")


def reply_from(response: Any) -> Reply:
    if not response.choices:
        return Reply(Message("assistant", ""), usage_from(response))
    said = response.choices[0].message
    opaque = {name: value for name in _OPAQUE_FIELDS if (value := getattr(said, name, None))}
    calls = tuple(map(_call, said.tool_calls or ()))
    return Reply(Message("assistant", said.content or "", calls, opaque=opaque), usage_from(response))


def usage_from(response: Any) -> Usage:
    usage = getattr(response, "usage", None)
    if not usage or not usage.prompt_tokens:  # litellm turns missing usage into zeros, which would read as free.
        return Usage()
    cached = getattr(usage.prompt_tokens_details, "cached_tokens", None) or 0
    written = getattr(usage, "cache_creation_input_tokens", None) or 0
    return Usage(usage.prompt_tokens, cached, written, usage.completion_tokens or 0)


def _call(call: Any) -> ToolCall:
    fields = getattr(call, "provider_specific_fields", None)
    opaque = {"provider_specific_fields": fields} if fields else {}
    return ToolCall(call.id or "", call.function.name or "", call.function.arguments or "", opaque)
