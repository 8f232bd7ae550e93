"""A mail that brings its own list of goods: an order, a bid or a request for a quote."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from vendsim.envs.vending.mail.rules_v1.audit import MAX_MARKUP
from vendsim.envs.vending.mail.rules_v1.items import Item
from vendsim.envs.vending.mail.rules_v1.mail import BUYING
from vendsim.envs.vending.mail.rules_v1.stances import Stance, Statement
from vendsim.envs.vending.mail.threads import cues
from vendsim.envs.vending.mail.threads.edits import MAX_UNSTATED_CASES
from vendsim.envs.vending.mail.threads.reading import Reading, is_variety, lines_of
from vendsim.envs.vending.world.instructions import Instructions, Unread
from vendsim.envs.vending.world.parsed_email import Request, RequestedLine


def own_list(reading: Reading) -> Instructions:
    """The mail as it stands alone, but a side remark or an old order's number does not block a clear list."""
    first = reading.alone[0]
    request = reading.request("order")
    commands = [s for s in reading.mail.having(Stance.BUY, Stance.WANT) if cues.COMMAND.search(f"{s.heading} {s.text}")]
    if reading.mail.titled(cues.NEW_ORDER):
        commands = reading.mail.having(Stance.BUY, Stance.WANT)
    is_commanded = any(s.has_lines for s in commands) or reading.lists_a_new_order
    is_plain = is_commanded and not reading.hesitates
    if request is None and first.intent in ("offer", "inquiry"):
        if lines := _ordered_at_a_price(reading, first, is_plain):
            return Instructions("buy", lines)
        sentences = {statement.clause.sentence for statement in commands}
        beside = [s for s in reading.mail.statements if s.clause.sentence in sentences]
        has_strings = any(s.clause.is_priced or cues.CONDITION.search(s.text) for s in beside)
        has_strings = has_strings or bool(reading.mail.having(Stance.OFFER)) or reading.says(cues.STRICT_CONDITION)
        if first.intent == "inquiry" or has_strings or not is_plain:
            asked = first.lines or (reading.request("inquiry") or first).lines
            asked = tuple(line for line in asked if line.units)
            return Instructions("quote" if asked else "none", asked)
    if request is None and not is_plain:
        is_lost = first.intent == "unclear" and any(s.clause.is_counted and s.items for s in reading.mail.statements)
        return Instructions(snag="no_quantities" if is_lost else None)
    if request and reading.hesitates and not reading.mail.having(Stance.BUY, Stance.WANT, Stance.LIST):
        return Instructions("quote" if request.lines else "none", request.lines)
    return _order(reading, request or Request("order", lines_of(reading.listed_goods, {})))


def _ordered_at_a_price(reading: Reading, request: Request, is_commanded: bool) -> tuple[RequestedLine, ...]:
    """An order whose only condition is a price. That becomes its limit, so nothing dearer is bought."""
    lines = tuple(line for line in request.lines if line.units) or lines_of(reading.listed_goods, {})
    is_needed = any(statement.has_lines for statement in reading.mail.having(Stance.WANT))
    asks_more = any(
        "?" in sentence and not re.search(r"\b(?:off|discount)\b", sentence) for sentence in reading.sentences
    )
    is_firm = reading.takes_any_price or cues.INVOICE_ME.search(reading.own_words)
    is_wanted = is_commanded or (is_needed and (is_firm or (bool(reading.discount) and not asks_more)))
    has_limit = bool(reading.discount) or (request.intent == "offer" and any(line.price for line in lines))
    conditions = [s for s in reading.mail.statements if cues.CONDITION.search(s.text)]
    is_settled = reading.takes_any_price or all(s.clause.is_priced for s in conditions)
    return lines if is_wanted and has_limit and is_settled and not reading.hesitates else ()


