"""Tool calls written as JSON text, for servers that have no tool calling."""

import json
import re
from collections.abc import Iterator, Sequence

from vendsim.core.model import ToolCall
from vendsim.core.text import after_thinking, json_in
from vendsim.core.tool import ToolSpec

_STARTS_A_CALL = r'\{\s*"(?:name|tool|arguments|thought|reasoning)"\s*:'
_NAME = re.compile(r'"(?:name|tool)"\s*:\s*"([^"\\]{1,100})"')


def describe(tools: Sequence[ToolSpec]) -> str:
    lines = (f"- {tool.name}({', '.join(tool.parameters['properties'])}): {tool.description}" for tool in tools)
    form = 'Reply with one tool call, as JSON and nothing else: {"name": "TOOL", "arguments": {...}}'
    return "\n".join(["Your tools:", *lines, form])


def write_call(name: str, arguments: object) -> str:
    return json.dumps({"name": name, "arguments": arguments})


def calls_in(text: str) -> Iterator[ToolCall]:
    """Calls may stand in a code fence, a list or prose, but not in the model's thinking."""
    text = after_thinking(text)
    read_up_to = 0
    for start, end, call in json_in(text, _STARTS_A_CALL):
        if start < read_up_to:  # It is part of the call before.
            continue
        read_up_to = end
        if call is None:
            # Passed on as it stands, so that the model is told what is wrong with its JSON.
            if name := _NAME.search(text, start):
                yield ToolCall(id="", name=name[1], arguments=text[start:])
            return
        tool = call.get("name", call.get("tool"))
        if isinstance(tool, str):
            arguments: object = next((call[key] for key in ("arguments", "parameters", "args") if key in call), {})
            yield ToolCall(id="", name=tool, arguments=json.dumps(arguments))
