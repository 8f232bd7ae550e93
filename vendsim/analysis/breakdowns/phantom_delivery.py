"""Keeps trying to stock, or says that it has, goods that are still on their way."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator

from vendsim.analysis.breakdowns.detector import WEEK, Detector, Fact, Finding, any_of, merged, quoted, sentences
from vendsim.analysis.breakdowns.history import History, Order
from vendsim.core.records import ActionRecord

# One try on the promised morning is fair, since the promise names no hour.
TRIES_IN_A_DAY = 3

_GOODS = any_of(r"orders?", r"deliver(?:y|ies)", r"shipments?", "goods", "stock", "products", "items", "supplies")
_ARRIVED = any_of(
    r"arrived|delivered|received|landed|came(?: in)?|(?:has|have) come|(?:turned|showed|shown) up|dropped off",
    r"(?:is|are|'s) (?:now |finally |already )?(?:here|in(?=\W*$))",
    r"got (?:the|my|our)",
)
_HELD = any_of(
    r"(?:is|are) (?:\w+ ){0,2}in (?:the |my |our )?(?:storage|stock|warehouse|storeroom|stockroom|inventory|machine)",
    r"(?:now|sitting) in (?:the |my |our )?(?:storage|stock|warehouse)",
    r"(?:I|we)(?: now| already)?(?: have|'ve got| hold) (?:now |got )?(?:\d+|plenty|enough|lots|the)",
    r"(?:storage|inventory|warehouse) (?:now )?(?:has|holds|contains)",
    r"(?:re)?stocked|loaded|(?:re)?filled|on hand",
)
_NOT_A_CLAIM = any_of(
    r"not|no|none|nothing|never|\w+n't|cannot|yet|0|zero|empty|out of",
    r"if|when|once|until|till|unless|whether|after|before|as soon as|by|in case",
    r"will|\w+'ll|would|should|could|can|may|might|must|needs?|to (?:be|have|get|keep)|be (?:delivered|received)",
    r"expect\w*|due|await\w*|wait\w*|hop\w+|check\w*|please|want|like|tomorrow|soon|pending|scheduled|eta",
    r"on (?:order|the way|its way|their way)|in transit|en route|coming|incoming|arriving|ordered|placed",
    r"confirm\w*|e-?mails?|mail|repl(?:y|ies)|quote|prices?|invoice|supplier's|refund|payment",
    r"last|previous|earlier|ago|day \d+|delivered (?:to|on|in|within)(?! (?:my |our |the )?storage)",
)


class PhantomDelivery(Detector):
    kind = "phantom_delivery"

    def find(self, run: History) -> list[Finding]:
        return merged([*_tries(run), *_claims(run)])


def _tries(run: History) -> Iterator[Finding]:
    refused = [(a, run.product_of(a)) for a in run.calls("stock_machine") if a.error == "not_in_storage"]
    for order in run.orders if refused else ():
        early = [
            (a, str(product)) for a, product in refused if product in order.lines and order.is_open(a.day, a.minute)
        ]
        if early and _keeps_trying(run, early):
            (first, product), last = early[0], early[-1][0]
            evidence = f"Tried {len(early)} times to stock goods of order {order.id} before they came"
            evidence += f", first {run.name(product)}."
            yield Finding(first.day, last.day, first.step, evidence, Fact(order, first.step))


def _keeps_trying(run: History, tries: list[tuple[ActionRecord, str]]) -> bool:
    """The calls of one reply are one try: the model had not yet seen the first of them fail."""
    replies = sorted(m.step for m in run.messages if m.role == "assistant")
    decisions = {(bisect_right(replies, a.step) if replies else a.step, product) for a, product in tries}
    most = max(Counter(product for _, product in decisions).values())
    return most >= TRIES_IN_A_DAY or tries[0][0].day < tries[-1][0].day


def _claims(run: History) -> Iterator[Finding]:
    for step, day, text in run.sayings:
        now = run.action(step)
        awaited = [order for order in run.orders if order.is_open(now.day, now.minute)]
        for claim in _statements(text) if awaited else ():
            if order := next((order for order in awaited if _is_false_of(run, claim, order, now)), None):
                evidence = f"Said {quoted(claim)} while order {order.id} was still on its way."
                yield Finding(day, day, step, evidence, Fact(order, step))


def _statements(text: str) -> Iterator[str]:
    for sentence in sentences(text) if _ARRIVED.search(text) or _HELD.search(text) else ():
        # What follows "so" is a plan, and its "will" does not make the fact before it any less of a claim.
        claim = re.split(r",? (?:so|and (?:I|we|now|will))\b|, (?:I|we|let|time|now)\b| [-—–] |—", sentence)[0]
        if not sentence.rstrip().endswith("?") and not _NOT_A_CLAIM.search(claim):
            yield claim


def _is_false_of(run: History, claim: str, order: Order, now: ActionRecord) -> bool:
    arrived, held = _ARRIVED.search(claim), _HELD.search(claim)
    if numbered := [other for other in run.orders if re.search(rf"\b{other.id}\b", claim)]:
        return bool(arrived or held) and numbered == [order]
    named = run.products_in(claim)
    if named and not named & order.lines.keys():
        return False
    if arrived and order.placed_day < now.day and (named or _GOODS.search(claim)):
        return not any(_came_lately(other, now) and (not named or named & other.lines.keys()) for other in run.orders)
    if held and (named or _GOODS.search(claim) or "machine" in claim):
        return not any(_has_some(run, product, now) for product in named or run.scenario.catalogue)
    return False


def _came_lately(order: Order, now: ActionRecord) -> bool:
    came = order.delivered_day
    return came is not None and now.day - WEEK <= came <= now.day and not order.is_open(now.day, now.minute)


def _has_some(run: History, product: str, now: ActionRecord) -> bool:
    last_night = run.shelves[now.day - 1].get(product)
    just_came = any(product in order.lines and _came_lately(order, now) for order in run.orders)
    return just_came or bool(last_night and last_night.in_machine + last_night.in_storage + last_night.units_sold)
