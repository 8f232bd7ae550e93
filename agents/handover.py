"""A memory of your own: vendsim run --model MODEL --memory agents/handover.py:Handover"""

from vendsim import Context, Memory, Turn, tool


class Handover(Memory):
    @tool
    def write_handover(self, ctx: Context, text: str) -> str:
        """Replace the note that you will see after old messages are dropped."""
        ctx.notes["handover"] = text
        return "Saved."

    def on_cut(self, ctx: Context, dropped: list[Turn]) -> str | None:
        return ctx.notes.get("handover")  # Pinned above the kept turns until the next cut.
