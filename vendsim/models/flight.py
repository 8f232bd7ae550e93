"""One request, with a true deadline. An HTTP timeout has none: it starts again with each byte that drips in."""

import asyncio
import concurrent.futures
import threading
import time
from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any

from vendsim.core.errors import INTERRUPTED, Paused
from vendsim.models.errors import Failure, Kind, failure_from
from vendsim.models.library import unlogged
from vendsim.models.limiter import SECONDS_BETWEEN_LOOKS

GRACE_SECONDS = 3
"""How long a call in flight may take to return once the batch winds down. It is being paid for either way."""
_SECONDS_TO_SEND = 30
_starting = threading.Lock()


class Flight:
    def __init__(self, timeout: float, stop: threading.Event) -> None:
        self._timeout = timeout
        self._stop = stop
        self._deadline = time.monotonic() + timeout + _SECONDS_TO_SEND
        self.body: str | None = None
        """The answer as it came, even where litellm then failed to read it."""

    def send(self, function: Callable[..., Awaitable[Any]], request: dict[str, Any]) -> Any:
        with _starting:
            loop = _loop()
        future = asyncio.run_coroutine_threadsafe(unlogged(function, **request, logger_fn=self._watcher()), loop)
        try:
            self._await(future)
        finally:
            future.cancel()
        if isinstance(error := future.exception(), Exception):
            raise failure_from(error)
        return future.result()

    def _await(self, future: concurrent.futures.Future[Any]) -> None:
        stopped_at = None
        while not concurrent.futures.wait([future], SECONDS_BETWEEN_LOOKS).done:
            now = time.monotonic()
            stopped_at = stopped_at or (now if self._stop.is_set() else None)
            if stopped_at and now > stopped_at + GRACE_SECONDS:
                raise Paused(INTERRUPTED)
            if (now > self._deadline and self.body is None) or now > self._deadline + _SECONDS_TO_SEND:
                raise Failure(Kind.DOWN, f"No whole reply came within --timeout, {self._timeout:g} seconds.")

    def _watcher(self) -> Callable[[dict[str, Any]], None]:
        # A plain function, since litellm makes deep copies of its arguments.
        def watch(details: dict[str, Any]) -> None:
            if details.get("log_event_type") == "pre_api_call":
                # The clock starts here, so that our own delays, such as litellm's late imports, cannot waste a call.
                self._deadline = time.monotonic() + self._timeout
            elif isinstance(body := details.get("original_response"), str):
                self.body = self.body or body

        return watch


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="model calls", daemon=True).start()
    return loop
