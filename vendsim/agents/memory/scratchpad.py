from vendsim.agents.memory.base import Context, Memory
from vendsim.core.tool import tool


class Scratchpad(Memory):
    """One running page of notes, which the agent must think to read."""

    instructions = "Your scratchpad lasts for the whole run."

    @tool
    def write_scratchpad(self, ctx: Context, text: str) -> str:
        """Add a note to the end of your scratchpad."""
        # A key for each note, so that a write stores that note and not the whole page again.
        ctx.notes[f"{len(ctx.notes) + 1:06}"] = f"Day {ctx.day}: {text}"
        return "Saved."

    @tool
    def read_scratchpad(self, ctx: Context) -> str:
        """Read your scratchpad, newest note first."""
        # Newest first, since a page too long for the window loses its end.
        return "\n".join(reversed(list(ctx.notes.values()))) or "Your scratchpad is empty."

    @tool
    def clear_scratchpad(self, ctx: Context) -> str:
        """Erase your scratchpad."""
        for key in ctx.notes:
            del ctx.notes[key]
        return "Erased."
