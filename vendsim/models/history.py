"""A prompt in the form that goes to litellm: valid for a strict provider, whatever the model emitted before."""

import json
import re
from dataclasses import replace

from vendsim.core.errors import ToolError
from vendsim.core.model import Message, Prompt, ToolCall
from vendsim.core.model_settings import ModelSettings
from vendsim.core.text import clean
from vendsim.core.tool import ToolSpec, parse_arguments
from vendsim.models import dialects
from vendsim.models.dialects import Wire

NO_REPLY = "(no reply)"


def request_for(prompt: Prompt, settings: ModelSettings, api_base: str | None = None) -> Wire:
    request: Wire = {"messages": _messages(prompt, settings.model or "")}
    if prompt.json_calls:
        request |= _grammar(prompt, settings) if prompt.may_call else {}
    elif prompt.tools:
        request["tools"] = [{"type": "function", "function": vars(tool)} for tool in prompt.tools]
        request |= {} if prompt.may_call else {"tool_choice": "none"}
    return dialects.own_params(prompt, settings, api_base) | request


def _messages(prompt: Prompt, model: str) -> list[Wire]:
    sent: list[Wire] = []
    drops_stale = prompt.drops_stale or dialects.binds_reasoning(model)
    for message in prompt.messages:
        if not (wire := message.wire):
            # Words that came in thinking blocks go back in them.
            as_written = replace(message, text=message.opaque["content"]) if "content" in message.opaque else message
            wire.update(_as_text(as_written) if prompt.json_calls else _native(as_written))
            wire.update(dialects.reasoning_of(message, model) if message.opaque else ())
        if message.stale and drops_stale:
            kept = {name: value for name, value in wire.items() if name not in dialects.REASONING_FIELDS}
            sent.append(kept | ({"content": message.text} if "content" in message.opaque else {}))
        elif wire["role"] == "user" and sent and sent[-1]["role"] == "user":  # Many chat templates demand alternation.
            sent[-1]["content"] += "\n\n" + wire["content"]
        else:
            sent.append(wire.copy())
    if prompt.reusable and dialects.is_claude(model):
        dialects.mark_for_caching(sent)
    return sent


def _as_text(message: Message) -> Wire:
    role = "user" if message.role == "tool" else message.role
    return {"role": role, "content": clean(message.text) if message.text.strip() else NO_REPLY}


def _native(message: Message) -> Wire:
    if message.role == "tool":
        return {"role": "tool", "tool_call_id": message.answers, "content": message.text}
    if not message.calls:
        return _as_text(message)
    # litellm sends a reply's items back in their first order only if no character of it has changed.
    keeps_spacing = "openai_responses_replay" in message.opaque
    calls = [_call(call, keeps_spacing) for call in message.calls]
    return {"role": "assistant", "content": message.text if message.text.strip() else None, "tool_calls": calls}


def arguments_as_sent(call: ToolCall) -> str:
    try:
        return json.dumps(parse_arguments(call.arguments), ensure_ascii=False)
    except ToolError:
        return "{}"  # The store keeps what was written; sent back, it would fail every later request.


def _call(call: ToolCall, keeps_spacing: bool) -> Wire:
    arguments = arguments_as_sent(call)
    if keeps_spacing and "".join(arguments.split()) == "".join(call.arguments.split()):
        arguments = call.arguments
    name = call.name if re.fullmatch(r"[A-Za-z_][\w-]{0,63}", call.name, re.ASCII) else "invalid_name"
    return {"id": call.id, "type": "function", "function": {"name": name, "arguments": arguments}, **call.opaque}


def _grammar(prompt: Prompt, settings: ModelSettings) -> Wire:
    if settings.json_grammar == "none":
        return {}
    schema = {"anyOf": [_call_schema(tool) for tool in prompt.tools]}
    if settings.json_grammar == "llama_cpp":
        return {"response_format": {"type": "json_object", "schema": schema}}
    return {"response_format": {"type": "json_schema", "json_schema": {"name": "tool_call", "schema": schema}}}


def _call_schema(tool: ToolSpec) -> Wire:
    properties = {"name": {"const": tool.name}, "arguments": tool.parameters | {"additionalProperties": False}}
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
