"""Texts kept in a memory's notes with their embeddings, and found again by meaning."""

import base64
from collections.abc import Sequence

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
        return self._notes.pop(f"text:{number}", None) is not None

    def nearest(self, query: str, count: int) -> list[tuple[int, str]]:
        """With no threshold: a right answer can score as low as 0.12."""
        numbers = [number for number in range(1, self._notes.get("count", 0) + 1) if f"text:{number}" in self._notes]
        if not numbers:
            return []
        vectors = np.array([np.frombuffer(base64.b64decode(self._notes[f"vector:{n}"]), "<f2") for n in numbers])
        scores = vectors.astype(np.float32) @ np.asarray(self._ctx.embed([query])[0], np.float32)
        best = np.argsort(-scores, kind="stable")[:count]
        return [(numbers[index], self._notes[f"text:{numbers[index]}"]) for index in best]
