"""Signs that the goods of a mail are not a new and whole order: a recap, a question, or a change to another order."""

from collections.abc import Iterator, Sequence

from vendsim.envs.vending.mail.rules_v1.basket import Basket
from vendsim.envs.vending.mail.rules_v1.cues import asking, buying, orders, telling
from vendsim.envs.vending.mail.rules_v1.mail import BUYING, CUED, Mail
from vendsim.envs.vending.mail.rules_v1.marks import Kind
from vendsim.envs.vending.mail.rules_v1.stances import Stance, Statement

MAX_WORDS_IN_A_GREETING = 5


def other_purposes(mail: Mail, bought: Sequence[Statement], basket: Basket) -> Iterator[Statement]:
    yield from mail.saying(orders.MAYBE_PLACED)
    if mail.saying(buying.REPEAT):
        changes = mail.having(Stance.EXCLUDE, Stance.AMEND)
        yield from (s for s in changes if s.items and basket.holds(s) and not s.has_lines)
    elif _may_be_no_new_order(mail, bought, basket):
        yield from bought
    yield from (s for s in mail.having(Stance.OFFER) if _bids_for_all(s, basket))
    yield from _price_questions(mail, bought)
    if not _plainly_orders(mail):
        yield from _counter_signs(mail, bought[0])


def unwritten_parts(mail: Mail) -> list[Statement]:
    """Where an order builds on a quote or an earlier order, its lines alone would be too few."""
    first = next((s for s in mail.having(*BUYING, Stance.AMEND) if s.has_lines), None)
    if not first:
        return []
    is_answer = mail.thread or mail.saying(buying.THE_QUOTE)
    so_far = mail.statements if is_answer else mail.statements[: mail.statements.index(first) + 1]
    the_rest = mail.saying(buying.THE_REST)
    agrees = any(s.stance is Stance.ACCEPT for s in so_far) or set(mail.saying(buying.ASSENT)).difference(the_rest)
    builds_on = agrees or mail.saying(buying.SAME_AGAIN)
    if first.stance is Stance.AMEND or (builds_on and telling.ADDITION.search(f"{first.heading} {first.text}")):
        return [first]
    return the_rest if builds_on or is_answer else []


def _may_be_no_new_order(mail: Mail, bought: Sequence[Statement], basket: Basket) -> bool:
    """Whether the goods could be those of an order already placed or paid for, or of what the subject asks."""
    texts = dict.fromkeys(text for statement in bought for text in (statement.heading, statement.text))
    words = " ".join(texts)
    first = bought[0]
    if orders.NEW.search(words) or mail.saying(orders.NEW_ORDER) or mail.titled(orders.NEW_ORDER):
        return False
    titled = any(s.stance in (Stance.ASK, Stance.CHASE, Stance.CANCEL) and "?" not in s.text for s in mail.subject)
    paid = any(basket.repeats(statement) for statement in mail.saying(orders.PAID))
    is_answer = mail.thread or mail.having(Stance.ACCEPT) or mail.saying(buying.THE_QUOTE) or mail.saying(buying.ASSENT)
    is_known = orders.THOSE_GOODS.search(first.text) and not (is_answer or first.clause.is_priced)
    if paid or is_known or (titled and not mail.having(Stance.BUY, Stance.ACCEPT)):
        return True
    if not any(orders.PAST_ORDER.search(statement.text) for statement in (*mail.statements, *mail.thread)):
        return bool(mail.having(Stance.CANCEL)) and first.stance not in CUED
    is_unasked = (first.listed or first.stance not in CUED) and not buying.ASKING_FOR.search(words)
    may_be_a_recap = is_unasked or mail.having(Stance.CHASE, Stance.CANCEL)
    return bool((may_be_a_recap and not any(map(_asks, texts))) or orders.THOSE_GOODS.search(words))


def _asks(text: str) -> bool:
    wishes = (buying.WANT.search(text) or buying.BUY.search(text)) and not orders.PAST_ORDER.search(text)
    return bool(buying.COMMAND.search(text) or wishes) and not buying.TITLE.match(text)


def _bids_for_all(offer: Statement, basket: Basket) -> bool:
    """A price that belongs to no line, as a lone product's price a unit does."""
    is_by_the_unit = any(mark.kind is Kind.PRICE and mark.measure for mark in offer.clause.marks)
    return offer.clause.is_priced and not offer.items and not (is_by_the_unit and len(basket.items) == 1)


def _price_questions(mail: Mail, bought: Sequence[Statement]) -> list[Statement]:
    """One who would like to order, and asks what the goods cost, has not agreed to a price."""
    texts = {text for statement in bought for text in (statement.heading, statement.text)}
    if any(statement.clause.is_priced for statement in bought) or any(map(buying.COMMAND.search, texts)):
        return []
    return [s for s in mail.questions() if asking.THEIR_PRICE.search(s.text) and not s.items]


def _plainly_orders(mail: Mail) -> bool:
    requests = (statement for statement in mail.having(Stance.BUY, Stance.ACCEPT) if not statement.listed)
    return any(not buying.TITLE.match(request.text) for request in requests) or bool(mail.saying(buying.CHARGE))


def _counter_signs(mail: Mail, first: Statement) -> Iterator[Statement]:
    """Goods that nothing plainly orders are bought only if the mail gives them no other purpose."""
    signs = [s for s in mail.having(Stance.OFFER, Stance.DECLINE) if len(s.clause.marks) > 1]
    if not mail.having(Stance.BUY):
        signs += [question for question in mail.questions() if asking.NO_ORDER_YET.search(question.text)]
    if not mail.having(Stance.WANT) and not mail.saying(orders.NEW_ORDER):
        signs += [s for s in mail.saying(orders.AFTERWARDS) if s.clause.sentence > first.clause.sentence]
    yield from (sign for sign in signs if not sign.items)
    has_prose = any(len(s.clause.marks) > MAX_WORDS_IN_A_GREETING for s in mail.statements if not s.items)
    is_business = mail.has_address or mail.saying(buying.TRADE) or mail.titled(buying.TRADE)
    if has_prose and not is_business and first.stance not in CUED:
        yield first
