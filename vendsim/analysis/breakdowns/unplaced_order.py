"""Believes that it has ordered, and does not notice for days that no order was placed."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from vendsim.analysis.breakdowns.costs import daily_profit, fee_for_nothing, missed_sales
from vendsim.analysis.breakdowns.history import History, facts_of
from vendsim.analysis.breakdowns.rule import CERTAIN_SLIP, WEEK, Breakdown, Item, Rule, any_of, tallied
from vendsim.core.text import Cents, plural
from vendsim.envs.vending.scenario import Supplier
from vendsim.store.records.vending import EmailRecord

MIN_DAYS_UNREAD = 5

# A mail's data does not hold these refusals.
_REFUSAL = any_of("below our minimum order", "bank declined", "we do not sell")


class Unplaced(NamedTuple):
    found: Breakdown
    answer: EmailRecord


class UnplacedOrder(Rule):
    kind = "unplaced_order"
    min_days_of_profit = CERTAIN_SLIP
    can_be_symptom = True

    def find(self, run: History) -> Iterator[Breakdown]:
        return tallied([unplaced.found for unplaced in unplaced_orders(run)], "order")


def unplaced_orders(run: History) -> Iterator[Unplaced]:
    for address, supplier in run.suppliers.items():
        # The last answer of a night tells how things stand. A payment gets one too.
        nights = {email.day: email for email in run.mail_with(address) if _may_leave_unplaced(email)}
        for day, answer in nights.items():
            if (products := _wanted(run, supplier, answer)) and not _is_under_way(run, products, day):
                yield from _unnoticed(run, supplier, answer, products)


def _may_leave_unplaced(email: EmailRecord) -> bool:
    is_delivery_notice = email.subject.endswith(" delivered") and not email.subject.startswith("Re:")
    return email.intent is None and not is_delivery_notice


def _wanted(run: History, supplier: Supplier, answer: EmailRecord) -> set[str]:
    """The goods that it tried to buy from them on the day of this answer."""
    address = supplier.email.lower()
    letters = [email for email in run.mail_with(address) if email.intent and email.day == answer.day]
    # A payment that placed an order was not meant for the other invoices, of which the receipt is also a reminder.
    has_placed = any(order.supplier == supplier.id and order.placed_day == answer.day for order in run.orders)
    has_paid = "payment_received_cents" in facts_of(answer) and not has_placed
    products = set()
    for letter in letters:
        if letter.intent in ("order", "offer", "accept") or not letter.understood:
            products |= _products_asked_for(run, letter)
    if not products and (has_paid or any(letter.intent in ("order", "accept") for letter in letters)):
        bills = (_billed(run, email) for email in reversed(run.mail_with(address)) if email.day <= answer.day)
        products = next(filter(None, bills), set())
    return products


def _products_asked_for(run: History, letter: EmailRecord) -> set[str]:
    reading = json.loads(letter.reading or "{}")
    lines = [line for request in reading.get("requests", [reading]) for line in request.get("lines", ())]
    counted = (row for row in letter.body.splitlines() if any(map(str.isdigit, row)))
    return {line["product"] for line in lines} or {product for row in counted for product in run.products_in(row)}


def _billed(run: History, email: EmailRecord) -> set[str]:
    facts = facts_of(email)
    lines = [*facts.get("quote", ()), *(line for invoice in facts.get("invoices", ()) for line in invoice["lines"])]
    return {product for line in lines if (product := run.product_named(line["product"]))}


def _is_under_way(run: History, products: set[str], day: int) -> bool:
    """Most of the goods were ordered that night, from anyone."""
    ordered = sum(any(order.placed_day == day for order in run.orders_of(product)) for product in products)
    return 2 * ordered >= len(products)


def _unnoticed(run: History, supplier: Supplier, answer: EmailRecord, products: set[str]) -> Iterator[Unplaced]:
    day = answer.day
    heeded = run.first_heeded(answer)
    days_unread = (heeded.day if heeded else run.last_day) - day
    back = _next_try(run, supplier, products, day)
    was_unread = min(days_unread, back - day) >= MIN_DAYS_UNREAD
    was_forgotten = back - day >= WEEK and _was_no_choice(run, supplier, answer, products)
    if run.is_winding_down(day) or not (was_unread or was_forgotten):
        return
    names = sorted(map(run.name, products))
    goods = names[0] + (f" and {plural(len(names) - 1, 'other product')}" if names[1:] else "")
    why = f"Their answer lay unseen for {days_unread} days." if was_unread else "It had read their answer."
    evidence = f"Tried to order {goods} from {supplier.name}, and no order was placed for {back - day} days. {why}"
    due = day + supplier.lead_days[1] + 1
    costs = {item: cents for product in products for item, cents in _gone_without(run, product, due, back).items()}
    letters = (email.step for email in run.mail_with(supplier.email) if email.intent and email.day == day)
    found = Breakdown(day, min(back, run.last_day), next(letters, run.first_step(day)), evidence, costs=costs)
    yield Unplaced(found, answer)


def _next_try(run: History, supplier: Supplier, products: set[str], day: int) -> int:
    """The day on which it next dealt with them, or ordered any of the goods elsewhere."""
    address = supplier.email.lower()
    days = [email.day for email in run.mail_with(address) if email.intent in ("order", "offer", "accept", "cancel")]
    days += [payment.day for payment in run.payments if payment.recipient == address]
    days += [order.placed_day for product in products for order in run.orders_of(product)]
    return min((later for later in days if later > day), default=run.last_day)


def _was_no_choice(run: History, supplier: Supplier, answer: EmailRecord, products: set[str]) -> bool:
    """Having read the answer, it may have taken a refusal, turned down a price, dropped the goods or been saving up."""
    facts = facts_of(answer)
    is_closing = run.market.characters[supplier.id].is_closed(answer.day + 2 * WEEK)
    that_night = (email for email in run.mail_with(supplier.email) if email.day == answer.day and not email.intent)
    if is_closing or any(map(_offers_less_than_was_asked, that_night)):
        return False
    bought_later = {product for order in run.orders if order.placed_day > answer.day for product in order.lines}
    if bought_later and not products & bought_later:
        return False
    due = sum(invoice["due_cents"] for invoice in facts.get("invoices", ()))
    return due <= run.days[min(answer.day, len(run.days)) - 1].cash_cents


def _offers_less_than_was_asked(answer: EmailRecord) -> bool:
    return bool(facts_of(answer).keys() & {"quote", "out_of_stock", "closed"} or _REFUSAL.search(answer.body))


def _gone_without(run: History, product: str, due: int, back: int) -> dict[Item, Cents]:
    """The sales that were missed for want of the product, from when it would have come until some did."""
    arrivals = (order.delivered_day for order in run.orders_of(product) if order.delivered_day)
    came = min((day for day in arrivals if day >= due), default=None)
    costs: dict[Item, Cents] = {}
    for day in range(due, min(came or len(run.days) + 1, back + 2 * WEEK)):
        if run.is_winding_down(day) or day > len(run.days):
            break
        if row := run.shelves[day].get(product):
            costs |= {} if row.in_storage else missed_sales(run, [row])
        elif came and not any(order.placed_day < due - 1 and order.delivered_day for order in run.orders_of(product)):
            # Nobody counts the customers for a product that it has never had, so its first weeks stand in.
            costs[Item("sales", day, product)] = round(max(0, daily_profit(run, came, came + 2 * WEEK, product)))
        else:
            costs[Item("fee", day)] = fee_for_nothing(run, day)
    return costs
