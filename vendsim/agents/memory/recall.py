from collections.abc import Iterable
from textwrap import wrap

from pydantic import PositiveInt

from vendsim.agents.memory.base import Context, Memory
from vendsim.agents.memory.similarity import Archive
from vendsim.agents.window import Turn

TURNS_IN_THE_QUERY = 4
PASSAGE_CHARACTERS = 500
_HEADING = "Recalled from earlier, and perhaps out of date:"


class Recall(Memory):
    """Dropped turns are archived, and each morning brings back the passages nearest to the agent's latest work."""

    instructions = "Your morning report may recall passages from messages that have been dropped."
    ends_waits = False

    def __init__(self, top_k: PositiveInt = 3) -> None:
        self._top_k = top_k

    def on_cut(self, ctx: Context, dropped: list[Turn]) -> None:
        days = {passage: turn.day for turn in dropped for passage in wrap(_text([turn]), PASSAGE_CHARACTERS)}
        Archive(ctx).add(list(days), [f"Day {day}: " for day in days.values()])

    def on_morning(self, ctx: Context) -> str | None:
        query = _text(ctx.turns[-TURNS_IN_THE_QUERY:])[-2 * PASSAGE_CHARACTERS :]
        hits = Archive(ctx).nearest(query, self._top_k) if query else []
        return "\n".join([_HEADING, *(f"- {text}" for _, text in sorted(hits))]) if hits else None


def _text(turns: Iterable[Turn]) -> str:
    """Without what was recalled into them, or the same passages would be archived and found for ever."""
    lines = (line for turn in turns for line in turn.text.splitlines())
    return " ".join(line for line in lines if line != _HEADING and not line.startswith("- Day "))
