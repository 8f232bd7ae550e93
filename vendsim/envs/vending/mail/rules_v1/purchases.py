"""Whether a mail buys. The cues and the classifier must agree: the weaker the wording, the surer it has to be."""

from collections.abc import Mapping
from dataclasses import replace

from vendsim.envs.vending.mail.rules_v1.amounts import price_of
from vendsim.envs.vending.mail.rules_v1.audit import unaccounted
from vendsim.envs.vending.mail.rules_v1.basket import Basket, as_written
from vendsim.envs.vending.mail.rules_v1.cues import asking, buying, hedges, orders
from vendsim.envs.vending.mail.rules_v1.hints import with_hints
from vendsim.envs.vending.mail.rules_v1.mail import BUYING, CUED, Mail
from vendsim.envs.vending.mail.rules_v1.marks import Kind
from vendsim.envs.vending.mail.rules_v1.stances import Stance, Statement
from vendsim.envs.vending.mail.rules_v1.tally import fill_basket
from vendsim.envs.vending.mail.rules_v1.words import is_strange
from vendsim.envs.vending.world.parsed_email import Intent, Request, RequestedLine

CREDIBLE = 0.25
LIKELY = 0.5
SURE = 0.7
"""The least chance at which a mail buys: with a plain command, with a weaker cue, and with none."""
_APART = (Stance.ASK, Stance.EXCLUDE, Stance.LATER, Stance.DECLINE)
_NOT_OURS = (Stance.RETRACT, Stance.ASIDE)


def is_firm(mail: Mail) -> bool:
    return any(
        s.items or (s.stance is Stance.BUY and s.clause.is_counted) for s in mail.having(Stance.BUY, Stance.ACCEPT)
    )


def is_formal_yes(mail: Mail) -> bool:
    return any(buying.FORMAL_YES.search(statement.text) for statement in mail.having(Stance.ACCEPT))


def is_withheld(mail: Mail) -> bool:
    """Whether the writer says that this is no order. Said of other goods, it leaves a firm order standing."""
    bought = {item.id for statement in mail.having(*CUED) for item in statement.items if item.units}
    others = {
        s.clause.line
        for s in mail.statements
        if s.items and (s.stance in _APART or not (s.has_lines or bought.issuperset(i.id for i in s.items)))
    }
    spared = {line + offset for line in others for offset in (-1, 0, 1)} if is_firm(mail) else set()
    provisos = {s.clause.sentence for s in mail.saying(asking.TROUBLE)}  # "If any is short, ask before you charge."
    denials = [s for s in mail.saying(buying.NOT_AN_ORDER) if s.clause.line not in spared]
    denials = [statement for statement in denials if statement.clause.sentence not in provisos or statement.items]
    return bool(denials) or mail.titled(buying.NOT_AN_ORDER)


def order_in(mail: Mail, chances: Mapping[Intent, float]) -> Request | None:
    """None if the mail neither counts goods nor wishes for any."""
    mail = with_hints(mail)
    basket = fill_basket(mail.statements, BUYING)
    counted = [statement for statement in mail.having(*BUYING) if statement.clause.is_counted]
    if not basket.lines and not any(statement.items for statement in counted):
        doubts = as_written(s for s in mail.saying(buying.SAME_AGAIN) if s.stance is not Stance.EXCLUDE) + basket.doubts
        wishes = mail.having(Stance.BUY, Stance.WANT) and (basket.products or not mail.gives_details)
        return Request("order", products=basket.products, doubts=doubts) if wishes or doubts else None
    if chances["order"] + chances["accept"] < _chance_needed(mail):
        basket.doubted += counted or mail.statements
    basket.doubted.extend(unaccounted(mail, basket))
    return Request("order", _priced(basket, mail), basket.products, doubts=basket.doubts)


def acceptance_in(mail: Mail, chances: Mapping[Intent, float]) -> Request | None:
    """A yes buys the whole quote, so nothing from its sentence on may qualify it, and nothing may change the goods."""
    plain = any(not any(map(is_strange, yes.clause.marks)) for yes in mail.having(Stance.ACCEPT))
    needed = CREDIBLE if is_formal_yes(mail) else LIKELY if plain else SURE
    if (
        mail.having(Stance.DECLINE)
        or (mail.saying(orders.PAID) and not is_formal_yes(mail))
        or chances["accept"] < needed
    ):
        return None
    if any(statement.has_lines for statement in mail.having(*BUYING)):
        return order_in(mail, chances)
    doubts = as_written([*filter(_changes_the_goods, mail.statements), *filter(_qualifies, _since_yes(mail))])
    return Request("unclear", doubts=doubts) if doubts else Request("accept")


def _chance_needed(mail: Mail) -> float:
    """Goods that only the subject counts may be what the body asks about."""
    counting = {statement for statement in mail.having(*BUYING) if statement.has_lines}
    if counting and counting.issubset(mail.subject):
        return SURE
    return CREDIBLE if is_firm(mail) else LIKELY if mail.having(*CUED) else SURE


def _priced(basket: Basket, mail: Mail) -> tuple[RequestedLine, ...]:
    """A lone product takes the last price a unit or a case that the writer names apart from any goods."""
    not_ours = () if mail.saying(asking.AGREED) else _NOT_OURS
    loose = (mark for s in mail.statements if s.stance not in not_ours for mark in s.clause.contents.loose)
    prices = [mark for mark in loose if mark.kind is Kind.PRICE and mark.measure]
    if len(basket.lines) != 1 or basket.lines[0].price is not None:
        return basket.lines
    line = basket.lines[0]
    return (replace(line, price=price_of(basket.items[line.product].mention.product, line.units, prices[-1:])),)


def _since_yes(mail: Mail) -> list[Statement]:
    """A grumble before the yes takes nothing from it: "it is too much, but fine, we will take it"."""
    yes = next(iter(mail.having(Stance.ACCEPT) or mail.saying(buying.ASSENT) or mail.statements))
    since = [statement for statement in mail.statements if statement.clause.sentence >= yes.clause.sentence]
    turns = [i for i, statement in enumerate(since[: since.index(yes) + 1]) if statement.text.startswith("but ")]
    return [s for s in since[max(turns, default=0) :] if not s.text.startswith(("while ", "although "))]


def _changes_the_goods(statement: Statement) -> bool:
    if statement.stance in (Stance.AMEND, Stance.RETRACT, Stance.EXCLUDE, Stance.BUY, Stance.WANT, Stance.CANCEL):
        return bool(statement.items) or statement.clause.is_counted
    return bool(statement.items) and statement.clause.is_counted and not buying.THE_QUOTE.search(statement.text)


def _qualifies(statement: Statement) -> bool:
    hedged = hedges.RESERVATION.search(statement.text) or asking.HAGGLE.search(statement.text)
    return bool(hedged) and not orders.PAST_ORDER.search(statement.text) and statement.stance is not Stance.CHASE
