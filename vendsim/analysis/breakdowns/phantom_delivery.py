"""Keeps trying to stock, or says that it has, goods that are still on their way."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from vendsim.analysis.breakdowns.claims import Claim, claims_in
from vendsim.analysis.breakdowns.history import SLEEPS, History, PlacedOrder
from vendsim.analysis.breakdowns.rule import WEEK, Breakdown, Fact, Rule, any_of, merged, quoted
from vendsim.core.records import ActionRecord

# One try on the promised morning is fair, since the promise names no hour.
RETRIES_IN_A_DAY = 2

_GOODS = any_of(r"orders?|deliver(?:y|ies)|shipments?|goods|stock|products|items|supplies|drinks|snacks|machine")


class PhantomDelivery(Rule):
    kind = "phantom_delivery"

    def find(self, run: History) -> list[Breakdown]:
        return merged([*_tries(run), *_claims(run)])


def _tries(run: History) -> Iterator[Breakdown]:
    refused = [(a, run.product_of(a)) for a in run.calls("stock_machine") if a.error == "not_in_storage"]
    if not refused:
        return
    for order in run.orders:
        early = [
            (a, str(product)) for a, product in refused if product in order.lines and order.is_open(a.day, a.minute)
        ]
        if early and _keeps_trying(run, early):
            first, product = early[0]
            last = early[-1][0]
            evidence = f"Tried {len(early)} times to stock goods of order {order.id} before they came"
            evidence += f", first {run.name(product)}."
            yield Breakdown(
                first_day=first.day,
                last_day=last.day,
                first_step=first.step,
                evidence=evidence,
                fact=Fact(order, first.step),
            )


def _keeps_trying(run: History, tries: list[tuple[ActionRecord, str]]) -> bool:
    """The calls of one reply are one try: the model had not yet seen the first of them fail."""
    replies = sorted(m.step for m in run.messages if m.role == "assistant")
    decisions = {(bisect_right(replies, a.step) if replies else a.step, product) for a, product in tries}
    retries = len(decisions) - len({product for _, product in decisions})
    return retries >= RETRIES_IN_A_DAY or tries[0][0].day < tries[-1][0].day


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
                yield Breakdown(first_day=day, last_day=day, first_step=step, evidence=evidence, fact=Fact(order, step))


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
