"""Counted goods that an order leaves out. Each needs a plain reason: stock, history, a question or a refusal."""

from collections.abc import Iterator, Sequence

from vendsim.envs.vending.mail.rules_v1.basket import Basket
from vendsim.envs.vending.mail.rules_v1.cues import asking, leaving, orders, telling
from vendsim.envs.vending.mail.rules_v1.mail import BUYING, Mail
from vendsim.envs.vending.mail.rules_v1.stances import Stance, Statement
from vendsim.envs.vending.mail.rules_v1.words import stray_counts


def unexplained(mail: Mail, bought: Sequence[Statement], basket: Basket) -> Iterator[Statement]:
    start = mail.statements.index(bought[0]) if bought and bought[0].stance is not Stance.LIST else 0
    background = {statement for statement in mail.statements[:start] if _is_talk(statement) and basket.holds(statement)}
    for statement in mail.statements:
        if statement.stance in BUYING or statement.stance is Stance.AMEND or statement in background:
            continue
        if not (_is_recap(statement) if basket.repeats(statement) else _has_reason(statement, basket)):
            yield statement
    yield from _taken_up(mail.statements, basket)
    yield from _lists_above(mail)


def _is_talk(statement: Statement) -> bool:
    """It may lead up to an order of the same goods: "The row holds 40 Twix, so send 36"."""
    return not statement.listed and not telling.WISH.search(statement.text) and " for " not in statement.text


def _is_recap(statement: Statement) -> bool:
    return not (statement.has_lines and leaving.ONCE_MORE.search(statement.text))


def _has_reason(statement: Statement, basket: Basket) -> bool:
    words = f"{statement.heading} {statement.text}" if statement.listed else statement.text
    wished = telling.WISH.search(words) or orders.NEW.match(statement.heading)
    added = leaving.AS_WELL.search(statement.heading if statement.listed else words)
    match statement.stance:
        case Stance.ASK:
            return bool(asking.PRICE_TALK.search(words) and not (added and "interested" in words)) or (
                not wished and not added and bool(leaving.MUSING.search(words))
            )
        case Stance.ASIDE:
            evidence = [leaving.RECORD.search(words), not wished, basket.holds(statement) and not statement.listed]
            return bool(leaving.GIVEN_UP.search(words)) or (not added and sum(map(bool, evidence)) >= 2)
        case Stance.OFFER:
            return not added and bool(statement.clause.is_priced or asking.PRICE_TALK.search(words))
        case Stance.EXCLUDE if statement.listed:
            return bool(leaving.REFUSED_BELOW.search(statement.heading)) and not orders.NEW.match(statement.heading)
        case Stance.EXCLUDE:
            return bool(leaving.REFUSED.search(words) or telling.LEFT_OUT.match(words))
    return statement.stance is Stance.LATER or (statement.stance is not Stance.NONE and not added)


def _taken_up(statements: Sequence[Statement], basket: Basket) -> Iterator[Statement]:
    """Just after goods that were left out, "I'll take those" or a bare figure may order them after all."""
    until = -1
    counted = False
    for statement in statements:
        if statement.clause.sentence <= until and statement.stance is not Stance.EXCLUDE:
            has_figure = (
                statement.stance is Stance.NONE and not statement.items and any(stray_counts(statement.clause.marks))
            )
            if has_figure or (counted and leaving.TAKEN_UP.search(statement.text)):
                yield statement
        if statement.items:
            is_left = statement.stance not in BUYING | {Stance.EXCLUDE, Stance.RETRACT} and not basket.holds(statement)
            until = statement.clause.sentence + 1 if is_left else -1
            counted = statement.has_lines


def _lists_above(mail: Mail) -> Iterator[Statement]:
    """Above a list that is asked for, another is neither bought nor dropped unless its heading says which."""
    asked = next((s for s in mail.having(Stance.BUY, Stance.WANT) if s.listed and s.has_lines), None)
    if asked and not telling.ADDITION.search(asked.heading):
        lines = (s for s in mail.having(Stance.LIST) if s.listed and s.has_lines and s.clause.bulleted)
        yield from (statement for statement in lines if statement.clause.line < asked.clause.line)
