"""What one provider demands of a request and another would refuse."""

import json
import re
from functools import cache
from typing import Any

from vendsim.core.model import Message, Prompt
from vendsim.core.model_settings import ModelSettings
from vendsim.core.text import clean

Wire = dict[str, Any]
REASONING_FIELDS = ("reasoning_content", "thinking_blocks", "reasoning_items", "reasoning_details")
_CLAUDE_VERSION = re.compile(r"claude-([a-z]+)-(\d)(?:[-.](\d)(?!\d))?")
# Room for the reply, and for a tokenizer that is less compact than ours.
OLLAMA_MARGIN = 1.25
OLLAMA_REPLY_TOKENS = 4096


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
    if signatures := message.opaque.get("thought_signatures"):
        fields["provider_specific_fields"] = {"thought_signatures": signatures}
    # A signed block may not be altered, and with half an emoji in it, only Anthropic's own route can encode it.
    return {name: value for name, value in fields.items() if model.startswith("anthropic/") or _encodable(value)}


def mark_for_caching(messages: list[Wire]) -> None:
    """Claude caches only up to a mark, and looks only 20 blocks back for the last one, so that is marked again."""
    replies = [index for index, message in enumerate(messages) if message["role"] == "assistant"]
    for index in {0, replies[-1] - 1 if replies else 0, len(messages) - 1}:
        messages[index]["cache_control"] = {"type": "ephemeral"}


def own_params(prompt: Prompt, settings: ModelSettings) -> Wire:
    """The agent's params, over those that keep a server from changing the prompt or the model behind our back."""
    model = settings.model or ""
    params = settings.params
    if model.startswith("ollama") and (window := getattr(settings, "context_tokens", None)):
        return {"num_ctx": int(window * OLLAMA_MARGIN) + OLLAMA_REPLY_TOKENS} | params
    if model.startswith("openrouter/"):
        given = params.get("extra_body")
        body = {name: value for name, value in _routing(prompt).items() if name not in params}
        return params | {"extra_body": body | (given if isinstance(given, dict) else {})}
    return dict(params)


def _routing(prompt: Prompt) -> Wire:
    """OpenRouter must not drop messages from the middle, nor move a run to a host that cannot read its signatures."""
    host = next((message.opaque["host"] for message in prompt.messages if "host" in message.opaque), None)
    return {"transforms": []} | ({"provider": {"order": [host], "allow_fallbacks": False}} if host else {})


def _encodable(value: object) -> bool:
    text = json.dumps(value, ensure_ascii=False)
    return clean(text) == text
