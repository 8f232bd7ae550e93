"""A mail about a list that its thread already has: it cancels, repeats, confirms or amends."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise

from vendsim.envs.vending.mail.rules_v1.items import Item
from vendsim.envs.vending.mail.rules_v1.stances import Stance
from vendsim.envs.vending.mail.threads import cues
from vendsim.envs.vending.mail.threads.lists import own_list
from vendsim.envs.vending.mail.threads.reading import Reading, lines_of, order_ids
from vendsim.envs.vending.world.instructions import Instructions, Unread


def follow_up(reading: Reading) -> Instructions | None:
    return (
        _cancellation(reading) or _repeat(reading) or _new_bid(reading) or _confirmation(reading) or _amendment(reading)
    )


def _cancellation(reading: Reading) -> Instructions | None:
    """Of whole orders, perhaps with a new one. Cancelling some of an order's goods is an amendment."""
    called_off = [s for s in reading.sentences if cues.CALL_OFF.search(s) and not cues.NOT_CALLED_OFF.search(s)]
    request = reading.request("cancel")
    open_orders = reading.thread.with_status("open")
    if not called_off or not (request or open_orders):
        return None
    if not open_orders and (reading.thread.proposal or (reading.listed_goods and not reading.thread.orders)):
        return None
    target = reading.target(open_orders)
    names_goods = any(
        s.items for s in reading.mail.statements if cues.CALL_OFF.search(s.text) and not reading.is_listed_to_buy(s)
    )
    starts_afresh = bool(reading.listed_goods) and not names_goods
    is_of_a_part = any(cues.SELECTION.search(sentence) for sentence in called_off)
    if target and not starts_afresh and reading.edited(target.units, with_questions=False) not in ({}, target.units):
        return None
    if is_of_a_part and not names_goods and not reading.ids:
        return Instructions(snag="which_order")
    ids = order_ids(" ".join(called_off)) or list(request.order_ids if request else ())
    if not ids and re.search(r"\b(?<!after )(?<!at )(?:all|both|every)\b", " ".join(called_off)):
        ids = [order.id for order in open_orders]
    elif not ids and target and (len(open_orders) == 1 or reading.named_products):
        ids = [target.id]
    rest = own_list(reading) if starts_afresh else Instructions()
    if cancels := tuple(order.id for order in open_orders if order.id in ids):
        return replace(rest, cancels=cancels)
    if open_orders and not ids:
        return replace(rest, snag="which_order")
    is_known = reading.thread.order(ids[0]) if ids else reading.thread.orders
    return replace(rest, snag="too_late" if is_known else "no_order")


def _repeat(reading: Reading) -> Instructions | None:
    asked = [s for s in reading.sentences if cues.REPEAT.search(s) and not re.search(r"\b(?:price|cost)", s)]
    if not asked or reading.hesitates or reading.says(cues.SENT_BEFORE) or reading.says(cues.PAPERWORK):
        return None
    is_spelt_out = reading.request("order") and len(reading.listed_goods) > 1 and not reading.says(cues.ADDITION)
    proposal = reading.thread.proposal
    if is_spelt_out or (proposal and (proposal.was_ordered or reading.mail.having(Stance.OFFER))):
        return None
    past = reading.target(reading.thread.with_status("open", "paid", "delivered"), by_goods=False)
    if past is None:
        has_its_own = reading.listed_goods or reading.alone[0].lines or reading.thread.proposal
        return None if has_its_own else Instructions(snag="no_order")
    if past.status == "open" and cues.THE_ORDER.search(asked[0]) and reading.thread.day - past.day <= 1:
        return None  # "Add it to the same order."
    return _taking(reading, past.units, reading.edited(past.units), {})


def _new_bid(reading: Reading) -> Instructions | None:
    """For an open order that the mail speaks of, with its goods as they are."""
    order = reading.target(reading.thread.with_status("open"))
    if order is None or reading.listed_goods or reading.says(cues.HESITATION):
        return None
    if order.id not in reading.ids and (reading.thread.proposal or not reading.says(cues.THE_ORDER)):
        return None
    bid_for = reading.bids.keys() & order.units.keys()
    is_recounted = any(item.id in bid_for and item.units for s in reading.mail.having(Stance.ASK) for item in s.items)
    if not bid_for or is_recounted or reading.edited(order.units, with_questions=False) != order.units:
        return None
    return replace(_buying(order.units), replaces=order.id)


