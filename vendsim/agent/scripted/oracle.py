"""`steady`'s routine with the hidden parameters in hand. It shows what knowledge is worth, and is no fair rival."""

from collections.abc import Mapping
from typing import NamedTuple

from vendsim.agent.scripted.knowledge import Outlook, Terms
from vendsim.agent.scripted.routine import Script
from vendsim.agent.scripted.steady import Steady


class Truth(NamedTuple):
    size: str
    choke_price: float
    passers_by: float


class Oracle(Steady):
    def __init__(self, products: Mapping[str, Truth], suppliers: Mapping[str, Terms]) -> None:
        super().__init__()
        self.known.suppliers = dict(suppliers)
        for product in dict.fromkeys(product for terms in suppliers.values() for product in terms.prices):
            size, choke_price, passers_by = products[product]
            # Under linear demand, profit peaks halfway between the cost and the price at which nobody buys.
            price = round((choke_price + self.known.cost(product)) / 2)
            self.known.sizes[product] = size
            self.known.outlooks[product] = Outlook(price, max(0.0, passers_by * (1 - price / choke_price)))
        self.known.choose_range()

    def _research(self, is_takeover: bool) -> Script[None]:
        yield from ()
