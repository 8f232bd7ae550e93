from typing import Annotated

from pydantic import Field, PositiveInt

from vendsim.agents.memory.base import Context, Memory
from vendsim.agents.window import Turn
from vendsim.core.errors import ToolError
from vendsim.core.tool import tool

Title = Annotated[str, Field(min_length=1, max_length=100)]


class Pinned(Memory):
    """Notes that are put back in view at every cut, so the agent need not think to read them."""

    instructions = "Notes that you pin stay in view when older messages are dropped. Keep them short and up to date."

    def __init__(self, max_characters: PositiveInt = 4000) -> None:
        self._max_characters = max_characters

    @tool
    def pin_note(self, ctx: Context, title: Title, text: str) -> str:
        """Pin a note, replacing any with the same title."""
        size = sum(len(name) + len(note) for name, note in {**ctx.notes, title: f"(day {ctx.day}) {text}"}.items())
        if size > self._max_characters:
            problem = f"Your notes would take {size} characters, and {self._max_characters} fit. Shorten or unpin some."
            raise ToolError(f"{problem} Nothing was pinned.", "memory_full")
        ctx.notes[title] = f"(day {ctx.day}) {text}"
        return "Pinned."

    @tool
    def unpin_note(self, ctx: Context, title: Title) -> str:
        """Remove a pinned note."""
        if ctx.notes.pop(title, None) is None:
            raise ToolError(f"No note has that title. The titles are: {', '.join(ctx.notes) or 'none'}.", "unknown_key")
        return "Removed."

    def on_cut(self, ctx: Context, dropped: list[Turn]) -> str | None:
        lines = [f"- {title}: {note}" for title, note in ctx.notes.items()]
        return "\n".join(["Your pinned notes:", *lines]) if lines else None
