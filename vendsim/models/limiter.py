"""How many requests may be open at once."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

POLL_SECONDS = 0.2
"""How often a thread that waits looks up, to see whether it should stop."""


class Limiter:
    """First come, first served. The limit halves when the provider pushes back, and grows again with each success."""

    def __init__(self, limit: float = math.inf) -> None:
        self.limit = limit
        self._queue: list[object] = []
        self._admitted: set[object] = set()
        self._held_until = 0.0
        self._narrowed_at = 0.0
        self._changed = threading.Condition()

    @contextmanager
    def ticket(self) -> Iterator[object]:
        """A place in the queue and, once `admit` has said so, one of the open requests."""
        ticket = object()
        with self._changed:
            self._queue.append(ticket)
        try:
            yield ticket
        finally:
            with self._changed:
                if ticket in self._admitted:
                    self._admitted.remove(ticket)
                else:
                    self._queue.remove(ticket)
                self._changed.notify_all()

    def admit(self, ticket: object) -> bool:
        """Whether its turn has come. If not, this waits a moment, and the caller may ask again or give up."""
        with self._changed:
            held = self._held_until - time.monotonic()
            has_room = len(self._admitted) + self._queue.index(ticket) + 1 <= self.limit
            if held <= 0 and has_room:
                self._queue.remove(ticket)
                self._admitted.add(ticket)
                return True
            self._changed.wait(min(held, POLL_SECONDS) if held > 0 else POLL_SECONDS)
            return False

    def hold(self, seconds: float) -> None:
        with self._changed:
            self._held_until = max(self._held_until, time.monotonic() + seconds)

    def narrow(self, sent_at: float) -> None:
        with self._changed:
            # Requests sent together are refused together, and count once. A lone one says nothing of crowding.
            if sent_at > self._narrowed_at and len(self._admitted) > 1:
                self.limit = max(1, min(self.limit, len(self._admitted)) / 2)
                self._narrowed_at = time.monotonic()

    def widen(self) -> None:
        with self._changed:
            self.limit += max(0.05, 1 / self.limit)
