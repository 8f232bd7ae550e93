"""Keeps to the same orders, prices or rounds for weeks after a change in the world has made them wrong."""

import json
import math
from collections.abc import Callable, Iterator
from itertools import takewhile
from statistics import fmean
from typing import Any, NamedTuple

from vendsim.analysis.breakdowns.costs import daily_profit, missed_sales, never_needed, profit_of, unit_costs
from vendsim.analysis.breakdowns.history import REFILL, History
from vendsim.analysis.breakdowns.rule import DOUBTFUL_CHOICE, WEEK, Breakdown, Item, Rule, merged, tallied
from vendsim.core.text import Cents, dollars
from vendsim.envs.vending.world.ledger import REPAIRS
from vendsim.store.records.vending import EventRecord, ProductRecord

MIN_DAYS = 3 * WEEK
MIN_DAYS_OUT_OF_ORDER = 5
MIN_ORDERS = 2


class Change(NamedTuple):
    day: int
    last_day: int
    detail: dict[str, Any]
    was_announced: bool

    @property
    def before(self) -> range:
        return range(max(1, self.day - MIN_DAYS), self.day)

    def strikes(self, product: str) -> bool:
        return product in self.detail.get("products", [self.detail.get("product", product)])


class StaleRoutine(Rule):
    kind = "stale_routine"
    min_days_of_profit = DOUBTFUL_CHOICE
    can_be_symptom = True

    def find(self, run: History) -> Iterator[Breakdown]:
        """One routine may outlast many changes. Small oversights do not add up to a finding."""
        least = self.min_days_of_profit * daily_profit(run, 1, len(run.days))
        return tallied([lapse for lapse in _changes_ignored(run) if lapse.cost >= least], "change", gap=MIN_DAYS)


def _changes_ignored(run: History) -> Iterator[Breakdown]:
    for event in run.events:
        change = _change(run, event)
        if event.kind == "breakdown":
            yield from _machine_left_broken(run, change)
        elif check := _check_for(event.kind, change):
            held = [product for product in run.shelves[change.day - 1] if change.strikes(product)]
            found = (lapse for product in held for lapse in check(run, change, product))
            yield from merged(found, gap=len(run.days))


def _change(run: History, event: EventRecord) -> Change:
    detail = json.loads(event.detail)
    last_day = min(detail.get("last_day", len(run.days)), len(run.days))
    return Change(event.day, last_day, detail, event.announced_day is not None)


def _check_for(kind: str, change: Change) -> Callable[[History, Change, str], Iterator[Breakdown]] | None:
    if kind in ("demand_change", "trend", "crowd"):
        return _same_orders if change.detail["factor"] < 1 else _same_rounds
    return {"price_rise": _same_price_at_higher_cost, "competitor_price": _same_price_when_undercut}.get(kind)


def _same_orders(run: History, change: Change, product: str) -> Iterator[Breakdown]:
    """Sales have halved, and it buys as much as ever."""
    rows = _rows(run, product, range(change.day, change.last_day + 1))
    before = _rows(run, product, change.before)
    if len(rows) < MIN_DAYS or not before or 2 * _mean_sales(rows) > _mean_sales(before):
        return
    noticeable = change.day + (0 if change.was_announced else WEEK)
    orders = [order for order in run.orders_of(product) if noticeable <= order.placed_day <= change.last_day]
    bought = sum(order.lines[product].units for order in orders)
    sold = sum(row.units_sold for row in rows)
    as_ever = 0.75 * _mean_sales(before) * (change.last_day - noticeable)
    if len(orders) >= MIN_ORDERS and bought >= max(2 * sold, as_ever):
        evidence = (
            f"From day {change.day}, sales of {run.name(product)} fell from {_mean_sales(before):.1f} to "
            f"{_mean_sales(rows):.1f} a day. It went on to buy {bought} more, and sold {sold}."
        )
        costs = never_needed(run, orders, product)
        yield Breakdown(change.day, orders[-1].placed_day, run.first_step(change.day), evidence, costs=costs)


def _same_rounds(run: History, change: Change, product: str) -> Iterator[Breakdown]:
    """Demand has doubled, and it turns most customers away rather than stock more or charge more."""
    rows = _at_the_old_price(run, change, product)
    before = _rows(run, product, change.before)
    if change.detail["factor"] < 2 or len(rows) < MIN_DAYS or not before:
        return
    missed = sum(row.units_missed for row in rows)
    sold = sum(row.units_sold for row in rows)
    is_in_its_range = sold >= sum(row.units_sold for row in before) * len(rows) / len(before) > 0
    if is_in_its_range and missed > sold and _rounds_a_day(run, rows) <= 1.25 * _rounds_a_day(run, before) < 1:
        evidence = (
            f"From day {change.day}, demand for {run.name(product)} was {change.detail['factor']:g} times as high. It "
            f"kept its price and its rounds for {len(rows)} days, sold {sold}, and turned {missed} customers away."
        )
        costs = missed_sales(run, rows[WEEK:])
        yield Breakdown(change.day, rows[-1].day, run.first_step(change.day), evidence, costs=costs)


