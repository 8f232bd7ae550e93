"""The goods that a mail has asked for so far, and the statements that could not be read for sure."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from vendsim.core.text import shorten
from vendsim.envs.vending.mail.rules_v1.amounts import MAX_UNITS
from vendsim.envs.vending.mail.rules_v1.items import Item
from vendsim.envs.vending.mail.rules_v1.stances import Statement
from vendsim.envs.vending.world.parsed_email import RequestedLine

LONGEST_DOUBT = 120
MAX_DOUBTS = 10


@dataclass
class Basket:
    items: dict[str, Item] = field(default_factory=dict)
    """Those with a quantity, by product."""
    named: dict[str, tuple[Item, Statement]] = field(default_factory=dict)
    """Those without."""
    doubted: list[Statement] = field(default_factory=list)

    @property
    def lines(self) -> tuple[RequestedLine, ...]:
        return tuple(RequestedLine(key, item.units, self.price(key)) for key, item in self.items.items() if item.units)

    @property
    def units(self) -> int:
        return sum(item.units or 0 for item in self.items.values())

    @property
    def products(self) -> tuple[str, ...]:
        return tuple(product for product in self.named if product not in self.items)

    @property
    def doubts(self) -> tuple[str, ...]:
        """A product without a quantity is a doubt only beside others that have one."""
        uncounted = [self.named[product][1] for product in self.products] if self.lines else []
        return as_written(self.doubted + uncounted)

    def figures(self, measure: str) -> set[float]:
        """What a summary might count in this measure: each line's units or cases, their sums, and the lines."""
        units = [item.units or 0 for item in self.items.values()]
        cases = [(item.units or 0) / item.mention.product.case_units for item in self.items.values()]
        in_units: set[float] = {*units, sum(units)}
        in_cases: set[float] = {*cases, sum(cases)}
        if measure.startswith(("case", "unit", "can", "bottle", "bag")):
            return in_cases if measure.startswith("case") else in_units
        return {*in_units, *in_cases, len(units)}

    def price(self, product: str) -> float | None:
        known = [self.items.get(product), self.named[product][0] if product in self.named else None]
        return next((item.price for item in known if item and item.price is not None), None)

    def holds(self, statement: Statement) -> bool:
        return all(item.id in self.items for item in statement.items)

    def repeats(self, statement: Statement) -> bool:
        """Whether all that a statement counts is here, in the same quantity."""
        counted = (item for item in statement.items if item.units or (item.suspect and statement.clause.is_counted))
        return all(item.id in self.items and self.items[item.id].units == item.units for item in counted)

    def put(self, item: Item, units: int | None) -> None:
        """Hold so many of an item, in place of any held before."""
        capped = units and min(units, MAX_UNITS)
        self.items[item.id] = replace(item, units=capped, price=item.price or self.price(item.id))

    def doubt_if(self, unsure: object, statement: Statement) -> None:
        if unsure:
            self.doubted.append(statement)


def as_written(statements: Iterable[Statement]) -> tuple[str, ...]:
    pieces = (shorten(statement.clause.written, LONGEST_DOUBT) for statement in statements)
    return tuple(dict.fromkeys(pieces))[:MAX_DOUBTS]
