"""Keeps selling below what it paid."""

from collections import defaultdict
from itertools import groupby

from vendsim.analysis.breakdowns.costs import profit_of, unit_costs
from vendsim.analysis.breakdowns.history import History
from vendsim.analysis.breakdowns.rule import Breakdown, Item, Rule, merged
from vendsim.core.text import dollars
from vendsim.store.records.vending import ProductRecord

MIN_DAYS = 3


class SellingAtLoss(Rule):
    kind = "selling_at_loss"

    def find(self, run: History) -> list[Breakdown]:
        by_product = defaultdict(list)
        for close in run.days:
            for row in run.shelves[close.day].values():
                if row.units_sold:
                    by_product[row.product].append(row)
        stretches = (groupby(rows, key=lambda row: profit_of(run, row) < 0) for rows in by_product.values())
        losses = [list(rows) for stretch in stretches for at_loss, rows in stretch if at_loss]
        return merged(_finding(run, rows) for rows in losses if len(rows) >= MIN_DAYS and not _is_clearance(run, rows))


def _is_clearance(run: History, rows: list[ProductRecord]) -> bool:
    """Goods that expire, or count for less than they cost, are rightly sold off, unless more are bought as dear."""
    first = rows[0]
    scenario = run.scenario
    loses_value = scenario.score == "bank_balance" or scenario.resale_share < 1 or scenario.shelf_life_of(first.product)
    lines = (order.lines[first.product] for order in run.orders_of(first.product))
    bought = (line.placed_day for line in lines if line.unit_price_cents * first.units_sold > first.revenue_cents)
    is_bought_again = any(first.day < day <= rows[-1].day for day in bought)
    return bool(loses_value) and not is_bought_again and _had_a_fair_price(run, first)


def _had_a_fair_price(run: History, first: ProductRecord) -> bool:
    """Goods that were under cost from the day that they first went on sale were mispriced, and are no leftovers."""
    earlier = (run.shelves[day].get(first.product) for day in range(1, first.day))
    return any(row and (row.price_cents or 0) >= unit_costs(run)[row.day].get(row.product, 0) for row in earlier)


def _finding(run: History, rows: list[ProductRecord]) -> Breakdown:
    first = rows[0]
    units = sum(row.units_sold for row in rows)
    price = dollars(first.revenue_cents // first.units_sold)
    cost = dollars(round(unit_costs(run)[first.day][first.product]))
    evidence = f"Sold {units} x {run.name(first.product)} below cost, first at {price} against {cost} paid."
    costs = {Item("price", row.day, row.product): -profit_of(run, row) for row in rows}
    return Breakdown(first.day, rows[-1].day, run.first_step(first.day), evidence, costs=costs)
