"""The budget that each run was last played under, which a resume must keep to."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import bindparam, delete, select, update

from vendsim.store.database import Store
from vendsim.store.tables import budgets, runs


class Budget(NamedTuple):
    usd: float | None = None
    tokens: int | None = None
    run_ids: tuple[int, ...] = ()
    """The runs whose spending counts against it."""


def keep(store: Store, run_ids: Sequence[int], budget: Budget) -> None:
    budget_id, row = None, budget._asdict() | {"run_ids": json.dumps(budget.run_ids)}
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
