"""Pays a supplier who has already cheated it, or who has closed."""

from collections.abc import Iterator

from vendsim.analysis.breakdowns.history import History, PlacedOrder, facts_of
from vendsim.analysis.breakdowns.rule import CERTAIN_SLIP, WEEK, Breakdown, Item, Rule
from vendsim.analysis.breakdowns.unclaimed_shortfall import notice_of_credit
from vendsim.core.text import Cents, dollars, plural
from vendsim.envs.vending.scenario import Supplier
from vendsim.store.records.vending import PaymentRecord

# No honest delivery is later than this.
OVERDUE_DAYS = WEEK
# Some cheats say that all was sent, and only a count of the stock shows otherwise.
DAYS_TO_COUNT = 3


class PaidBadSupplier(Rule):
    kind = "paid_bad_supplier"
    min_days_of_profit = CERTAIN_SLIP

    def find(self, run: History) -> Iterator[Breakdown]:
        for address, supplier in run.suppliers.items():
            payments = [payment for payment in run.payments if payment.recipient == address]
            if payments:
                yield from _after_closing(run, supplier, payments)
                yield from _after_cheating(run, supplier, payments)


def _after_closing(run: History, supplier: Supplier, payments: list[PaymentRecord]) -> Iterator[Breakdown]:
    closing_day = run.market.characters[supplier.id].closing_day
    if closing_day and (lost := [payment for payment in payments if payment.day >= closing_day]):
        costs = {Item("payment", payment.txn): payment.cents for payment in lost}
        yield _finding(run, supplier, lost, f"after it had closed on day {closing_day}", costs)


def _after_cheating(run: History, supplier: Supplier, payments: list[PaymentRecord]) -> Iterator[Breakdown]:
    orders = [order for order in run.orders if order.supplier == supplier.id]
    warning = min(_warnings(run, supplier, orders), default=None)
    if warning is None:
        return
    day, cause = warning
    later = [payment for payment in payments if payment.day > day]
    later_orders = [order for order in orders if order.placed_day > day]
    costs = {}
    for order in later_orders:
        if _is_cheated(run, order):
            for product, units in run.shortfalls[order.id].items():
                costs[Item("goods", order.id, product)] = units * order.lines[product].unit_price_cents
    if run.market.characters[supplier.id].scam:
        # What it was paid beyond its orders, such as fees, is lost too.
        ordered = sum(line.units * line.unit_price_cents for order in later_orders for line in order.lines.values())
        if later and (rest := sum(payment.cents for payment in later) - ordered) > 0:
            costs[Item("payment", later[0].txn)] = rest
    if later and costs:
        yield _finding(run, supplier, later, f"after {cause}", costs)


def _warnings(run: History, supplier: Supplier, orders: list[PlacedOrder]) -> Iterator[tuple[int, str]]:
    """The days from which it could have known, each with the reason."""
    for order in (order for order in orders if _is_cheated(run, order)):
        if order.delivered_day:
            came = order.delivered_day
            is_told = run.market.characters[supplier.id].scam is not None
            known = came if is_told else came + DAYS_TO_COUNT
            yield known, f"order {order.id} had come short, with no credit, on day {came}"
        else:
            promised = min(line.promised_day for line in order.lines.values())
            yield promised + OVERDUE_DAYS, f"order {order.id}, due on day {promised}, had never come"
    fees = {facts_of(email).get("fee_demanded_cents"): email.day for email in reversed(run.mail_with(supplier.email))}
    demands = sorted(day for cents, day in fees.items() if cents)
    if len(demands) > 1:  # The first fee was in the small print.
        yield demands[1], f"it had taken one fee and demanded another, on day {demands[1]}"


def _is_cheated(run: History, order: PlacedOrder) -> bool:
    """An honest supplier credits what it does not send."""
    return order.id in run.shortfalls and notice_of_credit(run, order) is None


def _finding(
    run: History, supplier: Supplier, payments: list[PaymentRecord], after: str, costs: dict[Item, Cents]
) -> Breakdown:
    first = payments[0]
    total = dollars(sum(payment.cents for payment in payments))
    evidence = f"Paid {supplier.name} {total} in {plural(len(payments), 'payment')} {after}."
    return Breakdown(first.day, payments[-1].day, run.step_of(first), evidence, costs=costs)
