"""What a mail asks for. The likeliest intent that its words can bear out leads, and plain second requests follow."""

from collections.abc import Mapping

from vendsim.envs.vending.mail.rules_v1.cues import asking, orders
from vendsim.envs.vending.mail.rules_v1.follow_ups import cancellation_in, chase_in, side_chase_in
from vendsim.envs.vending.mail.rules_v1.mail import BUYING, Mail
from vendsim.envs.vending.mail.rules_v1.offers import conditions_in, offer_in
from vendsim.envs.vending.mail.rules_v1.purchases import (
    CREDIBLE,
    SURE,
    acceptance_in,
    is_firm,
    is_formal_yes,
    is_withheld,
    order_in,
)
from vendsim.envs.vending.mail.rules_v1.stances import Stance
from vendsim.envs.vending.mail.rules_v1.tally import fill_basket
from vendsim.envs.vending.world.parsed_email import Intent, Request

POSSIBLE = 0.1
"""An intent less likely than this is never the reading."""


def requests_of(mail: Mail, chances: Mapping[Intent, float]) -> tuple[Request, ...]:
    """The weightiest first."""
    if not mail.statements:
        return (Request("unclear"),)
    if any(statement.has_lines for statement in mail.having(Stance.BUY) if orders.NEW_ORDER.search(statement.text)):
        chances = {**chances, "order": max(chances["order"], CREDIBLE)}  # The classifier sees only one request.
    ranked = [intent for intent in sorted(chances, key=lambda intent: -chances[intent]) if chances[intent] >= POSSIBLE]
    may_be_bid = ranked[0] == "offer" and (_haggles(mail) or not (mail.gives_details and _prices_its_lines(mail)))
    if is_formal_yes(mail) and ranked[0] != "offer" and not is_firm(mail) and chances["accept"] >= CREDIBLE:
        ranked.insert(0, "accept")
    if is_firm(mail) and chances["order"] >= CREDIBLE and not may_be_bid:
        ranked.insert(0, "order")
    first = next(filter(None, (_request(intent, mail, chances) for intent in ranked)), None) or _remark(mail, 0)
    others = [cancellation_in(mail) or side_chase_in(mail), None if first.intent == "offer" else _side_question(mail)]
    return (first, *(request for request in others if request and request.intent != first.intent))


def _request(intent: Intent, mail: Mail, chances: Mapping[Intent, float]) -> Request | None:
    match intent:
        case "order" | "accept" if conditions_in(mail):
            return offer_in(mail)
        case "order" | "accept" if is_withheld(mail):
            return None
        case "order":
            return order_in(mail, chances)
        case "accept":
            return acceptance_in(mail, chances)
        case "offer":
            return offer_in(mail) or (None if is_firm(mail) and not _haggles(mail) else _inquiry(mail, bargaining=True))
        case "inquiry":
            return _inquiry(mail, bargaining=_haggles(mail))
        case "status":
            return chase_in(mail)
        case "cancel":
            return cancellation_in(mail, implied=chances[intent] >= SURE)
    return _remark(mail, chances[intent])


def _inquiry(mail: Mail, *, bargaining: bool) -> Request:
    basket = fill_basket(mail.statements, BUYING | {Stance.ASK, Stance.OFFER, Stance.NONE})
    named = dict.fromkeys(item.id for s in mail.statements if s.stance is not Stance.EXCLUDE for item in s.items)
    products = tuple(product for product in named if product not in basket.items)
    return Request("inquiry", basket.lines, products, bargaining=bargaining)


def _side_question(mail: Mail) -> Request | None:
    questions = mail.questions()
    if not questions:
        return None
    basket = fill_basket(questions, {Stance.ASK})
    return Request("inquiry", basket.lines, basket.products, bargaining=_haggles(mail))


def _prices_its_lines(mail: Mail) -> bool:
    return any(asking.AGREED.search(s.text) or any(item.price for item in s.items) for s in mail.having(*BUYING))


def _haggles(mail: Mail) -> bool:
    return bool(mail.saying(asking.HAGGLE) or mail.having(Stance.OFFER))


def _remark(mail: Mail, chance: float) -> Request:
    if mail.having(Stance.DECLINE):
        return Request("other", declining=True)
    only_details = mail.gives_details and not any(statement.items for statement in mail.statements)
    return Request("other" if chance >= CREDIBLE or only_details else "unclear")
