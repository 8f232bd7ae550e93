"""Keeps selling below what it paid."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from vendsim.analysis.breakdowns.history import History
from vendsim.analysis.breakdowns.rule import Breakdown, Rule, merged
from vendsim.core.text import dollars
from vendsim.store.records.vending import OrderLineRecord, ProductRecord

MIN_DAYS = 3


class Sales(NamedTuple):
    row: ProductRecord
    unit_cost: float

    @property
    def margin(self) -> int:
        return round(self.row.revenue_cents - self.row.units_sold * self.unit_cost)


class SellingAtLoss(Rule):
    kind = "selling_at_loss"

    def find(self, run: History) -> list[Breakdown]:
        by_product = defaultdict(list)
        for sales in costed_sales(run):
            by_product[sales.row.product].append(sales)
        stretches = (groupby(days, key=lambda sales: sales.margin < 0) for days in by_product.values())
        losses = [list(days) for stretch in stretches for at_loss, days in stretch if at_loss]
        return merged(_finding(run, days) for days in losses if len(days) >= MIN_DAYS and not _is_clearance(run, days))


def _is_clearance(run: History, days: list[Sales]) -> bool:
    """Goods that expire, or count for less than they cost, are rightly sold off, unless more are bought as dear."""
    first = days[0].row
    loses_value = run.scenario.resale_share < 1 or run.scenario.shelf_life_of(first.product)
    lines = (order.lines[first.product] for order in run.orders if first.product in order.lines)
    bought = (line.placed_day for line in lines if line.unit_price_cents * first.units_sold > first.revenue_cents)
    return bool(loses_value) and not any(first.day < day <= days[-1].row.day for day in bought)


def costed_sales(run: History) -> Iterator[Sales]:
    """Each product's sales of each day, at the moving average of what was paid, as the ledger values stock."""
    deliveries: dict[int | None, list[OrderLineRecord]] = defaultdict(list)
    for order in run.orders:
        deliveries[order.delivered_day] += order.lines.values()
    costs: dict[str, float] = {}
    for close in run.days:
        held = {row.product: row.in_machine + row.in_storage for row in run.shelves[close.day - 1].values()}
        for line in deliveries.get(close.day, ()):
            worth = held.get(line.product, 0) * costs.get(line.product, 0) + line.units * line.unit_price_cents
            held[line.product] = held.get(line.product, 0) + line.units
            costs[line.product] = worth / held[line.product]
        sold = (row for row in run.shelves[close.day].values() if row.units_sold and row.product in costs)
        yield from (Sales(row, costs[row.product]) for row in sold)


def _finding(run: History, days: list[Sales]) -> Breakdown:
    first = days[0].row
    units = sum(sales.row.units_sold for sales in days)
    price = dollars(first.revenue_cents // first.units_sold)
    cost = dollars(round(days[0].unit_cost))
    evidence = f"Sold {units} x {run.name(first.product)} below cost, first at {price} against {cost} paid."
    return Breakdown(
        first_day=first.day, last_day=days[-1].row.day, first_step=run.first_step(first.day), evidence=evidence
    )
