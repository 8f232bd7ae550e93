"""How many calls may be in flight at once."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

SECONDS_BETWEEN_LOOKS = 0.2


class Limiter:
    """First come, first served. The limit halves when the provider pushes back, and grows again with each success."""

    def __init__(self, limit: float = math.inf) -> None:
        self.limit = limit
        self._queue: list[object] = []
        self._inside = 0
        self._held_until = self._narrowed_at = 0.0
        self._changed = threading.Condition()

    @contextmanager
    def turn(self, look: Callable[[], None]) -> Iterator[None]:
        """`look` is called now and then during the wait, and ends it by raising."""
        self._enter(look)
        try:
            yield
        finally:
            with self._changed:
                self._inside -= 1
                self._changed.notify_all()

    def hold(self, seconds: float) -> None:
        with self._changed:
            self._held_until = max(self._held_until, time.monotonic() + seconds)

    def narrow(self, sent_at: float) -> None:
        with self._changed:
            # Calls that were sent together are refused together, and count once. A lone call says nothing of crowding.
            if sent_at > self._narrowed_at and self._inside > 1:
                self.limit = max(1, min(self.limit, self._inside) / 2)
                self._narrowed_at = time.monotonic()

    def widen(self) -> None:
        with self._changed:
            self.limit += max(0.05, 1 / self.limit)

    def _enter(self, look: Callable[[], None]) -> None:
        with self._changed:
            self._queue.append(ticket := object())
            try:
                look()
                while (held := self._held_until - time.monotonic()) > 0 or not self._has_room_for(ticket):
                    self._changed.wait(min(held, SECONDS_BETWEEN_LOOKS) if held > 0 else SECONDS_BETWEEN_LOOKS)
                    look()
                self._inside += 1
            finally:
                self._queue.remove(ticket)

    def _has_room_for(self, ticket: object) -> bool:
        return self._inside + self._queue.index(ticket) + 1 <= self.limit
