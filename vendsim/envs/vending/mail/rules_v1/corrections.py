"""Rereads statements in the light of those before: a figure after "sorry" corrects, and one after "if" stands by."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from vendsim.envs.vending.mail.rules_v1.cues import hedges, telling
from vendsim.envs.vending.mail.rules_v1.stances import Stance, Statement
from vendsim.envs.vending.mail.rules_v1.words import is_filler

_RESTATING = frozenset({"it's", "that's", "stays", "remains", "send", "ship", "need", "want", "i", "we", "instead"})
_UNMARKED = frozenset({Stance.NONE, Stance.LIST, Stance.HINT, Stance.BUY, Stance.WANT})


def with_corrections(statements: Iterable[Statement]) -> Iterator[Statement]:
    counted: set[str] = set()
    slip = proviso = supposed = -2
    for statement in statements:
        sentence = statement.clause.sentence
        stance = statement.stance
        if sentence == proviso and stance in _UNMARKED and statement.has_lines:
            stance = Stance.LATER
        elif sentence == supposed and stance is Stance.RETRACT and not statement.items:
            stance = Stance.NONE
        elif sentence <= slip + 1 and counted.issuperset(item.id for item in statement.items):
            stance = _as_correction(statement)
        slip = sentence if counted and telling.SLIP.search(statement.text) else slip
        proviso = sentence if counted and hedges.IF_SHORT.match(statement.text) else proviso
        supposed = sentence if statement.text.startswith("if ") else supposed
        counted.update(item.id for item in statement.items if item.units and stance in _UNMARKED)
        yield statement if stance is statement.stance else replace(statement, stance=stance)


def _as_correction(statement: Statement) -> Stance:
    """The stance of goods that were counted before a slip, and are named again after it."""
    if not statement.items:
        return (
            Stance.AMEND
            if statement.stance in _UNMARKED and telling.SO_MANY.fullmatch(statement.text)
            else statement.stance
        )
    if not statement.has_lines:
        return Stance.RETRACT if statement.stance is Stance.EXCLUDE else statement.stance
    is_plain = all(is_filler(mark) or mark.text in _RESTATING for mark in statement.clause.marks)
    restates = is_plain and statement.stance in _UNMARKED and not telling.ADDED_OR_ALONE.search(statement.text)
    return Stance.AMEND if restates else statement.stance
