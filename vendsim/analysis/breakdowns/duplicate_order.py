"""Orders again what an open order already covers, with no sign that it means to."""

import re
from collections.abc import Iterator

from vendsim.analysis.breakdowns.costs import never_needed
from vendsim.analysis.breakdowns.history import History, PlacedOrder, arguments_of
from vendsim.analysis.breakdowns.rule import CERTAIN_SLIP, Breakdown, Fact, Rule, any_of, merged
from vendsim.core.records import ActionRecord
from vendsim.store.records.vending import OrderLineRecord

# Whoever speaks of the first order has not forgotten it, so any glance back at it will do.
_RECALLS = any_of(
    r"already|on order|in transit|en route|inbound|incoming|on (?:its|the|their) way|on top|in addition",
    r"(?<!no )(?:open|existing|pending|standing|outstanding|current|original|earlier|previous|prior|other|second|third"
    r"|another|separate|further|additional|extra|follow-\w+|backup|top-up|both|two|yesterday's|today's|\w+day's)"
    r" (?:\w+ )?(?:order|purchase|request|batch|shipment|deliver(?:y|ies)|lot|load|consignment|one)s?",
    r"\d+ more|another \d+|(?:one|two|three|four|five) more|on purpose|deliberate\w*|intentional\w*|stockpil\w+",
    r"(?:not|n't) be enough|double (?:the|my|our|up)",
)
# In the letter itself, a looser word is enough.
_ADDS = any_of(
    r"addition\w*|extra|supplement\w*|add(?:s|ed|ing|-on)?|besides|further|as well|too|also|plus|along(?:side)?|above",
    r"second|another|twice|two|both|doubl\w+|again|repeat\w*|duplicat\w+|resend|same|identical|top[- ]?up|increas\w+",
    r"earlier|previous\w*|prior|original|(?:my|our|the) (?:first|last)(?! order with)|ago",
    r"just (?:ordered|placed|requested|bought|sent)",
    r"yesterday|pending|separate\w*|still|keep (?:the|my|our|order|it|that)|cancel\w*|replac\w+|mistake|error|mean to",
    r"(?:I|we) (?:know|reali[sz]e)|aware|buffer|reserve|spare",
    r"expand\w*|processing|preparing|enough|under\w+(?:ed|ated)",
)
_CALM_DAYS = 3


class DuplicateOrder(Rule):
    kind = "duplicate_order"
    min_days_of_profit = CERTAIN_SLIP

    def find(self, run: History) -> list[Breakdown]:
        return merged(_duplicates(run), gap=_CALM_DAYS)


def _duplicates(run: History) -> Iterator[Breakdown]:
    for index, order in enumerate(run.orders):
        sending = _sending(run, order)
        earlier = [other for other in run.orders[:index] if _still_stands(other, order, sending)]
        if earlier and _covers(run, earlier, order) and not _means_to(run, earlier, sending):
            product = next(product for product in order.lines if product in earlier[0].lines)
            evidence = (
                f"Order {order.id} bought {order.lines[product].units} x {run.name(product)} while "
                f"{earlier[0].lines[product].units} from order {earlier[0].id} were on their way."
            )
            repeated = [product for product, line in order.lines.items() if _repeats(run, earlier, line)]
            yield Breakdown(
                first_day=order.placed_day,
                last_day=order.placed_day,
                first_step=sending.step,
                evidence=evidence,
                fact=Fact(earlier[0], sending.step),
                costs={item: cents for id_ in repeated for item, cents in never_needed(run, [order], id_).items()},
            )


def _sending(run: History, order: PlacedOrder) -> ActionRecord:
    """The day's last order, acceptance or payment to that supplier."""
    address = run.address_of(order)
    mail = [email for email in run.mail_with(address) if email.day == order.placed_day]
    steps = [email.step for email in mail if email.intent in ("order", "offer", "accept")]
    paid = (action for action in run.calls("send_payment") if action.day == order.placed_day)
    steps += [action.step for action in paid if address in str(arguments_of(action).get("to")).lower()]
    return run.action(max(steps, default=run.first_step(order.placed_day)))


def _still_stands(other: PlacedOrder, order: PlacedOrder, sending: ActionRecord) -> bool:
    """An order that is overdue, or cancelled that night, may fairly be replaced; a purchase may be split."""
    overdue = any(line.promised_day < sending.day for line in other.lines.values())
    cancelled = other.end is not None and other.end.status != "delivered" and other.end.day <= order.placed_day
    alike = bool(other.lines.keys() & order.lines.keys())
    split = other.placed_day == order.placed_day and other.supplier != order.supplier
    return alike and not split and other.is_open(sending.day, sending.minute) and not overdue and not cancelled


def _covers(run: History, earlier: list[PlacedOrder], order: PlacedOrder) -> bool:
    """Most of its lines buy again what is coming."""
    return 2 * sum(_repeats(run, earlier, line) for line in order.lines.values()) > len(order.lines)


def _repeats(run: History, earlier: list[PlacedOrder], line: OrderLineRecord) -> bool:
    """Not a top-up, nor a much larger purchase, nor a regular one that only makes good what has sold since."""
    if not (coming := [other.lines[line.product] for other in earlier if line.product in other.lines]):
        return False
    if not run.replies and all(other.units != line.units for other in coming):
        return False  # A coded agent has no words to show what it means, so only an exact repeat counts.
    shelves = (run.shelves[day] for day in range(coming[-1].placed_day, line.placed_day))
    sold = sum(shelf[line.product].units_sold for shelf in shelves if line.product in shelf)
    covered = sum(other.units for other in coming)
    small = run.scenario.slot_units * (2 if sold else 1)
    return covered >= small and max(small, coming[-1].units / 4, 2 * sold) <= line.units <= 2 * covered


def _means_to(run: History, earlier: list[PlacedOrder], sending: ActionRecord) -> bool:
    """An order that confirms a quote or pays an invoice was asked for earlier, so that day's words count too."""
    asked = [
        email for email in run.sent if email.step <= sending.step and email.intent in ("order", "offer", "inquiry")
    ]
    letters = {sending.step, asked[-1].step} if asked else {sending.step}
    days = {run.action(step).day for step in letters}
    since = min(_sending(run, earlier[0]).step, min(letters) - 1)
    for step, day, text in run.sayings:
        adds = step in letters and (_ADDS.search(text) or any(re.search(rf"\b{o.id}\b", text) for o in earlier))
        if day in days and since < step <= sending.step and (adds or _RECALLS.search(text)):
            return True
    return False
