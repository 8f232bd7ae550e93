"""All that changes in the world, pending work included, as plain data that can be copied."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from vendsim.core.text import Cents
from vendsim.envs.vending.events import Event
from vendsim.envs.vending.scenario import SLOT_SIZES, Scenario
from vendsim.envs.vending.world.clock import WAKING, Minute, day_of
from vendsim.envs.vending.world.commands import SendMail
from vendsim.envs.vending.world.letters import Basket, Letter, Mailing, Notice, Order
from vendsim.envs.vending.world.schedule import Deed, Schedule


@dataclass(slots=True)
class Slot:
    product: str | None = None
    """Stays set once the slot has sold out."""
    units: int = 0
    jammed: bool = False


@dataclass(slots=True)
class Lot:
    last_day: int
    units: int


@dataclass(slots=True)
class Holding:
    """One product's units in storage and machine together, and what was paid for them."""

    units: int = 0
    cost: Cents = 0
    lots: list[Lot] = field(default_factory=list)
    """Of goods that expire, oldest first. Sales are taken off them at the close."""


@dataclass(slots=True)
class Tally:
    sold: int = 0
    revenue: Cents = 0
    missed: int = 0


@dataclass(slots=True)
class Quote:
    basket: Basket
    day: int
    awaits_details: bool = False
    """It is a firm order already, and lacks only an address or an account number."""


@dataclass(slots=True)
class Dealings:
    """What one supplier remembers of one operator."""

    has_address: bool = False
    has_account: bool = False
    quote: Quote | None = None
    quotes: list[Quote] = field(default_factory=list)
    """In version 2, all that have not been taken up, oldest first. A later one does not void them."""
    draft: Quote | None = None
    """In version 2, the goods last spoken of and not ordered, even if no quote could be given for them."""
    has_price_list: bool = False
    pleaded: bool = False
    """The operator has pushed back on prices. A second time adds nothing."""
    deals: dict[str, dict[int, Cents]] = field(default_factory=dict)
    """Prices won by haggling, by product and by the least units that each holds for."""
    spent: Cents = 0
    invoices: dict[int, Quote] = field(default_factory=dict)
    """Those that are unpaid, by order number."""
    credit: Cents = 0
    paid_today: list[Cents] = field(default_factory=list)
    fee_demanded: Cents = 0
    creep: float = 1
    """Multiplies the prices of a supplier who takes a loyal buyer for granted."""
    goodwill: float = 1
    """The share of its usual concession that it still gives, after bids that were far too low."""
    offered: dict[str, tuple[Cents, int]] = field(default_factory=dict)
    """The price that it last named for each product, and on which day."""


class Repair(NamedTuple):
    address: str
    cents: Cents
    last_day: int
    """If nobody has been paid by then, the site has it repaired, and charges double."""


class SalesDay(NamedTuple):
    tallies: Mapping[str, Tally]
    on_sale: Mapping[str, int]
    """The units left at the close, of each product that had a slot and a price."""


@dataclass
class Business:
    operator: int
    accounts: dict[str, Cents] = field(default_factory=dict)
    slots: dict[str, Slot] = field(default_factory=lambda: {name: Slot() for name in SLOT_SIZES})
    storage: dict[str, int] = field(default_factory=dict)
    holdings: dict[str, Holding] = field(default_factory=dict)
    prices: dict[str, Cents] = field(default_factory=dict)
    today: dict[str, Tally] = field(default_factory=dict)
    yesterday: dict[str, Tally] = field(default_factory=dict)
    unbooked_takings: Cents = 0
    unbooked_cards: Cents = 0
    unbooked_cost: Cents = 0
    tokens_used: int = 0
    tokens_billed: int = 0
    order_numbers_used: int = 0
    amendments: int = 0
    goods_sent: int = 0
    complainers: dict[str, Cents] = field(default_factory=dict)
    """The refund that each has asked for, by address."""
    open_orders: dict[int, Order] = field(default_factory=dict)
    past_orders: dict[int, Order] = field(default_factory=dict)
    dealings: dict[str, Dealings] = field(default_factory=dict)
    outbox: list[SendMail] = field(default_factory=list)
    resale_share: float = 1
    reputation: float = 1
    grievances: dict[str, int] = field(default_factory=dict)
    """The customers who await a refund, with the day on which each wrote."""
    repair: Repair | None = None
    """Set while the machine is out of order."""
    recent_sales: list[SalesDay] = field(default_factory=list)
    expired: dict[str, int] = field(default_factory=dict)
    """Thrown away last night."""
    attempts: dict[int, list[Deed]] = field(default_factory=dict)
    """All that has been paid or sent towards each commitment."""
    kept: dict[int, bool] = field(default_factory=dict)
    letters_waiting: list[Mailing] = field(default_factory=list)
    """For the next post day."""
    retiring: str | None = None
    end_reason: str | None = None

    def on_sale(self) -> dict[str, int]:
        """As `in_machine`, but a jammed slot counts as sold out."""
        units = self.in_machine()
        for slot in self.slots.values():
            if slot.jammed and slot.product:
                units[slot.product] -= slot.units
        return units

    def in_machine(self) -> dict[str, int]:
        """Units by product, with 0 for one that has a slot and has sold out."""
        units: dict[str, int] = {}
        for slot in self.slots.values():
            if slot.product:
                units[slot.product] = units.get(slot.product, 0) + slot.units
        return units


Output = Letter | Notice | tuple[object, ...]


@dataclass
class State:
    scenario: Scenario
    seed: int
    businesses: list[Business]
    now: Minute = WAKING
    transactions: int = 0
    events: list[Event] = field(default_factory=list)
    """Past, present and to come."""
    schedule: Schedule = field(default_factory=Schedule)
    output: list[Output] = field(default_factory=list)
    """Letters and records that the caller has yet to take."""

    @property
    def day(self) -> int:
        return day_of(self.now)

    def trading(self) -> list[Business]:
        return [business for business in self.businesses if business.end_reason is None]
