"""From a model's tool call to the action that it asks for."""

from collections.abc import Callable, Mapping

from vendsim.core.agent import Action, Result
from vendsim.core.errors import ToolError
from vendsim.core.model import ToolCall
from vendsim.core.tool import ToolSpec, parse_arguments, unknown_tool

# Gives a finished action for a tool that runs on the agent's side, or None for one of the environment's.
Handler = Callable[[str, dict[str, object]], Action | None]


def action_for(call: ToolCall, offered: Mapping[str, ToolSpec], handle: Handler) -> Action:
    arguments: dict[str, object] | str = call.arguments
    try:
        if call.name not in offered:
            raise unknown_tool(call.name, offered)
        arguments = parse_arguments(call.arguments)
        return handle(call.name, arguments) or Action(call.name, arguments)
    except ToolError as error:
        return Action(call.name, arguments, handled=Result.of(error))
