"""What one provider demands of a request and another would refuse."""

import json
import math
import re
from dataclasses import replace
from functools import cache
from typing import Any

from vendsim.core.model import Message, Prompt, Reply
from vendsim.core.model_settings import ModelSettings
from vendsim.core.text import clean
from vendsim.models.access import listed_name, litellm

Wire = dict[str, Any]
REASONING_FIELDS = ("reasoning_content", "thinking_blocks", "reasoning_items", "reasoning_details")
REPLY_LIMITS = ("max_tokens", "max_completion_tokens")
_NESTED_FIELDS = ("thought_signatures", "phase", "openai_responses_replay")
_SEALS = {"signature", "data", "encrypted_content"}
_CLAUDE_VERSION = re.compile(r"claude-([a-z]+)-(\d)(?:[-.](\d)(?!\d))?")
# Room for the reply, and for a tokenizer that is less compact than ours.
OLLAMA_MARGIN = 1.25
REPLY_TOKENS = 4096
# No model holds more, so a larger window stands for no limit of ours.
LARGEST_CONTEXT = 2_000_000
# Anthropic's own libraries refuse more unless the reply is streamed, as it may then take over ten minutes.
CLAUDE_MAX_TOKENS = 21_333
_SPEAKS_IN_THINKING_FROM = {"fable": (5, 0), "mythos": (5, 1), "opus": (5, 5), "sonnet": (5, 5)}


def is_claude(model: str) -> bool:
    return model.startswith("anthropic/") or "claude" in model.lower()


@cache
def binds_reasoning(model: str) -> bool:
    """Newer Claude models take a thinking block back only if nothing before it has changed. Older ones need it kept."""
    found = _CLAUDE_VERSION.search(model)
    return bool(found and (int(found[2]), int(found[3] or 0)) >= ((5, 1) if found[1] == "fable" else (5, 5)))


def reasoning_of(message: Message, model: str) -> Wire:
    """The fields in which a model gets its own reasoning back."""
    fields = {name: message.opaque[name] for name in REASONING_FIELDS if name in message.opaque}
    if "reasoning_content" in fields:
        fields["reasoning_content"] = clean(str(fields["reasoning_content"]))
    if nested := {name: message.opaque[name] for name in _NESTED_FIELDS if name in message.opaque}:
        fields["provider_specific_fields"] = nested
    # A signed block may not be altered, and with half an emoji in it, only Anthropic's own route can encode it.
    return {name: value for name, value in fields.items() if model.startswith("anthropic/") or _encodable(value)}


def mark_for_caching(messages: list[Wire]) -> None:
    """Claude caches only up to a mark, and looks only 20 blocks back for the last one, so that is marked again."""
    replies = [index for index, message in enumerate(messages) if message["role"] == "assistant"]
    for index in {0, replies[-1] - 1 if replies else 0, len(messages) - 1}:
        messages[index]["cache_control"] = {"type": "ephemeral"}


def own_params(prompt: Prompt, settings: ModelSettings, api_base: str | None) -> Wire:
    """The agent's params, over those that keep a server from changing the prompt or the model behind our back."""
    model = settings.model or ""
    params: Wire = dict(settings.params)
    if prompt.params:
        overruled = REPLY_LIMITS if params.keys() & REPLY_LIMITS else ()  # OpenAI refuses the two together.
        wishes = {name: value for name, value in prompt.params.items() if name not in overruled}
        params = wishes | {"drop_params": True} | params
    if model.startswith("ollama"):
        return {"num_ctx": _ollama_context(prompt, settings)} | params
    if model.startswith("openrouter/"):
        body = {name: value for name, value in _routing(prompt).items() if name not in params}
        return _with_extra_body(params, body)
    if is_claude(model) and not model.startswith("openai/"):
        return _for_claude(model, params)
    if model and _takes_sealed_items(prompt, model, params, api_base):
        return _with_extra_body(params, {"include": ["reasoning.encrypted_content"]})
    return params


def size_of(prompt: Prompt) -> int:
    """Roughly and generously, where its sender has not counted it."""
    return prompt.tokens or sum(len(message.as_text()) for message in prompt.messages) // 3


