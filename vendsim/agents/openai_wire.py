"""OpenAI's requests and answers, as the run's own endpoint reads and writes them."""

import base64
import json
import math
import secrets
import struct
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from vendsim.core.model import REFUSALS, Message, Prompt, Reply, ToolCall, key_of
from vendsim.core.text import clean
from vendsim.core.tool import ToolSpec
from vendsim.models.history import arguments_as_sent

# Any other could choose the server, the key or the model.
_PARAMS = (
    *("temperature", "top_p", "max_tokens", "max_completion_tokens", "stop", "seed", "reasoning_effort"),
    *("frequency_penalty", "presence_penalty", "response_format", "tool_choice", "parallel_tool_calls"),
)
MAX_DIMENSIONS = 16_384


class BadRequest(Exception):
    pass


class _Function(BaseModel):
    name: str
    arguments: str = ""
    description: str | None = None
    parameters: dict[str, Any] | None = None


class _Call(BaseModel):
    id: str = ""
    function: _Function


class _TextPart(BaseModel):
    type: Literal["text"]
    text: str


class _Message(BaseModel):
    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: list[_TextPart] | str | None = None
    tool_calls: list[_Call] | None = None
    tool_call_id: str | None = None


class _Chat(BaseModel):
    messages: list[_Message] = Field(min_length=1)
    tools: list[_Call] | None = None
    n: Literal[1] | None = None


def parse(body: bytes) -> dict[str, Any]:
    try:
        request = json.loads(body)
    except (ValueError, RecursionError):
        request = None
    if not isinstance(request, dict):
        raise BadRequest("The request must be one JSON object.")
    return request


def prompt_from(request: dict[str, Any], replies: Mapping[str, Message], keeps_question: bool) -> Prompt:
    """`replies` are earlier ones, with their reasoning, by the id of their first call."""
    try:
        chat = _Chat.model_validate(request)
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"]))
        raise BadRequest(f"{place}: {problem['msg']}. Only text and function tools are served.") from None
    messages = [_message(message, replies) for message in chat.messages]
    params = {name: request[name] for name in _PARAMS if request.get(name) is not None}
    tools = [
        ToolSpec(tool.function.name, tool.function.description or "", tool.function.parameters or _NO_ARGUMENTS)
        for tool in chat.tools or ()
    ]
    return Prompt(
        messages=messages,
        tools=tools,
        reusable=bool(tools),
        params=params,
        question="\n\n".join(message.text for message in since_last_reply(messages)) if keeps_question else None,
        key=key_of([[(message.role, message.as_text()) for message in messages], list(map(vars, tools)), params]),
    )


def since_last_reply(messages: Sequence[Message]) -> Sequence[Message]:
    replies = [index for index, message in enumerate(messages) if message.role == "assistant"]
    return messages[replies[-1] + 1 :] if replies else messages


def with_call_ids(reply: Reply, taken: set[str]) -> Reply:
    """Servers repeat ids and leave them empty, and a client may skip a call whose id it has ever seen."""
    calls = []
    for call in reply.message.calls:
        if not call.id or call.id in taken:
            call = replace(call, id=f"c{secrets.token_hex(4)}")
        taken.add(call.id)
        calls.append(call)
    return reply._replace(message=replace(reply.message, calls=tuple(calls)))


def as_completion(reply: Reply, request: dict[str, Any]) -> dict[str, Any]:
    choice = {"index": 0, "message": _said(reply.message), "finish_reason": _finish_reason(reply)}
    return _envelope("chat.completion", request) | {"choices": [choice], "usage": _usage(reply)}


