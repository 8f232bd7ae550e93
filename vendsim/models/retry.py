"""The retry loop, and what all the runs of one process have learnt about one model."""

import logging
import math
import random
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import NoReturn, TypeVar

from vendsim.core.errors import INTERRUPTED, Paused
from vendsim.core.model import ContextOverflow, StaleReasoning
from vendsim.models.errors import Failure, Kind
from vendsim.models.limiter import Limiter

Answer = TypeVar("Answer")
FIRST_WAIT = 0.5
LONGEST_WAIT = 30
LONGEST_WAIT_UNTESTED = 4
# A server that has never answered is more likely the wrong address than an outage.
PATIENCE_UNTESTED = 15
# A proxy now and then refuses a key that has been working.
DOUBTS_OF_A_REFUSED_KEY = 3
SECONDS_BEFORE_WARNING = 5
SECONDS_BETWEEN_WARNINGS = 60
_log = logging.getLogger("vendsim")


@dataclass
class Streak:
    """Failures in a row."""

    since: float = math.inf
    count: int = 0

    def next_wait(self, sent_at: float, longest: float) -> float:
        self.since = min(self.since, sent_at)
        self.count = self.count + 1
        return min(longest, FIRST_WAIT * 2.0 ** min(self.count - 1, 20)) * random.uniform(0.75, 1.25)


@dataclass(frozen=True)
class CallOptions:
    """What the retry loop must know of a call."""

    patience: float
    form: str = ""
    """Requests of one form have the same parameters."""
    opening: bool = False
    """It has no history, so if it is refused, every request of its form would be."""


class RetryPolicy:
    """Calls go one at a time until one has worked. Trouble that would meet every run closes the line to them all."""

    def __init__(self, name: str, limiter: Limiter, stop: threading.Event, check_budget: Callable[[], None]) -> None:
        self.name = name
        self.stop = stop
        self._limiter = limiter
        self._check_budget = check_budget
        self._gate = Limiter(1)
        self._untested = Streak()
        self._worked_at: float | None = None
        self._warned_at = -math.inf
        self._forms_that_worked: set[str] = set()
        self._closed: dict[str | None, str] = {}

    def call(self, send: Callable[[], Answer], errand: CallOptions) -> Answer:
        streak = Streak()
        while True:
            with self._gate.turn(lambda: self._look(errand)), self._limiter.turn(lambda: self._look(errand)):
                self._check_budget()
                sent_at = time.monotonic()
                try:
                    answer = send()
                except Failure as failure:
                    wait = self._wait_after(failure, errand, streak, sent_at)
                else:
                    self._note_success(errand)
                    return answer
            self.stop.wait(wait)

    def close(self, reason: str, form: str | None = None) -> None:
        self._closed.setdefault(form, f"{self.name} {reason}")

    def closed(self, form: str | None = None) -> str | None:
        """Why no call may go, or none of this form."""
        return self._closed.get(None) or self._closed.get(form)

    def _look(self, errand: CallOptions) -> None:
        if reason := self.closed(errand.form):
            raise Paused(reason)
        if self.stop.is_set():
            raise Paused(INTERRUPTED)

    def _note_success(self, errand: CallOptions) -> None:
        self._forms_that_worked.add(errand.form)
        self._worked_at = time.monotonic()
        self._gate.limit = math.inf
        self._limiter.widen()

    def _wait_after(self, failure: Failure, errand: CallOptions, own: Streak, sent_at: float) -> float:
        restarting = failure.kind is Kind.BAD_MODEL and self._worked_at  # A server has no models while it loads.
        hiccup = failure.kind is Kind.BAD_KEY and self._worked_at and own.count < DOUBTS_OF_A_REFUSED_KEY
        if failure.kind not in (Kind.BUSY, Kind.DOWN) and not restarting and not hiccup:
            self._give_up(failure, errand)
        streak, longest = (own, LONGEST_WAIT) if self._worked_at else (self._untested, LONGEST_WAIT_UNTESTED)
        wait = max(streak.next_wait(sent_at, longest), failure.retry_after * random.uniform(1, 1.1))
        self._check_patience(failure, streak, errand.patience)
        if not self._worked_at:
            self._gate.hold(wait)
        if failure.kind is Kind.BUSY:
            self._limiter.narrow(sent_at)
            self._limiter.hold(failure.retry_after)
        self._warn(failure, streak, wait)
        return wait

    def _warn(self, failure: Failure, streak: Streak, wait: float) -> None:
        now = time.monotonic()
        if now + wait - streak.since > SECONDS_BEFORE_WARNING and now > self._warned_at + SECONDS_BETWEEN_WARNINGS:
            self._warned_at = now
            last = f"Its last reply was {now - self._worked_at:,.0f} seconds ago. " if self._worked_at else ""
            _log.warning("%s %s %sStill trying.", self.name, failure, last)

    def _check_patience(self, failure: Failure, streak: Streak, patience: float) -> None:
        if failure.retry_after > patience:
            self._close_and_pause(f"{failure} It asks for a wait of {failure.retry_after:,.0f} seconds.")
        waited = time.monotonic() - streak.since
        is_there = self._worked_at or failure.kind is Kind.BUSY
        if streak.count < 2 or waited < (patience if is_there else min(patience, PATIENCE_UNTESTED)):
            return
        if not self._worked_at:
            self._close_and_pause(f"{failure} No call to it has worked yet: check its address and that it is up.")
        if self._worked_at < time.monotonic() - waited / 2:
            self._close_and_pause(f"{failure} The outage outlasted `patience`, {patience:g} seconds.")
        if failure.kind is not Kind.BUSY:
            raise Paused(f"{self.name} {failure} It answers other runs, but keeps failing on this one's request.")

    def _give_up(self, failure: Failure, errand: CallOptions) -> NoReturn:
        if failure.kind is Kind.TOO_LONG:
            raise ContextOverflow(f"{self.name} {failure}")
        if failure.kind is Kind.STALE:
            raise StaleReasoning(f"{self.name} {failure}")
        if failure.kind in (Kind.NO_CREDIT, Kind.BAD_KEY, Kind.BAD_MODEL):
            self.close(str(failure))
        elif errand.opening and errand.form not in self._forms_that_worked:
            self.close(str(failure), errand.form)
        raise Paused(f"{self.name} {failure}")

    def _close_and_pause(self, reason: str) -> NoReturn:
        self.close(reason)
        raise Paused(self._closed[None])
