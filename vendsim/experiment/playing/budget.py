"""The most that a batch may spend. It is read from the store, so it holds across processes and commands."""

import threading
import time
from collections.abc import Sequence

from vendsim.core.errors import Paused
from vendsim.experiment.planning.spec import Experiment
from vendsim.store.database import Store
from vendsim.store.spending import Spending

# Sums of floats fall a hair short of the round figure that they add up to.
_ROUNDING = 1e-9


class Budget:
    def __init__(self, store: Store, run_ids: Sequence[int], options: Experiment) -> None:
        self._usd, self._tokens = options.budget, options.token_budget
        self._spent = Spending(store, run_ids) if self._usd or self._tokens else None
        self._reading, self._read_at = threading.Lock(), 0.0

    def check(self) -> None:
        """Called before each request, so only the calls already in flight can pass the budget."""
        if self._spent is None:
            return
        self._refresh(self._spent)
        if self._usd and self._spent.usd >= self._usd - _ROUNDING:
            raise Paused(f"The budget of ${self._usd:,g} is spent. Give a higher --budget to go on.")
        if self._tokens and self._spent.tokens >= self._tokens:
            raise Paused(f"The budget of {self._tokens:,} tokens is spent. Give a higher --token-budget to go on.")

    def _refresh(self, spent: Spending) -> None:
        asked_at = time.monotonic()
        with self._reading:
            if self._read_at <= asked_at:  # Runs that ask together share one reading.
                self._read_at = time.monotonic()
                spent.refresh()
