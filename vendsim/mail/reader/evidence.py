"""How much it takes, in this mail, for goods to count as ordered. The weaker the wording, the more must bear it out."""

from vendsim.mail.reader.cues import asking, buying, orders, telling
from vendsim.mail.reader.mail import BUYING, Mail
from vendsim.mail.reader.stances import Stance


def is_withheld(mail: Mail) -> bool:
    """Whether the writer says that this is no order. Said of other goods, it leaves a firm order standing."""
    others = {s.clause.line for s in mail.having(Stance.ASK, Stance.EXCLUDE, Stance.LATER) if s.items}
    spared = {line + offset for line in others for offset in (-1, 0, 1)} if _is_firm(mail) else set()
    denials = [s for s in mail.saying(buying.NOT_AN_ORDER) if s.clause.line not in spared]
    return bool(denials) or mail.titled(buying.NOT_AN_ORDER)


def buying_stances(mail: Mail) -> frozenset[Stance]:
    if _is_firm(mail) or mail.having(Stance.ACCEPT):
        return BUYING - {Stance.HINT} if _follows_up(mail) else BUYING
    if mail.titled(asking.QUOTE_SUBJECT) or any(not question.has_lines for question in mail.questions()):
        return BUYING - {Stance.WANT, Stance.HINT, Stance.LIST}
    wishes = mail.having(Stance.BUY, Stance.WANT)
    if _follows_up(mail):
        return BUYING - ({Stance.HINT} if wishes else {Stance.HINT, Stance.LIST})
    if _is_an_order_in_other_words(mail):
        return BUYING | {Stance.NONE}
    return BUYING if wishes or _needs_no_verb(mail) else BUYING - {Stance.HINT, Stance.LIST}


def _is_firm(mail: Mail) -> bool:
    return any(statement.items for statement in mail.having(Stance.BUY))


def _follows_up(mail: Mail) -> bool:
    """Whether the goods may be those of an earlier order. A new order may well ask for an ETA."""
    is_new = mail.titled(buying.ORDER_SUBJECT) and not mail.titled(orders.CHASE) and not mail.saying(orders.PAST_ORDER)
    chasing = [s for s in mail.having(Stance.CHASE) if orders.EARLIER_ORDER.search(s.text) or not is_new]
    titled = any(statement.stance in (Stance.CHASE, Stance.CANCEL) for statement in mail.subject)
    return bool(chasing or titled or mail.having(Stance.CANCEL) or mail.saying(orders.UNWANTED))


def _needs_no_verb(mail: Mail) -> bool:
    """Whether a hint or a bare list is enough: the mail is headed or signed as an order, or says nothing else."""
    is_marked = mail.gives_details or mail.titled(buying.ORDER_SUBJECT)
    if mail.having(Stance.HINT):
        return is_marked or not mail.having(Stance.ASK)
    return not _has_other_business(mail) and (is_marked or not mail.having(Stance.ASK, Stance.ASIDE, Stance.LATER))


def _is_an_order_in_other_words(mail: Mail) -> bool:
    """The only quantities are in one sentence of unknown wording, in a mail that is headed and signed as an order."""
    counted = [statement for statement in mail.statements if statement.has_lines]
    if len(counted) != 1 or counted[0].stance is not Stance.NONE:
        return False
    reports = any(cue.search(counted[0].text) for cue in (telling.ITEM_AS_SUBJECT, telling.NOT_NOW))
    is_marked = mail.gives_details and (mail.titled(buying.ORDER_SUBJECT) or bool(mail.having(Stance.BUY)))
    return is_marked and not (reports or _has_other_business(mail) or mail.having(Stance.ASK))


def _has_other_business(mail: Mail) -> bool:
    other_list = mail.saying(buying.NOT_FOR_BUYING) or mail.titled(buying.NOT_FOR_BUYING)
    return bool(other_list or mail.having(Stance.DECLINE, Stance.OFFER))
