from typing import Annotated

from pydantic import Field, PositiveInt

from vendsim.agents.memory.base import Context, Memory
from vendsim.agents.memory.similarity import Archive
from vendsim.core.errors import ToolError
from vendsim.core.tool import tool

# Hosted embedding models refuse an empty text and a very long one.
Passage = Annotated[str, Field(min_length=1, max_length=6000)]


class Vector(Memory):
    """Notes that the agent searches by meaning."""

    instructions = "Your searchable memory lasts for the whole run."

    def __init__(self, top_k: PositiveInt = 5) -> None:
        self._top_k = top_k

    @tool
    def add_memory(self, ctx: Context, text: Passage) -> str:
        """Save a text that you can later search for by meaning."""
        [number] = Archive(ctx).add([text], [f"Day {ctx.day}: "])
        return f"Saved as memory {number}."

    @tool
    def search_memory(self, ctx: Context, query: Passage) -> str:
        """Find the saved texts that are closest in meaning to a query."""
        return (
            "\n".join(f"[{n}] {text}" for n, text in Archive(ctx).nearest(query, self._top_k))
            or "Nothing is saved yet."
        )

    @tool
    def delete_memory(self, ctx: Context, number: int) -> str:
        """Delete a saved text by its number."""
        if not Archive(ctx).remove(number):
            raise ToolError(f"There is no memory {number}. search_memory shows the numbers.", "unknown_key")
        return "Deleted."
