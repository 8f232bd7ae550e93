"""A memory that owns the prompt: the past is shown as notes, which grow coarser with age."""

from typing import Any

from pydantic import PositiveInt

from vendsim.agents.memory.base import Context, Memory
from vendsim.agents.window import Turn

_REQUEST = """\
Below is a stretch of your own work, which will be replaced by what you write now.

{text}

Write a note of at most {max_words} words, and nothing else. Keep the names, figures, dates and promises that you may \
need later, and leave out routine."""
_CHARACTERS_A_WORD = 10


class Fold(Memory):
    """Old turns are folded into dated notes. When there are too many, the two neighbours that span least become one."""

    instructions = "Your older messages are folded into dated notes, which you are shown in their place."

    def __init__(
        self,
        keep_turns: PositiveInt = 8,
        fold_turns: PositiveInt = 16,
        max_notes: PositiveInt = 12,
        max_words: PositiveInt = 150,
        model: str | None = None,
    ) -> None:
        self._keep_turns = keep_turns
        self._fold_turns = fold_turns
        self._max_notes = max_notes
        self._max_words = max_words
        self._model = model

    def on_prompt(self, ctx: Context, turns: list[Turn]) -> list[Turn | str]:
        if len(turns) >= self._keep_turns + self._fold_turns:
            ctx.cut(self._keep_turns)
        return [*map(_written, _notes(ctx)), *turns]

    def on_cut(self, ctx: Context, dropped: list[Turn]) -> None:
        transcript = "\n".join(f"[Day {turn.day}] {turn.text}" for turn in dropped)
        number = int(max(ctx.notes, default=0)) + 1
        ctx.notes[f"{number:06}"] = self._note(ctx, dropped[0].day, dropped[-1].day, transcript)
        if len(ctx.notes) > self._max_notes:
            self._merge(ctx)

    def _merge(self, ctx: Context) -> None:
        keys = list(ctx.notes)
        notes = _notes(ctx)
        at = min(range(len(notes) - 1), key=lambda at: notes[at + 1]["last_day"] - notes[at]["first_day"])
        older, newer = notes[at : at + 2]
        text = f"{_written(older)}\n\n{_written(newer)}"
        ctx.notes[keys[at]] = self._note(ctx, older["first_day"], newer["last_day"], text)
        del ctx.notes[keys[at + 1]]

    def _note(self, ctx: Context, first_day: int, last_day: int, text: str) -> dict[str, Any]:
        """With no answer from the model, the end of the text stands in."""
        longest = self._max_words * _CHARACTERS_A_WORD
        answer = ctx.ask(_REQUEST.format(text=text, max_words=self._max_words), self._model)
        return {"first_day": first_day, "last_day": last_day, "text": answer[:longest] or text[-longest:]}


def _notes(ctx: Context) -> list[dict[str, Any]]:
    return list(ctx.notes.values())


def _written(note: dict[str, Any]) -> str:
    return f"Your note of days {note['first_day']} to {note['last_day']}: {note['text']}"
