"""Reading a reply that litellm could not. It was billed, and what is odd in it is the model's doing, not an outage."""

import json
import math
import re
from typing import Any

from vendsim.core.model import Message, Reply, ToolCall, Usage
from vendsim.models.replies import usage_of

_CALLED = re.compile(r"(?:default_api[.:]|call:)(\w+)[({]")


def salvage(body: str | None) -> Reply | None:
    """None if this is no reply at all, such as an error or a proxy's web page."""
    try:
        answer = json.loads(body or "", parse_int=lambda digits: int(digits) if len(digits) < 100 else math.inf)
        if answer.get("error"):
            return None
        return (_openai if "choices" in answer else _anthropic if "content" in answer else _gemini)(answer)
    except RecursionError:
        return Reply(Message("assistant", ""))
    except (ValueError, LookupError, TypeError, AttributeError):
        return None


def _openai(answer: Any) -> Reply | None:
    counts = answer.get("usage") or {}
    cached = (counts.get("prompt_tokens_details") or {}).get("cached_tokens")
    usage = usage_of(counts.get("prompt_tokens"), cached, 0, counts.get("completion_tokens"))
    if not answer["choices"]:
        return Reply(Message("assistant", ""), usage, blank=True) if usage.prompt else None
    if answer["choices"][0].get("finish_reason") == "error":
        return None
    said = answer["choices"][0]["message"]
    made = [(call.get("id"), call.get("function") or {}) for call in said.get("tool_calls") or ()]
    calls = [_call(call_id, function.get("name"), function.get("arguments")) for call_id, function in made]
    opaque = {name: said.get(name) for name in ("reasoning_content", "reasoning_details")}
    return _reply([said.get("content")], calls, opaque, usage)


def _anthropic(answer: Any) -> Reply:
    blocks = answer["content"] or []
    counts = answer.get("usage") or {}
    cached = counts.get("cache_read_input_tokens") or 0
    written = counts.get("cache_creation_input_tokens") or 0
    prompt = (counts.get("input_tokens") or 0) + cached + written
    calls = [_call(b.get("id"), b.get("name"), b.get("input")) for b in blocks if b["type"] == "tool_use"]
    opaque = {"thinking_blocks": [block for block in blocks if block["type"].endswith("thinking")]}
    usage = usage_of(prompt, cached, written, counts.get("output_tokens"))
    return _reply([block.get("text") for block in blocks], calls, opaque, usage)


def _gemini(answer: Any) -> Reply:
    candidate = answer["candidates"][0]
    counts = answer.get("usageMetadata") or {}
    parts = (candidate.get("content") or {}).get("parts") or []
    made = [(part["functionCall"], part.get("thoughtSignature")) for part in parts if "functionCall" in part]
    calls = [_call(call.get("id"), call.get("name"), call.get("args"), signature) for call, signature in made]
    # Of a malformed call, Gemini gives only its text. As arguments, that earns the model a tool error.
    if not calls and (called := _CALLED.search(malformed := candidate.get("finishMessage") or "")):
        calls = [ToolCall("", called[1], malformed)]
    written = counts.get("candidatesTokenCount", 0) + counts.get("thoughtsTokenCount", 0)
    usage = usage_of(counts.get("promptTokenCount"), counts.get("cachedContentTokenCount"), 0, written)
    return _reply([part.get("text") for part in parts if not part.get("thought")], calls, {}, usage)


def _call(call_id: object, name: object, arguments: object, signature: str | None = None) -> ToolCall:
    opaque = {"provider_specific_fields": {"thought_signature": signature}} if signature else {}
    written = arguments if isinstance(arguments, str) else json.dumps(arguments)
    return ToolCall(str(call_id or ""), str(name or ""), written, opaque)


def _reply(texts: list[Any], calls: list[ToolCall], opaque: dict[str, Any], usage: Usage) -> Reply:
    text = "".join(text for text in texts if isinstance(text, str))
    return Reply(Message("assistant", text, tuple(calls), opaque={k: v for k, v in opaque.items() if v}), usage)
