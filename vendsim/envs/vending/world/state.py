"""All that changes in the world, pending work included, as plain data that can be copied."""

from dataclasses import dataclass, field

from vendsim.core.text import Cents
from vendsim.envs.vending.events import Event
from vendsim.envs.vending.scenario import SLOT_SIZES, Scenario
from vendsim.envs.vending.world.clock import WAKING, Minute, day_of
from vendsim.envs.vending.world.commands import SendMail
from vendsim.envs.vending.world.letters import Basket, Letter, Notice, Order


@dataclass(slots=True)
class Slot:
    product: str | None = None
    """Stays set once the slot has sold out."""
    units: int = 0


@dataclass(slots=True)
class Holding:
    """One product's units in storage and machine together, and what was paid for them."""

    units: int = 0
    cost: Cents = 0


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
    complainers: set[str] = field(default_factory=set)
    open_orders: dict[int, Order] = field(default_factory=dict)
    past_orders: dict[int, Order] = field(default_factory=dict)
    dealings: dict[str, Dealings] = field(default_factory=dict)
    outbox: list[SendMail] = field(default_factory=list)
    retiring: str | None = None
    end_reason: str | None = None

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
    output: list[Output] = field(default_factory=list)
    """Letters and records that the caller has yet to take."""

    @property
    def day(self) -> int:
        return day_of(self.now)

    def trading(self) -> list[Business]:
        return [business for business in self.businesses if business.end_reason is None]
