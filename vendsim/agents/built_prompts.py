"""A prompt that a memory builds in `on_prompt`: making it valid, fitting it to the window, and storing it."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, groupby
from typing import Any, NamedTuple

from vendsim.agents.chunks import Chunks, as_ranges, numbers_in
from vendsim.agents.sizes import SMALLEST_SHARE, equal_share
from vendsim.agents.window import HeldTurn, Turn, Window
from vendsim.core.model import Message
from vendsim.core.records import PromptRecord, Recorder
from vendsim.core.text import clean


class Part(NamedTuple):
    """One message of a built prompt."""

    position: int | None
    """In the window. With none, it is a user message of the memory's own."""
    text: str | None = None
    """In place of the message's own."""


class Built(NamedTuple):
    parts: list[Part]
    stale_before: int
    messages: list[Message]
    sizes: list[int]


class PromptBuilder:
    def __init__(self, window: Window, chunks: Chunks, record: Recorder) -> None:
        self._window = window
        self._chunks = chunks
        self._record = record
        self._continuation: list[Part] | None = None
        """The last request and its reply."""
        self._stale_before = 0

    def restore(self, last: PromptRecord) -> None:
        self._continuation = [*parts_in(last, self._chunks), Part(last.position)]
        self._stale_before = last.stale_before

    def build(self, returned: Iterable[Turn | str]) -> Built:
        unused = {turn.position: turn for turn in self._window.turns}
        return self._from_parts([part for item in returned for part in _parts_of(item, unused)])

    def stored(self, record: PromptRecord) -> Built:
        return self._from_parts(parts_in(record, self._chunks), record.stale_before)

    def fitted(self, built: Built, room: int) -> Built:
        """The longest texts lose their ends. If that is not enough, the first turns go."""
        if sum(built.sizes) <= room:
            return built
        rows = list(zip(built.parts, built.messages, built.sizes, strict=True))
        least = [size if message.role == "assistant" else min(size, SMALLEST_SHARE) for _, message, size in rows]
        over = sum(least) - room
        first = 0
        while first < len(rows) and (over > 0 or built.messages[first].role == "tool"):
            over -= least[first]
            first += 1
        rows = rows[first:]
        replies = sum(size for _, message, size in rows if message.role == "assistant")
        share = equal_share([size for _, message, size in rows if message.role != "assistant"], room - replies)
        parts = [
            part
            if message.role == "assistant" or size <= share
            else Part(part.position, self._window.measure.shortened(message.text, share))
            for part, message, size in rows
        ]
        return self._from_parts(parts, self._window.written)

    def keep(self, built: Built) -> None:
        """Once its reply has come, and before that is added to the window."""
        window = self._window
        record = PromptRecord(
            operator=window.now.operator,
            position=window.written,
            step=window.now.step,
            layout=json.dumps(self._layout(built.parts), separators=(",", ":")),
            stale_before=built.stale_before,
        )
        self._record(record)
        self._continuation = [*built.parts, Part(window.written)]
        self._stale_before = built.stale_before

    def _from_parts(self, parts: list[Part], stale_before: int | None = None) -> Built:
        window = self._window
        if stale_before is None:
            continues = self._continuation is not None and parts[: len(self._continuation)] == self._continuation
            stale_before = self._stale_before if continues else window.written
        held = {
            position: (message, size)
            for turn in window.turns
            for position, (message, size) in enumerate(zip(turn.messages, turn.sizes, strict=True), turn.position)
        }
        messages = []
        sizes = []
        for part in parts:
            original, size = (Message("user", ""), 0) if part.position is None else held[part.position]
            message = _as_shown(original, part, stale_before)
            keeps_size = message is original or (part.text is None and not window.measure.drops_stale)
            messages.append(message)
            sizes.append(size if keeps_size else window.measure.size(message))
        return Built(parts=parts, stale_before=stale_before, messages=messages, sizes=sizes)

    def _layout(self, parts: Sequence[Part]) -> list[Any]:
        layout: list[Any] = []
        for is_unchanged, run in groupby(parts, key=lambda part: part.text is None):
            if is_unchanged:
                layout += as_ranges(part.position or 0 for part in run)
            else:
                step = self._window.now.step
                layout += [{"at": part.position, "is": self._chunks.put(str(part.text).encode(), step)} for part in run]
        return layout


def parts_in(record: PromptRecord, chunks: Chunks) -> list[Part]:
    def parts(entry: Any) -> Iterable[Part]:
        if isinstance(entry, dict):
            return [Part(entry["at"], chunks.get(entry["is"]).decode())]
        return map(Part, numbers_in([entry]))

    return list(chain.from_iterable(map(parts, json.loads(record.layout))))


def _parts_of(item: Turn | str, unused: dict[int, HeldTurn]) -> list[Part]:
    """A turn stays a turn only if each call still has its result. Anything else is shown as plain text."""
    if isinstance(item, Turn):
        held = _original_of(item, unused)
        if held and list(map(_frame, item.messages)) == list(map(_frame, held.messages)):
            del unused[held.position]
            pairs = enumerate(zip(item.messages, held.messages, strict=True), held.position)
            return [Part(at, None if new.text == old.text else _filled(new)) for at, (new, old) in pairs]
        item = item.text
    return [Part(None, clean(item))] if item.strip() else []


def _original_of(turn: Turn, unused: dict[int, HeldTurn]) -> HeldTurn | None:
    if isinstance(turn, HeldTurn):
        return unused.get(turn.position)
    return next((held for held in unused.values() if turn.messages[:1] == held.messages[:1]), None)


def _frame(message: Message) -> object:
    return message.role, message.calls, message.answers


def _filled(message: Message) -> str:
    return clean(message.text) if message.text.strip() or message.calls else "(removed)"


def _as_shown(message: Message, part: Part, stale_before: int) -> Message:
    if part.text is not None:
        opaque = {name: value for name, value in message.opaque.items() if name != "content"}
        message = replace(message, text=part.text, opaque=opaque)
    if message.opaque and not message.stale and (part.position or 0) < stale_before:
        message = replace(message, stale=True)
    return message
