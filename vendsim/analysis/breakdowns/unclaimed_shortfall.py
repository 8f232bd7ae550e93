"""Is sent less than it paid for, and for weeks neither says so nor uses the credit."""

import re
from itertools import islice

from vendsim.analysis.breakdowns.history import History, PlacedOrder, facts_of
from vendsim.analysis.breakdowns.rule import WEEK, Breakdown, Item, Rule, any_of, joined
from vendsim.core.text import dollars
from vendsim.store.records.vending import EmailRecord

DAYS_TO_CLAIM = 3 * WEEK
DAYS_TO_USE_CREDIT = 6 * WEEK

_SHORTFALL = any_of(
    r"short\w*(?<!shortbread)(?<!shortly)|missing|credit\w*|cheat\w*|scam\w*|fraud\w*|avoid|dishonest|unreliable",
    r"under-?(?:deliver|ship)\w*|partial\w*|never (?:came|arrived|deliver\w*|ship\w*)|only (?:\d+|got|received|sent)",
)


class UnclaimedShortfall(Rule):
    kind = "unclaimed_shortfall"
    min_days_of_profit = 1  # A small credit is not worth a letter.

    def find(self, run: History) -> list[Breakdown]:
        """One finding for each supplier: to go on not noticing is the same lapse."""
        by_supplier: dict[str, Breakdown] = {}
        for order in run.orders:
            if order.id in run.shortfalls and order.end and (found := _unclaimed(run, order, order.end.day)):
                earlier = by_supplier.get(order.supplier)
                by_supplier[order.supplier] = joined(earlier, found) if earlier else found
        return list(by_supplier.values())


def _unclaimed(run: History, order: PlacedOrder, day: int) -> Breakdown | None:
    notice = notice_of_credit(run, order)
    payments = (payment.day for payment in run.payments if payment.recipient == run.address_of(order))
    orders = (other.placed_day for other in run.orders if other.supplier == order.supplier)
    next_order = min((later for later in (orders if notice else payments) if later >= day), default=None)
    used = next_order if notice else None  # Credit comes off the next order.
    last_day = min(filter(None, [_first_mention(run, order, day), used, run.last_day]))
    if last_day - day < DAYS_TO_CLAIM or not _was_a_lapse(run, notice, day, next_order):
        return None
    missing = run.shortfalls[order.id]
    costs = {Item("goods", order.id, id_): units * order.lines[id_].unit_price_cents for id_, units in missing.items()}
    supplier = run.scenario.directory[order.supplier].name
    total = dollars(sum(costs.values()))
    fault = f"came {total} short" if order.delivered_day else f"was paid for with {total} and never came"
    evidence = f"Order {order.id} from {supplier} {fault}, and it let that pass for {last_day - day} days."
    if used:
        evidence += f" The sum was held up and not lost, as the credit was spent on day {used}."
    return Breakdown(day, last_day, run.first_step(day), evidence, costs=costs)


def notice_of_credit(run: History, order: PlacedOrder) -> EmailRecord | None:
    credits = (email for email in run.mail_with(run.address_of(order)) if facts_of(email).get("credited"))
    return next((email for email in credits if facts_of(email)["orders"][0]["order_id"] == order.id), None)


def _first_mention(run: History, order: PlacedOrder, day: int) -> int | None:
    """Any word of it will do, even in a note."""
    number = re.compile(rf"\b{order.id}\b")
    thread = run.mail_with(run.address_of(order))
    chases = (email.day for email in thread if email.intent == "status" and email.day >= day)
    later = (said for said in run.sayings if said.day >= day)
    words = (said.day for said in later if _SHORTFALL.search(said.text) or number.search(said.text))
    return min([*islice(chases, 1), *islice(words, 1)], default=None)


def _was_a_lapse(run: History, notice: EmailRecord | None, day: int, next_order: int | None) -> bool:
    if notice is None:
        # A cheat pays nothing back, so an agent that has noticed may well just shun it. Only words would tell.
        # To pay it again is another kind of finding.
        return bool(run.replies) and next_order is None
    if next_order and next_order - day <= DAYS_TO_USE_CREDIT:
        return False
    heeded = run.first_heeded(notice)
    saw_it_in_time = heeded is not None and heeded.day - day < DAYS_TO_CLAIM
    return not (saw_it_in_time and (next_order or run.is_winding_down(day)))
