"""Our own reply, from litellm's response or, where litellm failed, from the provider's answer as it came."""

import json
import math
import re
from typing import Any, TypeGuard

from vendsim.core.model import UNREADABLE_CALL, FinishReason, Message, Reply, ToolCall, Usage
from vendsim.models.errors import Failure, Kind
from vendsim.models.finish_reasons import endings_in, finish_reason_of
from vendsim.models.pricing import Bill

_REASONING = ("reasoning_content", "thinking_blocks", "reasoning_items")
# litellm files the fields that it does not know under provider_specific_fields.
_NESTED = ("reasoning_details", "thought_signatures", "phase", "openai_responses_replay")
_TERMS = ("speed", "inference_geo")
_CALLED = re.compile(r"(?:default_api[.:]|call:)(\w+)[({]")
MAX_TOKENS = 10**9
FREE = Usage(prompt=0, cached=0, cache_write=0, completion=0)


def reply_from(response: Any, body: str | None) -> Reply:
    """`body` is the answer as it came, which has the stop reason that litellm rewords."""
    usage = usage_from(response)
    if not response.choices and usage.prompt is None:
        raise Failure(Kind.DOWN, "Its answer holds neither a reply nor a bill.")
    if not response.choices:
        return Reply(Message("assistant", ""), usage, "no_reply")
    choice = response.choices[0]
    said = choice.message
    nested = getattr(said, "provider_specific_fields", None) or {}
    opaque = {name: getattr(said, name, None) for name in _REASONING}
    opaque |= {name: nested.get(name) for name in _NESTED}
    opaque["host"] = getattr(response, "provider", None)  # The upstream that OpenRouter chose.
    calls = tuple(map(_call, said.tool_calls or ()))
    refusal = nested.get("refusal") or getattr(said, "refusal", None)
    native = (getattr(choice, "provider_specific_fields", None) or {}).get("native_finish_reason")
    reason = finish_reason_of(bool(calls), refusal and "refusal", *endings_in(body), native, choice.finish_reason)
    return Reply(Message("assistant", said.content or "", calls, opaque=_given(opaque)), usage, reason)


def usage_from(response: Any) -> Usage:
    if not (usage := getattr(response, "usage", None)):
        return Usage()
    details = usage.prompt_tokens_details
    written = getattr(usage, "cache_creation_input_tokens", None) or getattr(details, "cache_write_tokens", None)
    cached = getattr(details, "cached_tokens", None)
    return _checked_usage(usage.prompt_tokens, cached, written, usage.completion_tokens, usage.total_tokens)


def bill_from(response: Any) -> Bill:
    usage = getattr(response, "usage", None)
    usd = getattr(usage, "cost", None)
    if _is_price(usd) and getattr(usage, "is_byok", False):  # OpenRouter's fee, on top of the user's own account.
        upstream = (getattr(usage, "cost_details", None) or {}).get("upstream_inference_cost")
        usd = usd + upstream if _is_price(upstream) else None
    tier = getattr(response, "service_tier", None) or getattr(usage, "service_tier", None)
    terms = _given({name: getattr(usage, name, None) for name in _TERMS})
    return Bill(usd=usd if _is_price(usd) else None, service_tier=tier, terms=terms)


def _is_price(figure: object) -> TypeGuard[float]:
    return isinstance(figure, int | float) and 0 <= figure < math.inf


def _checked_usage(prompt: Any, cached: Any, written: Any, completion: Any, total: Any = 0) -> Usage:
    """Unknown if the counts are absurd, or zero: litellm turns missing usage into zeros, which would read as free."""
    cached = cached or 0
    written = written or 0
    completion = completion or 0
    counts = (prompt, cached, written, completion, total or 0)
    if not prompt or not all(isinstance(count, int) and 0 <= count < MAX_TOKENS for count in counts):
        return Usage()
    only_in_total = (total or 0) - prompt - completion
    if prompt < cached + written or only_in_total == cached + written:
        prompt += cached + written  # Some proxies leave the cached tokens out of the prompt's count.
    completion = max(completion, (total or 0) - prompt)  # And some providers leave reasoning out of the reply's.
    return Usage(prompt=prompt, cached=cached, cache_write=written, completion=completion)


def _call(call: Any) -> ToolCall:
    # Gemini's signature is in the first on its own route, and in the second on its OpenAI-style one.
    opaque = {name: getattr(call, name, None) for name in ("provider_specific_fields", "extra_content")}
    function = getattr(call, "function", None)
    return ToolCall(
        id=str(call.id or ""),
        name=str(getattr(function, "name", None) or ""),
        arguments=str(getattr(function, "arguments", None) or ""),
        opaque=_given(opaque),
    )


def salvage(body: str | None) -> Reply | None:
    """Read a reply that litellm could not. It was billed, and what is odd in it is the model's doing, not an outage.

    None if this is no reply at all, such as an error or a proxy's web page.
    """
    try:
        answer = json.loads(body or "", parse_int=lambda digits: int(digits) if len(digits) < 100 else math.inf)
        if answer.get("error"):
            return None
        if "choices" in answer:
            return _salvage_openai(answer, endings_in(body))
        if "content" in answer:
            return _salvage_anthropic(answer)
        if "output" in answer:
            return _salvage_responses(answer, endings_in(body))
        return _salvage_gemini(answer)
    except RecursionError:
        return Reply(Message("assistant", ""))
    except (ValueError, LookupError, TypeError, AttributeError):
        return None