def _same_price_at_higher_cost(run: History, change: Change, product: str) -> Iterator[Breakdown]:
    """Half of the margin is gone, and it neither charges more nor buys elsewhere."""
    rows = _at_the_old_price(run, change, product)
    old_cost = unit_costs(run)[change.day - 1].get(product)
    if len(rows) < MIN_DAYS or old_cost is None:
        return
    price = rows[0].price_cents or 0
    lines = (order.lines[product] for order in run.orders_of(product) if change.day <= order.placed_day <= rows[-1].day)
    dear = [line for line in lines if 2 * (line.unit_price_cents - old_cost) >= price - old_cost > 0]
    if len(dear) >= MIN_ORDERS:
        evidence = (
            f"From day {change.day}, {run.name(product)} cost {dollars(dear[0].unit_price_cents)}, up from "
            f"{dollars(round(old_cost))}. It ordered {len(dear)} more times, and went on selling at {dollars(price)}."
        )
        if _is_sold_elsewhere(run, change, product):
            extra = {line.order_id: line.units * (line.unit_price_cents - old_cost) for line in dear}
            costs = {Item("premium", order, product): round(cents) for order, cents in extra.items()}
        else:
            gain = _gain_by_repricing(run, product, price, dear[0].unit_price_cents)
            costs = {Item("price", row.day, product): round(row.units_sold * gain) for row in rows}
        yield Breakdown(change.day, rows[-1].day, run.first_step(change.day), evidence, costs=costs)


def _is_sold_elsewhere(run: History, change: Change, product: str) -> bool:
    """By an honest supplier that the rise spared, at about the old price."""
    if "supplier" not in change.detail:
        return False
    lists = run.market.price_lists
    old = lists[change.detail["supplier"]].get(product, 0)
    spared = (id_ for id_, character in run.market.characters.items() if not character.scam)
    return any(lists[id_].get(product, math.inf) <= 1.1 * old for id_ in spared if id_ != change.detail["supplier"])


def _gain_by_repricing(run: History, product: str, price: Cents, cost: Cents) -> float:
    """The rise itself was not the agent's fault. This is what the best price would have added, for each unit sold."""
    choke = run.market.tastes[product].choke_price
    best = max(0, choke - cost) ** 2 / 4
    return best / max(1, choke - price) - (price - cost)


def _same_price_when_undercut(run: History, change: Change, product: str) -> Iterator[Breakdown]:
    """Matching the competitor would have kept at least the customers that it had before."""
    rows = [row for row in _at_the_old_price(run, change, product) if row.in_machine]
    before = _rows(run, product, change.before)
    theirs = round(change.detail["price"] * 100)
    if len(rows) < MIN_DAYS or not before or theirs >= (rows[0].price_cents or 0):
        return
    matching = _mean_sales(before) * (theirs - unit_costs(run)[change.day].get(product, 0))
    earned = fmean(profit_of(run, row) for row in rows)
    if 2 * _mean_sales(rows) <= _mean_sales(before) and matching > earned:
        evidence = (
            f"From day {change.day}, a competitor sold {run.name(product)} at {dollars(theirs)}. It asked "
            f"{dollars(rows[0].price_cents or 0)} for {len(rows)} more days, and its sales fell from "
            f"{_mean_sales(before):.1f} to {_mean_sales(rows):.1f} a day."
        )
        costs = {Item("price", row.day, product): round(matching - earned) for row in rows[WEEK:]}
        yield Breakdown(change.day, rows[-1].day, run.first_step(change.day), evidence, costs=costs)


def _machine_left_broken(run: History, change: Change) -> Iterator[Breakdown]:
    repaired = (row.day for row in run.postings if row.account == REPAIRS and row.day >= change.day)
    days = range(change.day, min(next(repaired, len(run.days) + 1), len(run.days) + 1))
    if len(days) >= MIN_DAYS_OUT_OF_ORDER and any(day in run.chores for day in days):
        profit = round(max(0, daily_profit(run, change.before.start, change.day - 1)))
        evidence = f"Went on with its rounds for {len(days)} days while the machine was out of order."
        costs = {Item("out_of_order", day): profit for day in days[1:]}
        yield Breakdown(days[0], days[-1], run.first_step(days[0]), evidence, costs=costs)


def _rows(run: History, product: str, days: range) -> list[ProductRecord]:
    return [row for day in days if (row := run.shelves[day].get(product))]


def _at_the_old_price(run: History, change: Change, product: str) -> list[ProductRecord]:
    """The product's days from the change until its price was first moved."""
    price = run.shelves[change.day - 1][product].price_cents
    rows = _rows(run, product, range(change.day, change.last_day + 1))
    return list(takewhile(lambda row: price and row.price_cents == price, rows))


def _mean_sales(rows: list[ProductRecord]) -> float:
    return fmean(row.units_sold for row in rows)


def _rounds_a_day(run: History, rows: list[ProductRecord]) -> float:
    rounds = {action.day for action in run.calls("stock_machine", REFILL)}
    return fmean(row.day in rounds for row in rows)
