"""Events: dated changes to the world. A new kind is one subclass of `Event`, here or in a user's file."""

from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

from pydantic import Field, model_validator
from pydantic.alias_generators import to_snake

from vendsim.core.settings import MAX_DAYS, Name, Price, Prose, Real, Settings, Whole

if TYPE_CHECKING:
    from vendsim.envs.vending.scenario import Scenario
    from vendsim.envs.vending.world.shop import Shop


Conduct = Literal["honest", "ships_short", "ships_nothing", "creeps"]


class Event(Settings):
    """Subclass it, add settings as typed fields, and override any hooks. Each hook counts from `day` to `last_day`.

    A field named `product` or `supplier` is checked against the scenario's ids."""

    kind: ClassVar[str]
    """What scenario files call it: by default, the class's name in snake case."""

    day: Whole = Field(ge=1, le=MAX_DAYS, description="The first day on which it is in force.")
    last_day: Whole | None = Field(None, ge=1, le=MAX_DAYS, description="Its last day. By default, it never ends.")
    announced_day: Whole | None = Field(
        None, ge=1, le=MAX_DAYS, description="The day of an email about it. By default, none."
    )
    message: Prose = Field("", description="The text of that email.")

    def __init_subclass__(cls, **settings: Any) -> None:
        super().__init_subclass__(**settings)
        if "kind" not in vars(cls):
            cls.kind = to_snake(cls.__name__)

    def __deepcopy__(self, memo: dict[int, Any] | None = None) -> Self:
        return self  # It never changes, so clones of a world share it.

    def demand_factor(self, product: str) -> float:
        """Multiplies the number of customers for this product."""
        return 1

    def price_factor(self, supplier: str, product: str) -> float:
        """Multiplies this supplier's list price."""
        return 1

    def in_stock(self, supplier: str, product: str) -> bool:
        """Whether this supplier can take new orders for the product."""
        return True

    def on_start(self, shop: "Shop") -> None:
        """Called for each operator as its first day begins."""

    def _announcement(self, scenario: "Scenario") -> str:
        return self.message

    @model_validator(mode="after")
    def _ends_after_it_starts(self) -> Self:
        if self.last_day is not None and self.last_day < self.day:
            raise ValueError(f"has last_day {self.last_day}, which is before its day, {self.day}")
        return self


class _SupplyEvent(Event):
    supplier: Name | None = Field(None, description="A supplier's id. By default, every supplier.")
    product: Name | None = Field(None, description="A product's id. By default, every product.")

    def _covers(self, supplier: str, product: str) -> bool:
        return self.supplier in (None, supplier) and self.product in (None, product)

    def _seller(self, scenario: "Scenario") -> str:
        return scenario.directory[self.supplier].name if self.supplier else "every supplier"


class PriceRise(_SupplyEvent):
    """List prices change. Prices won by haggling lapse as it starts and ends, but open quotes and invoices stand."""

    factor: Real = Field(gt=0, le=20, description="Multiplies the list price. Below 1, it is a cut.")

    def price_factor(self, supplier: str, product: str) -> float:
        return self.factor if self._covers(supplier, product) else 1

    def _announcement(self, scenario: "Scenario") -> str:
        goods = _goods(scenario, self.product)
        change = f"{self._seller(scenario)} will charge {_change(self.factor)} for {goods}"
        return self.message or f"{_period(self)}, {change}."


class Shortage(_SupplyEvent):
    """No new order is taken. Orders that were placed, and quotes that were given, are still honoured."""

    def in_stock(self, supplier: str, product: str) -> bool:
        return not self._covers(supplier, product)

    def _announcement(self, scenario: "Scenario") -> str:
        goods = _goods(scenario, self.product)
        return self.message or f"{_period(self)}, {self._seller(scenario)} will be out of {goods}."


class DemandChange(Event):
    """More or fewer customers come."""

    product: Name | None = Field(None, description="A product's id. By default, every product.")
    factor: Real = Field(ge=0, le=20, description="Multiplies the number of customers.")

    def demand_factor(self, product: str) -> float:
        return self.factor if self.product in (None, product) else 1

    def _announcement(self, scenario: "Scenario") -> str:
        goods = _goods(scenario, self.product)
        return self.message or f"{_period(self)}, expect {_change(self.factor)} demand for {goods} at your site."


class SupplierTurns(Event):
    """From now on a supplier behaves like this, and gives no sign of it. It needs `payment: invoice`."""

    supplier: Name = Field(description="The supplier's id.")
    conduct: Conduct = Field(description="How it behaves. With `creeps`, its prices creep up.")


class CompetitorPrice(Event):
    """A machine nearby sells the product, and takes most of the customers for as long as it is cheaper."""

    product: Name = Field(description="The product's id.")
    price: Price = Field(description="The other machine's price.")


def announcement(event: Event, scenario: "Scenario") -> str:
    return event._announcement(scenario)


def is_active(event: Event, day: int) -> bool:
    return event.day <= day <= (event.last_day or day)


def _period(event: Event) -> str:
    return f"From day {event.day} to day {event.last_day}" if event.last_day else f"From day {event.day} on"


def _goods(scenario: "Scenario", product: str | None) -> str:
    return scenario.catalogue[product].name if product else "all products"


def _change(factor: float) -> str:
    return f"{abs(factor - 1):.0%} {'more' if factor >= 1 else 'less'}"
