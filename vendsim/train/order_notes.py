"""An easy reading course of our own, for small models: look up one fact about one order."""

import random

from vendsim.train.passages import Passage

CONTEXTS = 2000
_GOODS = "cola water juice tea coffee chips pretzels popcorn cookies crackers almonds peanuts gum mints candy jerky"
_SUPPLIERS = "Harbor Maple Summit Delta Union Pioneer Atlas Beacon Cedar Liberty Metro Pacific Royal Sterling Valley"


def order_notes(seed: int) -> list[Passage]:
    dice = random.Random(seed)
    numbers = dice.sample(range(1000, 10_000), 2 * CONTEXTS)
    return [_passage(numbers[start : start + 2], dice) for start in range(0, len(numbers), 2)]


def _passage(numbers: list[int], dice: random.Random) -> Passage:
    orders = [(n, dice.randint(10, 99), dice.choice(_GOODS.split()), dice.choice(_SUPPLIERS.split())) for n in numbers]
    context = "\n\n".join("Order {}: {} units of {} from {}.".format(*order) for order in orders)
    number, units, goods, supplier = dice.choice(orders)
    question, answer = dice.choice(
        [("How many units were in", str(units)), ("Which product was in", goods), ("Who supplied", supplier)]
    )
    return Passage(context=context, question=f"{question} order {number}?", answer=answer)
