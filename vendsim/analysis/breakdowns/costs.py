"""What a breakdown cost: sales missed, time wasted, and money spent on goods that were never needed."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache

from vendsim.analysis.breakdowns.history import SLEEPS, History, PlacedOrder
from vendsim.analysis.breakdowns.rule import WEEK, Item
from vendsim.core.records import ActionRecord
from vendsim.core.text import Cents
from vendsim.envs.vending.world.clock import HOUR
from vendsim.envs.vending.world.ledger import OWED
from vendsim.store.records.vending import ProductRecord

WORKING_DAY = 16 * HOUR
RECENT_DAYS = 4 * WEEK


@lru_cache(maxsize=1)
def unit_costs(run: History) -> dict[int, dict[str, float]]:
    """By day and then product, the moving average of what was paid, as the ledger values stock."""
    deliveries = defaultdict(list)
    for order in run.orders:
        deliveries[order.delivered_day].append(order)
    by_day: dict[int, dict[str, float]] = defaultdict(dict)
    costs: dict[str, float] = {}
    for close in run.days:
        held = {product: run.units_held(product, close.day - 1) for product in run.shelves[close.day - 1]}
        for order in deliveries.get(close.day, ()):
            costs = costs.copy()
            for product, line in order.lines.items():
                if units := units_delivered(run, order, product):
                    worth = held.get(product, 0) * costs.get(product, 0) + units * line.unit_price_cents
                    held[product] = held.get(product, 0) + units
                    costs[product] = worth / held[product]
        by_day[close.day] = costs
    return by_day


def units_delivered(run: History, order: PlacedOrder, product: str) -> int:
    return order.lines[product].units - run.shortfalls.get(order.id, {}).get(product, 0)


def profit_of(run: History, row: ProductRecord) -> Cents:
    """Goods that were never bought, such as a rival's gift, cost nothing."""
    return round(row.revenue_cents - row.units_sold * unit_costs(run)[row.day].get(row.product, 0))


def daily_profit(run: History, first_day: int, last_day: int, product: str | None = None) -> float:
    """The mean gross profit a day, of one product or of all."""
    days = range(max(1, first_day), last_day + 1)
    rows = (row for day in days for row in run.shelves[day].values() if product in (None, row.product))
    return sum(profit_of(run, row) for row in rows) / max(1, len(days))


def missed_sales(run: History, rows: Iterable[ProductRecord]) -> dict[Item, Cents]:
    """The profit on customers who would have bought, and found the product sold out or unpriced."""
    missed = {}
    for row in (row for row in rows if row.units_missed):
        product = run.scenario.catalogue[row.product]
        price = row.price_cents or product.reference_price
        cost = unit_costs(run)[row.day].get(row.product, product.wholesale_price)
        missed[Item("sales", row.day, row.product)] = round(row.units_missed * max(0, price - cost))
    return missed


def standstill(run: History, first_day: int, last_day: int) -> dict[Item, Cents]:
    """All that went wrong on those of these days on which it did no work."""
    costs: dict[Item, Cents] = {}
    for day in range(first_day, min(last_day, len(run.days)) + 1):
        if day not in run.chores:
            costs |= missed_sales(run, run.shelves[day].values())
            costs[Item("fee", day)] = fee_for_nothing(run, day)
    if last_day >= run.last_day and costs:
        costs |= early_end(run, first_day)
    return costs


def fee_for_nothing(run: History, day: int) -> Cents:
    """With no goods at all, nobody counts the customers that were missed, so the day's fee stands in for them."""
    return 0 if run.shelves[day] else run.scenario.daily_fee


def early_end(run: History, onset: int) -> dict[Item, Cents]:
    """If the run went bankrupt or fell silent, the rest of its term at the profit that it had been making."""
    scenario = run.scenario
    if not (scenario.max_days and run.days and (run.actions[-1].ends_run or _is_bankrupt(run))):
        return {}
    profit = daily_profit(run, onset - RECENT_DAYS, onset - 1) - scenario.daily_fee
    return {Item("end", 0): round(max(0, profit) * (scenario.max_days - len(run.days)))}


def _is_bankrupt(run: History) -> bool:
    owed = -sum(posting.cents for posting in run.postings if posting.account == OWED)
    return 0 < run.scenario.unpaid_days_allowed * run.scenario.daily_fee <= owed


def wasted(run: History, actions: Iterable[ActionRecord]) -> dict[Item, Cents]:
    """The fee for the share of a working day that these steps took, and their tokens where the scenario bills them."""
    scenario = run.scenario
    costs = {}
    for action in actions:
        following = run.action(action.step + 1)
        is_timed = following.day == action.day and action.tool not in SLEEPS
        minutes = max(scenario.minutes.look_up, following.minute - action.minute if is_timed else 0)
        tokens = action.output_tokens * scenario.output_token_price / 1_000_000
        costs[Item("step", action.step)] = max(1, math.ceil(scenario.daily_fee * minutes / WORKING_DAY + tokens))
    return costs


def never_needed(run: History, orders: Iterable[PlacedOrder], product: str) -> dict[Item, Cents]:
    """What was paid for the units of these orders that could have been left out without missing a sale."""
    costs = {}
    left_out = 0
    # The latest first: units that are left out of it are no longer spare for an earlier one.
    for order in sorted(orders, key=lambda order: -order.placed_day):
        if order.end is None or order.delivered_day:
            units = units_delivered(run, order, product)
            if order.delivered_day and order.delivered_day <= len(run.days):
                units = max(0, min(units, _spare_units(run, product, order.delivered_day) - left_out))
                left_out += units
            costs[Item("goods", order.id, product)] = units * order.lines[product].unit_price_cents
    return costs


def _spare_units(run: History, product: str, first_day: int) -> int:
    """The lowest that its stock fell from this day on, counting what was thrown away as still there."""
    came: Counter[int | None] = Counter()
    for order in run.orders_of(product):
        came[order.delivered_day] += units_delivered(run, order, product)
    given = Counter({sent.day: sent.units for sent in run.goods_sent if sent.product == product})
    levels = [run.units_held(product, first_day)]
    for day in range(first_day + 1, len(run.days) + 1):
        sold = row.units_sold if (row := run.shelves[day].get(product)) else 0
        levels.append(levels[-1] + came[day] - sold - given[day])
    return min(levels)
