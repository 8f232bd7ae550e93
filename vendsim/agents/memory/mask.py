from vendsim.agents.memory.base import Context, Memory
from vendsim.agents.window import Turn

TURNS_LEFT_WHOLE = 3
BLANK = "(old result removed)"


class Mask(Memory):
    """A full window loses its old tool results before it loses any turn, so the agent's own words last longer."""

    instructions = "Old tool results are blanked as your context fills. Your own messages stay longer."

    def shorten(self, ctx: Context, turn: Turn, result: str) -> str:
        return result if len(result) <= len(BLANK) or turn in ctx.turns[-TURNS_LEFT_WHOLE:] else BLANK