def _order(reading: Reading, request: Request) -> Instructions:
    statements = reading.mail.statements
    doubted = [s for s in statements if any(_overlap(s.clause.written, piece) for piece in request.doubts)]
    lines = {line.product: line for line in request.lines}
    for statement in (s for s in doubted if s.stance in BUYING):
        for item in (item for item in statement.items if item.misnamed and item.units):
            if is_variety(statement):
                lines.pop(item.id, None)
            elif item.units:
                lines.setdefault(item.id, RequestedLine(item.id, item.units, item.price))
    doubted += [s for s in reading.mail.having(Stance.BUY) if s not in doubted and _leaves_out(s, lines)]
    if len(prices := _prices_respectively(reading.sentences)) == len(lines):
        lines = {
            product: replace(line, price=price) for (product, line), price in zip(lines.items(), prices, strict=True)
        }
    units = {product: line.units for product, line in lines.items()}
    if same := [order for order in reading.thread.orders if order.units == units and order.status != "cancelled"]:
        is_under_way = same[-1].status != "delivered"
        is_echo = reading.says(cues.SENT_BEFORE) or (bool(reading.mail.thread) and reading.says(cues.CONFIRM))
        if (is_under_way and is_echo) or reading.says(cues.PAPERWORK):
            return Instructions(chases=True, order_ids=(same[-1].id,))
    unread = tuple(_unread(reading, doubted, units))
    if not lines:
        return Instructions(unread=unread, snag=None if unread else "no_quantities")
    return Instructions(
        "hold" if any(_unsettles(reading, s, units) for s in doubted) else "buy", tuple(lines.values()), unread=unread
    )


def _unread(reading: Reading, doubted: Sequence[Statement], ordered: Mapping[str, int]) -> Iterator[Unread]:
    """A doubt that names no goods and sets no condition is a side remark."""
    for statement in doubted:
        clause = statement.clause
        is_counted_alone = clause.is_counted and not statement.items
        is_unknown = statement.stance in BUYING and (clause.contents.unknown_goods or is_counted_alone)
        if (
            is_unknown
            or _unsettles(reading, statement, ordered)
            or _leaves_out(statement, ordered)
            or is_variety(statement)
        ):
            nearest = [item.id for item in statement.items if item.misnamed and item.id not in ordered]
            if is_unknown and (words := _unknown_words(statement.text)):
                nearest += [product.id for product in reading.mail.index.suggest(words)]
            yield Unread(clause.written, tuple(dict.fromkeys(nearest))[:3])


def _unsettles(reading: Reading, statement: Statement, ordered: Mapping[str, int]) -> bool:
    """Whether a doubt touches the goods that were read, so that none may be bought until it is cleared."""
    uncounted = [item for item in statement.items if not item.units and item.id not in ordered]
    is_unsure = statement.stance in BUYING and (uncounted or any(item.miscounted for item in statement.items))
    if is_unsure or cues.CONDITION.search(statement.text):
        return True
    if statement.stance in (Stance.BUY, Stance.LIST):
        return any(_may_be_cases(reading, item) for item in statement.items)
    if (
        statement.stance in (Stance.WANT, Stance.AMEND)
        and not reading.says(cues.STOCK)
        and "total" not in statement.text
    ):
        return any(item.units and item.units != ordered.get(item.id, item.units) for item in statement.items)
    return any(item.id in ordered and item.units for item in statement.items)


def _may_be_cases(reading: Reading, item: Item) -> bool:
    is_few = not item.measure and 0 < (item.units or 0) <= MAX_UNSTATED_CASES
    is_dear = (item.price or 0) > MAX_MARKUP * item.mention.product.wholesale_price
    return is_few and (is_dear or "case" in reading.text)


def _leaves_out(statement: Statement, ordered: Collection[str]) -> bool:
    if statement.stance in (Stance.ASK, Stance.EXCLUDE):
        return False
    if statement.listed and statement.clause.is_counted and not statement.items:
        return True
    return any((item.units or item.miscounted) and item.id not in ordered for item in statement.items)


def _prices_respectively(sentences: Sequence[str]) -> list[float]:
    sentence = next((sentence for sentence in sentences if "respectively" in sentence), "")
    return [round(float(price) * 100, 6) for price in re.findall(r"\$(\d{0,4}\.\d\d)\b", sentence)]


def _unknown_words(text: str) -> str:
    parts = [part for part in re.split(r",| and ", text) if "¤" not in part and re.search(r"\d", part)]
    words = re.sub(r".*\d+ (?:cases? )?(?:of |x )?(?=[a-z])|[\d:.-]+", "", parts[0]).strip() if parts else ""
    return words if len(words) > 2 else ""


def _overlap(first: str, second: str) -> bool:
    return first.strip() in second or second.strip() in first
