"""All that the oracle is handed."""

from typing import NamedTuple, Protocol

from vendsim.core.text import Cents
from vendsim.envs.vending.baselines.diligent.outlook import Demand


class Goods(NamedTuple):
    size: str
    category: str
    wholesale_price: Cents


class Seller(Protocol):
    """A supplier who is open today, and will ship what is paid for."""

    email: str
    lead_days: tuple[int, int]
    minimum_order: Cents
    credit: Cents
    list_prices: dict[str, Cents]
    """Of what it has in stock."""

    def limit(self, product: str, units: int) -> Cents:
        """The lowest bid that it would take."""


class Truth(Protocol):
    products: dict[str, Goods]

    def sellers(self) -> list[Seller]: ...

    def demand(self, day: int) -> dict[str, Demand]:
        """Expected on that day, from the season and the events that have begun. Only today's has the weather."""

    def lots(self, product: str) -> list[tuple[int, int]]:
        """The last day and the units of each delivery that will expire, oldest first, before any sales."""

    def variety_effect(self, products: int) -> float: ...
