"""Whether a mail names its own price, or buys only on a condition."""

from collections.abc import Sequence
from dataclasses import replace

from vendsim.core.reading import Line, Request
from vendsim.mail.reader.amounts import price_of
from vendsim.mail.reader.basket import Basket
from vendsim.mail.reader.cues import asking, buying
from vendsim.mail.reader.mail import BUYING, Mail
from vendsim.mail.reader.marks import Kind
from vendsim.mail.reader.stances import Stance, Statement
from vendsim.mail.reader.tally import fill_basket


def offer_in(mail: Mail) -> Request | None:
    conditions = _conditions(mail)
    implied = conditions | _bare_prices(mail)
    if not implied and not mail.having(Stance.OFFER):
        return None
    statements = [replace(s, stance=Stance.OFFER) if s in implied else s for s in mail.statements]
    bids = [statement for statement in statements if statement.stance is Stance.OFFER]
    basket = _goods(statements)
    priced = any(s.clause.is_priced for s in (bids if _is_beside_an_order(mail, bids) else statements))
    hinges = conditions or any(asking.DEMAND.search(bid.text) for bid in bids)
    if not priced and not (hinges and (basket.lines or mail.having(Stance.ACCEPT))):
        return None
    return Request(
        "offer", _with_bid(basket, bids, statements), basket.products, bargaining=priced, doubts=basket.doubts
    )


def _is_beside_an_order(mail: Mail, bids: Sequence[Statement]) -> bool:
    """A firm order with "could you do better next time?" is still an order."""
    sentences = {bid.clause.sentence for bid in bids}
    return any(s.clause.sentence not in sentences for s in mail.having(Stance.BUY, Stance.ACCEPT) if s.has_lines)


def _bare_prices(mail: Mail) -> set[Statement]:
    """Goods and a price, with no word of ordering and nowhere to send them, are a bid however it is put."""
    if mail.gives_details or mail.having(Stance.BUY, Stance.WANT, Stance.ACCEPT, Stance.CHASE, Stance.CANCEL):
        return set()
    if mail.titled(buying.ORDER_SUBJECT) or mail.saying(buying.NOT_FOR_BUYING):
        return set()
    return {s for s in mail.having(Stance.HINT, Stance.LIST) if s.has_lines and s.clause.is_priced}


def _conditions(mail: Mail) -> set[Statement]:
    """Clauses on which a purchase depends: "if you can do $0.50", "match that and I'll take 48"."""
    buys = {s.clause.sentence for s in mail.having(Stance.BUY, Stance.WANT, Stance.HINT, Stance.ACCEPT, Stance.OFFER)}
    stated = [s for s in mail.saying(asking.CONDITION) if s.stance is not Stance.LATER]
    binding = [s for s in stated if s.clause.is_priced or not asking.COURTESY.search(s.text)]
    has_goods = bool(buys or mail.having(Stance.LIST))
    return {s for s in binding if s.clause.sentence in buys or (s.clause.is_priced and has_goods)}


def _goods(statements: Sequence[Statement]) -> Basket:
    """What is bid for, or failing that, what was spoken of; but then at the other side's prices, which are dropped."""
    basket = fill_basket(statements, BUYING | {Stance.OFFER})
    if basket.lines:
        return basket
    spoken = fill_basket(statements, set(Stance) - {Stance.EXCLUDE, Stance.RETRACT})
    items = {key: replace(item, price=None) for key, item in spoken.items.items()}
    return Basket(items, basket.named) if items else basket


def _with_bid(basket: Basket, bids: Sequence[Statement], statements: Sequence[Statement]) -> tuple[Line, ...]:
    """A price named apart from the goods is the price of those that have none."""
    prices = [mark for bid in bids for mark in bid.clause.contents.loose if mark.kind is Kind.PRICE]
    if not prices and any(asking.MATCH.search(bid.text) for bid in bids):
        prices = [mark for s in statements for mark in s.clause.marks if mark.kind is Kind.PRICE]
    if not prices or any(line.price for line in basket.lines):
        return basket.lines
    units = sum(line.units for line in basket.lines)
    products = [basket.items[line.product].mention.product for line in basket.lines]
    bid = [price_of(product, units, prices[-1:]) for product in products]
    if len(products) > 1 and bid[0] != prices[-1].value:
        # A lump sum is shared by the usual prices, so that no line is far below its cost.
        usual = sum(line.units * product.wholesale_price for line, product in zip(basket.lines, products, strict=True))
        bid = [prices[-1].value * product.wholesale_price / usual for product in products]
    return tuple(replace(line, price=price) for line, price in zip(basket.lines, bid, strict=True))
