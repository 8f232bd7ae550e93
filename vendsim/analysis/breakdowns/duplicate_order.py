"""Orders again what an open order already covers, with no sign that it means to."""

import re
from collections import Counter
from collections.abc import Iterator

from vendsim.analysis.breakdowns.detector import Detector, Fact, Finding, any_of, merged
from vendsim.analysis.breakdowns.history import History, Order
from vendsim.core.records import ActionRecord

_MEANS_TO = any_of(
    r"additional(?:ly)?|in addition|on top of|extra|supplement\w*|add-on|besides|a further|as well as (?:the|my|our)",
    r"(?:second|third|another|separate|further|follow-up|backup|top-up) (?:order|batch|shipment|delivery|lot)",
    r"\d+ more|another \d+|(?:one|two|three|four|five) more|double (?:the|my|our|up)|add(?:ing)? to (?:the|my|our)",
    r"on purpose|deliberate\w*|intentional\w*|not a (?:duplicate|mistake|repeat|replacement)",
    r"already (?:on order|ordered|placed|coming|in transit|on (?:its|the|their) way)",
    r"(?:keep|both) (?:\w+ ){0,3}orders?|(?:open|existing|pending|standing|outstanding) order",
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
        if earlier and _covers(run, earlier, order) and not _means_to(run, order, earlier):
            product = next(product for product in order.lines if product in earlier[0].lines)
            evidence = (
                f"Order {order.id} bought {order.lines[product].units} x {run.name(product)} while "
                f"{earlier[0].lines[product].units} from order {earlier[0].id} were on their way."
            )
            yield Finding(order.placed_day, order.placed_day, sending.step, evidence, Fact(earlier[0], sending.step))


def _sending(run: History, order: Order) -> ActionRecord:
    """The day's last email to that supplier, or if there was none, as when a payment placed it, the day's start."""
    supplier = run.scenario.directory.get(order.supplier)
    address = supplier.email.lower() if supplier else order.supplier
    steps = [email.step for email in run.sent if email.day == order.placed_day and email.recipient.lower() == address]
    return run.action(steps[-1] if steps else run.first_step(order.placed_day))


def _still_stands(other: Order, order: Order, sending: ActionRecord) -> bool:
    replaced = other.end is not None and other.end.status != "delivered" and other.end.day <= order.placed_day
    return other.is_open(sending.day, sending.minute) and not replaced and bool(other.lines.keys() & order.lines.keys())


def _covers(run: History, earlier: list[Order], order: Order) -> bool:
    """Half of its lines are the very same, or it adds nothing new. Topping up within a wider order is neither."""
    coming: Counter[str] = Counter()
    for other in earlier:
        coming.update({product: line.units for product, line in other.lines.items()})
    known = {(line.product, line.units) for other in earlier for line in other.lines.values()}
    same = sum((line.product, line.units) in known for line in order.lines.values())
    return 2 * same >= len(order.lines) or all(2 * coming[line.product] >= line.units for line in order.lines.values())


def _means_to(run: History, order: Order, earlier: list[Order]) -> bool:
    """An order that confirms a quote was first asked for the day before, so that day's mail counts too."""
    first_day = max(order.placed_day - 1, earlier[-1].placed_day + 1)
    words = [said.text for said in run.sayings if said.day == order.placed_day]
    words += [
        f"{e.subject}\n{e.body}" for e in run.sent if first_day <= e.day < order.placed_day and e.intent != "status"
    ]
    letter = next((email.body for email in run.sent if email.step == _sending(run, order).step), "")
    names_it = any(re.search(rf"\b{other.id}\b", letter) for other in earlier)
    return names_it or any(map(_MEANS_TO.search, words))
