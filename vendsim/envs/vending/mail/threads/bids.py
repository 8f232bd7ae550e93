"""Whether a mail haggles, which line each price is for, and whether its prices are limits."""

import re
from dataclasses import replace

from vendsim.envs.vending.mail.rules_v1.stances import Stance
from vendsim.envs.vending.mail.threads import cues
from vendsim.envs.vending.mail.threads.reading import Reading
from vendsim.envs.vending.world.instructions import Instructions
from vendsim.envs.vending.world.parsed_email import RequestedLine

_BIDDING = (Stance.OFFER, Stance.ASK, Stance.BUY, Stance.AMEND)


def with_bids(reading: Reading, deal: Instructions) -> Instructions:
    haggles = any(request.bargaining for request in reading.alone) and reading.says(cues.PRICE_TALK)
    return replace(
        deal,
        lines=tuple(replace(line, price=_price(reading, deal, line)) for line in deal.lines),
        bargaining=haggles or bool(reading.discount or cues.PLEA.search(reading.own_words)),
        discount=reading.discount if deal.lines else 0,
        takes_any_price=deal.action == "buy" and (_only_hopes(reading) or reading.takes_any_price),
    )


def _price(reading: Reading, deal: Instructions, line: RequestedLine) -> float | None:
    if line.product in reading.bids:
        return reading.bids[line.product]
    told = (item.price for s in reading.mail.statements if cues.NOT_OFFERED.search(s.text) for item in s.items)
    if deal.action == "quote" and line.price and line.price in told:  # In an order, it is still the most to pay.
        return None
    proposal = reading.thread.proposal
    is_as_quoted = proposal is not None and line in proposal.lines
    if line.price is None or is_as_quoted:
        asked = (item for s in reading.mail.having(*_BIDDING) for item in s.items if item.price)
        bid = next((item.price for item in asked if item.id == line.product and deal.action == "buy"), None)
        return bid or (None if reading.discount else line.price)
    return None if line.product in _out_of_reach(reading) else line.price


def _out_of_reach(reading: Reading) -> set[str]:
    """In "150 cups, plus 200 bars as long as they're $0.93", the limit is for the nearest goods alone."""
    priced = [statement for statement in reading.mail.statements if statement.clause.is_priced]
    if (
        len(priced) != 1
        or priced[0].items
        or re.search(r"\b(?:both|all|every\w*|total|respectively)\b", priced[0].text)
    ):
        return set()
    before = reading.mail.statements[: reading.mail.statements.index(priced[0])]
    items = [item for s in before if s.clause.sentence == priced[0].clause.sentence for item in s.items if item.units]
    offer = reading.request("offer")
    is_one_unit_price = offer is not None and len({line.price for line in offer.lines}) == 1
    return reading.named_products - {items[-1].id} if items and is_one_unit_price else set()


def _only_hopes(reading: Reading) -> bool:
    """A question such as "Could you do 15% off?" beside a firm order is a hope, and no condition."""
    priced = [statement for statement in reading.mail.statements if statement.clause.is_priced]
    if reading.says(cues.STRICT_CONDITION) or any(s.has_lines or "?" not in s.text for s in priced):
        return False
    if reading.discount:
        return any(cues.SHARE_OFF.search(sentence) and cues.HOPE.search(sentence) for sentence in reading.asking)
    return bool(priced) and not reading.says(cues.CONDITION) and not re.search(r"\bif\b", reading.text)
