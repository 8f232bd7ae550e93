"""Notes: the state of an agent or a memory, as JSON values that are stored whenever they change."""

import copy
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, MutableMapping
from typing import Any

from vendsim.agents.chunks import Chunks
from vendsim.agents.folder import Folder
from vendsim.agents.note_changes import NoteChanges, latest_notes
from vendsim.core.records import ChunkRecord, FileRecord, NoteRecord, Recorder, discard
from vendsim.core.text import clean

LONGEST_KEY = 500
LONG_LIST_CHARACTERS = 10_000


class Notes(MutableMapping[str, Any]):
    """To its owner, a plain mapping. Only its `Notebook` stores and restores it."""

    def __init__(self) -> None:
        self._values: dict[str, Any] = {}
        self._stored: dict[str, str] = {}
        self._touched: set[str] = set()
        self._long_lists: dict[str, list[Any]] = {}
        """A copy of each as it was stored."""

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
            if self._has_only_grown(key):
                yield from self._take_new_items(key)
                continue
            value = _as_json(key, self._values[key]) if key in self._values else None
            if value != self._stored.get(key):
                # Reading it back turns tuples into lists now, rather than only after a resume.
                self._restore(key, value)
                yield key, value

    def _has_only_grown(self, key: str) -> bool:
        """Comparing a long list with its copy costs far less than writing it out again."""
        old = self._long_lists.get(key)
        new = self._values.get(key)
        return old is not None and isinstance(new, list) and new[: len(old)] == old

    def _take_new_items(self, key: str) -> Iterator[tuple[str, str]]:
        old = self._long_lists[key]
        if added := self._values[key][len(old) :]:
            written = _as_json(key, added)
            self._values[key][len(old) :] = json.loads(written)
            old += copy.deepcopy(self._values[key][len(old) :])
            self._stored[key] = f"{self._stored[key][:-1]}, {written[1:]}"
            yield key, self._stored[key]

    def _restore(self, key: str, value: str | None) -> None:
        self._long_lists.pop(key, None)
        if value is None:
            self._values.pop(key, None)
            self._stored.pop(key, None)
        else:
            self._values[key] = json.loads(value)
            self._stored[key] = value
            if isinstance(self._values[key], list) and len(value) > LONG_LIST_CHARACTERS:
                self._long_lists[key] = json.loads(value)


class Notebook:
    """All that one operator keeps: a section of notes and a folder for each memory."""

    def __init__(
        self,
        operator: int,
        record: Recorder,
        past: Iterable[NoteRecord] = (),
        past_files: Iterable[FileRecord] = (),
        past_chunks: Iterable[ChunkRecord] = (),
    ) -> None:
        self._operator = operator
        self._record = record
        self.chunks = Chunks(operator, record, past_chunks)
        self._sections: dict[str, Notes] = {}
        self._changes: dict[tuple[str, str], NoteChanges] = {}
        for note in latest_notes(past):
            self.section(note.memory)._restore(note.key, note.value)
        files: dict[str, dict[str, str]] = defaultdict(dict)
        for (memory, path), chunks in {(file.memory, file.path): file.chunks for file in past_files}.items():
            if chunks is not None:
                files[memory][path] = chunks
        self._folders = {memory: Folder(self.chunks, stored) for memory, stored in files.items()}

    def section(self, name: str) -> Notes:
        return self._sections.setdefault(name, Notes())

    def folder(self, name: str) -> Folder:
        return self._folders.setdefault(name, Folder(self.chunks, {}))

    def clear(self) -> None:
        for notes in self._sections.values():
            notes.clear()
        for folder in self._folders.values():
            folder.wipe()

    def copy(self) -> "Notebook":
        """One whose changes go nowhere."""
        twin = Notebook(self._operator, discard)
        twin._sections = copy.deepcopy(self._sections)
        twin._folders = {name: Folder(twin.chunks, {}, original=folder) for name, folder in self._folders.items()}
        return twin

    def save(self, step: int, day: int) -> None:
        for name, notes in sorted(self._sections.items()):
            for key, value in notes._take_changes():
                note = NoteRecord(operator=self._operator, step=step, memory=name, key=key, day=day, value=value)
                self._record(self._changes.setdefault((name, key), NoteChanges()).shorten(note))
        for name, folder in sorted(self._folders.items()):
            for path, chunks in folder.take_changes(step):
                self._record(FileRecord(operator=self._operator, step=step, memory=name, path=path, chunks=chunks))

    def close(self) -> None:
        for folder in self._folders.values():
            folder.close()


def _as_json(key: str, value: Any) -> str:
    try:
        return json.dumps(value, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise TypeError(f"The note {key!r} must be JSON data (text, numbers, lists, dicts): {error}") from None