def as_stream(reply: Reply, request: dict[str, Any]) -> bytes:
    said = _said(reply.message)
    for index, call in enumerate(said.get("tool_calls", ())):
        call["index"] = index
    chunks: list[dict[str, Any]] = [
        {"choices": [{"index": 0, "delta": said, "finish_reason": None}]},
        {"choices": [{"index": 0, "delta": {}, "finish_reason": _finish_reason(reply)}]},
    ]
    options = request.get("stream_options")
    if isinstance(options, dict) and options.get("include_usage"):
        chunks.append({"choices": [], "usage": _usage(reply)})
    events = [*(json.dumps(_envelope("chat.completion.chunk", request) | chunk) for chunk in chunks), "[DONE]"]
    return "".join(f"data: {event}\n\n" for event in events).encode()


def texts_to_embed(request: dict[str, Any]) -> list[str]:
    texts = request.get("input")
    texts = [texts] if isinstance(texts, str) else texts
    if not isinstance(texts, list) or not texts or not all(isinstance(text, str) for text in texts):
        raise BadRequest("input must be a text or a list of texts. Lists of token ids are not served.")
    dimensions = request.get("dimensions")
    if dimensions is not None and not (isinstance(dimensions, int) and 1 <= dimensions <= MAX_DIMENSIONS):
        raise BadRequest(f"dimensions must be a whole number from 1 to {MAX_DIMENSIONS:,}.")
    return [clean(text) for text in texts]


def as_embeddings(vectors: Sequence[list[float]], tokens: int, request: dict[str, Any]) -> dict[str, Any]:
    rows = []
    for index, vector in enumerate(vectors):
        sized = _resized(vector, request.get("dimensions") or len(vector))
        packed = base64.b64encode(struct.pack(f"<{len(sized)}f", *sized)).decode()
        embedding = packed if request.get("encoding_format") == "base64" else sized
        rows.append({"object": "embedding", "index": index, "embedding": embedding})
    usage = {"prompt_tokens": tokens, "total_tokens": tokens}
    return {"object": "list", "data": rows, "model": request.get("model"), "usage": usage}


_NO_ARGUMENTS = {"type": "object", "properties": {}}


def _message(message: _Message, replies: Mapping[str, Message]) -> Message:
    content = message.content or ""
    text = clean(content if isinstance(content, str) else "\n".join(part.text for part in content))
    calls = tuple(ToolCall(call.id, call.function.name, call.function.arguments) for call in message.tool_calls or ())
    known = replies.get(calls[0].id) if calls else None
    if known and known.text == text and list(map(_meaning, known.calls)) == list(map(_meaning, calls)):
        return known
    role = "system" if message.role == "developer" else message.role
    return Message(role, text, calls, answers=message.tool_call_id)


def _meaning(call: ToolCall) -> tuple[str, str, str]:
    """Clients write arguments out again with their own spacing."""
    return call.id, call.name, arguments_as_sent(call)


def _said(message: Message) -> dict[str, Any]:
    calls = [
        {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments or "{}"}}
        for call in message.calls
    ]
    if not calls:
        return {"role": "assistant", "content": clean(message.text)}
    return {"role": "assistant", "content": clean(message.text) or None, "tool_calls": calls}


def _finish_reason(reply: Reply) -> str:
    return "content_filter" if reply.finish_reason in REFUSALS else reply.finish_reason


def _usage(reply: Reply) -> dict[str, Any] | None:
    usage = reply.usage
    if usage.prompt is None:
        return None
    return {
        "prompt_tokens": usage.prompt,
        "completion_tokens": usage.completion,
        "total_tokens": usage.prompt + (usage.completion or 0),
        "prompt_tokens_details": {"cached_tokens": usage.cached},
    }


def _envelope(kind: str, request: dict[str, Any]) -> dict[str, Any]:
    return {"id": "chatcmpl-vendsim", "object": kind, "created": 0, "model": request.get("model") or "vendsim"}


def _resized(vector: list[float], dimensions: int) -> list[float]:
    """Zeros at the end change no similarity, so a library can keep the size that it expects."""
    kept = vector[:dimensions]
    length = math.hypot(*kept) or 1.0
    return [value / length for value in kept] + [0.0] * (dimensions - len(kept))
