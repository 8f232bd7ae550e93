"""Notes: the state of an agent or a memory, as JSON values that are stored whenever they change."""

import copy
import json
from collections.abc import Iterable, Iterator, MutableMapping
from typing import Any

from vendsim.core.records import NoteRecord, Recorder, discard
from vendsim.core.text import clean

LONGEST_KEY = 500


class Notes(MutableMapping[str, Any]):
    """To its owner, a plain mapping. Only its `Notebook` stores and restores it."""

    def __init__(self) -> None:
        self._values: dict[str, Any] = {}
        self._stored: dict[str, str] = {}
        self._touched: set[str] = set()

    def __getitem__(self, key: str) -> Any:
        value = self._values[key]
        if isinstance(value, list | dict):  # The caller may change it in place.
            self._touched.add(key)
        return value

    def __setitem__(self, key: str, value: Any) -> None:
        if not isinstance(key, str) or len(key) > LONGEST_KEY or clean(key) != key:
            raise TypeError(f"A note's key must be plain text of at most {LONGEST_KEY} characters, not {key!r:.80}")
        self._values[key] = value
        self._touched.add(key)

    def __delitem__(self, key: str) -> None:
        del self._values[key]
        self._touched.add(key)

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._values))  # Sorted, so that the order is the same after a resume.

    def __len__(self) -> int:
        return len(self._values)

    def _take_changes(self) -> Iterator[tuple[str, str | None]]:
        touched = self._touched
        self._touched = set()
        for key in sorted(touched):
            value = _as_json(key, self._values[key]) if key in self._values else None
            if value != self._stored.get(key):
                # Reading it back turns tuples into lists now, rather than only after a resume.
                self._restore(key, value)
                yield key, value

    def _restore(self, key: str, value: str | None) -> None:
        if value is None:
            self._values.pop(key, None)
            self._stored.pop(key, None)
        else:
            self._values[key] = json.loads(value)
            self._stored[key] = value


class Notebook:
    """One operator's notes, with a section for each memory."""

    def __init__(self, operator: int, record: Recorder, past: Iterable[NoteRecord] = ()) -> None:
        self._operator = operator
        self._record = record
        self._sections: dict[str, Notes] = {}
        for (memory, key), value in {(note.memory, note.key): note.value for note in past}.items():
            self.section(memory)._restore(key, value)

    def section(self, name: str) -> Notes:
        return self._sections.setdefault(name, Notes())

    def clear(self) -> None:
        for notes in self._sections.values():
            notes.clear()

    def copy(self) -> "Notebook":
        """One whose changes go nowhere."""
        return copy.deepcopy(self, {id(self._record): discard})

    def save(self, step: int, day: int) -> None:
        for name, notes in self._sections.items():
            for key, value in notes._take_changes():
                self._record(NoteRecord(operator=self._operator, step=step, memory=name, key=key, day=day, value=value))


def _as_json(key: str, value: Any) -> str:
    try:
        return json.dumps(value, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise TypeError(f"The note {key!r} must be JSON data (text, numbers, lists, dicts): {error}") from None
