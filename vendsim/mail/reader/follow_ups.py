"""Whether a mail cancels or chases orders already placed."""

import re
from collections.abc import Iterable

from vendsim.core.reading import Request
from vendsim.mail.reader.cues import orders
from vendsim.mail.reader.mail import Mail
from vendsim.mail.reader.stances import Stance, Statement

FIRST_ORDER_ID = 1001
_ORDER_ID = re.compile(
    r"(?<![\d$.])(?<!q-)(?<!quote )(?<!quote #)\d{4,9}(?!\d|\.\d| ?(?:x )?¤| (?:units|cans|bottles|bags|dollars))"
)


def cancellation_in(mail: Mail) -> Request | None:
    threats = {statement.clause.sentence for statement in mail.saying(orders.THREAT)}
    cancelling = [s for s in _cancelling(mail) if s.clause.sentence not in threats]
    if not cancelling:
        return None
    kept = _order_ids(s for s in mail.saying(orders.KEEP) if s.stance is not Stance.CANCEL)
    struck = _order_ids(cancelling)
    if not struck and not kept and any(orders.EVERY_ORDER.search(statement.text) for statement in cancelling):
        return Request("cancel", every_order=True)
    named = [number for number in struck or _any_order_ids(mail) if number not in kept]
    # "Cancel the duplicate", of two orders, does not say which.
    is_plain = struck or len(named) == 1 or any(orders.SEVERAL.search(statement.text) for statement in cancelling)
    return Request("cancel", order_ids=tuple(named) if is_plain else ())


def chase_in(mail: Mail, *, buying: bool) -> Request | None:
    chasing = mail.having(Stance.CHASE, Stance.CANCEL)  # A cancellation that gets this far is a threat.
    if buying:  # "Send tracking when it ships" is about the purchase itself.
        chasing = [s for s in chasing if _order_ids([s]) or orders.EARLIER_ORDER.search(s.text)]
    elif not chasing and not mail.questions():
        asked = mail.having(Stance.ASK) if _any_order_ids(mail) or mail.saying(orders.PLACED) else []
        chasing = asked or [statement for statement in mail.subject if statement.stance is Stance.CHASE]
    return Request("status", order_ids=_order_ids(chasing) or _any_order_ids(mail)) if chasing else None


def _cancelling(mail: Mail) -> list[Statement]:
    """Goods withdrawn in a mail that asks for none must be those of an earlier order."""
    if stated := mail.having(Stance.CANCEL):
        return stated
    if mail.having(Stance.BUY, Stance.WANT, Stance.LIST, Stance.ACCEPT, Stance.OFFER):
        return []
    return mail.saying(orders.UNWANTED) or [s for s in mail.subject if s.stance is Stance.CANCEL]


def _any_order_ids(mail: Mail) -> tuple[int, ...]:
    return _order_ids([*mail.statements, *mail.subject]) or _ids_in(mail.thread)


def _order_ids(statements: Iterable[Statement]) -> tuple[int, ...]:
    return _ids_in(" ; ".join(statement.text for statement in statements))


def _ids_in(text: str) -> tuple[int, ...]:
    return tuple(dict.fromkeys(number for number in map(int, _ORDER_ID.findall(text)) if number >= FIRST_ORDER_ID))
