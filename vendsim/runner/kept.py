"""What an agent kept and what it was shown, read back from a stored run, for telling where a fact was."""

import json
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from vendsim.agents.built_prompts import parts_in
from vendsim.agents.chunks import Chunks, numbers_in
from vendsim.agents.note_changes import whole_notes
from vendsim.core.records import ChunkRecord, FileRecord, NoteRecord, PromptRecord, discard
from vendsim.store.journal import Journal


class Shown(NamedTuple):
    """A prompt that a memory built."""

    messages: dict[int, str | None]
    """By position, each with its new text if it was rewritten."""
    added: list[str]


class Kept:
    def __init__(self, journal: Journal, operator: int) -> None:
        self._journal = journal
        self._operator = operator

    def notes(self) -> Iterator[NoteRecord]:
        """Every write, with its whole value. Each chunk of a file in a folder counts as a note."""
        yield from whole_notes(self._journal.read(NoteRecord, self._operator))
        held: dict[tuple[str, str], set[int]] = {}
        for file in self._journal.read(FileRecord, self._operator):
            old = held.get((file.memory, file.path), set())
            new = held[file.memory, file.path] = set(numbers_in(json.loads(file.chunks or "[]")))
            for number in sorted(old ^ new):
                text = self._chunks.get([[number, number]]).decode(errors="replace") if number in new else None
                key = f"{file.path}#chunk{number}"
                yield NoteRecord(operator=file.operator, step=file.step, memory=file.memory, key=key, day=0, value=text)

    def shown_before(self, reply_position: int) -> Shown | None:
        """None unless a memory built the prompt for this reply."""
        if reply_position not in self._prompts:
            return None
        parts = parts_in(self._prompts[reply_position], self._chunks)
        messages = {part.position: part.text for part in parts if part.position is not None}
        return Shown(messages, [str(part.text) for part in parts if part.position is None])

    @cached_property
    def _prompts(self) -> dict[int, PromptRecord]:
        return {row.position: row for row in self._journal.read(PromptRecord, self._operator)}

    @cached_property
    def _chunks(self) -> Chunks:
        return Chunks(self._operator, discard, self._journal.read(ChunkRecord, self._operator))
