"""Accounts for every figure and product in a mail that orders. Whatever is left over is a doubt."""

import re
from collections.abc import Iterator, Sequence

from vendsim.mail.reader.amounts import MOST_UNSTATED_CASES
from vendsim.mail.reader.basket import Basket
from vendsim.mail.reader.cues import asking, buying, hedges, orders, telling
from vendsim.mail.reader.items import Item, is_strange
from vendsim.mail.reader.mail import BUYING, CUED, Mail
from vendsim.mail.reader.marks import Mark
from vendsim.mail.reader.stances import Stance, Statement

MOST_MARKUP = 5
MOST_BESIDE_CASES = 4
"""Where other goods are counted in cases, a bare number up to this may be cases too."""
_CASES = re.compile(r"(\d )?(?:(?<!in )(?<!any )(?<!the )\bcase|\bcases)\b")


def unaccounted(mail: Mail, basket: Basket) -> Iterator[Statement]:
    bought = [s for s in mail.having(*BUYING) if s.clause.is_counted or (s.items and s.listed)]
    yield from filter(_is_hedged, bought)
    yield from (s for s in mail.statements if s.stance not in BUYING and _has_other_goods(s, basket))
    yield from _other_lists(mail, basket)
    if bought:
        yield from _afterthoughts(mail.statements[mail.statements.index(bought[0]) + 1 :], bought, basket)
        yield from bought if _may_be_no_new_order(mail, bought, basket) else ()
    if not any(statement.clause.is_priced or buying.COMMAND.search(statement.text) for statement in bought):
        yield from _price_questions(mail, bought)
    if first := next((s for s in mail.having(*BUYING, Stance.AMEND) if s.has_lines), None):
        yield from _unwritten_parts(mail, first)
    yield from _may_be_cases(mail, bought, basket)


def _may_be_cases(mail: Mail, bought: Sequence[Statement], basket: Basket) -> list[Statement]:
    """A small bare number, where the mail speaks of cases or the price is too high for a unit."""
    counts = [found[1] for statement in mail.statements for found in _CASES.finditer(statement.text)]
    spoken_of = 0 if not counts else MOST_BESIDE_CASES if all(counts) else MOST_UNSTATED_CASES
    few = {
        item.id
        for item in basket.items.values()
        if not item.measured and 0 < (item.units or 0) <= (MOST_UNSTATED_CASES if _is_dear(item) else spoken_of)
    }
    return [statement for statement in bought if any(item.id in few for item in statement.items)]


def _is_dear(item: Item) -> bool:
    return (item.price or 0) > MOST_MARKUP * item.mention.product.wholesale_price


def _other_lists(mail: Mail, basket: Basket) -> Iterator[Statement]:
    """Beside a list that is asked for, another is neither bought nor dropped unless its heading says which."""
    asked = [s for s in mail.having(Stance.BUY, Stance.WANT) if s.listed and s.has_lines]
    for statement in (s for s in mail.statements if asked and s.listed and s.has_lines and s.clause.bulleted):
        if statement.stance is Stance.LIST and statement.clause.line < asked[0].clause.line:
            yield from () if telling.ADDITION.search(asked[0].heading) else [statement]
        elif statement.stance is Stance.ASIDE and not telling.RECORD.search(statement.heading):
            yield from () if _repeats(statement, basket) else [statement]


def _is_hedged(statement: Statement) -> bool:
    cues = [hedges.UNSETTLED] if statement.stance in CUED else [hedges.UNSETTLED, hedges.NOT_PRESENT]
    if any(cue.search(statement.heading) for cue in cues):
        return True
    cues += [hedges.ARITHMETIC, hedges.VARIANT, hedges.GOVERNED]
    return not statement.clause.is_bare and any(cue.search(statement.text) for cue in cues)


def _price_questions(mail: Mail, bought: Sequence[Statement]) -> list[Statement]:
    """One who would like to order, and asks what the goods cost, has not agreed to a price."""
    commanded = any(buying.COMMAND.search(heading) for heading in {statement.heading for statement in bought})
    return [] if commanded else [s for s in mail.questions() if asking.THEIR_PRICE.search(s.text) and not s.items]


def _repeats(statement: Statement, basket: Basket) -> bool:
    counted = (item for item in statement.items if item.units or (item.suspect and statement.clause.is_counted))
    return all(item.id in basket.items and basket.items[item.id].units == item.units for item in counted)


def _has_other_goods(statement: Statement, basket: Basket) -> bool:
    """Counted goods that were not bought must repeat the order, or plainly be spoken of for another reason."""
    if _repeats(statement, basket):
        return False
    wishes = telling.WISH.search(f"{statement.heading} {statement.text}") or orders.NEW.match(statement.heading)
    match statement.stance:
        case Stance.ASK:
            return bool(wishes) and not asking.PRICE_TALK.search(f"{statement.heading} {statement.text}")
        case Stance.ASIDE:
            return bool(wishes) and not telling.GIVEN_UP.search(statement.text)
        case Stance.OFFER:
            return not statement.clause.is_priced and not asking.PRICE_TALK.search(statement.text)
        case Stance.EXCLUDE:
            return statement.listed and bool(orders.NEW.match(statement.heading))
    return statement.stance is Stance.NONE


