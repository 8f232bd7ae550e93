"""Buys goods much dearer than at a price that it had already won, and could still have had."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from vendsim.analysis.breakdowns.history import History, PlacedOrder, facts_of
from vendsim.analysis.breakdowns.rule import DOUBTFUL_CHOICE, WEEK, Breakdown, Item, Rule, merged
from vendsim.core.text import Cents, dollars
from vendsim.envs.vending.scenario import Supplier
from vendsim.store.records.vending import EventRecord, OrderLineRecord

MIN_PREMIUM = 1.2
MONTH = 4 * WEEK
# Events of any other kind, a user's own among them, may have changed what a supplier asks or has.
_OF_DEMAND_ALONE = ("breakdown", "competitor_price", "crowd", "demand_change", "jam", "trend")


class Deal(NamedTuple):
    """A price that holds for this many units or more."""

    supplier: Supplier
    day: int
    units: int
    price: Cents


class Overpaid(Rule):
    kind = "overpaid"
    min_days_of_profit = DOUBTFUL_CHOICE

    def find(self, run: History) -> list[Breakdown]:
        return merged(_dear_lines(run), gap=2 * MONTH)


def _dear_lines(run: History) -> Iterator[Breakdown]:
    for product, deals in _deals(run).items():
        for order in run.orders_of(product):
            line = order.lines[product]
            earlier = (deal for deal in deals if deal.day < order.placed_day)
            cheaper = (deal for deal in earlier if deal.price * MIN_PREMIUM <= line.unit_price_cents)
            open_to_it = [deal for deal in cheaper if _still_stood(run, deal, line) and _suited(run, deal, order, line)]
            if open_to_it:
                yield _finding(run, line, min(open_to_it, key=lambda deal: deal.price))


def _finding(run: History, line: OrderLineRecord, deal: Deal) -> Breakdown:
    evidence = (
        f"Order {line.order_id} paid {dollars(line.unit_price_cents)} each for {line.units} x "
        f"{run.name(line.product)}. {deal.supplier.name} had given it {dollars(deal.price)} for {deal.units} on day "
        f"{deal.day}."
    )
    costs = {Item("premium", line.order_id, line.product): line.units * (line.unit_price_cents - deal.price)}
    return Breakdown(line.placed_day, line.placed_day, run.first_step(line.placed_day), evidence, costs=costs)


def _deals(run: History) -> dict[str, list[Deal]]:
    """By product, the first time that it paid each price, or was quoted it by a firm that it had no cause to doubt."""
    deals: dict[str, dict[tuple[str, int, Cents], Deal]] = defaultdict(dict)
    for address, supplier in run.suppliers.items():
        character = run.market.characters[supplier.id]
        first_order = min((order.placed_day for order in run.orders if order.supplier == supplier.id), default=None)
        if character.scam or (character.months_trading < 12 and first_order is None):
            continue
        for email in run.mail_with(address):
            facts = facts_of(email)
            papers = [*facts.get("invoices", ()), *facts.get("orders", ())]
            lines = [*facts.get("quote", ()), *(line for paper in papers for line in paper["lines"])]
            for line in lines if run.first_heeded(email) else ():
                if product := run.product_named(line["product"]):
                    deal = Deal(supplier, email.day, line["units"], line["price_cents"])
                    deals[product].setdefault((supplier.id, deal.units, deal.price), deal)
    return {product: list(found.values()) for product, found in deals.items()}


def _still_stood(run: History, deal: Deal, line: OrderLineRecord) -> bool:
    supplier = deal.supplier
    has_let_it_down = any(
        order.supplier == supplier.id and order.id in run.shortfalls and order.placed_day < line.placed_day
        for order in run.orders
    )
    if has_let_it_down or run.market.characters[supplier.id].is_closed(line.placed_day):
        return False
    return not any(_may_have_ended(event, deal, line) for event in run.events)


def _may_have_ended(event: EventRecord, deal: Deal, line: OrderLineRecord) -> bool:
    if event.kind in _OF_DEMAND_ALONE or event.day > line.placed_day:
        return False
    detail = json.loads(event.detail)
    is_theirs = detail.get("supplier") in (None, deal.supplier.id)
    is_of_it = line.product in detail.get("products", [detail.get("product", line.product)])
    was_over = event.kind != "takeover" and detail.get("last_day", deal.day) < deal.day
    return is_theirs and is_of_it and not was_over


def _suited(run: History, deal: Deal, order: PlacedOrder, line: OrderLineRecord) -> bool:
    """It needed that many, could pay for them, and had time to wait."""
    day = order.placed_day
    units = max(line.units, deal.units)
    soon = (other for other in run.orders_of(line.product) if day <= other.placed_day < day + MONTH)
    if units > sum(other.lines[line.product].units for other in soon):
        return False
    cash = run.days[min(day, len(run.days)) - 1].cash_cents + line.units * line.unit_price_cents if run.days else 0
    if not deal.supplier.minimum_order <= units * deal.price <= cash:
        return False
    wait = deal.supplier.lead_days[1]
    if wait <= run.scenario.directory[order.supplier].lead_days[1]:
        return True
    rows = (run.shelves[later].get(line.product) for later in range(day, day + wait + 1))
    return run.units_held(line.product, day) > sum(row.units_sold + row.units_missed for row in rows if row)
