from pydantic import PositiveInt

from vendsim.agents.memory.base import Context, Memory
from vendsim.agents.window import Turn

BLANK = "(old result removed)"


class Mask(Memory):
    """A full window loses its old tool results before it loses any turn, so the agent's own words last longer."""

    instructions = "Old tool results are blanked as your context fills. Your own messages stay longer."

    def __init__(self, keep_turns: PositiveInt = 3) -> None:
        self._keep_turns = keep_turns

    def shorten(self, ctx: Context, turn: Turn, result: str) -> str:
        return result if len(result) <= len(BLANK) or turn in ctx.turns[-self._keep_turns :] else BLANK
