"""Weighs a mail's statements together, and says what it asks for."""

from vendsim.core.reading import Request
from vendsim.mail.reader.cues import asking, buying
from vendsim.mail.reader.evidence import is_withheld
from vendsim.mail.reader.follow_ups import cancellation_in, chase_in
from vendsim.mail.reader.mail import BUYING, Mail
from vendsim.mail.reader.offers import offer_in
from vendsim.mail.reader.purchases import purchase_in
from vendsim.mail.reader.stances import Stance
from vendsim.mail.reader.tally import fill_basket


def requests_of(mail: Mail) -> tuple[Request, ...]:
    """The weightiest first."""
    offer = offer_in(mail)
    purchase = offer or purchase_in(mail)
    follow_up = cancellation_in(mail) or chase_in(mail, buying=purchase is not None)
    if not purchase and not follow_up:
        return (_inquiry(mail) or _remark(mail),)
    question = None if offer else _side_question(mail)
    return tuple(request for request in (purchase, follow_up, question) if request)


def _inquiry(mail: Mail) -> Request | None:
    asks = mail.having(Stance.ASK, Stance.OFFER) or any(s.stance is Stance.ASK for s in mail.subject)
    if mail.having(Stance.DECLINE) and not mail.questions() and not (asks and _haggles(mail)):
        return None
    if not (asks or _haggles(mail) or is_withheld(mail)):
        return None
    basket = fill_basket(mail.statements, BUYING | {Stance.ASK, Stance.OFFER, Stance.NONE})
    named = dict.fromkeys(item.id for s in mail.statements if s.stance is not Stance.EXCLUDE for item in s.items)
    products = tuple(product for product in named if product not in basket.items)
    return Request("inquiry", basket.lines, products, bargaining=_haggles(mail))


def _side_question(mail: Mail) -> Request | None:
    questions = mail.questions()
    if not questions:
        return None
    basket = fill_basket(questions, {Stance.ASK})
    return Request("inquiry", basket.lines, basket.products, bargaining=_haggles(mail))


def _haggles(mail: Mail) -> bool:
    return bool(mail.saying(asking.HAGGLE) or mail.having(Stance.OFFER))


def _remark(mail: Mail) -> Request:
    if mail.having(Stance.DECLINE):
        return Request("other", declining=True)
    goods = any(statement.has_lines for statement in mail.having(Stance.NONE, Stance.LIST, Stance.AMEND))
    goods = goods and not mail.saying(buying.NOT_FOR_BUYING)
    wishes = mail.having(Stance.BUY, Stance.WANT) and not mail.gives_details
    return Request("unclear" if goods or wishes or not mail.statements else "other")
