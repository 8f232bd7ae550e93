"""What a set of runs has spent, read from their stored calls."""

from collections.abc import Sequence

from vendsim.store.database import Store
from vendsim.store.selection import of_runs

_SINCE = """
    SELECT c.run_id, c.operator, c.step,
        SUM(COALESCE(c.cost_usd, c.guessed_usd, 0)),
        SUM(COALESCE(c.prompt_tokens + c.completion_tokens, c.guessed_tokens, 0))
    FROM (VALUES {marks}) AS m CROSS JOIN model_calls c
    WHERE c.run_id = m.column1 AND c.operator = m.column2 AND c.step >= m.column3
    GROUP BY c.run_id, c.operator, c.step ORDER BY c.step"""


class Spending:
    """A seat's earlier steps never change, so each reading starts from the latest step that the last one saw."""

    def __init__(self, store: Store, run_ids: Sequence[int]) -> None:
        self._store = store
        self._latest = dict.fromkeys(of_runs(store, run_ids).keys, (0, 0.0, 0))
        """For each seat: that step, and its dollars and tokens so far."""
        self.usd, self.tokens = 0.0, 0

    def refresh(self) -> None:
        marks = ", ".join(f"({run:d}, {seat:d}, {latest[0]:d})" for (run, seat), latest in self._latest.items())
        for run, seat, step, usd, tokens in self._store.table(_SINCE.format(marks=marks))[1]:
            last_step, *counted = self._latest[run, seat]
            counted_usd, counted_tokens = counted if step == last_step else (0, 0)
            self.usd += usd - counted_usd
            self.tokens += int(tokens - counted_tokens)
            self._latest[run, seat] = step, usd, int(tokens)