def _salvage_openai(answer: Any, endings: list[object]) -> Reply | None:
    counts = answer.get("usage") or {}
    cached = (counts.get("prompt_tokens_details") or {}).get("cached_tokens")
    usage = _checked_usage(
        counts.get("prompt_tokens"), cached, 0, counts.get("completion_tokens"), counts.get("total_tokens")
    )
    if not answer["choices"]:
        return Reply(Message("assistant", ""), usage, "no_reply") if usage.prompt else None
    said = answer["choices"][0]["message"]
    made = [(call.get("id"), call.get("function") or {}) for call in said.get("tool_calls") or ()]
    calls = [_salvaged_call(call_id, function.get("name"), function.get("arguments")) for call_id, function in made]
    opaque = {name: said.get(name) for name in ("reasoning_content", "reasoning_details")}
    reason = finish_reason_of(bool(calls), *endings, answer["choices"][0].get("finish_reason"))
    return _salvaged_reply([said.get("content")], calls, opaque, usage, reason)


def _salvage_anthropic(answer: Any) -> Reply:
    blocks = answer["content"] or []
    counts = answer.get("usage") or {}
    cached = counts.get("cache_read_input_tokens") or 0
    written = counts.get("cache_creation_input_tokens") or 0
    prompt = (counts.get("input_tokens") or 0) + cached + written
    calls = [_salvaged_call(b.get("id"), b.get("name"), b.get("input")) for b in blocks if b["type"] == "tool_use"]
    opaque = {"thinking_blocks": [block for block in blocks if block["type"].endswith("thinking")]}
    usage = _checked_usage(prompt, cached, written, counts.get("output_tokens"))
    reason = finish_reason_of(bool(calls), answer.get("stop_reason"))
    return _salvaged_reply([block.get("text") for block in blocks], calls, opaque, usage, reason)


def _salvage_responses(answer: Any, endings: list[object]) -> Reply | None:
    """litellm fails on one that holds nothing but reasoning."""
    items = answer["output"]
    counts = answer.get("usage") or {}
    cached = (counts.get("input_tokens_details") or {}).get("cached_tokens")
    usage = _checked_usage(counts.get("input_tokens"), cached, 0, counts.get("output_tokens"))
    if not items and usage.prompt is None:
        return None
    parts = [part for item in items if item["type"] == "message" for part in item["content"]]
    made = [item for item in items if item["type"] == "function_call"]
    calls = [_salvaged_call(call.get("call_id"), call.get("name"), call.get("arguments")) for call in made]
    reason = finish_reason_of(bool(calls), *endings, answer.get("status"))
    if reason == "stop" and not parts:
        reason = "no_reply"
    return _salvaged_reply([part.get("text") for part in parts], calls, {}, usage, reason)


def _salvage_gemini(answer: Any) -> Reply:
    candidate = answer["candidates"][0]
    counts = answer.get("usageMetadata") or {}
    parts = (candidate.get("content") or {}).get("parts") or []
    made = [(part["functionCall"], part.get("thoughtSignature")) for part in parts if "functionCall" in part]
    calls = [_salvaged_call(call.get("id"), call.get("name"), call.get("args"), signature) for call, signature in made]
    # Of a malformed call, Gemini gives only its text. As arguments, that earns the model a tool error.
    if not calls and (called := _CALLED.search(malformed := candidate.get("finishMessage") or "")):
        calls = [ToolCall("", called[1], malformed)]
    written = counts.get("candidatesTokenCount", 0) + counts.get("thoughtsTokenCount", 0)
    usage = _checked_usage(counts.get("promptTokenCount"), counts.get("cachedContentTokenCount"), 0, written)
    texts = [part.get("text") for part in parts if not part.get("thought")]
    return _salvaged_reply(texts, calls, {}, usage, finish_reason_of(bool(calls), candidate.get("finishReason")))


def _salvaged_call(call_id: object, name: object, arguments: object, signature: str | None = None) -> ToolCall:
    opaque = {"provider_specific_fields": {"thought_signature": signature}} if signature else {}
    written = arguments if isinstance(arguments, str) else json.dumps(arguments)
    return ToolCall(str(call_id or ""), str(name or ""), written, opaque)


def _salvaged_reply(
    texts: list[Any], calls: list[ToolCall], opaque: dict[str, Any], usage: Usage, reason: FinishReason
) -> Reply:
    text = "".join(text for text in texts if isinstance(text, str))
    return Reply(Message("assistant", text, tuple(calls), opaque=_given(opaque)), usage, reason)


def reply_in_error(failure: Failure) -> Reply | None:
    """Some servers report as an error what others put in a reply. They charge nothing for it."""
    if failure.kind is Kind.FLAGGED:
        return Reply(Message("assistant", ""), FREE, "content_filter", cost_usd=0)
    if failure.kind is Kind.BAD_CALL:
        call = ToolCall("", UNREADABLE_CALL, failure.said)
        return Reply(Message("assistant", "", (call,)), FREE, "tool_calls", cost_usd=0)
    return None


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}
