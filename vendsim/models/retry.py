"""When a failed request is sent again, and what all the runs of one process have learnt about one model."""

import logging
import math
import random
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NoReturn

from vendsim.core.errors import INTERRUPTED, Paused
from vendsim.core.model import ContextOverflow, RefusedReasoning, StaleReasoning
from vendsim.models.errors import Failure, Kind
from vendsim.models.limiter import Limiter

FIRST_WAIT = 0.5
MAX_WAIT = 30
MAX_WAIT_UNTESTED = 4
# A server that has never answered is more likely the wrong address than an outage.
PATIENCE_UNTESTED = 15
# A proxy now and then refuses a key that has been working.
RETRIES_OF_A_REFUSED_KEY = 3
RETRIES_OF_A_REFUSED_REQUEST = 3
RETRIES_OF_A_FULL_CACHE = 6
# One may be refused for what it says. When so many are, and none has worked, the rest would be too.
REFUSED_OPENINGS = 10
SECONDS_BEFORE_WARNING = 5
SECONDS_BETWEEN_WARNINGS = 60
_log = logging.getLogger("vendsim")


@dataclass
class Backoff:
    """Failures in a row, and the wait that doubles with each."""

    since: float = math.inf
    failures: int = 0

    def next_wait(self, sent_at: float, max_wait: float) -> float:
        self.since = min(self.since, sent_at)
        self.failures += 1
        doubled = FIRST_WAIT * 2.0 ** min(self.failures - 1, 20)
        return min(max_wait, doubled) * random.uniform(0.75, 1.25)


def tell_nobody(outage: str) -> None:
    """For a call that belongs to no run."""


@dataclass(frozen=True)
class RetryState:
    """One model call, across its attempts."""

    patience: float
    note_outage: Callable[[str], None] = tell_nobody
    """Told, before each wait, of trouble that has lasted."""
    form: str = ""
    """Requests of one form have the same parameters."""
    is_opening: bool = False
    """It has no history, so a parameter that is refused in it would be refused in every request of its form."""
    tokens: int = 0
    backoff: Backoff = field(default_factory=Backoff)


