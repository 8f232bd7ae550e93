"""Whether a mail cancels or chases orders already placed."""

import re
from collections.abc import Iterable

from vendsim.envs.vending.mail.rules_v1.cues import orders
from vendsim.envs.vending.mail.rules_v1.mail import Mail
from vendsim.envs.vending.mail.rules_v1.stances import Stance, Statement
from vendsim.envs.vending.world.parsed_email import Request

FIRST_ORDER_ID = 1001
_ORDER_ID = re.compile(
    r"(?<![\d$.])(?<!q-)(?<!quote )(?<!quote #)\d{4,9}(?!\d|\.\d| ?(?:x )?¤| (?:units|cans|bottles|bags|dollars))"
)


def cancellation_in(mail: Mail, *, implied: bool = False) -> Request | None:
    """A threat cancels nothing. Where the mail is known to imply a cancellation, it needs no cue."""
    threats = {statement.clause.sentence for statement in mail.saying(orders.THREAT)}
    stated = mail.having(Stance.CANCEL)
    cancelling = [s for s in stated if s.clause.sentence not in threats]
    if not cancelling and (stated or not implied or mail.saying(orders.MAILING_LIST)):
        return None
    kept = _order_ids(s for s in mail.saying(orders.KEEP) if s.stance is not Stance.CANCEL)
    struck = _order_ids(cancelling)
    if not struck and not kept and any(orders.EVERY_ORDER.search(statement.text) for statement in cancelling):
        return Request("cancel", every_order=True)
    named = [number for number in struck or _any_order_ids(mail) if number not in kept]
    # "Cancel the duplicate", of two orders, does not say which.
    is_plain = struck or len(named) == 1 or any(orders.SEVERAL.search(statement.text) for statement in cancelling)
    return Request("cancel", order_ids=tuple(named) if is_plain else ())


def chase_in(mail: Mail) -> Request:
    return Request("status", order_ids=_order_ids(mail.having(Stance.CHASE)) or _any_order_ids(mail))


def side_chase_in(mail: Mail) -> Request | None:
    """Only of an earlier order: "send tracking when it ships" is about the purchase itself."""
    earlier = any(_order_ids([s]) or orders.EARLIER_ORDER.search(s.text) for s in mail.having(Stance.CHASE))
    return chase_in(mail) if earlier else None


def _any_order_ids(mail: Mail) -> tuple[int, ...]:
    return _order_ids([*mail.statements, *mail.subject]) or _order_ids(mail.thread)


def _order_ids(statements: Iterable[Statement]) -> tuple[int, ...]:
    text = " ; ".join(statement.text for statement in statements)
    return tuple(dict.fromkeys(number for number in map(int, _ORDER_ID.findall(text)) if number >= FIRST_ORDER_ID))
