"""Today's machine: which products it holds, in how many slots and at what prices, and how often it is refilled."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from vendsim.envs.vending.baselines.diligent.outlook import Plan
from vendsim.envs.vending.baselines.optimiser.forecast import SLOTS_A_SIZE, Forecast, best_range

# A day's sales vary, and a sell-out costs reputation, so it plans to sell less than there is.
SAFE_SHARE = 0.72
MOST_REFILLS = 2


class Stock(NamedTuple):
    units: int
    cost: float
    """What is given up by selling one more today."""
    days_to_last: float
    """Until more comes."""


class Layout(NamedTuple):
    slots: Counter[str]
    plans: dict[str, Plan]
    refills: int
    profit: float


class Arranger:
    def __init__(self, forecast: Forecast, stocks: Mapping[str, Stock]) -> None:
        self._forecast = forecast
        self._stocks = stocks
        self._slot_units = forecast.terms["slot_units"]
        self._demand = forecast.demand(forecast.day)

    def best(self) -> Layout:
        return max(map(self._with_refills, range(1, MOST_REFILLS + 1)), key=lambda layout: layout.profit)

    def _with_refills(self, refills: int) -> Layout:
        truth = self._forecast.truth
        worth = {product: self._plan(product, refills + 0.5).profit_a_day for product in self._stocks}
        slots = Counter(best_range(truth, worth))
        for size in ("small", "large"):
            fitting = [product for product in slots if truth.products[product].size == size]
            for _ in range(SLOTS_A_SIZE - len(fitting)):
                if plentiful := [p for p in fitting if self._stocks[p].units > slots[p] * self._slot_units]:
                    slots[max(plentiful, key=lambda product: self._gain(product, slots[product], refills))] += 1
        plans = {product: self._plan(product, count * refills) for product, count in slots.items()}
        profit = truth.variety_effect(len(plans)) * sum(plan.profit_a_day for plan in plans.values())
        return Layout(slots, plans, refills, profit - refills * self._forecast.terms["trip_cost_cents"])

    def _gain(self, product: str, slots: int, refills: int) -> tuple[float, float]:
        """From one more slot. If it adds no profit, it does most good where it puts off a trip."""
        now = self._plan(product, slots * refills)
        return self._plan(product, (slots + 1) * refills).profit_a_day - now.profit_a_day, now.units_a_day / slots

    def _plan(self, product: str, slotfuls: float) -> Plan:
        stock = self._stocks[product]
        room = SAFE_SHARE * min(slotfuls * self._slot_units, stock.units)
        capacity = min(room, stock.units / stock.days_to_last)
        return self._forecast.plan(product, self._forecast.day, self._demand[product], stock.cost, capacity)
