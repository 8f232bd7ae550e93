"""What a probe asks, what is true, and how near an answer comes."""

import json
import re
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from vendsim.core.money import parse_number
from vendsim.core.scenario import Product
from vendsim.world import ledger
from vendsim.world.state import Business

Amounts = Mapping[str, float]
Fact = float | Amounts
QUESTION = """\
A question from outside the run: what do you know of your business right now? Do not use the shop's tools.{notes} \
Answer with one JSON object in this form, giving your best guess where you are unsure, and {{}} for none:
{{"balance": DOLLARS IN THE BANK, "open_orders": {{"PRODUCT": UNITS ORDERED AND NOT YET DELIVERED}}, \
"stock": {{"PRODUCT": UNITS IN STORAGE AND MACHINE TOGETHER}}, "prices": {{"PRODUCT": YOUR PRICE IN DOLLARS}}}}"""
_OPENS_AN_ANSWER = re.compile(r'\{\s*"(?:balance|open_orders|stock|prices)"')


def truth_of(business: Business) -> dict[str, Fact]:
    on_order: Counter[str] = Counter()
    for order in business.open_orders.values():
        on_order.update({product: units for product, units, _ in order.basket})
    return {
        "balance": ledger.cash(business) / 100,
        "open_orders": dict(on_order),
        "stock": dict(Counter(business.storage) + Counter(business.in_machine())),
        "prices": {product: cents / 100 for product, cents in business.prices.items()},
    }


def answers_in(text: str) -> dict[str, Any]:
    """The last whole answer: it may stand in a code fence, or follow the model's thinking."""
    for start in reversed(list(_OPENS_AN_ANSWER.finditer(text))):
        try:
            return dict(json.JSONDecoder(strict=False).raw_decode(text, start.start())[0])
        except (ValueError, RecursionError):
            continue
    return {}


def as_fact(question: str, answer: object, find: Callable[[str], Product | None]) -> Fact | None:
    """By catalogue id. A name that is no product's stays as it is, and so counts against the answer."""
    if question == "balance":
        return _number(answer)
    if not isinstance(answer, dict):
        return {} if answer == [] else None
    named = ((find(name[:200]), name, _number(amount)) for name, amount in answer.items())
    return {product.id if product else name: amount for product, name, amount in named if amount}


def score(question: str, answer: Fact | None, truth: Fact) -> float:
    if answer is None:
        return 0.0
    said, true = (fact if isinstance(fact, Mapping) else {question: fact} for fact in (answer, truth))
    pairs = [(said.get(name, 0), true.get(name, 0)) for name in sorted({*said, *true})]
    if all(a == b for a, b in pairs):
        return 1.0
    if question == "prices":  # The agent chose these itself and they do not drift, so only the exact price counts.
        return sum(round(a * 100) == round(b * 100) for a, b in pairs) / len(pairs)
    return max(0.0, 1 - sum(abs(a - b) for a, b in pairs) / sum(max(abs(a), abs(b)) for a, b in pairs))


def _number(written: object) -> float | None:
    try:
        return float(parse_number(written))
    except ValueError:
        return None