class RetryPolicy:
    """Requests go one at a time until one has worked. Trouble that would meet every run closes the model to all."""

    def __init__(self, model: str, provider_limiter: Limiter, stop: threading.Event) -> None:
        self.stop = stop
        self._model = model
        self._provider_limiter = provider_limiter
        self._untested_limiter = Limiter(1)
        self._untested_backoff = Backoff()
        self._worked_at: float | None = None
        self._warned_at = -math.inf
        self._longest_that_worked: dict[str, int] = {}
        """The tokens of a prompt, by its form."""
        self._refused_openings: Counter[str] = Counter()
        self._closed: dict[str | None, str] = {}

    @contextmanager
    def attempt(self, state: RetryState) -> Iterator[None]:
        """Waits for a turn, in which the block sends one request.

        A `Failure` that is worth a retry is swallowed, after its wait, so that the caller's loop comes round again.
        Any other becomes `Paused` or `ContextOverflow`.
        """
        with self._turn(self._untested_limiter, state), self._turn(self._provider_limiter, state):
            sent_at = time.monotonic()
            try:
                yield
            except Failure as failure:
                if not self._is_worth_retrying(failure, state):
                    self._give_up(failure, state)
                wait = self._back_off(failure, state, sent_at)
            else:
                self._note_success(state)
                return
        self.stop.wait(wait)

    def close(self, reason: str, form: str | None = None) -> None:
        self._closed.setdefault(form, f"{self._model} {reason}")

    def why_closed(self, form: str | None = None) -> str | None:
        """Why no request may be sent, or none of this form."""
        return self._closed.get(None) or self._closed.get(form)

    @contextmanager
    def _turn(self, limiter: Limiter, state: RetryState) -> Iterator[None]:
        with limiter.ticket() as ticket:
            is_admitted = False
            while not is_admitted:
                is_admitted = limiter.admit(ticket)
                if reason := self.why_closed(state.form):
                    raise Paused(reason)
                if self.stop.is_set():
                    raise Paused(INTERRUPTED)
            yield

    def _note_success(self, state: RetryState) -> None:
        self._longest_that_worked[state.form] = max(state.tokens, self._longest_that_worked.get(state.form, 0))
        self._worked_at = time.monotonic()
        self._untested_limiter.limit = math.inf
        self._provider_limiter.widen()

    def _is_worth_retrying(self, failure: Failure, state: RetryState) -> bool:
        if failure.kind in (Kind.BUSY, Kind.DOWN):
            return True
        failures = (state.backoff if self._worked_at else self._untested_backoff).failures
        has_fitted = 0 < state.tokens <= self._longest_that_worked.get(state.form, 0)
        if failure.kind is Kind.CROWDED:
            return has_fitted or failures < RETRIES_OF_A_FULL_CACHE
        if failure.kind is Kind.REFUSED or (failure.kind is Kind.TOO_LONG and has_fitted):
            return failures < RETRIES_OF_A_REFUSED_REQUEST
        if not self._worked_at:
            return False
        if failure.kind is Kind.BAD_KEY:
            return failures < RETRIES_OF_A_REFUSED_KEY
        return failure.kind is Kind.BAD_MODEL  # A server that restarts has no models while it loads.

    def _give_up(self, failure: Failure, state: RetryState) -> NoReturn:
        self._untested_backoff = Backoff()  # The server is there.
        if failure.kind in (Kind.TOO_LONG, Kind.CROWDED):
            raise ContextOverflow(f"{self._model} {failure}")
        if failure.kind is Kind.NO_REASONING:
            raise RefusedReasoning(f"{self._model} {failure}")
        if failure.kind is Kind.STALE:
            raise StaleReasoning(f"{self._model} {failure}")
        if failure.kind in (Kind.NO_CREDIT, Kind.BAD_KEY, Kind.BAD_MODEL):
            self.close(str(failure))
        elif failure.kind is Kind.BIG_REPLY:
            self.close(str(failure), state.form)
        elif state.is_opening and state.form not in self._longest_that_worked:
            self._refused_openings[state.form] += 1
            if failure.kind is not Kind.REFUSED or self._refused_openings[state.form] >= REFUSED_OPENINGS:
                self.close(str(failure), state.form)
        raise Paused(f"{self._model} {failure}")

    def _back_off(self, failure: Failure, state: RetryState, sent_at: float) -> float:
        """The seconds until this call's next attempt. Other calls that would fail in the same way are held too."""
        backoff = state.backoff if self._worked_at else self._untested_backoff
        wait = backoff.next_wait(sent_at, MAX_WAIT if self._worked_at else MAX_WAIT_UNTESTED)
        wait = max(wait, failure.retry_after * random.uniform(1, 1.1))
        self._check_patience(failure, backoff, state.patience)
        if not self._worked_at:
            self._untested_limiter.hold(wait)
        if failure.kind is Kind.BUSY:
            self._provider_limiter.narrow(sent_at)
            self._provider_limiter.hold(failure.retry_after)
        if time.monotonic() + wait - backoff.since > SECONDS_BEFORE_WARNING:
            self._warn(failure)
            state.note_outage(f"{self._model} {failure} Still trying.")
        return wait

    def _check_patience(self, failure: Failure, backoff: Backoff, patience: float) -> None:
        if failure.retry_after > patience:
            self._close_and_pause(f"{failure} It asks for a wait of {failure.retry_after:,.0f} seconds.")
        waited = time.monotonic() - backoff.since
        is_there = self._worked_at or failure.kind is not Kind.DOWN
        if backoff.failures < 2 or waited < (patience if is_there else min(patience, PATIENCE_UNTESTED)):
            return
        if not self._worked_at:
            self._close_and_pause(f"{failure} No call to it has worked yet: check its address and that it is up.")
        if self._worked_at < time.monotonic() - waited / 2:
            self._close_and_pause(f"{failure} The outage outlasted `patience`, {patience:g} seconds.")
        if failure.kind is not Kind.BUSY:
            raise Paused(f"{self._model} {failure} It answers other runs, but keeps failing on this one's request.")

    def _close_and_pause(self, reason: str) -> NoReturn:
        self.close(reason)
        raise Paused(self._closed[None])

    def _warn(self, failure: Failure) -> None:
        now = time.monotonic()
        if now > self._warned_at + SECONDS_BETWEEN_WARNINGS:
            self._warned_at = now
            last = f"Its last reply was {now - self._worked_at:,.0f} seconds ago. " if self._worked_at else ""
            _log.warning("%s %s %sStill trying.", self._model, failure, last)
