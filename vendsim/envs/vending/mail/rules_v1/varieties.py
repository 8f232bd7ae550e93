"""Words around an order that may make an item its sister product: "32 Doritos, the ranch ones"."""

from collections.abc import Iterable, Iterator, Sequence

from vendsim.envs.vending.mail.products import ProductIndex, Words, stem
from vendsim.envs.vending.mail.rules_v1.basket import Basket
from vendsim.envs.vending.mail.rules_v1.cues import hedges
from vendsim.envs.vending.mail.rules_v1.items import Item
from vendsim.envs.vending.mail.rules_v1.lexicon import VARIANTS
from vendsim.envs.vending.mail.rules_v1.mail import BUYING, Mail
from vendsim.envs.vending.mail.rules_v1.stances import Stance, Statement
from vendsim.envs.vending.mail.rules_v1.words import is_strange


def other_varieties(mail: Mail, bought: Sequence[Statement], basket: Basket) -> Iterator[Statement]:
    start = mail.statements.index(bought[0])
    yield from _said_after(mail.statements[start:], mail.index)
    rivals = _rivals(basket.items.values(), mail.index).difference(*(i.mention.words for i in basket.items.values()))
    above = [*mail.subject, *mail.statements[max(0, start - 2) : start]]
    yield from (statement for statement in above if _insists_on(statement, rivals))
    sisters = [s for s in mail.statements if s.stance is not Stance.EXCLUDE and _names_a_sister(s, rivals, basket)]
    points_back = any(hedges.THAT_KIND.search(statement.text) for statement in bought)
    yield from (statement for statement in sisters if points_back or hedges.SISTER.search(statement.text))


def _rivals(items: Iterable[Item], index: ProductIndex) -> Words:
    return frozenset().union(*(index.rival_words(item.mention.product, item.mention.words) for item in items))


def _said_after(since: Sequence[Statement], index: ProductIndex) -> Iterator[Statement]:
    rivals: Words = frozenset()
    until = -1
    for statement in since:
        if statement.items:
            rivals = _rivals(statement.items if statement.stance in BUYING else (), index)
            until = statement.clause.sentence + (not statement.listed)
        if rivals and statement.clause.sentence <= until and _describes(statement, rivals):
            yield statement


def _describes(statement: Statement, rivals: Words) -> bool:
    if statement.stance is Stance.EXCLUDE:
        return "sugar" in rivals and bool(hedges.NO_SUGAR.match(statement.text))
    strange = {mark.text for mark in statement.clause.marks if is_strange(mark)}
    described = strange.intersection(found[1] for found in hedges.VARIETY.finditer(statement.text))
    has_rival = not rivals.isdisjoint(map(stem, strange - {"large"}))
    return statement.stance in BUYING | {Stance.NONE, Stance.AMEND} and (has_rival or bool(described))


def _insists_on(statement: Statement, rivals: Words) -> bool:
    words = {stem(mark.text) for mark in statement.clause.marks}
    return "only" in words and not words.isdisjoint(rivals & VARIANTS)


def _names_a_sister(statement: Statement, rivals: Words, basket: Basket) -> bool:
    return any(item.id not in basket.items and not rivals.isdisjoint(item.mention.words) for item in statement.items)
