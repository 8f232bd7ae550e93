import math
import time
from contextlib import ExitStack

from vendsim.models.limiter import Limiter


def refused_together(limiter, calls):
    with ExitStack() as tickets:
        for _ in range(calls):
            assert limiter.admit(tickets.enter_context(limiter.ticket()))
        sent_at = time.monotonic()
        for _ in range(calls):
            limiter.narrow(sent_at)


def test_calls_refused_together_halve_the_limit_once_and_successes_restore_it():
    refused_together(limiter := Limiter(), 16)
    assert limiter.limit == 8
    for _ in range(100):
        limiter.widen()
    assert 16 < limiter.limit < 17


def test_a_lone_refusal_sets_no_limit():
    refused_together(limiter := Limiter(), 1)
    assert limiter.limit == math.inf
