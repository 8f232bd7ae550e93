"""A long note is stored as what changed since an earlier step, so one that keeps growing is not stored again and again.

The view `v_notes` puts such notes together in SQL, as `whole_notes` does here.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from vendsim.core.records import NoteRecord

SHORTEST = 2000
CHAIN = 32
"""Every 32nd change is set against the one 32 before, every 1,024th likewise, and so on. Then a note is put together
from a few dozen rows, however many changes it has had."""
_LEVELS = 4


class _Version(NamedTuple):
    step: int
    text: str
    head: int = 0
    tail: int = 0


class NoteChanges:
    """Of one note."""

    def __init__(self) -> None:
        self._bases: list[_Version] = []
        self._count = 0

    def shorten(self, note: NoteRecord) -> NoteRecord:
        """Takes each record of the note in turn, with its whole value."""
        if note.value is None or len(note.value) < SHORTEST:
            self._bases = []
            return note
        self._count += 1
        level = sum(self._count % CHAIN**power == 0 for power in range(1, _LEVELS))
        version = _against(self._bases[level], note.step, note.value) if self._bases else None
        if version is None or version.head + version.tail < len(note.value) // 2:
            self._bases = [_Version(note.step, note.value)] * _LEVELS
            self._count = 0
            return note
        base_step = self._bases[level].step
        self._bases[: level + 1] = [version] * (level + 1)
        changed = note.value[version.head : len(note.value) - version.tail]
        return note._replace(value=changed, base_step=base_step, head=version.head, tail=version.tail)


def whole_notes(notes: Iterable[NoteRecord]) -> Iterator[NoteRecord]:
    """These records of one operator, which come in order of step, each with its whole value."""
    rows: dict[tuple[str, str, int | None], NoteRecord] = {}
    for note in notes:
        rows[note.memory, note.key, note.step] = note
        yield _whole(note, rows)


def latest_notes(notes: Iterable[NoteRecord]) -> list[NoteRecord]:
    rows: dict[tuple[str, str, int | None], NoteRecord] = {(note.memory, note.key, note.step): note for note in notes}
    latest = {(note.memory, note.key): note for note in rows.values()}
    return [_whole(note, rows) for note in latest.values()]


def _whole(note: NoteRecord, rows: dict[tuple[str, str, int | None], NoteRecord]) -> NoteRecord:
    while note.base_step is not None:
        base = rows[note.memory, note.key, note.base_step]
        text = str(base.value)
        from_start = max(0, (note.head or 0) - (base.head or 0))
        from_end = max(0, (note.tail or 0) - (base.tail or 0))
        note = note._replace(
            value=f"{text[:from_start]}{note.value}{text[len(text) - from_end :]}",
            base_step=base.base_step,
            head=base.head and min(base.head, note.head or 0),
            tail=base.tail and min(base.tail, note.tail or 0),
        )
    return note


def _against(base: _Version, step: int, text: str) -> _Version:
    """Neither end reaches past the part that the base itself stored, which is what lets SQL walk back in one pass."""
    head = min(_common_start(base.text, text), len(base.text) - base.tail)
    tail = min(_common_start(base.text[head:][::-1], text[head:][::-1]), len(base.text) - base.head)
    return _Version(step=step, text=text, head=head, tail=tail)


def _common_start(first: str, second: str) -> int:
    low = 0
    high = min(len(first), len(second))
    while low < high:
        middle = (low + high + 1) // 2
        if second.startswith(first[low:middle], low):
            low = middle
        else:
            high = middle - 1
    return low