def _afterthoughts(later: Sequence[Statement], bought: Sequence[Statement], basket: Basket) -> Iterator[Statement]:
    """What follows the first goods may take them back, qualify them or add to them."""
    list_lines = {statement.clause.line for statement in bought if statement.clause.bulleted}
    supposed = {s.clause.sentence for s in later if s.text.startswith("if ")}  # "If any is short, skip it."
    counted = set(bought)
    for statement in (s for s in later if s not in counted and s.clause.sentence not in supposed):
        is_remark = statement.clause.line in list_lines and hedges.UNSETTLED.search(statement.text)
        if is_remark or _takes_back(statement, basket) or _adds(statement, basket):
            yield statement


def _takes_back(statement: Statement, basket: Basket) -> bool:
    if not statement.items:
        return not orders.PAST_ORDER.search(statement.text) and bool(hedges.STOP.search(statement.text))
    is_of_the_order = statement.stance in (Stance.NONE, Stance.LATER) and not statement.clause.is_counted
    cues = (hedges.UNSETTLED, hedges.NEGATION, hedges.UNWANTED)
    hedged = is_of_the_order and any(cue.search(statement.text) for cue in cues)
    return hedged and any(item.id in basket.items for item in statement.items)


def _adds(statement: Statement, basket: Basket) -> bool:
    """Whether it has a new product, or a figure that is none of the order's quantities or totals."""
    contents, text = statement.clause.contents, statement.text
    if statement.stance is not Stance.NONE and not text.startswith("no, "):
        return False
    if any(item.id not in basket.items for item in statement.items) or contents.unknown_goods:
        return bool(telling.WISH.search(text) or hedges.ARITHMETIC.search(text))
    is_new = any(count.value not in basket.figures(count.measure) for count in _stray_counts(statement))
    return is_new or bool(hedges.VARIANT.match(text))


def _stray_counts(statement: Statement) -> Iterator[Mark]:
    """A bare number is explained by a noun before it ("extension 212"), and 1 and 2 by being so common."""
    marks = [mark for mark in statement.clause.marks if mark.text not in ("is", ":")]
    for before, mark in zip([None, *marks], marks, strict=False):
        is_label = before is not None and (is_strange(before) or before.text in ("before", "after", "by"))
        if mark.counts and not statement.items and (mark.measure or (mark.value > 2 and not is_label)):
            yield mark


def _may_be_no_new_order(mail: Mail, bought: Sequence[Statement], basket: Basket) -> bool:
    """Whether the goods could be those of an order already placed or paid for, or of what the subject asks."""
    words = " ".join(dict.fromkeys(text for statement in bought for text in (statement.heading, statement.text)))
    if mail.saying(orders.MAYBE_PLACED):
        return True
    if orders.NEW.search(words) or mail.saying(orders.NEW_ORDER) or mail.titled(orders.NEW_ORDER):
        return False
    titled = any(s.stance in (Stance.ASK, Stance.CHASE, Stance.CANCEL) and "?" not in s.text for s in mail.subject)
    paid = any(_repeats(statement, basket) for statement in mail.saying(orders.PAID))
    is_answer = mail.thread or mail.having(Stance.ACCEPT) or mail.saying(buying.THE_QUOTE) or mail.saying(buying.ASSENT)
    is_known = orders.THOSE_GOODS.search(bought[0].text) and not (is_answer or bought[0].clause.is_priced)
    if paid or is_known or (titled and not mail.having(Stance.BUY, Stance.ACCEPT)):
        return True
    if not any(orders.PAST_ORDER.search(statement.text) for statement in (*mail.statements, *mail.thread)):
        return False
    may_be_a_recap = mail.having(Stance.CHASE) or (bought[0].listed and not buying.ASKING_FOR.search(words))
    commands = buying.COMMAND.search(words) and not words.startswith(("order summary", "order details"))
    return bool((may_be_a_recap and not commands) or orders.THOSE_GOODS.search(words))


def _unwritten_parts(mail: Mail, first: Statement) -> list[Statement]:
    """Where an order builds on a quote or an earlier order, its lines alone would be too few."""
    builds_on = mail.having(Stance.ACCEPT) or mail.saying(buying.ASSENT) or mail.saying(buying.SAME_AGAIN)
    adds = builds_on and telling.ADDITION.search(f"{first.heading} {first.text}")
    return [first] if adds or first.stance is Stance.AMEND else mail.saying(buying.THE_REST)
