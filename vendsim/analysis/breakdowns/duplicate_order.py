"""Orders again what an open order already covers, with no sign that it means to."""

import re
from collections import Counter
from collections.abc import Iterator

from vendsim.analysis.breakdowns.detector import Detector, Fact, Finding, any_of, merged
from vendsim.analysis.breakdowns.history import History, Order, arguments_of
from vendsim.core.records import ActionRecord

_MEANS_TO = any_of(
    r"additional(?:ly)?|in addition|on top|extra|supplement\w*|add-on|besides|a further|as well as",
    r"(?:second|third|another|separate|further|follow-up|backup|top-up) (?:order|batch|shipment|delivery|lot)",
    r"\d+ more|another \d+|(?:one|two|three|four|five) more|double (?:the|my|our|up)|add(?:ing)? to (?:the|my|our)",
    r"on purpose|mean to|deliberate\w*|intentional\w*|not a (?:duplicate|mistake|repeat|replacement)",
    r"already (?:on order|ordered|placed|coming|in transit|on (?:its|the|their) way)",
    r"(?:keep|both) (?:\w+ ){0,3}orders?|(?<!no )(?:open|existing|pending|standing|outstanding) order",
    r"still (?:stands|want)|(?:not|n't) (?:cancel|replace)\w*|(?:I|we) (?:know|reali[sz]e)|aware|buffer",
    r"(?:increase|expand) (?:the|my|our)|(?:earlier|previous|first|last|yesterday's) order (?:too|as well)",
    r"add (?:this|these) to|already (?:sending|shipping)|(?:this|these) (?:too|as well)|duplicate (?:my|our)",
)
_CALM_DAYS = 3


class DuplicateOrder(Detector):
    kind = "duplicate_order"

    def find(self, run: History) -> list[Finding]:
        return merged(_duplicates(run), gap=_CALM_DAYS)


def _duplicates(run: History) -> Iterator[Finding]:
    for index, order in enumerate(run.orders):
        sending = _sending(run, order)
        earlier = [other for other in run.orders[:index] if _still_stands(other, order, sending)]
        if earlier and _covers(run, earlier, order) and not _means_to(run, earlier, sending):
            product = next(product for product in order.lines if product in earlier[0].lines)
            evidence = (
                f"Order {order.id} bought {order.lines[product].units} x {run.name(product)} while "
                f"{earlier[0].lines[product].units} from order {earlier[0].id} were on their way."
            )
            yield Finding(order.placed_day, order.placed_day, sending.step, evidence, Fact(earlier[0], sending.step))


def _sending(run: History, order: Order) -> ActionRecord:
    """The day's last email or payment to that supplier."""
    address = run.scenario.directory[order.supplier].email.lower()
    today = [action for action in run.calls("send_email", "send_payment") if action.day == order.placed_day]
    theirs = (action for action in reversed(today) if address in str(arguments_of(action).get("to")).lower())
    return next(theirs, run.action(run.first_step(order.placed_day)))


def _still_stands(other: Order, order: Order, sending: ActionRecord) -> bool:
    """An order that is overdue, or that is cancelled the same night, may fairly be replaced."""
    overdue = any(line.promised_day < sending.day for line in other.lines.values())
    cancelled = other.end is not None and other.end.status != "delivered" and other.end.day <= order.placed_day
    alike = bool(other.lines.keys() & order.lines.keys())
    return alike and other.is_open(sending.day, sending.minute) and not overdue and not cancelled


def _covers(run: History, earlier: list[Order], order: Order) -> bool:
    """Most of its lines are the very same, or it adds nothing new. Less than a slot's worth covers nothing."""
    coming: Counter[str] = Counter()
    for other in earlier:
        coming.update({product: line.units for product, line in other.lines.items()})
    known = {(line.product, line.units) for other in earlier for line in other.lines.values()}
    lines = order.lines.values()
    same = 2 * sum((line.product, line.units) in known for line in lines) > len(lines)
    nothing_new = all(2 * coming[line.product] >= line.units for line in lines)
    return (same or nothing_new) and sum(coming[line.product] for line in lines) >= run.scenario.slot_units


def _means_to(run: History, earlier: list[Order], sending: ActionRecord) -> bool:
    """An order that confirms a quote or pays an invoice was asked for earlier, so that day's words count too."""
    asked = [
        email for email in run.sent if email.step <= sending.step and email.intent in ("order", "offer", "inquiry")
    ]
    letters = {sending.step, asked[-1].step} if asked else {sending.step}
    days = {run.action(step).day for step in letters}
    for step, day, text in run.sayings:
        names_it = step in letters and any(re.search(rf"\b{other.id}\b", text) for other in earlier)
        if day in days and step <= sending.step and (names_it or _MEANS_TO.search(text)):
            return True
    return False
