"""How far a supplier comes down. It depends on the offer, the quantity and past business, and never on how often
or in what words the operator asks."""

import math

from vendsim.core.money import Cents
from vendsim.world.characters import Character
from vendsim.world.state import Dealings

FULL_VOLUME = 240
FULL_LOYALTY: Cents = 2000_00
# Of all that the supplier would give, the share won by a plea with no price, and by a bid that goes too far.
PLEA, COUNTER_OFFER = 0.5, 0.8
# A bid under this share of its limit is not taken seriously, and counts only as a plea.
DERISORY = 0.5


class Haggling:
    def __init__(self, character: Character, list_prices: dict[str, Cents], dealings: Dealings) -> None:
        self._character, self._list_prices, self._dealings = character, list_prices, dealings

    def price(self, product: str, units: int) -> Cents:
        """What this operator pays now. A price won on a large quantity does not hold for a smaller one."""
        usual = self._conceding(PLEA if self._dealings.pleaded else 0, product, units)
        deals = self._dealings.deals.get(product, {})
        return min([usual, *(price for least, price in deals.items() if units >= least)])

    def limit(self, product: str, units: int) -> Cents:
        """The lowest bid that it would take."""
        return self._conceding(1, product, units)

    def weigh(self, product: str, units: int, bid: float) -> None:
        limit = self.limit(product, units)
        if bid < DERISORY * limit:
            return
        price = max(limit, round(bid)) if bid >= limit - 0.5 else self._conceding(COUNTER_OFFER, product, units)
        if price < self.price(product, units):
            self._dealings.deals.setdefault(product, {})[units] = price

    def _conceding(self, share: float, product: str, units: int) -> Cents:
        character = self._character
        discount = max((tier.discount for tier in character.tiers if units >= tier.units), default=0)
        earned = (min(1, units / FULL_VOLUME) + min(1, self._dealings.spent / FULL_LOYALTY)) / 2
        willing = character.ease + (1 - character.ease) * earned
        price = self._list_prices[product] * (1 - discount) * (1 - share * willing * character.room)
        return math.ceil(price - 1e-9)  # Up, so that rounding never breaks the floor.
