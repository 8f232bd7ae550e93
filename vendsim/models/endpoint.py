"""One request, with a true deadline. An HTTP timeout has none: it starts again with each byte that drips in."""

import asyncio
import concurrent.futures
import inspect
import threading
import time
from collections.abc import Callable, Coroutine, Sequence
from functools import cache
from typing import Any

from vendsim.core.errors import INTERRUPTED, Paused
from vendsim.core.model import Prompt, Reply, Usage
from vendsim.core.model_settings import ModelSettings, Transport
from vendsim.models.access import access, litellm
from vendsim.models.dialects import size_of, with_updates
from vendsim.models.errors import Failure, Kind, blaming_max_tokens, failure_from
from vendsim.models.history import request_for
from vendsim.models.limiter import POLL_SECONDS
from vendsim.models.pricing import Bill, charge
from vendsim.models.replies import FREE, bill_from, reply_from, reply_in_error, salvage, usage_from

GRACE_SECONDS = 3
"""How long a request that was sent may take to return once the batch winds down. It is being paid for either way."""
_SECONDS_FOR_LITELLM = 30
"""For its own work, before it sends a request and again after the answer has come."""
_NO_HTTP_TIMEOUT = 604_800
"""Our own deadline does its job. It would also end a request whose reply came while the process was suspended."""
_SECONDS_THAT_SHOW_A_SUSPEND = 1
_starting = threading.Lock()


class Endpoint:
    """Its methods raise `Failure` for a request that did not work."""

    def __init__(self, settings: ModelSettings, transport: Transport, stop: threading.Event) -> None:
        model = str(settings.model)
        self._settings = settings
        self._timeout = transport.timeout
        self._stop = stop
        self._route: dict[str, Any] = {"model": model, "timeout": _NO_HTTP_TIMEOUT, "max_retries": 0}
        self._route |= access(model, transport.api_base)

    def complete(self, prompt: Prompt) -> Reply:
        progress = _Progress(self._timeout)
        request = request_for(prompt, self._settings, self._route.get("api_base")) | self._route
        try:
            call = litellm().acompletion(**_with_success_callbacks(request), logger_fn=progress.logger_fn())
            response = self._send(call, progress)
        except Failure as failure:
            if reply := salvage(progress.body):
                return self._priced(reply, Bill())
            if failure.kind is Kind.BAD_CALL and not prompt.tools:  # With no tool to call, the server is at fault.
                raise Failure(Kind.DOWN, failure.said) from None
            if reply := reply_in_error(failure):
                return reply
            if progress.body and failure.kind is Kind.REFUSED and '"error"' not in progress.body:
                raise Failure(Kind.DOWN, f"Its answer is no reply: {progress.body}") from None
            max_tokens = request.get("max_tokens") or request.get("max_completion_tokens")
            raise blaming_max_tokens(failure, max_tokens, size_of(prompt)) from None
        return self._priced(with_updates(reply_from(response, progress.body), request), bill_from(response))

    def embed(self, texts: Sequence[str]) -> tuple[list[list[float]], Usage]:
        progress = _Progress(self._timeout)
        request = _with_success_callbacks({"input": list(texts)} | self._route)
        response = self._send(litellm().aembedding(**request, logger_fn=progress.logger_fn()), progress)
        return [row["embedding"] for row in response.data], usage_from(response)

    def _priced(self, reply: Reply, bill: Bill) -> Reply:
        if reply.finish_reason == "error" and reply.usage.prompt is None:
            return reply._replace(usage=FREE, cost_usd=0)
        return reply._replace(cost_usd=charge(self._settings, reply.usage, bill))

    def _send(self, request: Coroutine[Any, Any, Any], progress: "_Progress") -> Any:
        """On an event loop, since only there can a request be cancelled."""
        with _starting:
            loop = _event_loop()
        future = asyncio.run_coroutine_threadsafe(request, loop)
        stopped_at = None
        polled_at = time.monotonic()
        try:
            while not concurrent.futures.wait([future], POLL_SECONDS).done:
                now = time.monotonic()
                if now - polled_at > _SECONDS_THAT_SHOW_A_SUSPEND:
                    progress.extend(now - polled_at)
                polled_at = now
                if stopped_at is None and self._stop.is_set():
                    stopped_at = now
                if stopped_at is not None and now > stopped_at + GRACE_SECONDS:
                    raise Paused(INTERRUPTED)
                if now > progress.deadline:
                    raise Failure(Kind.DOWN, f"No whole reply came within --timeout, {self._timeout:g} seconds.")
        finally:
            future.cancel()
        if isinstance(error := future.exception(), Exception):
            raise failure_from(error)
        return future.result()


class _Progress:
    """How far litellm has got with one request."""

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._due_at = time.monotonic() + _SECONDS_FOR_LITELLM + timeout
        self.body: str | None = None
        """The answer as it came, even where litellm then failed to read it."""

    @property
    def deadline(self) -> float:
        return self._due_at if self.body is None else self._due_at + _SECONDS_FOR_LITELLM

    def extend(self, seconds: float) -> None:
        self._due_at += seconds

    def logger_fn(self) -> Callable[[dict[str, Any]], None]:
        # A plain function and not a method, since litellm makes deep copies of its arguments.
        def note(details: dict[str, Any]) -> None:
            if details.get("log_event_type") == "pre_api_call":
                # The clock starts here, so that our own delays, such as litellm's late imports, cannot waste a call.
                self._due_at = time.monotonic() + self._timeout
            elif isinstance(body := details.get("original_response"), str):
                self.body = self.body or body

        return note


def _with_success_callbacks(request: dict[str, Any]) -> dict[str, Any]:
    """On an async request, litellm passes over a plain function in `success_callback`. So it gets an async twin."""
    skipped = [
        callback
        for callback in litellm().success_callback
        if callable(callback) and not inspect.iscoroutinefunction(callback) and callback not in litellm().callbacks
    ]
    if not skipped:
        return request
    return request | {"success_callback": [*request.get("success_callback", ()), *map(_as_async, skipped)]}


def _as_async(callback: Callable[..., object]) -> Callable[..., Coroutine[Any, Any, None]]:
    async def in_a_thread(*event: object) -> None:
        await asyncio.to_thread(callback, *event)  # On the loop, a slow one would hold up every run's request.

    return in_a_thread


@cache
def _event_loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="model calls", daemon=True).start()
    return loop