def with_updates(reply: Reply, request: Wire) -> Reply:
    """Newer Claude models put what they say between calls in thinking blocks. That is speech, and is stored as such."""
    message = reply.message
    thinking = request.get("thinking")
    if not isinstance(thinking, dict) or thinking.get("display") != "updates":
        return reply
    updates = [text for block in message.opaque.get("thinking_blocks", ()) if (text := block.get("thinking"))]
    if not updates:
        return reply
    opaque = {name: value for name, value in message.opaque.items() if name != "reasoning_content"}
    text = "\n\n".join(filter(None, [*updates, message.text]))
    return reply._replace(message=replace(message, text=text, opaque=opaque | {"content": message.text}))


def host_of(prompt: Prompt) -> str | None:
    """The upstream that OpenRouter last chose."""
    return next((message.opaque["host"] for message in reversed(prompt.messages) if "host" in message.opaque), None)


def can_change_host(prompt: Prompt) -> bool:
    return bool(host_of(prompt)) and not any(map(has_sealed_reasoning, prompt.messages))


def has_sealed_reasoning(message: Message) -> bool:
    """Whether it carries reasoning that only its provider can read, and that counts towards the prompt there."""
    opaque = message.opaque
    blocks = [*opaque.get("reasoning_details", ()), *opaque.get("reasoning_items", ())]
    is_signed = any(isinstance(block, dict) and _SEALS & {key for key in block if block[key]} for block in blocks)
    in_calls = any("thought_signature" in str(call.opaque) for call in message.calls)
    return is_signed or in_calls or "thinking_blocks" in opaque or "thought_signatures" in opaque


def _routing(prompt: Prompt) -> Wire:
    """OpenRouter must not drop messages from the middle, nor move a run to a host that cannot read its signatures."""
    host = None if prompt.any_host else host_of(prompt)
    return {"transforms": []} | ({"provider": {"order": [host], "allow_fallbacks": False}} if host else {})


def _with_extra_body(params: Wire, body: Wire) -> Wire:
    given = params.get("extra_body")
    return params | {"extra_body": body | (given if isinstance(given, dict) else {})}


def _ollama_context(prompt: Prompt, settings: ModelSettings) -> int:
    asked = settings.params.get("max_tokens")
    reply_tokens = max(REPLY_TOKENS, asked if isinstance(asked, int) else 0)
    window = getattr(settings, "context_tokens", math.inf)
    if size_of(prompt) <= window <= LARGEST_CONTEXT:  # A side call, or a program's, may pass the window.
        return int(window * OLLAMA_MARGIN) + reply_tokens
    # A power of two, since Ollama loads the model again whenever this changes.
    return 1 << math.ceil(math.log2(size_of(prompt) * OLLAMA_MARGIN + reply_tokens))


def _for_claude(model: str, params: Wire) -> Wire:
    entry = litellm().model_cost.get(listed_name(model), {})
    thinking = params.get("thinking") or {}
    added: Wire = {}
    if entry.get("max_output_tokens", 0) > CLAUDE_MAX_TOKENS and "max_completion_tokens" not in params:
        added["max_tokens"] = max(CLAUDE_MAX_TOKENS, thinking.get("budget_tokens", 0) + REPLY_TOKENS)
    found = _CLAUDE_VERSION.search(model)
    speaks_in_thinking = found and (int(found[2]), int(found[3] or 0)) >= _SPEAKS_IN_THINKING_FROM.get(
        found[1], (99, 0)
    )
    thinks = params.get("reasoning_effort") != "none" and thinking.get("type") in (None, "adaptive", "enabled")
    if speaks_in_thinking and thinks:
        params = params | {"thinking": {"type": "adaptive", "display": "updates"} | thinking}
    return added | params


def _takes_sealed_items(prompt: Prompt, model: str, params: Wire, api_base: str | None) -> bool:
    """A Responses server that stores nothing can take its reasoning back only if it was asked to send it."""
    effort = params.get("reasoning_effort")
    if "include" in params or not prompt.tools or prompt.json_calls:
        return False
    return _reasons_on_responses_api(model, json.dumps(effort), api_base)


@cache
def _reasons_on_responses_api(model: str, effort: str, api_base: str | None) -> bool:
    provider, _, name = model.partition("/") if "/" in model else ("openai", "", model)
    listed = listed_name(model)
    if provider not in ("openai", "azure") or (listed and not litellm().model_cost[listed].get("supports_reasoning")):
        return False
    tools = [{"type": "function", "function": {}}]
    route, _ = litellm().main.responses_api_bridge_check(
        name, provider, tools=tools, reasoning_effort=json.loads(effort), api_base=api_base
    )
    return bool(route.get("mode") == "responses")


def _encodable(value: object) -> bool:
    text = json.dumps(value, ensure_ascii=False)
    return clean(text) == text
