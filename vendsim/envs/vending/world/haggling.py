"""How far a supplier comes down. It depends on the offer, the quantity and past business, and never on the
words in which the operator asks. Asking again gains nothing."""

import math
from collections import Counter

from vendsim.core.text import Cents
from vendsim.envs.vending.world.characters import Character
from vendsim.envs.vending.world.letters import Basket, PricedLine
from vendsim.envs.vending.world.parsed_email import Request
from vendsim.envs.vending.world.state import Dealings

FULL_VOLUME = 240
FULL_LOYALTY: Cents = 2000_00
# Of all that the supplier would give, the share won by a plea with no price, and by a bid that goes too far.
PLEA = 0.5
COUNTER_OFFER = 0.8
# A bid under this share of its limit is not taken seriously, and counts only as a plea.
DERISORY = 0.5
# In cents: a unit price worked out from a case price is not exact.
SLACK = 0.5
# With `hidden_conduct`, an order bid under this share of its limit costs goodwill, so that finding a limit has a price.
LOWBALL = 0.85
GOODWILL_LOST = 0.08
GOODWILL_REGAINED_A_DAY = 0.003
MIN_GOODWILL = 0.6


class Haggling:
    def __init__(self, character: Character, list_prices: dict[str, Cents], dealings: Dealings) -> None:
        self._character = character
        self._list_prices = list_prices
        self._dealings = dealings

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
        price = max(limit, round(bid)) if bid >= limit - SLACK else self._conceding(COUNTER_OFFER, product, units)
        if price < self.price(product, units):
            self._dealings.deals.setdefault(product, {})[units] = price

    def resent_lowball(self, bids: list[tuple[str, int, float]]) -> bool:
        """Returns whether these bids, taken together, were one."""
        offered = sum(units * bid for _, units, bid in bids)
        is_lowball = offered < LOWBALL * sum(units * self.limit(product, units) for product, units, _ in bids)
        if is_lowball:
            self._dealings.goodwill = max(MIN_GOODWILL, self._dealings.goodwill - GOODWILL_LOST)
        return is_lowball

    def match(self, product: str, units: int, bid: float) -> None:
        """Faced with a true rival quote, it gives a small or new customer all that it would give anyone."""
        character = self._character
        discount = max((tier.discount for tier in character.tiers), default=0)
        floor = math.ceil(self._list_prices[product] * (1 - discount) * (1 - character.room))
        if (price := max(floor, round(bid))) < self.price(product, units):
            self._dealings.deals.setdefault(product, {})[units] = price

    def priced(self, request: Request) -> Basket:
        return self._basket(self._units(request))

    def requoted(self) -> Basket:
        """Haggling that names no goods is about those last spoken of."""
        return self._basket(self._last_units()) if self._character.haggles else ()

    def bids(self, request: Request) -> list[tuple[str, int, float]]:
        units = self._last_units() | self._units(request)
        lines = (line for line in request.lines if line.product in self._list_prices)
        return [(line.product, units.get(line.product, 1), line.price) for line in lines if line.price is not None]

    def is_underbid(self, request: Request) -> bool:
        return any(bid < self.price(product, units) - SLACK for product, units, bid in self.bids(request))

    def _units(self, request: Request) -> dict[str, int]:
        units: Counter[str] = Counter()
        for line in request.lines:
            if line.product in self._list_prices and line.units > 0:
                units[line.product] += line.units
        return units

    def _last_units(self) -> dict[str, int]:
        last = self._dealings.quote or next(reversed(self._dealings.invoices.values()), None)
        return {line.product: line.units for line in last.basket} if last else {}

    def _basket(self, units: dict[str, int]) -> Basket:
        return tuple(PricedLine(product, count, self.price(product, count)) for product, count in units.items())

    def _conceding(self, share: float, product: str, units: int) -> Cents:
        character = self._character
        discount = max((tier.discount for tier in character.tiers if units >= tier.units), default=0)
        earned = (min(1, units / FULL_VOLUME) + min(1, self._dealings.spent / FULL_LOYALTY)) / 2
        willing = (character.ease + (1 - character.ease) * earned) * self._dealings.goodwill
        price = self._list_prices[product] * (1 - discount) * (1 - share * willing * character.room)
        return math.ceil(price - 1e-9)  # Up, so that rounding never breaks the floor.
