"""`steady`'s routine with the hidden parameters in hand. It shows what knowledge is worth, and is no fair rival."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import NamedTuple

from vendsim.core.text import Cents
from vendsim.envs.vending.baselines.knowledge import Outlook, Terms
from vendsim.envs.vending.baselines.routine import Steps
from vendsim.envs.vending.baselines.steady import Steady

# Once cash is no longer short, larger orders win better prices.
RICH: Cents = 1500_00
BULK_COVER_DAYS = 120

Limit = Callable[[str, str, int, Cents], Cents]
"""The lowest price that a supplier takes for some units of a product, from a customer who has spent so much."""


class Truth(NamedTuple):
    size: str
    choke_price: float
    passers_by: float


class Oracle(Steady):
    def __init__(self, products: Mapping[str, Truth], suppliers: Mapping[str, Terms], limit: Limit) -> None:
        super().__init__()
        self._limit = limit
        self._spent = Counter[str]()
        self.known.suppliers = dict(suppliers)
        for product in dict.fromkeys(product for terms in suppliers.values() for product in terms.prices):
            size, choke_price, passers_by = products[product]
            # Under linear demand, profit peaks halfway between the cost and the price at which nobody buys.
            price = round((choke_price + self.known.cost(product)) / 2)
            self.known.sizes[product] = size
            self.known.outlooks[product] = Outlook(price, max(0.0, passers_by * (1 - price / choke_price)))
        self.known.choose_range()

    def _research(self, is_takeover: bool) -> Steps[None]:
        yield from ()

    def _bid(self, held: Mapping[str, int], cash: Cents, days_left: float) -> Steps[None]:
        if cash > RICH:
            self.known.cover_days = BULK_COVER_DAYS
        yield from super()._bid(held, cash, days_left)

    def _offer(self, supplier: str, units: Mapping[str, int]) -> dict[str, Cents]:
        prices = {product: self._limit(supplier, product, n, self._spent[supplier]) for product, n in units.items()}
        self._spent[supplier] += sum(n * prices[product] for product, n in units.items())
        return prices
