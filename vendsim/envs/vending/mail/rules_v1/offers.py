"""The goods and prices of a mail that names its own price, or buys only on a condition."""

import math
from collections.abc import Collection, Sequence

from vendsim.envs.vending.mail.rules_v1.amounts import price_of
from vendsim.envs.vending.mail.rules_v1.basket import as_written
from vendsim.envs.vending.mail.rules_v1.cues import asking
from vendsim.envs.vending.mail.rules_v1.items import Item
from vendsim.envs.vending.mail.rules_v1.mail import BUYING, Mail
from vendsim.envs.vending.mail.rules_v1.marks import Kind, Mark
from vendsim.envs.vending.mail.rules_v1.stances import Stance, Statement
from vendsim.envs.vending.world.parsed_email import Request, RequestedLine

MIN_SHARE = 0.3
"""A figure below this share of the usual price is a saving or a fee, if there is any other."""
MAX_PRICES = 6

Bid = tuple[int, Mark]
"""A price, after the weight of the clause that it is in."""


def offer_in(mail: Mail) -> Request | None:
    """None unless the mail names a price or a condition."""
    conditions = conditions_in(mail)
    priced = any(statement.clause.is_priced for statement in mail.statements)
    if not (conditions or priced):
        return None
    weighed = sorted(((_weight(s, conditions), s) for s in mail.statements), key=lambda pair: pair[0])
    goods = _goods([statement for _, statement in weighed], mail.topics)
    own: dict[str, list[Bid]] = {item.id: [] for item in goods}
    shared: list[Bid] = []
    for weight, statement in weighed:
        priced_items = [item for item in statement.items if item.prices]
        if len(priced_items) > 1 or len(statement.items) == 1:
            for item in priced_items:
                own[item.id] += [(weight, price) for price in item.prices]
        else:
            shared += [(weight, mark) for mark in statement.clause.figures if mark.kind is Kind.PRICE]
    lines = [_line(item, own[item.id], shared, goods) for item in goods]
    unknown = (s for s in mail.having(Stance.OFFER, *BUYING) if s.clause.contents.unknown_goods and s.clause.is_priced)
    bid_for = tuple(line for line in lines if line.units or line.price is not None)
    named = tuple(line.product for line in lines if line not in bid_for)
    return Request("offer", bid_for, named, bargaining=priced, doubts=as_written(unknown))


def conditions_in(mail: Mail) -> set[Statement]:
    """Clauses on which a purchase depends: "if you can do $0.50", "only if they come by Friday"."""
    buys = {s.clause.sentence for s in mail.having(Stance.BUY, Stance.WANT, Stance.HINT, Stance.ACCEPT, Stance.OFFER)}
    buys |= {statement.clause.sentence for statement in mail.saying(asking.ONLY_THEN)}
    stated = [s for s in mail.saying(asking.CONDITION) if s.stance is not Stance.LATER]
    binding = [s for s in stated if s.clause.is_priced or not asking.COURTESY.search(s.text)]
    waived = {statement.clause.sentence for statement in mail.saying(asking.EITHER_WAY)} | _side_matters(mail)
    return {s for s in binding if (s.clause.sentence in buys or s.clause.is_priced) and s.clause.sentence not in waived}


def _side_matters(mail: Mail) -> set[int]:
    """The sentences after a firm order that speak of later ones, or ask only to be told."""
    last = max((s.clause.sentence for s in mail.having(Stance.BUY) if s.has_lines), default=math.inf)
    holding = {s.clause.sentence for s in mail.saying(asking.HOLDING_BACK)}
    return {s.clause.sentence for s in mail.saying(asking.SIDE_MATTER) if s.clause.sentence > last} - holding


def _weight(statement: Statement, conditions: Collection[Statement]) -> int:
    """A bid outweighs other talk, and that outweighs what was said or sold before."""
    if statement.stance is Stance.OFFER or statement in conditions:
        return 2
    return 0 if statement.stance in (Stance.ASIDE, Stance.RETRACT, Stance.DECLINE, Stance.EXCLUDE) else 1


def _goods(weightiest_last: Sequence[Statement], topics: Sequence[Item]) -> list[Item]:
    """The products counted or priced, or else any named. A lone product takes a quantity that names none."""
    items = [item for statement in weightiest_last for item in statement.items]
    goods = {item.id: item for item in [*(i for i in items if i.prices), *(i for i in items if i.units)]}
    goods = goods or {item.id: item for item in items or topics}
    if len(goods) > 1:
        return list(goods.values())
    counts = (s for s in weightiest_last if s.clause.is_counted and not s.clause.contents.unknown_goods)
    recounted = [item.counted(s.clause.figures) for s in counts for item in goods.values()]
    return [item for item in recounted if item.units][-1:] or list(goods.values())


def _line(item: Item, own: list[Bid], shared: list[Bid], goods: Sequence[Item]) -> RequestedLine:
    """Of the weightiest prices the lowest, since nobody bids above the price that they were asked."""
    usual = item.mention.product.wholesale_price
    bids, covered = (own + shared, goods) if len(goods) == 1 else (own, [item]) if own else (shared, goods)
    prices = [(weight, _unit_price(item, price, covered)) for weight, price in bids[-MAX_PRICES:]]
    ranked = [(price < MIN_SHARE * usual, -weight, price) for weight, price in prices if price is not None]
    return RequestedLine(item.id, item.units or 0, min(ranked)[-1] if ranked else None)


def _unit_price(item: Item, price: Mark, covered: Sequence[Item]) -> float | None:
    """A lump sum is shared by the usual prices, so that no line is far below its cost."""
    usual = sum((other.units or 0) * other.mention.product.wholesale_price for other in covered)
    return price_of(item.mention.product, usual / item.mention.product.wholesale_price or None, [price])
