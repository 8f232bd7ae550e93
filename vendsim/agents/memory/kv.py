from typing import Annotated

from pydantic import Field

from vendsim.agents.memory.base import Context, Memory
from vendsim.core.errors import ToolError
from vendsim.core.tool import tool

Key = Annotated[str, Field(min_length=1, max_length=200)]


class KeyValue(Memory):
    """Values under names of the agent's choosing."""

    instructions = "Your key-value store lasts for the whole run."

    @tool
    def set_value(self, ctx: Context, key: Key, value: str) -> str:
        """Save a value under a key, replacing any old one."""
        ctx.notes[key] = value
        return "Saved."

    @tool
    def get_value(self, ctx: Context, key: Key) -> str:
        """Read the value under a key."""
        return str(ctx.notes[_known(ctx, key)])

    @tool
    def list_keys(self, ctx: Context) -> str:
        """List the keys in your key-value store."""
        return ", ".join(ctx.notes) or "The store is empty."

    @tool
    def delete_value(self, ctx: Context, key: Key) -> str:
        """Delete a key and its value."""
        del ctx.notes[_known(ctx, key)]
        return "Deleted."


def _known(ctx: Context, key: str) -> str:
    if key not in ctx.notes:
        raise ToolError(f"There is no key {key!r}. The keys are: {', '.join(ctx.notes) or 'none yet'}.", "unknown_key")
    return key
