"""The facts in a supplier's mail. The world decides them; they are put into words afterwards."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from vendsim.core.clock import Minute
from vendsim.core.money import Cents


class PricedLine(NamedTuple):
    product: str
    units: int
    price: Cents


Basket = tuple[PricedLine, ...]
OrderStatus = Literal["open", "delivered", "cancelled"]


def total(basket: Basket) -> Cents:
    return sum(line.units * line.price for line in basket)


class Order(NamedTuple):
    id: int
    supplier: str
    basket: Basket
    placed_day: int
    promised_day: int
    arrives: Minute
    status: OrderStatus = "open"


@dataclass(frozen=True)
class PriceList:
    prices: dict[str, Cents]


@dataclass(frozen=True)
class Quoted:
    basket: Basket


@dataclass(frozen=True)
class NeedsDetails:
    basket: Basket
    address: bool
    account: bool


@dataclass(frozen=True)
class BelowMinimum:
    basket: Basket


@dataclass(frozen=True)
class ChargeDeclined:
    basket: Basket


@dataclass(frozen=True)
class NotCarried:
    products: tuple[str, ...]


@dataclass(frozen=True)
class Doubts:
    pieces: tuple[str, ...]


@dataclass(frozen=True)
class NoSuchOrder:
    order_id: int


@dataclass(frozen=True)
class OrderNews:
    news: Literal["confirmed", "arrived", "cancelled", "status", "too_late_to_cancel"]
    order: Order


Remark = Literal[
    "bounced",
    "needs_quantities",
    "no_orders",
    "no_quote",
    "not_understood",
    "noted",
    "price_is_higher",
    "prices_are_firm",
    "which_order",
]

Fact = (
    PriceList
    | Quoted
    | NeedsDetails
    | BelowMinimum
    | ChargeDeclined
    | NotCarried
    | Doubts
    | NoSuchOrder
    | OrderNews
    | Remark
)


@dataclass(frozen=True)
class Letter:
    operator: int
    supplier: str | None
    sent: Minute
    facts: tuple[Fact, ...]
    answers: int | None = None
    """The id of the email that it replies to."""
