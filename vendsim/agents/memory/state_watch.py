"""Noticing a user's memory that keeps its state on `self`, where a resume or a fork would lose it."""

import logging
import sqlite3
from collections import Counter, deque
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from itertools import islice

from vendsim.agents.folder import Folder
from vendsim.agents.memory.base import Memory

CHANGES_THAT_SHOW_STATE = 3
_MAX_VALUES = 500
_ITEMS_OF_EACH = 30
_PLAIN = (str, bytes, int, float, bool, type(None))
# Their objects change as they work, and hold nothing that an agent would remember.
_PLUMBING = ("httpx", "httpcore", "openai", "requests", "urllib", "logging", "threading", "asyncio", "vendsim.")


class StateWatch:
    def __init__(self, memory: Memory, folder: Folder) -> None:
        self._name = type(memory).__name__
        self._memory = memory
        self._folder = folder
        self._digests: dict[str, int] = {}
        self._changes: Counter[str] = Counter()

    def look(self) -> Iterator[str]:
        """Called after each step. Gives a sentence for an attribute when it has changed once too often."""
        for attribute, value in list(vars(self._memory).items()):
            if attribute in self._memory.caches or self._changes[attribute] >= CHANGES_THAT_SHOW_STATE:
                continue
            # A library that has been given the folder is taken to keep its state there.
            digest = _digest(value, opens_objects=not self._folder.is_open)
            self._changes[attribute] += self._digests.get(attribute, digest) != digest
            self._digests[attribute] = digest
            if self._changes[attribute] == CHANGES_THAT_SHOW_STATE:
                found = f"The memory {self._name} keeps changing state on self.{attribute}, which a resume would lose."
                _warn_once(found)
                yield found


@cache
def _warn_once(found: str) -> None:
    advice = "Keep it in ctx.notes or ctx.folder, or name it in `caches` if it is rebuilt from those."
    logging.getLogger("vendsim").warning("%s %s", found, advice)


def _digest(root: object, opens_objects: bool) -> int:
    """Of the values nearest to the root, so that a look costs little however much it holds."""
    seen: list[object] = []
    waiting = deque([root])
    while waiting and len(seen) < _MAX_VALUES:
        value = waiting.popleft()
        if isinstance(value, _PLAIN):
            seen.append(value if value == value else None)
        elif isinstance(value, sqlite3.Connection) and opens_objects:
            seen.append(_changes_of(value))
        elif type(value).__module__.startswith(_PLUMBING) or callable(value):
            seen.append(None)
        elif isinstance(value, dict | list | tuple | set | deque):
            seen.append(len(value))
            waiting.extend(_some_items(value))
        else:
            seen.append(str(getattr(value, "shape", "")) if type(value).__module__ == "numpy" else None)
            waiting.extend(_some_items(getattr(value, "__dict__", {})) if opens_objects else ())
    return hash(tuple(seen))


def _some_items(container: Collection[object]) -> list[object]:
    return list(islice(container.values() if isinstance(container, Mapping) else container, _ITEMS_OF_EACH))


def _changes_of(connection: sqlite3.Connection) -> int | None:
    try:
        return connection.total_changes
    except sqlite3.ProgrammingError:  # It is closed.
        return None
