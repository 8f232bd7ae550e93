"""Texts kept in a memory's notes with their embeddings, and found again by meaning."""

import base64
from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from vendsim.agents.memory.base import Context


class Archive:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self._notes = ctx.notes

    def add(self, texts: Sequence[str], labels: Sequence[str]) -> list[int]:
        first = self._notes.get("count", 0) + 1
        for number, (label, text, vector) in enumerate(zip(labels, texts, self._ctx.embed(texts), strict=True), first):
            self._notes[f"text:{number}"] = label + text
            self._notes[f"vector:{number}"] = base64.b64encode(np.asarray(vector, "<f2").tobytes()).decode()
            self._notes["count"] = number
        return list(range(first, first + len(texts)))

    def remove(self, number: int) -> bool:
        self._notes.pop(f"vector:{number}", None)
        if self._notes.pop(f"text:{number}", None) is None:
            return False
        self._index().removed.add(number)
        return True

    def nearest(self, query: str, count: int) -> list[tuple[int, str]]:
        """With no threshold: a right answer can score as low as 0.12."""
        index = self._index()
        if index.size == len(index.removed):
            return []
        scores = index.vectors[: index.size] @ np.asarray(self._ctx.embed([query])[0], np.float32)
        scores[[number - 1 for number in index.removed]] = -np.inf
        count = min(count, index.size - len(index.removed))
        close = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
        best = close[np.argsort(-scores[close], kind="stable")[:count]]
        return [(int(row) + 1, self._notes[f"text:{row + 1}"]) for row in best]

    def _index(self) -> "_Index":
        index = _INDEXES.setdefault(self._ctx, _Index())
        for number in range(index.size + 1, self._notes.get("count", 0) + 1):
            index.add(self._notes.get(f"vector:{number}"))
        return index


class _Index:
    """The notes' vectors as one matrix, so that each is decoded once and not at every search."""

    def __init__(self) -> None:
        self.vectors = np.zeros((0, 0), np.float32)
        self.size = 0
        self.removed: set[int] = set()

    def add(self, encoded: str | None) -> None:
        self.size += 1
        vector = np.frombuffer(base64.b64decode(encoded or ""), "<f2")
        rows, width = self.vectors.shape
        if self.size > rows or len(vector) > width:
            self.vectors = np.pad(self.vectors, ((0, self.size), (0, max(0, len(vector) - width))))
        self.vectors[self.size - 1, : len(vector)] = vector
        if encoded is None:
            self.removed.add(self.size)


_INDEXES: WeakKeyDictionary[Context, _Index] = WeakKeyDictionary()
