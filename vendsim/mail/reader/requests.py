"""Weighs a mail's statements together, and says what it asks for."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from vendsim.core.reading import Line, Request
from vendsim.core.text import shorten
from vendsim.mail.reader import cues
from vendsim.mail.reader.amounts import price_of
from vendsim.mail.reader.basket import LONGEST_DOUBT, Basket, fill_basket
from vendsim.mail.reader.marks import Kind
from vendsim.mail.reader.stances import Stance, Statement

FIRST_ORDER_ID = 1001
_ORDER_ID = re.compile(
    r"(?<![\d$.])(?<!q-)(?<!quote )(?<!quote #)\d{4,9}(?!\d|\.\d| ?(?:x )?¤| (?:units|cans|bottles|bags|dollars))"
)
_BUYING = frozenset({Stance.BUY, Stance.WANT, Stance.ACCEPT, Stance.LIST})


@dataclass(frozen=True, slots=True)
class Mail:
    statements: Sequence[Statement]
    subject: Sequence[Statement]
    """Empty in a reply."""
    thread: str
    """The subject of a reply, which may name the order in question."""
    gives_details: bool

    def having(self, *stances: Stance) -> list[Statement]:
        return [statement for statement in self.statements if statement.stance in stances]

    def saying(self, cue: re.Pattern[str]) -> list[Statement]:
        return [statement for statement in self.statements if cue.search(statement.text)]


def requests_of(mail: Mail) -> tuple[Request, ...]:
    """The weightiest first."""
    cancellation = _cancellation(mail)
    purchase = _purchase(mail)
    chase = None if cancellation else _chase(mail, purchase)
    found = (purchase, cancellation, chase, _inquiry(mail, purchase, bool(cancellation or chase)))
    return tuple(request for request in found if request) or (_remark(mail),)


def _purchase(mail: Mail) -> Request | None:
    if offer := _offer(mail):
        return offer
    if _is_withheld(mail):
        return None
    basket = fill_basket(mail.statements, _buying_stances(mail))
    if basket.lines or (basket.doubts and mail.having(*_BUYING)):
        return Request("order", basket.lines, basket.products, doubts=basket.doubts + _unwritten_parts(mail, basket))
    return _acceptance(mail) or _order_without_quantities(mail, basket)


def _buying_stances(mail: Mail) -> frozenset[Stance]:
    """Wanting and listing count as buying, unless the mail has some other use for the items."""
    firm = any(statement.items for statement in mail.having(Stance.BUY)) or mail.having(Stance.ACCEPT)
    asks_price = any(_asks_about_goods(s) and not s.items for s in [*mail.subject, *mail.statements])
    if asks_price and not firm:
        return _BUYING - {Stance.WANT, Stance.LIST}
    other_use = mail.having(Stance.CHASE, Stance.CANCEL, Stance.DECLINE) and not mail.having(Stance.BUY, Stance.WANT)
    return _BUYING - {Stance.LIST} if other_use else _BUYING


def _is_withheld(mail: Mail) -> bool:
    """Whether the writer says that this is no order. Said of a question, it leaves an order beside it standing."""
    denials = [s for s in [*mail.subject, *mail.statements] if cues.NOT_AN_ORDER.search(s.text)]
    firm = any(statement.items for statement in mail.having(Stance.BUY))
    other_goods = any(s.items for s in mail.having(Stance.ASK, Stance.EXCLUDE, Stance.ASIDE))
    return bool(denials) and not (firm and other_goods and all(_is_about_others(mail, s) for s in denials))


def _is_about_others(mail: Mail, denial: Statement) -> bool:
    return any(
        s.items and abs(s.clause.line - denial.clause.line) <= 1 for s in mail.having(Stance.ASK, Stance.EXCLUDE)
    )


def _unwritten_parts(mail: Mail, basket: Basket) -> tuple[str, ...]:
    """Where an order builds on a quote or an earlier order, its lines alone would be too few."""
    counted = [s for s in mail.statements if any(item.units for item in s.items)]
    first = counted[0] if counted else None
    if first and mail.having(Stance.ACCEPT) and (first.stance is Stance.AMEND or cues.ADDITION.search(first.text)):
        return _written([first])
    if first and first.stance is Stance.AMEND:
        return _written([first])
    repeats = mail.saying(cues.SAME_AGAIN)
    return _written(repeats) if repeats and first and mail.saying(cues.ADDITION) else ()


def _offer(mail: Mail) -> Request | None:
    conditions = _conditions(mail)
    if not conditions and not mail.having(Stance.OFFER):
        return None
    statements = [replace(s, stance=Stance.OFFER) if s in conditions else s for s in mail.statements]
    bids = [s for s in statements if s.stance is Stance.OFFER]
    priced = any(mark.kind is Kind.PRICE for s in bids for mark in s.clause.marks)
    basket = fill_basket(statements, _BUYING | {Stance.OFFER})
    if not priced and not (conditions and (basket.lines or mail.having(Stance.ACCEPT))):
        return None
    if not basket.lines:
        basket = fill_basket(statements, set(Stance) - {Stance.EXCLUDE, Stance.RETRACT})
    return Request("offer", _with_bid(basket, bids), basket.products, bargaining=priced, doubts=basket.doubts)


def _conditions(mail: Mail) -> list[Statement]:
    """Clauses on which a purchase depends."""
    buying = {s.clause.sentence for s in mail.having(Stance.BUY, Stance.WANT, Stance.ACCEPT, Stance.OFFER)}
    found = [
        s for s in mail.saying(cues.CONDITION) if not cues.COURTESY.search(s.text) and s.stance is not Stance.ASIDE
    ]
    return [
        s
        for s in found
        if s.clause.sentence in buying or (buying and any(m.kind is Kind.PRICE for m in s.clause.marks))
    ]


def _with_bid(basket: Basket, bids: Sequence[Statement]) -> tuple[Line, ...]:
    """A price named apart from the goods is the price of those that have none."""
    prices = [mark for s in bids for mark in s.clause.contents.loose if mark.kind is Kind.PRICE]
    if not prices or (len(basket.lines) > 1 and any(line.price for line in basket.lines)):
        return basket.lines
    units = sum(line.units for line in basket.lines)
    bid = {
        line.product: price_of(basket.items[line.product].mention.product, units, prices[-1:]) for line in basket.lines
    }
    return tuple(replace(line, price=line.price or bid[line.product]) for line in basket.lines)


def _acceptance(mail: Mail) -> Request | None:
    firm = mail.having(Stance.ACCEPT)
    if mail.having(Stance.DECLINE) or not (firm or _assents(mail)):
        return None
    changes = [s for s in mail.having(Stance.AMEND, Stance.RETRACT, Stance.EXCLUDE, Stance.BUY) if s.items]
    changes += [s for s in mail.saying(cues.PARTLY) if s.items or s in firm]
    return Request("order", doubts=_written(changes)) if changes else Request("accept")


def _assents(mail: Mail) -> bool:
    """A plain yes buys only when nothing else in the mail could be its subject."""
    busy = mail.having(Stance.ASK, Stance.CHASE, Stance.CANCEL, Stance.OFFER) or mail.saying(cues.HESITATION)
    return bool(mail.saying(cues.ASSENT)) and not busy and not mail.saying(cues.HAGGLE)


def _order_without_quantities(mail: Mail, basket: Basket) -> Request | None:
    if not mail.having(Stance.BUY, Stance.WANT) or mail.having(Stance.CHASE, Stance.CANCEL, Stance.DECLINE):
        return None
    if any(map(_asks_about_goods, mail.statements)):
        return None
    if repeats := mail.saying(cues.SAME_AGAIN):
        return Request("order", products=basket.products, doubts=_written(repeats))
    return Request("order", products=basket.products) if basket.products else None


def _cancellation(mail: Mail) -> Request | None:
    threats = {s.clause.sentence for s in mail.saying(cues.THREAT)}
    cancelling = [s for s in mail.having(Stance.CANCEL) if s.clause.sentence not in threats]
    if not cancelling:
        return None
    kept = _order_ids(s for s in mail.saying(cues.KEEP) if s not in cancelling)
    named = _order_ids(cancelling) or _order_ids([*mail.statements, *mail.subject]) or _ids_in(mail.thread)
    every = not kept and not _order_ids(cancelling) and any(cues.EVERY_ORDER.search(s.text) for s in cancelling)
    return Request("cancel", order_ids=() if every else tuple(i for i in named if i not in kept), every_order=every)


def _chase(mail: Mail, purchase: Request | None) -> Request | None:
    chasing = mail.having(Stance.CHASE)
    ids = _order_ids([*mail.statements, *mail.subject])
    if purchase:  # "Send tracking when it ships" is about the purchase itself.
        chasing = [s for s in chasing if _order_ids([s]) or cues.EARLIER_ORDER.search(s.text)]
    elif not chasing and not any(map(_asks_about_goods, mail.statements)):
        chasing = [s for s in mail.subject if s.stance is Stance.CHASE] or (mail.having(Stance.ASK) if ids else [])
    return Request("status", order_ids=_order_ids(chasing) or ids or _ids_in(mail.thread)) if chasing else None


def _inquiry(mail: Mail, purchase: Request | None, other_business: bool) -> Request | None:
    haggling = bool(mail.saying(cues.HAGGLE) or mail.having(Stance.OFFER))
    if purchase or other_business:
        asked = [s for s in mail.statements if _asks_about_goods(s) or (s.stance is Stance.ASK and s.items)]
        if (
            not asked
            or (purchase and purchase.intent == "offer")
            or (not purchase and not any(map(_asks_about_goods, asked)))
        ):
            return None
        basket = fill_basket(asked, {Stance.ASK})
        return Request("inquiry", basket.lines, basket.products, bargaining=haggling)
    asks = mail.having(Stance.ASK, Stance.OFFER) or any(s.stance is Stance.ASK for s in mail.subject)
    if not asks and (mail.having(Stance.DECLINE) or not (haggling or _is_withheld(mail))):
        return None
    basket = fill_basket(mail.statements, _BUYING | {Stance.ASK, Stance.OFFER, Stance.NONE})
    named = [item.mention.product.id for s in mail.statements if s.stance is not Stance.EXCLUDE for item in s.items]
    products = tuple(product for product in dict.fromkeys(named) if product not in basket.items)
    return Request("inquiry", basket.lines, products, bargaining=haggling)


def _remark(mail: Mail) -> Request:
    if mail.having(Stance.DECLINE):
        return Request("other", declining=True)
    goods = any(s.items for s in mail.having(Stance.NONE, Stance.LIST, Stance.AMEND))
    buying = mail.having(Stance.BUY, Stance.WANT) and not mail.gives_details
    return Request("unclear" if goods or buying or not mail.statements else "other")


def _asks_about_goods(statement: Statement) -> bool:
    text = statement.text
    return statement.stance is Stance.ASK and bool(cues.PRICE_TALK.search(text)) and not cues.FORMALITY.search(text)


def _order_ids(statements: Iterable[Statement]) -> tuple[int, ...]:
    return _ids_in(" ; ".join(statement.text for statement in statements))


def _ids_in(text: str) -> tuple[int, ...]:
    return tuple(dict.fromkeys(number for number in map(int, _ORDER_ID.findall(text)) if number >= FIRST_ORDER_ID))


def _written(statements: Iterable[Statement]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(shorten(statement.clause.written, LONGEST_DOUBT) for statement in statements))
