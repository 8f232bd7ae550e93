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


_LEASES = """
    SELECT run_id, owner, lease_number FROM runs WHERE lease_number > :latest
    UNION SELECT run_id, owner, lease_number FROM runs WHERE run_id IN ({watched})"""
_SINCE = """
    SELECT c.run_id, c.operator, c.step,
        SUM(COALESCE(c.cost_usd, c.guessed_usd, 0)),
        SUM(COALESCE(c.prompt_tokens + c.completion_tokens, c.guessed_tokens, 0))
    FROM (VALUES {starts}) AS m CROSS JOIN model_calls c
    WHERE c.run_id = m.column1 AND c.operator = m.column2 AND c.step >= m.column3
    GROUP BY c.run_id, c.operator, c.step ORDER BY c.step"""


class Counted(NamedTuple):
    """An operator's latest step that has been read, and what it had spent by then."""

    step: int = 0
    usd: float = 0.0
    tokens: int = 0


class Spending:
    """Only a run under a lease spends, and its earlier steps never change. So after the first, a reading covers just
    the newest steps of the runs that have had a lease since the last, however many runs there are."""

    def __init__(self, store: Store, run_ids: Sequence[int]) -> None:
        self._store = store
        self._counted: dict[int, dict[int, Counted]] = {}
        for run_id, operator in of_runs(store, run_ids).keys:
            self._counted.setdefault(run_id, {})[operator] = Counted()
        self._watched = set(self._counted)
        self._latest_lease = 0
        self.usd = 0.0
        self.tokens = 0

    def refresh(self) -> None:
        # Leases are read before calls: a run that is free by then has stored all its calls.
        watched = ", ".join(f"{run_id:d}" for run_id in self._watched) or "NULL"
        leases = self._store.rows(_LEASES.format(watched=watched), {"latest": self._latest_lease})
        ours = [lease for lease in leases if lease["run_id"] in self._counted]
        if ours:
            self._count_new_calls([lease["run_id"] for lease in ours])
        self._watched = {lease["run_id"] for lease in ours if lease["owner"] is not None}
        self._latest_lease = max([self._latest_lease, *(lease["lease_number"] or 0 for lease in leases)])

    def _count_new_calls(self, run_ids: Sequence[int]) -> None:
        starts = ", ".join(
            f"({run_id:d}, {operator:d}, {counted.step:d})"
            for run_id in run_ids
            for operator, counted in self._counted[run_id].items()
        )
        for run_id, operator, step, usd, tokens in self._store.table(_SINCE.format(starts=starts))[1]:
            latest = self._counted[run_id][operator]
            already = latest if step == latest.step else Counted()
            self.usd += usd - already.usd
            self.tokens += int(tokens) - already.tokens
            self._counted[run_id][operator] = Counted(step=step, usd=usd, tokens=int(tokens))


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
