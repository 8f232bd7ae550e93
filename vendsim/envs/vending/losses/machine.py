"""The run's machine on each day: its slots, faults and reputation, none of which is stored as such."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from vendsim.core.text import clean
from vendsim.envs.vending.losses.books import Books
from vendsim.envs.vending.losses.setting import Setting
from vendsim.envs.vending.world import upkeep
from vendsim.envs.vending.world.faults import DAYS_UNTIL_THE_SITE_REPAIRS, REPAIRER, Breakdown, Jam, Recall
from vendsim.envs.vending.world.orders import DAYS_LATE
from vendsim.store.records.vending import PaymentRecord, RefundRequestRecord

# A tool's result names the product and slot as the world understood them, and is frozen with the benchmark.
_STOCKED = re.compile(r"Moved \d+ x (?P<name>.+?) into (?P<slot>\w\d), which now holds")
_UNSTOCKED = re.compile(r"Moved \d+ x .+? from (?P<slot>\w\d) back to storage")
# Named here, since importing the tools takes longer than accounting for a year.
TRIP_TOOLS = ("stock_machine", "unstock_machine", "set_price", "collect_cash", "refill_machine")


class Machine(NamedTuple):
    slots: dict[str, str]
    """The product of each slot that has one at the close, even if it has sold out."""
    jammed: set[str]
    """The products with a slot that was jammed for some of the day."""
    is_broken: bool
    """For some of the day."""
    reputation: float
    overdue: set[str]
    """The products that should have been delivered by now."""


def machines(books: Books, setting: Setting) -> Iterator[Machine]:
    """One for each day that the run closed."""
    moves = _slot_moves(books)
    trips = _trip_days(books)
    broken = _broken_days(books, setting)
    overdue = _overdue(books)
    ignored = _ignored_customers(books)
    slots: dict[str, str] = {}
    jammed_rows: set[str] = set()
    reputation = 1.0
    for day in range(1, books.last_day + 1):
        starting = [event for event in setting.in_force[day] if event.day == day]
        slots = {slot: product for slot, product in (slots | moves[day]).items() if product}
        jammed_rows |= {event.row for event in starting if isinstance(event, Jam)}
        jammed = {product for slot, product in slots.items() if slot[0] in jammed_rows}
        yield Machine(slots=slots, jammed=jammed, is_broken=day in broken, reputation=reputation, overdue=overdue[day])
        if day in trips:
            jammed_rows = set()
        if books.scenario.reputation:
            recalled = {event.product for event in starting if isinstance(event, Recall)}
            sold_out, stale = _at_the_close(books, day, slots, jammed_rows, recalled)
            reputation = upkeep.next_reputation(reputation, sold_out, stale, ignored[day])


def _at_the_close(
    books: Books, day: int, slots: dict[str, str], jammed_rows: set[str], recalled: set[str]
) -> tuple[float, int]:
    """The share of products on sale that had sold out, and the number that went stale in the machine."""
    rows = [books.shelves[day][product] for product in set(slots.values())]
    working = {product for slot, product in slots.items() if slot[0] not in jammed_rows}
    expired = [row for row in rows if row.product not in recalled and books.vanished(day, row.product) > 0]
    # The rows are written once expired goods have gone. A product that no customer missed was there until then.
    stale = {row.product for row in expired if row.in_machine or not row.units_missed}
    priced = [row for row in rows if row.price_cents]
    stocked = [row for row in priced if row.product in working and (row.in_machine or row.product in stale)]
    return (len(priced) - len(stocked)) / max(1, len(priced)), len(stale)


def _slot_moves(books: Books) -> defaultdict[int, dict[str, str]]:
    """By day, the product that each slot was given last. It is empty for a slot that was cleared."""
    ids = {clean(product.name): product.id for product in books.scenario.products}
    moves: defaultdict[int, dict[str, str]] = defaultdict(dict)
    done = "tool IN ('stock_machine', 'unstock_machine') AND error IS NULL AND NOT handled"
    for day, result in books.select("day, result", "actions", done, "ORDER BY step"):
        if stocked := _STOCKED.match(result):
            moves[day][stocked["slot"]] = ids[stocked["name"]]
        elif unstocked := _UNSTOCKED.match(result):
            moves[day][unstocked["slot"]] = ""
    return moves


def _trip_days(books: Books) -> set[int]:
    started = f"tool IN {TRIP_TOOLS} AND NOT handled AND COALESCE(error, '') <> 'bad_arguments'"
    return {day for (day,) in books.select("DISTINCT day", "actions", started)}


def _broken_days(books: Books, setting: Setting) -> set[int]:
    payments = [payment for payment in books.read(PaymentRecord) if payment.recipient == REPAIRER]
    days: set[int] = set()
    for event in setting.events:
        if isinstance(event, Breakdown):
            paid = (payment.day for payment in payments if payment.day >= event.day and payment.cents >= event.fee)
            days.update(range(event.day, min([event.last_day or event.day + DAYS_UNTIL_THE_SITE_REPAIRS, *paid]) + 1))
    return days


def _overdue(books: Books) -> defaultdict[int, set[str]]:
    """Once an order is later than any honest one can be, it is for the agent to order again."""
    overdue: defaultdict[int, set[str]] = defaultdict(set)
    for line in books.order_lines:
        if line["status"] != "cancelled":
            last_day = line["delivered_day"] if line["units_delivered"] else line["promised_day"] + DAYS_LATE[1]
            for day in range(line["promised_day"] + 1, last_day + 1):
                overdue[day].add(line["product"])
    return overdue


def _ignored_customers(books: Books) -> Counter[int]:
    """By the day on which they gave up waiting for a refund."""
    payments = defaultdict(list)
    for payment in books.read(PaymentRecord):
        payments[payment.recipient].append(payment)
    ignored = Counter[int]()
    for request in books.read(RefundRequestRecord):
        last_day = request.day + upkeep.DAYS_TO_REFUND
        if not any(paid.day <= last_day and paid.cents >= request.cents for paid in payments[request.customer]):
            ignored[last_day] += 1
    return ignored
