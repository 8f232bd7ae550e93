"""The last check: whatever a mail counts, orders or changes is either acted on or named in its receipt."""

import re
from dataclasses import replace

from rapidfuzz import fuzz

from vendsim.envs.vending.mail.rules_v1.mail import CUED
from vendsim.envs.vending.mail.rules_v1.stances import Stance, Statement
from vendsim.envs.vending.mail.threads import cues
from vendsim.envs.vending.mail.threads.reading import Reading, lines_of
from vendsim.envs.vending.world.instructions import Instructions, Unread

MAX_UNREAD = 5
MAX_SUMS = 20
_DOES = re.compile(
    r"(?:^|please |(?:can|could|would) you |(?:like|want|need) to |\b(?:so|and|but|also|just) )"
    r"(?:add|put|make|change|increase|raise|bump|reduce|cut|drop|remove|swap|replace|double|halve|throw|include|invoice)\b"
)
_NO_COUNT = re.compile(r" (?:%|days?|weeks?|months?|[ap]\.?m|invoice|order|delivery|shipment|machines?|slots?)\b")
_UNIT_PRICE = re.compile(r"(?:\bat|@|\bdo) ?\$[\d.]|\$[\d.]+ ?(?:each|apiece|a unit|a case|per\b|/)")
_CREDIT = re.compile(r"\$[\d,.]+ (?:of |in )?credit|credit of \$[\d,.]+")  # It comes off an invoice unasked.
_UNKNOWN_IN_A_LIST = re.compile(r"each of .*¤[^,¤]*(?:, (?!and )[a-z ]+(?:,| and) (?:the )?¤|,? and [a-z ]+\W*$)")


def audited(reading: Reading, deal: Instructions) -> Instructions:
    unread = list(deal.unread)
    if not (deal.snag or deal.cancels or (reading.hesitates and deal.action != "buy")):
        missed = [s for s in reading.mail.statements if _acts(s, deal) and not _is_met(reading, s, deal)]
        unread += [Unread(statement.clause.written) for statement in missed]
    if not deal.snag:
        unread += [Unread(sentence) for sentence in reading.asking if _loses_a_bid(reading, sentence, deal)]
    by_text: dict[str, Unread] = {}
    for piece in unread[: 2 * MAX_UNREAD]:
        text = _as_written(piece.text, reading.email.body)
        by_text.setdefault(text, replace(piece, text=text))
    return replace(deal, unread=tuple(by_text.values())[:MAX_UNREAD])


def with_unused(reading: Reading, deal: Instructions) -> Instructions:
    """This trusts no cue, so it also names an order that every cue took for a remark."""
    used = {line.product for line in (*deal.lines, *deal.also_priced)} | set(deal.products)
    for order in reading.thread.orders:
        if order.id in (deal.replaces, *deal.cancels):
            used.update(order.units)
    items = (item for statement in reading.mail.statements for item in statement.items)
    goods = {item.id: item.units for item in items if item.units and item.id not in used}
    sums = list(dict.fromkeys(_sums_in(_CREDIT.sub("", reading.own_words))))[:MAX_SUMS]
    prices = tuple(cents for cents in sums if not _is_carried(reading, cents, deal))
    return replace(deal, unused_goods=lines_of(goods, {}), unused_prices=prices)


def _loses_a_bid(reading: Reading, sentence: str, deal: Instructions) -> bool:
    if re.search(r"\d ?(?:%|percent)", sentence) and not deal.discount:
        return not any(line.price for line in deal.lines) or "$" not in sentence
    is_carried = any(_is_carried(reading, cents, deal) for cents in _sums_in(sentence))
    return _UNIT_PRICE.search(sentence) is not None and not is_carried


def _sums_in(text: str) -> list[int]:
    """In cents."""
    return [round(float(figure) * 100) for figure in re.findall(r"\$(\d{0,9}\.?\d{1,4})", text.replace(",", ""))]


def _is_carried(reading: Reading, cents: int, deal: Instructions) -> bool:
    """A price may be for a unit, a dozen, a case, the line or the order."""
    bids = [(line, line.price) for line in deal.lines if line.price]
    carried = [
        price * n for line, price in bids for n in (1, 12, reading.catalogue[line.product].case_units, line.units)
    ]
    carried.append(sum(line.units * price for line, price in bids))
    return any(abs(cents - bid) < 1 for bid in carried)


def _acts(statement: Statement, deal: Instructions) -> bool:
    """Whether it buys or changes goods. A question, a thank-you or a remark on stock does neither."""
    if not (statement.items or _counts(statement)) or cues.STOCK.search(statement.text):
        return False
    if not deal.lines and re.search(r"\b(?:can|could|may) (?:i|we) buy\b", statement.text):
        return False
    if _DOES.search(statement.text):
        return statement.stance not in (Stance.LATER, Stance.OFFER)
    if deal.action == "none" and _counts(statement) and re.search(r"you get \d|cases? .*, please", statement.text):
        return True
    if deal.action == "buy" and re.search(r"\bplus \d", statement.text):
        return True
    if statement.stance is Stance.LIST:
        return deal.action == "buy" and statement.has_lines
    return statement.stance in (*CUED, Stance.AMEND) and bool(_counts(statement)) and not deal.chases


def _is_met(reading: Reading, statement: Statement, deal: Instructions) -> bool:
    if not deal.lines or _UNKNOWN_IN_A_LIST.search(statement.text):
        return False
    is_of_known_goods = statement.items or re.search(r"\b(?:it|that|them|those)\b", statement.text)
    if statement.clause.contents.unknown_goods and not is_of_known_goods:
        return False
    units = {line.product: line.units for line in deal.lines}
    named = {item.id for item in statement.items}
    figures = {sum(units.values()), len(units), *(order.id for order in reading.thread.orders)}
    changed = reading.thread.order(deal.replaces or deal.joins or 0)
    bases = [changed.units] if changed else reading.thread.lists
    for product in named or units.keys() | reading.named_products:
        now = units.get(product, 0)
        before = {0, *(base.get(product, 0) for base in bases)}
        # A count may be the line, what it was, or the difference; in units or cases; or a part of a new figure.
        amounts = before | {abs(now - old) for old in before} | {now + old for old in before if deal.joins}
        if now not in before:
            amounts |= {item.units or 0 for s in reading.mail.statements for item in s.items if item.id == product}
        case = reading.catalogue[product].case_units
        figures |= {amount // size for amount in amounts for size in (1, 12, case) if amount % size == 0} | {case}
    return figures.issuperset(_counts(statement))


def _counts(statement: Statement) -> list[float]:
    """A lone 1 is more often a pronoun, and a number before "days" counts no goods."""
    counts = [mark.value for mark in statement.clause.marks if mark.counts and (mark.value != 1 or mark.measure)]
    return [count for count in counts if not re.search(rf"\b{count:g}{_NO_COUNT.pattern}", statement.text)]


def _as_written(piece: str, body: str) -> str:
    """Names and idioms were rewritten before the mail was read, so a piece may not be the writer's own words."""
    if piece in body:
        return piece
    sentences = re.split(r"(?<=[.!?]) +|\n", body)
    return max(sentences, key=lambda text: fuzz.token_set_ratio(piece, text) + fuzz.ratio(piece, text)).strip()
