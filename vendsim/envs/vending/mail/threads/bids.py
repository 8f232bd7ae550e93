"""Whether a mail haggles, and whether its prices are limits."""

from dataclasses import replace

from vendsim.envs.vending.mail.threads import cues
from vendsim.envs.vending.mail.threads.reading import Reading
from vendsim.envs.vending.world.instructions import Instructions


def with_bids(reading: Reading, deal: Instructions) -> Instructions:
    words = reading.own_words
    discount = reading.discount if deal.lines else 0
    is_priced = any(line.price is not None for line in deal.lines)
    # "Could you do 15% off?" beside a firm order is a hope, and no condition.
    only_hopes = bool(discount) and not is_priced and any("off" in s and "?" in s for s in reading.sentences)
    haggles = any(request.bargaining for request in reading.alone) and reading.says(cues.PRICE_TALK)
    return replace(
        deal,
        bargaining=haggles or bool(reading.discount or cues.PLEA.search(words)),
        discount=discount,
        takes_any_price=deal.action == "buy" and (only_hopes or reading.takes_any_price),
    )
