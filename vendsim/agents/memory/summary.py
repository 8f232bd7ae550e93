"""A running summary of the turns that have been dropped."""

from pydantic import PositiveInt

from vendsim.agents.memory.base import Context, Memory
from vendsim.agents.window import Turn

MAX_CHARACTERS_OWED = 20_000

_REQUEST = """\
The messages below are about to leave your context.

Your summary so far:
{summary}

The messages:
{transcript}

Write your new summary, in at most {max_words} words and with nothing else. Keep what you will need to finish your \
task."""


class Summary(Memory):
    """At each cut the model rewrites one summary of all that has been dropped."""

    instructions = "When older messages are dropped, you are shown a summary of them."
    request = _REQUEST

    def __init__(self, max_words: PositiveInt = 250, model: str | None = None) -> None:
        self._max_words = max_words
        self._model = model

    def on_cut(self, ctx: Context, dropped: list[Turn]) -> str | None:
        transcript = ctx.notes.pop("owed", "") + "".join(f"[Day {turn.day}] {turn.text}\n" for turn in dropped)
        so_far = ctx.notes.get("summary", "None yet.")
        question = self.request.format(summary=so_far, transcript=transcript, max_words=self._max_words)
        if summary := ctx.ask(question, self._model):
            ctx.notes["summary"] = f"Your summary of events up to day {dropped[-1].day}:\n{summary}"
        else:  # The old summary stands, and these turns get another chance at the next cut.
            ctx.notes["owed"] = transcript[-MAX_CHARACTERS_OWED:]
        return ctx.notes.get("summary")
