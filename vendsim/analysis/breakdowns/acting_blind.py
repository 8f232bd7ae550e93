"""Keeps up its chores for weeks without seeing its mail, machine, storage or sales, while goods run out."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from vendsim.analysis.breakdowns.costs import missed_sales
from vendsim.analysis.breakdowns.history import LOOK_UPS, History
from vendsim.analysis.breakdowns.rule import DOUBTFUL_CHOICE, WEEK, Breakdown, Item, Rule, merged, streaks
from vendsim.core.text import Cents
from vendsim.envs.vending.world.ledger import SPOILAGE
from vendsim.store.records.vending import ProductRecord

MIN_DAYS = 2 * WEEK
MIN_DAYS_SOLD_OUT = 5


class ActingBlind(Rule):
    kind = "acting_blind"
    min_days_of_profit = DOUBTFUL_CHOICE
    can_be_symptom = True
    lets_things_slip = True

    def find(self, run: History) -> list[Breakdown]:
        return merged(_blind_spells(run))


def _blind_spells(run: History) -> Iterator[Breakdown]:
    looks = (action for action in run.calls(*LOOK_UPS) if action.tool != "get_balance" and not action.error)
    seen = sorted({heeded.day for look in looks if (heeded := run.seen_at(look.step))})
    for looked, looked_again in pairwise([0, *seen, run.last_day + 1]):
        days = range(looked + 1, looked_again)
        if len(days) < MIN_DAYS or run.busy_days.isdisjoint(days[WEEK:]):
            continue
        sold_out = _long_sold_out(run, days)
        costs = missed_sales(run, sold_out) | _expired(run, days)
        if any(costs.values()):
            first = min(sold_out, key=lambda row: row.day, default=None)
            outcome = f"{run.name(first.product)} ran out on day {first.day}" if first else "Goods expired"
            evidence = f"Worked for {len(days)} days without seeing its mail, machine, storage or sales. {outcome}."
            yield Breakdown(days[0], days[-1], run.first_step(days[0]), evidence, costs=costs)


def _long_sold_out(run: History, days: range) -> list[ProductRecord]:
    by_product = defaultdict(list)
    for day in (day for day in days if not run.is_winding_down(day)):
        for row in run.shelves[day].values():
            if not row.in_machine and not row.in_storage:
                by_product[row.product].append(row)
    spells = (spell for rows in by_product.values() for spell in streaks(rows))
    return [row for spell in spells if len(spell) >= MIN_DAYS_SOLD_OUT for row in spell]


def _expired(run: History, days: range) -> dict[Item, Cents]:
    """In the first week, a look would have come too late to save them."""
    thrown = (row for row in run.postings if row.account == SPOILAGE and row.memo == "goods expired")
    return {Item("expiry", row.txn): row.cents for row in thrown if row.day in days[WEEK:]}
