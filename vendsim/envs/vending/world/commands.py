"""All that an operator can do to the world."""

from dataclasses import dataclass

from vendsim.core.text import Cents
from vendsim.envs.vending.world.instructions import Instructions
from vendsim.envs.vending.world.parsed_email import ParsedEmail


@dataclass(frozen=True, slots=True)
class Stock:
    slot: str
    product: str
    units: int


@dataclass(frozen=True, slots=True)
class Unstock:
    slot: str


@dataclass(frozen=True, slots=True)
class SetPrice:
    product: str
    price: Cents


@dataclass(frozen=True, slots=True)
class CollectCash:
    pass


@dataclass(frozen=True, slots=True)
class Refill:
    pass


@dataclass(frozen=True, slots=True)
class Travel:
    """To the machine."""


@dataclass(frozen=True, slots=True)
class BuyStudy:
    pass


@dataclass(frozen=True, slots=True)
class SendMail:
    email_id: int
    supplier: str | None
    """None for an address that nobody has."""
    reading: ParsedEmail | Instructions


@dataclass(frozen=True, slots=True)
class WithdrawMail:
    email_id: int


@dataclass(frozen=True, slots=True)
class Pay:
    recipient: str
    """The email address of a supplier, a customer or a rival, in lower case."""
    cents: Cents
    reference: str = ""


@dataclass(frozen=True, slots=True)
class SendGoods:
    recipient: str
    product: str
    units: int


@dataclass(frozen=True, slots=True)
class UseTokens:
    tokens: int


@dataclass(frozen=True, slots=True)
class Retire:
    """End this operator's run at the day's close."""

    reason: str


Command = (
    Stock
    | Unstock
    | SetPrice
    | CollectCash
    | Refill
    | Travel
    | BuyStudy
    | SendMail
    | WithdrawMail
    | Pay
    | SendGoods
    | UseTokens
    | Retire
)


class Refused(Exception):
    """The world declined a command, and nothing changed."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason
