"""What a version 2 email or order form tells a supplier to do. It is fixed as it is sent, and the receipt states it."""

from dataclasses import dataclass
from typing import Literal

from vendsim.envs.vending.world.parsed_email import Intent, RequestedLine

Topic = Literal[
    "returns",
    "samples",
    "rush",
    "standing_order",
    "payment_terms",
    "volume",
    "compensation",
    "shortfall",
    "credit_balance",
    "shelf_life",
    "outlook",
    "fees",
    "delivery",
    "changes",
    "other",
]
Snag = Literal["which_order", "too_late", "no_order", "nothing_to_confirm", "no_quantities"]
"""Why a wish that was understood cannot be carried out."""


@dataclass(frozen=True, slots=True)
class Unread:
    text: str
    nearest: tuple[str, ...] = ()
    """The products that it might mean."""


@dataclass(frozen=True, slots=True)
class Instructions:
    action: Literal["buy", "hold", "quote", "none"] = "none"
    """What to do with `lines`. An order is held when something is missing, and a later mail can complete it."""
    lines: tuple[RequestedLine, ...] = ()
    replaces: int | None = None
    """The open order that `lines` become."""
    joins: int | None = None
    """A paid order on its way. `lines` are ordered beside it, with no minimum."""
    cancels: tuple[int, ...] = ()
    supersedes: tuple[int, ...] = ()
    """Emails of the same day that it takes back, by id."""
    declines: bool = False
    """The last quote is turned down."""
    bargaining: bool = False
    discount: float = 0
    """A bid of this share off the list price, for each line that names no price."""
    takes_any_price: bool = False
    """Its prices are bids and no limits: the order stands at the best that the supplier will do."""
    cites: str | None = None
    """Another supplier, who is said to have quoted the prices in `lines`."""
    chases: bool = False
    order_ids: tuple[int, ...] = ()
    """The orders that are asked after."""
    products: tuple[str, ...] = ()
    """Those whose price is asked, with no quantity."""
    also_priced: tuple[RequestedLine, ...] = ()
    """Counted goods whose cost is asked beside an order or a cancellation."""
    price_list: bool = False
    topics: tuple[Topic, ...] = ()
    unread: tuple[Unread, ...] = ()
    unused_goods: tuple[RequestedLine, ...] = ()
    """Counted in the mail, and neither ordered, changed nor priced. It may be a remark or a missed order."""
    unused_prices: tuple[int, ...] = ()
    """The same for sums of money, in cents."""
    snag: Snag | None = None
    has_address: bool = False
    has_account: bool = False

    @property
    def intent(self) -> Intent:
        if self.action in ("buy", "hold"):
            return "order"
        if self.cancels or self.supersedes:
            return "cancel"
        if self.action == "quote" and any(line.price is not None for line in self.lines):
            return "offer"
        if self.chases:
            return "status"
        if self.action == "quote" or self.products or self.price_list or self.topics or self.bargaining:
            return "inquiry"
        return "other" if self.understood else "unclear"

    @property
    def understood(self) -> bool:
        return not self.unread and self.snag in (None, "too_late")
