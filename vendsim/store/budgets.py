"""The budget that each run was last run under, and what a set of runs has spent."""

import json
import threading
import time
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import bindparam, delete, select, update

from vendsim.core.errors import Paused
from vendsim.store.database import Store
from vendsim.store.selection import of_runs
from vendsim.store.tables import budgets, runs


class Budget(NamedTuple):
    usd: float | None = None
    tokens: int | None = None
    run_ids: tuple[int, ...] = ()
    """The runs whose spending counts against it."""


def keep(store: Store, run_ids: Sequence[int], budget: Budget) -> None:
    budget_id = None
    row = budget._asdict() | {"run_ids": json.dumps(budget.run_ids)}
    with store.write() as connection:
        if budget.usd or budget.tokens:
            budget_id = connection.execute(budgets.insert().returning(budgets.c.budget_id), row).scalar_one()
        one_run = update(runs).where(runs.c.run_id == bindparam("id")).values(budget_id=budget_id)
        connection.execute(one_run, [{"id": run_id} for run_id in run_ids])
        in_use = select(runs.c.budget_id).where(runs.c.budget_id.is_not(None))
        connection.execute(delete(budgets).where(budgets.c.budget_id.not_in(in_use)))


def by_budget(store: Store, run_ids: Sequence[int]) -> dict[Budget, list[int]]:
    budget_ids = dict(store.table(select(runs.c.run_id, runs.c.budget_id))[1])
    groups: dict[int | None, list[int]] = {}
    for run_id in run_ids:
        groups.setdefault(budget_ids[run_id], []).append(run_id)
    rows = store.table(select(budgets))[1]
    stored = {budget_id: Budget(usd, tokens, tuple(json.loads(ids))) for budget_id, usd, tokens, ids in rows}
    merged: dict[Budget, list[int]] = {}
    for budget_id, members in groups.items():
        merged.setdefault(stored.get(budget_id, Budget()), []).extend(members)
    return merged


_SINCE = """
    SELECT c.run_id, c.operator, c.step,
        SUM(COALESCE(c.cost_usd, c.guessed_usd, 0)),
        SUM(COALESCE(c.prompt_tokens + c.completion_tokens, c.guessed_tokens, 0))
    FROM (VALUES {starts}) AS m CROSS JOIN model_calls c
    WHERE c.run_id = m.column1 AND c.operator = m.column2 AND c.step >= m.column3
    GROUP BY c.run_id, c.operator, c.step ORDER BY c.step"""


class Spending:
    """An operator's earlier steps never change, so each reading starts from the latest step that the last one saw."""

    def __init__(self, store: Store, run_ids: Sequence[int]) -> None:
        self._store = store
        self._latest = dict.fromkeys(of_runs(store, run_ids).keys, (0, 0.0, 0))
        """For each operator: that step, and its dollars and tokens so far."""
        self.usd = 0.0
        self.tokens = 0

    def refresh(self) -> None:
        starts = ", ".join(
            f"({run:d}, {operator:d}, {latest[0]:d})" for (run, operator), latest in self._latest.items()
        )
        for run, operator, step, usd, tokens in self._store.table(_SINCE.format(starts=starts))[1]:
            last_step, last_usd, last_tokens = self._latest[run, operator]
            is_counted = step == last_step
            self.usd += usd - last_usd if is_counted else usd
            self.tokens += int(tokens - last_tokens if is_counted else tokens)
            self._latest[run, operator] = step, usd, int(tokens)


# Sums of floats fall a hair short of the round figure that they add up to.
_ROUNDING = 1e-9


class BudgetGuard:
    """What was spent is read from the store, so a budget holds across processes and commands."""

    def __init__(self, store: Store, run_ids: Sequence[int], usd: float | None, tokens: int | None) -> None:
        self._usd = usd
        self._tokens = tokens
        self._spent = Spending(store, run_ids) if self._usd or self._tokens else None
        self._reading = threading.Lock()
        self._read_at = 0.0

    def check(self) -> None:
        """Called before each request, so only the calls already in flight can pass the budget."""
        if self._spent is None:
            return
        self._refresh(self._spent)
        if self._usd and self._spent.usd >= self._usd - _ROUNDING:
            raise Paused(f"The budget of ${self._usd:,g} is spent. Give a higher --budget to resume.")
        if self._tokens and self._spent.tokens >= self._tokens:
            raise Paused(f"The budget of {self._tokens:,} tokens is spent. Give a higher --token-budget to resume.")

    def _refresh(self, spent: Spending) -> None:
        asked_at = time.monotonic()
        with self._reading:
            if self._read_at <= asked_at:  # Runs that ask together share one reading.
                self._read_at = time.monotonic()
                spent.refresh()
