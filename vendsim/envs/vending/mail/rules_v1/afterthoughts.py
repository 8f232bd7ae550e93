"""What follows the first goods of an order may take them back, qualify them, replace them or add to them."""

import itertools
from collections.abc import Iterator, Sequence

from vendsim.envs.vending.mail.rules_v1.basket import Basket
from vendsim.envs.vending.mail.rules_v1.cues import hedges, leaving, orders, telling
from vendsim.envs.vending.mail.rules_v1.mail import BUYING, Mail
from vendsim.envs.vending.mail.rules_v1.stances import Stance, Statement
from vendsim.envs.vending.mail.rules_v1.words import stray_counts


def afterthoughts(mail: Mail, bought: Sequence[Statement], basket: Basket) -> Iterator[Statement]:
    since = mail.statements[mail.statements.index(bought[0]) :]
    list_lines = {statement.clause.line for statement in bought if statement.clause.bulleted}
    explained = {*bought, *_explained(since, basket)}
    for statement in (s for s in since if s not in explained):
        is_remark = statement.clause.line in list_lines and hedges.NOT_THIS_LINE.search(statement.text)
        if is_remark or _takes_back(statement, basket) or _adds(statement, basket):
            yield statement
    yield from _second_choices(since, bought[0])
    yield from _second_thoughts(since)


def _explained(since: Sequence[Statement], basket: Basket) -> Iterator[Statement]:
    """A proviso ("if any is short, skip it"), a slip that was put right, and talk of other goods."""
    supposed = {s.clause.sentence for s in since if s.text.startswith("if ")}
    yield from (statement for statement in since if statement.clause.sentence in supposed)
    uncounted = [statement for statement in since if not statement.clause.is_counted]
    if any(map(_mends, since)):
        yield from (statement for statement in uncounted if telling.SLIP.search(statement.text))
    asked = {s.clause.sentence for s in since if s.stance is Stance.ASK}
    yield from (s for s in uncounted if s.clause.sentence in asked and not basket.holds(s))
    yield from _of_other_goods(since, basket)


def _of_other_goods(since: Sequence[Statement], basket: Basket) -> Iterator[Statement]:
    """Just after goods that were not bought, "don't ship them" is said of those."""
    theirs = -2
    for statement in since:
        sentence = statement.clause.sentence
        if statement.items:
            is_other = statement.stance not in BUYING and all(item.id not in basket.items for item in statement.items)
            theirs = sentence if is_other else -2
        elif sentence == theirs or (sentence == theirs + 1 and hedges.NOT_THOSE.search(statement.text)):
            yield from () if statement.clause.is_counted else [statement]


def _takes_back(statement: Statement, basket: Basket) -> bool:
    if not statement.items:
        return not orders.PAST_ORDER.search(statement.text) and bool(hedges.STOP.search(statement.text))
    is_of_the_order = statement.stance in (Stance.NONE, Stance.LATER, Stance.BUY) and not statement.clause.is_counted
    cues = (hedges.UNSETTLED, hedges.NEGATION, hedges.UNWANTED)
    hedged = is_of_the_order and any(cue.search(statement.text) for cue in cues)
    return hedged and any(item.id in basket.items for item in statement.items)


def _adds(statement: Statement, basket: Basket) -> bool:
    """Whether it has a new product, or a figure that is none of the order's quantities or totals."""
    contents = statement.clause.contents
    text = statement.text
    is_bare_no = statement.stance is Stance.EXCLUDE and not statement.items and not leaving.REFUSED.search(text)
    is_afterword = statement.stance is Stance.ASIDE and not statement.items and leaving.FIGURE_APART.search(text)
    if statement.stance is not Stance.NONE and not is_bare_no and not is_afterword and not text.startswith("no, "):
        return False
    if not basket.holds(statement) or contents.unknown_goods:
        return bool(telling.WISH.search(text) or hedges.ARITHMETIC.search(text))
    counts = [] if statement.items else list(stray_counts(statement.clause.marks))
    is_new = any(count.value not in basket.figures(count.measure) for count in counts)
    return is_new or bool(hedges.VARIANT.match(text) or (counts and telling.MORE.search(text)))


def _second_thoughts(since: Sequence[Statement]) -> Iterator[Statement]:
    """A slip that is never put right, or a wish that is followed by a "but"."""
    if not any(_mends(statement) for statement in since):
        yield from (s for s in since[1:] if not s.clause.is_bare and hedges.OWNING_UP.search(s.text))
    for wish, but in itertools.pairwise(since):
        is_wish = wish.stance in (Stance.WANT, Stance.HINT) and wish.has_lines and not wish.listed
        if is_wish and but.clause.sentence == wish.clause.sentence and not but.items and hedges.BUT_NOT.match(but.text):
            yield but


def _mends(statement: Statement) -> bool:
    is_change = statement.stance in (Stance.AMEND, Stance.RETRACT) and (statement.clause.is_counted or statement.items)
    return bool(is_change or telling.RESTART.match(statement.text) or telling.THAT.search(statement.text))


def _second_choices(since: Sequence[Statement], first: Statement) -> Iterator[Statement]:
    """Further goods that may stand in for the first, or be for another day: "Failing that, 48 Sprite"."""
    marked = {s.clause.sentence for s in since if hedges.SECOND_CHOICE.search(s.text)} - {first.clause.sentence}
    previous = first
    for statement in (s for s in since[1:] if s.items):
        is_second = statement.clause.sentence in marked or hedges.OTHERWISE.search(statement.text)
        if statement.stance in BUYING and statement.has_lines and previous.stance in BUYING and is_second:
            yield statement
        previous = statement
