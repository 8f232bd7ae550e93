"""A prompt in the form that goes to litellm: valid for a strict provider, whatever the model emitted before."""

import json
import re

from vendsim.core.errors import ToolError
from vendsim.core.model import Message, Prompt, ToolCall
from vendsim.core.model_settings import ModelSettings
from vendsim.core.text import clean
from vendsim.core.tool import ToolSpec, parse_arguments
from vendsim.models import dialects
from vendsim.models.dialects import Wire

NO_REPLY = "(no reply)"


def request_for(prompt: Prompt, settings: ModelSettings) -> Wire:
    request: Wire = {"messages": _messages(prompt, settings.model or "")}
    if prompt.json_calls:
        request |= _grammar(prompt, settings) if prompt.may_call else {}
    elif prompt.tools:
        request["tools"] = [{"type": "function", "function": vars(tool)} for tool in prompt.tools]
        request |= {} if prompt.may_call else {"tool_choice": "none"}
    return dialects.own_params(prompt, settings) | request


def _messages(prompt: Prompt, model: str) -> list[Wire]:
    sent: list[Wire] = []
    drops_stale = prompt.drops_stale or dialects.binds_reasoning(model)
    for message in prompt.messages:
        if not (wire := message.wire):
            wire.update(_as_text(message) if prompt.json_calls else _native(message))
            wire.update(dialects.reasoning_of(message, model) if message.opaque else ())
        if message.stale and drops_stale:
            sent.append({name: value for name, value in wire.items() if name not in dialects.REASONING_FIELDS})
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
    calls = [_call(call) for call in message.calls]
    return {"role": "assistant", "content": message.text if message.text.strip() else None, "tool_calls": calls}


def _call(call: ToolCall) -> Wire:
    try:
        arguments = json.dumps(parse_arguments(call.arguments), ensure_ascii=False)
    except ToolError:
        arguments = "{}"  # The store keeps what was written; sent back, it would fail every later request.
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
