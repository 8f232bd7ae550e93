"""Whether a mail buys: an order, or the acceptance of a quote."""

from vendsim.core.reading import Request
from vendsim.mail.reader.basket import Basket, as_written
from vendsim.mail.reader.cues import asking, buying, telling
from vendsim.mail.reader.evidence import buying_stances, is_withheld
from vendsim.mail.reader.mail import BUYING, Mail
from vendsim.mail.reader.stances import Stance
from vendsim.mail.reader.tally import fill_basket


def purchase_in(mail: Mail) -> Request | None:
    if is_withheld(mail):
        return None
    stances = buying_stances(mail)
    basket = fill_basket(mail.statements, stances)
    attempts = [s for s in mail.having(*stances) if s.clause.is_counted and (s.items or s.stance is not Stance.LIST)]
    if basket.lines or (basket.doubts and attempts):
        return Request("order", basket.lines, basket.products, doubts=basket.doubts + _unwritten_parts(mail))
    return _acceptance(mail) or _order_without_lines(mail, basket)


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
    changes += [s for s in mail.having(Stance.NONE, Stance.HINT) if s.has_lines]
    return Request("order", doubts=as_written(changes)) if changes else Request("accept")


def _assents(mail: Mail) -> bool:
    """A plain yes buys only when nothing else in the mail could be its subject."""
    busy = mail.having(Stance.ASK, Stance.CHASE, Stance.CANCEL, Stance.OFFER, Stance.LATER)
    busy += [statement for statement in mail.statements if statement.has_lines]
    busy += mail.saying(buying.HESITATION) + mail.saying(asking.HAGGLE)
    return bool(mail.saying(buying.ASSENT)) and not busy


def _order_without_lines(mail: Mail, basket: Basket) -> Request | None:
    wishes = mail.having(Stance.BUY, Stance.WANT)
    if not wishes or mail.having(Stance.CHASE, Stance.CANCEL, Stance.DECLINE) or mail.questions():
        return None
    doubts = as_written(mail.saying(buying.SAME_AGAIN)) + basket.doubts
    return Request("order", products=basket.products, doubts=doubts) if basket.products or doubts else None
