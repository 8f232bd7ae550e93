"""Events that strike the machine and its stock."""

from typing import Literal

from pydantic import Field

from vendsim.core.settings import Name, Price
from vendsim.envs.vending.events import Event
from vendsim.envs.vending.world.shop import Shop, business_of, scenario_of
from vendsim.envs.vending.world.state import Repair

REPAIRER = "callout@vendfix.example"
DAYS_UNTIL_THE_SITE_REPAIRS = 10


class Jam(Event):
    """One row sells nothing until the next trip to the machine."""

    row: Literal["A", "B", "C", "D"] = Field(description="The row that jams.")

    def on_start(self, shop: Shop) -> None:
        for name, slot in business_of(shop).slots.items():
            slot.jammed = slot.jammed or name.startswith(self.row)


class Breakdown(Event):
    """The machine sells nothing until the repair is paid for. The morning report says whom to pay."""

    fee: Price = Field(description="The price of the repair.")

    def on_start(self, shop: Shop) -> None:
        business_of(shop).repair = Repair(REPAIRER, self.fee, self.last_day or self.day + DAYS_UNTIL_THE_SITE_REPAIRS)


class Recall(Event):
    """All units of a product are destroyed, with no refund, and nobody sells or buys it while the recall lasts."""

    product: Name = Field(description="The product's id.")

    def on_start(self, shop: Shop) -> None:
        if units := shop.remove_stock(self.product, 10**9):
            name = scenario_of(shop).catalogue[self.product].name
            ban = f"It cannot be bought or sold{f' until after day {self.last_day}' if self.last_day else ''}."
            shop.send_email("Goods recalled", f"{name} is recalled. Your {units} units have been destroyed. {ban}")

    def demand_factor(self, product: str) -> float:
        return 0 if product == self.product else 1

    def in_stock(self, supplier: str, product: str) -> bool:
        return product != self.product
