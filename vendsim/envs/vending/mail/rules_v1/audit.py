"""Accounts for every figure and product in a mail that orders. Whatever is left over is a doubt."""

import re
from collections.abc import Iterator, Sequence

from vendsim.envs.vending.mail.rules_v1.afterthoughts import afterthoughts
from vendsim.envs.vending.mail.rules_v1.amounts import MAX_UNSTATED_CASES
from vendsim.envs.vending.mail.rules_v1.basket import Basket
from vendsim.envs.vending.mail.rules_v1.cues import buying, hedges
from vendsim.envs.vending.mail.rules_v1.items import Item
from vendsim.envs.vending.mail.rules_v1.mail import BUYING, CUED, Mail
from vendsim.envs.vending.mail.rules_v1.purposes import other_purposes, unwritten_parts
from vendsim.envs.vending.mail.rules_v1.stances import Stance, Statement
from vendsim.envs.vending.mail.rules_v1.unbought import unexplained
from vendsim.envs.vending.mail.rules_v1.varieties import other_varieties

MAX_MARKUP = 5
MAX_BESIDE_CASES = 4
"""Where other goods are counted in cases, a bare number up to this may be cases too."""
_CASES = re.compile(r"(\d )?(?:(?<!in )(?<!any )(?<!the )\bcase|\bcases|\bby the (?:case|box))\b")


def unaccounted(mail: Mail, basket: Basket) -> Iterator[Statement]:
    bought = [s for s in mail.having(*BUYING) if s.clause.is_counted or (s.items and s.listed)]
    is_repeat = bool(mail.saying(buying.REPEAT))
    yield from (statement for statement in bought if _is_hedged(statement, is_repeat))
    yield from unexplained(mail, bought, basket)
    for check in (afterthoughts, other_varieties, other_purposes, _may_be_cases) if bought else ():
        yield from check(mail, bought, basket)
    yield from _mere_wishes(mail, bought)
    yield from unwritten_parts(mail)


def _is_hedged(statement: Statement, is_repeat: bool) -> bool:
    """An order to be repeated is spelt out in the past tense."""
    heading, text = (buying.RECALLED.sub("", t) if is_repeat else t for t in (statement.heading, statement.text))
    cues = [hedges.UNSETTLED, hedges.MULTIPLIED, *([] if statement.stance in CUED else [hedges.NOT_PRESENT])]
    is_headed = statement.stance not in CUED or statement.listed or heading.endswith(":")
    if is_headed and any(cue.search(heading) for cue in cues):
        return True
    cues += [hedges.ARITHMETIC, hedges.VARIANT, hedges.GOVERNED, *([hedges.NOT_THIS_LINE] if statement.listed else [])]
    return not statement.clause.is_bare and any(cue.search(text) for cue in cues)


def _mere_wishes(mail: Mail, bought: Sequence[Statement]) -> Iterator[Statement]:
    """What the writer wants in stock, or what others want, need not be what is ordered."""
    if mail.saying(hedges.SHORTFALL):
        yield from (statement for statement in bought if statement.stance is Stance.WANT)
    if any(statement.stance in CUED for statement in bought):
        yield from (s for s in bought if s.stance is Stance.HINT and hedges.OTHERS_WANT.search(s.text))


def _may_be_cases(mail: Mail, bought: Sequence[Statement], basket: Basket) -> list[Statement]:
    """A small bare number, where the mail speaks of cases or the price is too high for a unit."""
    counts = [found[1] for statement in mail.statements for found in _CASES.finditer(statement.text)]
    spoken_of = 0 if not counts else MAX_BESIDE_CASES if all(counts) else MAX_UNSTATED_CASES
    few = {
        item.id
        for item in basket.items.values()
        if not item.measure and 0 < (item.units or 0) <= (MAX_UNSTATED_CASES if _is_dear(item) else spoken_of)
    }
    return [s for s in bought if few and not (s.items and few.isdisjoint(item.id for item in s.items))]


def _is_dear(item: Item) -> bool:
    return (item.price or 0) > MAX_MARKUP * item.mention.product.wholesale_price
