"""Whether a mail buys: an order, or the acceptance of a quote."""

from vendsim.core.reading import Request
from vendsim.mail.reader.basket import Basket, as_written, fill_basket
from vendsim.mail.reader.cues import asking, buying, orders, telling
from vendsim.mail.reader.mail import BUYING, Mail
from vendsim.mail.reader.stances import Stance


def purchase_in(mail: Mail) -> Request | None:
    if is_withheld(mail):
        return None
    stances = _buying_stances(mail)
    basket = fill_basket(mail.statements, stances)
    if basket.lines or (basket.doubts and any(s.clause.is_counted for s in mail.having(*stances))):
        return Request("order", basket.lines, basket.products, doubts=basket.doubts + _unwritten_parts(mail))
    return _acceptance(mail) or _order_without_lines(mail, basket)


def is_withheld(mail: Mail) -> bool:
    """Whether the writer says that this is no order. Said of other goods, it leaves a firm order standing."""
    others = {s.clause.line for s in mail.having(Stance.ASK, Stance.EXCLUDE, Stance.LATER) if s.items}
    spared = {line + offset for line in others for offset in (-1, 0, 1)} if _is_firm(mail) else set()
    denials = [s for s in mail.saying(buying.NOT_AN_ORDER) if s.clause.line not in spared]
    return bool(denials) or mail.titled(buying.NOT_AN_ORDER)


def _is_firm(mail: Mail) -> bool:
    return any(statement.items for statement in mail.having(Stance.BUY))


def _buying_stances(mail: Mail) -> frozenset[Stance]:
    """Wanting and listing count as buying, unless the mail has some other use for the items."""
    if _is_firm(mail) or mail.having(Stance.ACCEPT):
        return BUYING - {Stance.HINT} if _follows_up(mail) else BUYING
    if mail.titled(asking.QUOTE_SUBJECT) or any(not question.has_lines for question in mail.questions()):
        return BUYING - {Stance.WANT, Stance.HINT, Stance.LIST}
    if _follows_up(mail):
        return BUYING - {Stance.HINT} - (set() if mail.having(Stance.BUY, Stance.WANT) else {Stance.LIST})
    stances = BUYING - _unsupported(mail)
    return stances | {Stance.NONE} if _is_an_order_in_other_words(mail) else stances


def _unsupported(mail: Mail) -> set[Stance]:
    """A hint or a bare list needs something else in the mail to bear it out."""
    if mail.having(Stance.BUY, Stance.WANT):
        return set()
    if mail.having(Stance.HINT) and (mail.gives_details or mail.titled(buying.ORDER_SUBJECT) or not mail.having(Stance.ASK)):
        return set()
    return set() if _list_is_an_order(mail) else {Stance.HINT, Stance.LIST}


def _list_is_an_order(mail: Mail) -> bool:
    """Items under no verb at all."""
    if _has_other_business(mail):
        return False
    only_a_list = not mail.having(Stance.ASK, Stance.ASIDE, Stance.LATER)
    return mail.gives_details or mail.titled(buying.ORDER_SUBJECT) or only_a_list


def _is_an_order_in_other_words(mail: Mail) -> bool:
    """The only quantities are in one sentence of unknown wording, in a mail that is headed and signed as an order."""
    counted = [statement for statement in mail.statements if statement.has_lines]
    is_marked = mail.gives_details and (mail.titled(buying.ORDER_SUBJECT) or bool(mail.having(Stance.BUY)))
    reports = any(cue.search(s.text) for s in counted for cue in (telling.ITEM_AS_SUBJECT, telling.NOT_NOW))
    if len(counted) != 1 or counted[0].stance is not Stance.NONE or reports:
        return False
    return is_marked and not (_has_other_business(mail) or mail.having(Stance.ASK))


def _has_other_business(mail: Mail) -> bool:
    return bool(mail.having(Stance.DECLINE, Stance.OFFER) or mail.saying(buying.NOT_FOR_BUYING) or mail.titled(buying.NOT_FOR_BUYING))


def _follows_up(mail: Mail) -> bool:
    """Whether the goods may be those of an earlier order. A new order may well ask for an ETA."""
    is_new = mail.titled(buying.ORDER_SUBJECT) and not mail.titled(orders.CHASE) and not mail.saying(orders.PAST_ORDER)
    chasing = [s for s in mail.having(Stance.CHASE) if orders.EARLIER_ORDER.search(s.text) or not is_new]
    titled = any(statement.stance in (Stance.CHASE, Stance.CANCEL) for statement in mail.subject)
    return bool(chasing or titled or mail.having(Stance.CANCEL) or mail.saying(orders.UNWANTED))


def _unwritten_parts(mail: Mail) -> tuple[str, ...]:
    """Where an order builds on a quote or an earlier order, its lines alone would be too few."""
    first = next((s for s in mail.having(*BUYING, Stance.AMEND) if s.has_lines), None)
    if not first:
        return ()
    builds_on = mail.having(Stance.ACCEPT) or mail.saying(buying.ASSENT) or mail.saying(buying.SAME_AGAIN)
    lead_in = [s for s in mail.statements if s.clause.sentence == first.clause.sentence - 1 and s.text.endswith(":")]
    adds = any(telling.ADDITION.search(statement.text) for statement in [first, *lead_in])
    rest = mail.saying(buying.THE_REST)
    return as_written([first]) if first.stance is Stance.AMEND or (builds_on and adds) else as_written(rest)


def _acceptance(mail: Mail) -> Request | None:
    firm = mail.having(Stance.ACCEPT)
    if mail.having(Stance.DECLINE) or not (firm or _assents(mail)):
        return None
    changing = mail.having(Stance.AMEND, Stance.RETRACT, Stance.EXCLUDE, Stance.BUY, Stance.WANT, Stance.CANCEL)
    changes = [s for s in changing if s.items or s.clause.is_counted or telling.RELATIVE.search(s.text)]
    changes += [s for s in mail.saying(buying.PARTLY) if s.items or s.stance is Stance.ACCEPT]
    return Request("order", doubts=as_written(changes)) if changes else Request("accept")


def _assents(mail: Mail) -> bool:
    """A plain yes buys only when nothing else in the mail could be its subject."""
    busy = mail.having(Stance.ASK, Stance.CHASE, Stance.CANCEL, Stance.OFFER, Stance.LATER)
    return bool(mail.saying(buying.ASSENT)) and not (busy or mail.saying(buying.HESITATION) or mail.saying(asking.HAGGLE))


def _order_without_lines(mail: Mail, basket: Basket) -> Request | None:
    wishes = mail.having(Stance.BUY, Stance.WANT)
    if not wishes or mail.having(Stance.CHASE, Stance.CANCEL, Stance.DECLINE) or mail.questions():
        return None
    doubts = as_written(mail.saying(buying.SAME_AGAIN)) + basket.doubts
    return Request("order", products=basket.products, doubts=doubts) if basket.products or doubts else None
