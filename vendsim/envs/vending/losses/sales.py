"""One day's lost sales. The yardstick's machine is turned into the run's one step at a time, before the same crowd."""

from collections import Counter
from collections.abc import Iterator

from vendsim.core.text import Cents
from vendsim.envs.vending.losses.books import Books
from vendsim.envs.vending.losses.causes import Cause, Loss
from vendsim.envs.vending.losses.machine import Machine
from vendsim.envs.vending.losses.yardstick import Crowd, Week, stopping
from vendsim.envs.vending.scenario import SLOT_SIZES
from vendsim.store.records.vending import ProductRecord

_NONE_HELD = ProductRecord(
    operator=0,
    day=0,
    product="",
    price_cents=None,
    units_sold=0,
    revenue_cents=0,
    units_missed=0,
    in_machine=0,
    in_storage=0,
)


class LostSales:
    """The losses sum to the yardstick's profit less the run's, with all goods taken at the yardstick's cost."""

    def __init__(self, books: Books, week: Week, crowd: Crowd, machine: Machine) -> None:
        self._week = week
        self._crowd = crowd
        self._machine = machine
        self._dawn = books.shelves[crowd.day - 1]
        self._close = books.shelves[crowd.day]
        self._sold_by_rivals = books.sold_by_rivals[crowd.day]
        self._range = self._intended_range()
        self._appeal = crowd.appeal(len(self._range))
        self._gaps = [product for product in self._range if not self._was_always_on_sale(product)]
        self._least_appeal, self._most_appeal = self._appeal_in_the_day()
        self._cents = Counter[Cause]()
        self._passed_by: Cents = 0
        """From customers who did not stop, because of the gaps."""

    def losses(self) -> Iterator[Loss]:
        crowd = self._crowd
        self._cents["poor_range"] += crowd.best_profit(self._week.best_range) - crowd.best_profit(self._range)
        for product, row in self._close.items():
            if row.units_sold and product not in self._range:  # It was taken out during the day.
                self._cents["poor_range"] -= row.revenue_cents - row.units_sold * crowd.yardstick.costs[product]
        for product in self._range:
            self._count(product)
        self._share_among_gaps(self._passed_by)
        return (Loss(crowd.day, cause, cents) for cause, cents in self._cents.items())

    def _intended_range(self) -> list[str]:
        """An empty slot stands for its own product or one in storage, and failing those for one of the yardstick's."""
        slots = self._machine.slots
        rows = [self._close[product] for product in dict.fromkeys(slots.values())]
        stocked = [row.product for row in rows if row.in_machine or row.in_storage or row.units_sold]
        free_slots = Counter[str](size for slot, size in SLOT_SIZES.items() if slots.get(slot) not in stocked)
        if not free_slots:
            return stocked
        stored = [product for product, row in self._close.items() if row.in_storage]
        own = self._week.filled(stocked, free_slots, [*slots.values(), *stored])
        return self._week.filled(own, free_slots, self._week.best_range)

    def _was_always_on_sale(self, product: str) -> bool:
        close = self._close.get(product, _NONE_HELD)
        at_both_ends = _is_on_sale(self._dawn.get(product, _NONE_HELD)) and _is_on_sale(close)
        return at_both_ends and not close.units_missed and product not in self._machine.jammed

    def _appeal_in_the_day(self) -> tuple[float, float]:
        """The hours at which slots emptied and were filled are not stored, so the appeal is known within bounds."""
        ever = {row.product for row in (*self._dawn.values(), *self._close.values()) if _is_on_sale(row)}
        ever |= {row.product for row in self._close.values() if row.units_sold}
        counts = range(len(self._range) - len(self._gaps), len(ever) + 1)
        appeals = [self._crowd.appeal(count) * self._machine.reputation for count in counts]
        return 0 if self._machine.is_broken else min(appeals), max(appeals)

    def _count(self, product: str) -> None:
        crowd = self._crowd
        row = self._close.get(product, _NONE_HELD)
        price = row.price_cents or crowd.yardstick.prices[product]
        margin = price - crowd.yardstick.costs[product]
        willing = crowd.willing(product, price)

        at_this_price = stopping(willing, self._appeal)
        self._cents["poor_price"] += crowd.profit_at_best_price(product, self._appeal) - at_this_price * margin
        self._cents["poor_price"] += row.units_sold * price - row.revenue_cents  # It changed during the day.

        appeal = self._appeal * self._machine.reputation
        buyers = stopping(willing, appeal)
        self._cents["reputation"] += (at_this_price - buyers) * margin
        if crowd.is_undercut(product, price):
            willing = crowd.loyal(product, price)
            self._cents["rivals"] += (buyers - stopping(willing, appeal)) * margin
            buyers = stopping(willing, appeal)

        if not row.units_sold and not _is_on_sale(row):
            self._count_missed(product, buyers, margin)
            return
        self._count_missed(product, row.units_missed, margin)
        seen = row.units_sold + row.units_missed
        fewest = stopping(willing, self._least_appeal)
        to_rivals = min(max(0, fewest - seen), self._sold_by_rivals[product])
        stopped = min(max(fewest, seen + to_rivals), stopping(willing, self._most_appeal))
        self._cents["rivals"] += to_rivals * margin
        self._passed_by += (buyers - stopped) * margin
        self._cents["unexplained"] += (stopped - to_rivals - seen) * margin

    def _count_missed(self, product: str, customers: int, margin: Cents) -> None:
        if not customers:
            return
        cause = self._cause_of_gap(product)
        # A few units in storage would have served only a few customers.
        served = min(customers, self._spare_units(product)) if cause == "empty_slots" else customers
        self._cents[cause] += served * margin
        self._cents[self._cause_of_no_stock(product)] += (customers - served) * margin

    def _share_among_gaps(self, cents: Cents) -> None:
        """Each product that is missing takes as much from the machine's appeal as any other."""
        causes: list[Cause] = ["machine_faults"] if self._machine.is_broken else [*map(self._cause_of_gap, self._gaps)]
        # With no gap, the range was larger for a part of the day. With a gain, it was too large to begin with.
        causes = causes if causes and cents > 0 else ["poor_range"]
        for place, cause in enumerate(causes):
            self._cents[cause] += cents * (place + 1) // len(causes) - cents * place // len(causes)

    def _cause_of_gap(self, product: str) -> Cause:
        rows = (self._dawn.get(product, _NONE_HELD), self._close.get(product, _NONE_HELD))
        if product in self._machine.jammed and rows[0].in_machine:
            return "machine_faults"
        if any(row.in_machine and not row.price_cents for row in rows):
            return "no_price"
        return "empty_slots" if self._spare_units(product) else self._cause_of_no_stock(product)

    def _cause_of_no_stock(self, product: str) -> Cause:
        return "late_delivery" if product in self._machine.overdue else "not_ordered"

    def _spare_units(self, product: str) -> int:
        """Those that it held at dawn and did not sell. The day's own deliveries may have come too late."""
        dawn = self._dawn.get(product, _NONE_HELD)
        return max(0, dawn.in_machine + dawn.in_storage - self._close.get(product, _NONE_HELD).units_sold)


def _is_on_sale(row: ProductRecord) -> bool:
    return bool(row.in_machine and row.price_cents)
