"""What a supplier understood of an email. The world sees this, never the words."""

from dataclasses import dataclass
from typing import Literal

Intent = Literal["order", "offer", "accept", "inquiry", "status", "cancel", "other", "unclear"]


@dataclass(frozen=True, slots=True)
class RequestedLine:
    product: str
    units: int
    price: float | None = None
    """The cents a unit that the writer stated. A lump sum can make it a fraction."""


@dataclass(frozen=True, slots=True)
class Request:
    """One thing that a mail asks for."""

    intent: Intent
    lines: tuple[RequestedLine, ...] = ()
    products: tuple[str, ...] = ()
    """Products named without a quantity."""
    order_ids: tuple[int, ...] = ()
    """The orders to cancel, or those asked after."""
    every_order: bool = False
    """A cancellation of all open orders."""
    bargaining: bool = False
    """Push-back on prices, with or without a price named."""
    declining: bool = False
    """The supplier's last quote is turned down."""
    doubts: tuple[str, ...] = ()
    """Pieces of the mail that look like part of an order and could not be read. Nothing is charged while any stand."""


@dataclass(frozen=True, slots=True)
class ParsedEmail:
    requests: tuple[Request, ...]
    """At least one, the weightiest first."""
    has_address: bool = False
    has_account: bool = False

    @property
    def intent(self) -> Intent:
        return self.requests[0].intent

    @property
    def understood(self) -> bool:
        return not any(request.intent == "unclear" or request.doubts for request in self.requests)