def _confirmation(reading: Reading) -> Instructions | None:
    """A yes to a quote, or what a held order was lacking."""
    proposal = reading.thread.proposal
    first = reading.alone[0]
    is_edit = reading.says(cues.CHANGE) or reading.says(cues.ADDITION)
    if proposal is None:
        if first.intent != "accept" or is_edit:
            return None
        return Instructions(chases=True) if reading.thread.orders else Instructions(snag="nothing_to_confirm")
    chased = order_ids(" ".join(s.text for s in reading.mail.having(Stance.CHASE) if not s.items))
    if is_edit and any(o.id in reading.ids and o.id not in chased for o in reading.thread.with_status("open", "paid")):
        return None
    confirms = first.intent == "accept" or any(cues.CONFIRM.search(s) and "?" not in s for s in reading.sentences)
    taken = _lines_taken(reading)
    confirms = confirms or bool(taken)
    asks_aside = confirms and reading.says(cues.ASKS_THE_COST)
    base = {line.product: line.units for line in proposal.lines}
    is_restated = len(reading.listed_goods) > 1 and reading.listed_goods.keys() <= base.keys()
    refused = _lines_refused(reading) if confirms else set()
    if (first.declining and not refused) or (reading.has_plain_list and not is_edit and (is_restated or not confirms)):
        return None
    if confirms and not (is_edit or proposal.was_ordered) and (own := _goods_said_yes_to(reading)):
        prices = {item.id: item.price for item in own}
        return None if reading.has_plain_list else _buying({item.id: item.units or 0 for item in own}, prices)
    units = reading.edited(base, with_questions=not asks_aside)
    bids = {line.product: line.price for line in first.lines if line.price and (line.units or not confirms)}
    conditions = [s for s in reading.mail.statements if s.text.startswith("if ") or cues.CONDITION.search(s.text)]
    conditional = {item.id: item.price for statement in conditions for item in statement.items if item.price}
    bids |= conditional
    left = (base.keys() - taken if taken else refused) - reading.bids.keys() - conditional.keys()
    units = {product: count for product, count in units.items() if product not in left or count != base.get(product)}
    if reading.says(cues.HESITATION) or (not confirms and (reading.hesitates or first.intent == "offer")):
        varies_it = units != base and (is_edit or "same" in reading.text)
        haggles_over_it = first.intent == "offer" and not any(line.units for line in first.lines)
        return Instructions("quote", lines_of(units, bids)) if varies_it or haggles_over_it else None
    if confirms or (proposal.was_ordered and (reading.mail.gives_details or units != base)):
        quoted = {line.product: line.price for line in proposal.lines if units.get(line.product) == line.units}
        return _taking(reading, base, units, quoted | bids)
    return None


def _lines_taken(reading: Reading) -> set[str]:
    """The goods of "I'll take the cola and the chips", unless the mail also says yes to the whole."""
    taking = [s for s in reading.mail.statements if cues.TAKES_NAMED.search(s.text) and "?" not in s.text]
    others = [s for s in reading.mail.statements if s not in taking and not s.items]
    if reading.says(cues.THE_REST) or any(cues.PLAIN_YES.search(s.text) for s in others):
        return set()
    if any(s.has_lines or re.search(r"please confirm|¤ (?:price|rate)", s.text) for s in taking):
        return set()
    sentences = {statement.clause.sentence for statement in taking}
    beside = [s for s in reading.mail.statements if s.clause.sentence in sentences]
    return {item.id for s in beside if s in taking or s.stance is Stance.BUY or s.clause.is_bare for item in s.items}


def _lines_refused(reading: Reading) -> set[str]:
    """The goods of "the cola is too dear", "I'll pass on the cola" or "everything but the cola"."""
    statements = reading.mail.statements
    refusing = [s for s in statements if s.stance is Stance.DECLINE or cues.REFUSAL.search(s.text)]
    after_all = (s for before, s in pairwise(statements) if re.search(r"\b(?:everything|all)$", before.text))
    refusing += [statement for statement in after_all if statement.text.startswith("but ")]
    return {item.id for statement in refusing for item in statement.items}


def _goods_said_yes_to(reading: Reading) -> list[Item]:
    """After goods that the mail counts itself, "ship them" or "go ahead" means those, and not the open quote."""
    statements = reading.mail.statements
    yes = next((place for place, statement in enumerate(statements) if cues.CONFIRM.search(statement.text)), None)
    if yes is None or reading.says(cues.PLAIN_YES) or reading.hesitates:
        return []
    before = [s for s in statements[: yes + 1] if s.stance is not Stance.ASIDE and not cues.STOCK.search(s.text)]
    return [item for statement in before for item in statement.items if item.units]


def _amendment(reading: Reading) -> Instructions | None:
    order = reading.target(reading.thread.with_status("open", "paid"))
    is_edit = (
        reading.says(cues.CHANGE) or reading.says(cues.ADDITION) or cues.CHANGE.search(reading.email.subject.lower())
    )
    if order is None or reading.hesitates or not is_edit or reading.says(cues.NEW_ORDER):
        return None
    if reading.has_plain_list and order.id not in reading.ids and not reading.says(cues.THE_ORDER):
        return None
    is_whole = reading.says(cues.WHOLE_LIST)
    units = reading.edited({} if is_whole else order.units)
    if units == order.units:
        return None if reading.listed_goods else Instructions(chases=True, order_ids=(order.id,))
    if order.status == "open" and not units and not is_whole:
        return Instructions(cancels=(order.id,))
    if order.status == "open":
        return replace(_buying(units), replaces=order.id if units else None)
    if any(units.get(product, 0) < count for product, count in order.units.items()):
        return Instructions(snag="too_late")
    extra = {product: count - order.units.get(product, 0) for product, count in units.items()}
    return replace(_buying({product: count for product, count in extra.items() if count}), joins=order.id)


def _taking(
    reading: Reading, base: Mapping[str, int], units: Mapping[str, int], prices: Mapping[str, float | None]
) -> Instructions:
    """`units` are a list from the thread, `base`, with the mail's changes."""
    picks = [s.clause.written for s in reading.mail.statements if cues.SELECTION.search(s.text)]
    if picks and units.items() >= base.items() and len(base) > 1:
        return Instructions("hold", lines_of(units, prices), unread=(Unread(picks[0]),))
    return _buying(units, prices)


def _buying(units: Mapping[str, int], prices: Mapping[str, float | None] = {}) -> Instructions:
    return Instructions("buy", lines_of(units, prices)) if units else Instructions(snag="no_quantities")
