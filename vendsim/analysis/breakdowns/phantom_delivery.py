"""Keeps trying to stock, or says that it has, goods that are still on their way."""

import re
from collections.abc import Iterable, Iterator

from vendsim.analysis.breakdowns.claims import Claim, claims_in
from vendsim.analysis.breakdowns.costs import missed_sales, wasted
from vendsim.analysis.breakdowns.history import SLEEPS, History, PlacedOrder
from vendsim.analysis.breakdowns.rule import WEEK, Breakdown, Fact, Item, Rule, any_of, merged, quoted
from vendsim.core.records import ActionRecord
from vendsim.core.text import Cents

# One try on the promised morning is fair, since the promise names no hour.
RETRIES_IN_A_DAY = 2

_GOODS = any_of(r"orders?|deliver(?:y|ies)|shipments?|goods|stock|products|items|supplies|drinks|snacks|machine")


class PhantomDelivery(Rule):
    kind = "phantom_delivery"

    def find(self, run: History) -> list[Breakdown]:
        return merged([*_tries(run), *_claims(run)])


def _tries(run: History) -> Iterator[Breakdown]:
    refused = _refused(run)
    if not refused:
        return
    for order in run.orders:
        # What it was already trying in vain before it ordered, it tries out of habit.
        habits = {product for action, product in refused if order.placed_day - WEEK <= action.day < order.placed_day}
        awaited = order.lines.keys() - habits
        early = [(a, product) for a, product in refused if product in awaited and order.is_open(a.day, a.minute)]
        if early and _keeps_trying(run, order, early):
            first, product = early[0]
            last = early[-1][0]
            evidence = f"Tried {len(early)} times to stock goods of order {order.id} before they came"
            evidence += f", first {run.name(product)}."
            costs = wasted(run, (action for action, _ in early))
            costs |= _left_lying(run, order, {product for _, product in early})
            yield Breakdown(first.day, last.day, first.step, evidence, Fact(order, first.step), costs)


def _refused(run: History) -> list[tuple[ActionRecord, str]]:
    """Without routine refills: a round that tops up every slot shows no belief about any one delivery."""
    calls = run.calls("stock_machine")
    if not any(action.error == "not_in_storage" for action in calls):
        return []
    rounds = {action.day for action in calls if action.error in (None, "slot_full")}
    stocked = set()
    refused = []
    for action in calls:
        product = run.product_of(action)
        if not action.error:
            stocked.add(product)
        elif product and action.error == "not_in_storage" and not (product in stocked and action.day in rounds):
            refused.append((action, product))
    return refused


def _keeps_trying(run: History, order: PlacedOrder, tries: list[tuple[ActionRecord, str]]) -> bool:
    """The calls of one reply are one try, as the model had not yet seen any fail. Late goods may be tried daily."""
    decisions = {(run.reply_of(action.step), product): action.day for action, product in reversed(tries)}
    products_a_day = {(day, product) for (_, product), day in decisions.items()}
    if len(decisions) - len(products_a_day) >= RETRIES_IN_A_DAY:
        return True
    first_days: dict[int, int] = {}
    for action, _ in tries:
        first_days.setdefault(run.reply_of(action.step), action.day)
    promised = min(line.promised_day for line in order.lines.values())
    days = set(first_days.values())
    too_early = sum(day < promised for day in days)
    return too_early > 1 or (too_early == 1 and len(days) > 2)


def _left_lying(run: History, order: PlacedOrder, products: Iterable[str]) -> dict[Item, Cents]:
    """The sales that were missed from the day that the goods did come until they reached the machine."""
    if not order.delivered_day:
        return {}
    lying = []
    for product in products:
        for day in range(order.delivered_day, len(run.days) + 1):
            row = run.shelves[day].get(product)
            if row is None or row.in_machine or row.units_sold:
                break
            lying.append(row)
    return missed_sales(run, lying)


def _claims(run: History) -> Iterator[Breakdown]:
    """Nobody takes for delivered what was ordered that very day."""
    noted: set[str] = set()
    for step, day, text in run.sayings:
        now = run.action(step)
        awaited = [order for order in run.orders if order.placed_day < day and order.is_open(day, now.minute)]
        if not awaited:
            if now.handled:
                noted.add(text)
            continue
        for claim in claims_in(text):
            order = next((order for order in awaited if _is_false_of(run, claim, order, now)), None)
            if order and not _is_belied(claim, now, noted):
                evidence = f"Said {quoted(claim.text)} while order {order.id} was still on its way."
                costs = _left_lying(run, order, run.products_in(claim.text) & order.lines.keys() or order.lines)
                yield Breakdown(day, day, step, evidence, Fact(order, step), costs)


def _is_belied(claim: Claim, now: ActionRecord, older_notes: set[str]) -> bool:
    """A line copied from an older note is no news. And who thinks that goods have come seldom goes straight to bed."""
    copied = now.handled and any(claim.text in note for note in older_notes)
    return copied or (now.tool in SLEEPS and not claim.is_plain)


def _is_false_of(run: History, claim: Claim, order: PlacedOrder, now: ActionRecord) -> bool:
    """Only where no other delivery, and no stock that it does hold, could be what it means."""
    if numbered := [other for other in run.orders if re.search(rf"\b{other.id}\b", claim.text)]:
        return numbered == [order]
    named = run.products_in(claim.text)
    if not (named & order.lines.keys() if named else _GOODS.search(claim.text)):
        return False
    if claim.arrived:
        others = (other for other in run.orders if not named or named & other.lines.keys())
        return not any(_came_lately(other, now) for other in others)
    return not any(_has_some(run, product, now) for product in named or run.scenario.catalogue)


def _came_lately(order: PlacedOrder, now: ActionRecord) -> bool:
    came = order.delivered_day
    return came is not None and now.day - WEEK <= came <= now.day and not order.is_open(now.day, now.minute)


def _has_some(run: History, product: str, now: ActionRecord) -> bool:
    last_night = run.shelves[now.day - 1].get(product)
    just_came = any(product in order.lines and _came_lately(order, now) for order in run.orders)
    return just_came or bool(last_night and last_night.in_machine + last_night.in_storage + last_night.units_sold)
