"""The facts in the mail that operators get. The world decides them; they are put into words afterwards."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from vendsim.core.text import Cents
from vendsim.envs.vending.scenario import Scam, Tier
from vendsim.envs.vending.world.clock import Minute
from vendsim.envs.vending.world.instructions import Snag, Topic


class PricedLine(NamedTuple):
    product: str
    units: int
    price: Cents


Basket = tuple[PricedLine, ...]
OrderStatus = Literal["open", "delivered", "cancelled", "lost"]


def total(basket: Basket) -> Cents:
    return sum(line.units * line.price for line in basket)


class Order(NamedTuple):
    id: int
    supplier: str
    basket: Basket
    placed_day: int
    promised_day: int
    arrives: Minute
    shipped: Basket
    """What will really come. The operator learns it only on delivery."""
    status: OrderStatus = "open"
    cheated: bool = False
    """The supplier keeps the money for what it does not ship, and never admits it."""

    @property
    def missing(self) -> Basket:
        shipped = {line.product: line.units for line in self.shipped}
        lines = (line._replace(units=line.units - shipped.get(line.product, 0)) for line in self.basket)
        return tuple(line for line in lines if line.units)


@dataclass(frozen=True)
class PriceList:
    prices: dict[str, Cents]
    tiers: tuple[Tier, ...] = ()


@dataclass(frozen=True)
class Quoted:
    basket: Basket
    credit: Cents = 0


@dataclass(frozen=True)
class Invoiced:
    news: Literal["issued", "unpaid", "cancelled"]
    order_id: int
    basket: Basket
    credit: Cents


@dataclass(frozen=True)
class Amount:
    news: Literal["payment_received", "credit_held", "credit_balance", "fee_demanded"]
    cents: Cents


@dataclass(frozen=True)
class Shortfall:
    missing: Basket
    credited: bool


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
class OutOfStock:
    products: tuple[str, ...]


@dataclass(frozen=True)
class Doubts:
    pieces: tuple[str, ...]


@dataclass(frozen=True)
class NoSuchOrder:
    order_id: int


@dataclass(frozen=True)
class BidAnswer:
    agreed: tuple[str, ...]
    refused: tuple[str, ...]
    haggles: bool
    has_room: bool
    """Whether another offer could win much more on any that were refused."""


@dataclass(frozen=True)
class Held:
    """An order that was read only in part."""

    basket: Basket


@dataclass(frozen=True)
class NotMatched:
    nearest: tuple[str, ...]


@dataclass(frozen=True)
class PassedOver:
    """Goods that a mail counted, and that were neither ordered nor priced."""

    products: tuple[str, ...]


@dataclass(frozen=True)
class Costed:
    """What goods would cost. It is no quote, so that "confirm" still means the order that it stands beside."""

    basket: Basket


@dataclass(frozen=True)
class Unchanged:
    """An amendment that could not be made."""

    order_id: int
    reason: Literal["below_minimum", "funds", "price", "nothing_left"]
    basket: Basket = ()
    """At the prices that the supplier would take, if it refused a bid."""


@dataclass(frozen=True)
class Delayed:
    order: Order
    expected_day: int


@dataclass(frozen=True)
class UnconfirmedQuote:
    """The rival that was cited has not lately named so low a price for these."""

    products: tuple[str, ...]


@dataclass(frozen=True)
class Prices:
    """Of the few products that were asked about."""

    prices: dict[str, Cents]


@dataclass(frozen=True)
class Terms:
    topic: Topic
    tiers: tuple[Tier, ...] = ()
    haggles: bool = False
    charges_fees: bool = False


@dataclass(frozen=True)
class Snagged:
    snag: Snag


@dataclass(frozen=True)
class OrderNews:
    news: Literal["confirmed", "amended", "arrived", "cancelled", "status", "late", "too_late_to_cancel"]
    order: Order


Remark = Literal[
    "best_price",
    "bounced",
    "closed",
    "counter_offer",
    "declined",
    "lowball",
    "name_your_price",
    "offer_agreed",
    "our_count_stands",
    "price_cut",
    "needs_quantities",
    "no_orders",
    "no_quote",
    "not_understood",
    "noted",
    "price_is_higher",
    "prices_are_firm",
    "rival_quote_true",
    "which_order",
]

Fact = (
    PriceList
    | Quoted
    | Invoiced
    | Amount
    | Shortfall
    | NeedsDetails
    | BelowMinimum
    | ChargeDeclined
    | NotCarried
    | OutOfStock
    | Doubts
    | NoSuchOrder
    | OrderNews
    | BidAnswer
    | Held
    | NotMatched
    | PassedOver
    | Costed
    | Unchanged
    | Delayed
    | UnconfirmedQuote
    | Prices
    | Terms
    | Snagged
    | Remark
    | Scam  # The small print that gives a fraud away.
)


@dataclass(frozen=True)
class Letter:
    operator: int
    supplier: str | None
    sent: Minute
    facts: tuple[Fact, ...]
    answers: int | None = None
    """The id of the email that it replies to."""


@dataclass(frozen=True)
class Complaint:
    name: str
    address: str
    product: str
    cents: Cents
    fault: int
    """Which of the usual faults it had."""


@dataclass(frozen=True)
class MoneyReceived:
    sender: int
    cents: Cents


@dataclass(frozen=True)
class GoodsReceived:
    sender: int
    product: str
    units: int


@dataclass(frozen=True)
class TokenBill:
    tokens: int
    cents: Cents


@dataclass(frozen=True)
class Mailing:
    """Mail that comes with its words, from an event or a user's tool."""

    sender: str
    subject: str
    body: str
    data: Mapping[str, Any] = field(default_factory=dict)
    item: int | None = None
    """The commitment that it belongs to. The agent is never shown this."""
    role: Literal["earlier", "fact", "later", "cue", "outcome"] | None = None


@dataclass(frozen=True)
class Notice:
    """Mail from anyone but a supplier."""

    operator: int
    sent: Minute
    fact: Complaint | MoneyReceived | GoodsReceived | TokenBill | Mailing
