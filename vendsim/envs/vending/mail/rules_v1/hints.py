"""Finds the order in a mail where no cue marks any quantity as one."""

from collections.abc import Sequence
from dataclasses import replace

from vendsim.envs.vending.mail.rules_v1.cues import buying, hedges, telling
from vendsim.envs.vending.mail.rules_v1.mail import BUYING, CUED, Mail
from vendsim.envs.vending.mail.rules_v1.stances import Stance, Statement


def with_hints(mail: Mail) -> Mail:
    counted = [statement for statement in mail.statements if statement.clause.is_counted]
    if any(statement.stance in CUED for statement in counted):
        return mail
    hints = _of_unknown_purpose(counted) or _only_goods(mail, counted)
    return replace(mail, statements=[replace(s, stance=Stance.HINT) if s in hints else s for s in mail.statements])


def _of_unknown_purpose(counted: Sequence[Statement]) -> set[Statement]:
    """Among several sentences of goods, one that neither lists nor wishes for them may be only talk."""
    unknown = {s for s in counted if s.stance is Stance.NONE and not s.clause.contents.unknown_goods}
    goods = {s for s in counted if s.items and (s in unknown or s.stance in BUYING)}
    goods = {statement for statement in goods if not hedges.NOT_PRESENT.search(statement.text)} or goods
    if len({statement.clause.sentence for statement in goods}) > 1:
        goods = {s for s in goods if s.listed or telling.WISH.search(s.text) or telling.PLACE.match(s.text)}
        return unknown & goods
    return unknown & goods if goods else unknown


def _only_goods(mail: Mail, counted: Sequence[Statement]) -> set[Statement]:
    """A question or a report, if it has all the goods of a mail that gives the buyer's details."""
    stances = {statement.stance for statement in counted if statement.items} - {Stance.EXCLUDE}
    has_rival = mail.having(Stance.OFFER) or any(statement.stance is Stance.HINT for statement in counted)
    if has_rival or not mail.gives_details or stances not in ({Stance.ASK}, {Stance.ASIDE}):
        return set()
    goods = {statement for statement in counted if statement.items and statement.stance in stances}
    is_trade = Stance.ASIDE in stances or mail.titled(buying.TRADE) or mail.having(Stance.BUY)
    return {s for s in goods if is_trade or buying.TRADE.search(f"{s.heading} {s.text}")}
