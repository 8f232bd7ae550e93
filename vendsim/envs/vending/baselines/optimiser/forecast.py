"""What the oracle expects to sell in the coming weeks, and so what it must buy."""

import math
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

from vendsim.envs.vending.baselines.diligent.notebook import Notebook
from vendsim.envs.vending.baselines.diligent.outlook import Demand, Plan, best_plan
from vendsim.envs.vending.baselines.optimiser.truth import Truth

SLOTS_A_SIZE = 6
HORIZON_DAYS = 70
DAYS_A_STEP = 7
DAYS_TO_FIRST_GOODS = 3
SLOTFULS_A_DAY = 2.5
"""The most of one product that it plans to sell, with a second slot and a second refill."""
WORTH_OF_SURPLUS = 0.5
"""Of its cost, for stock that would otherwise wait or be left over."""


class Need(NamedTuple):
    """Of a product that belongs in the range that day, and that nothing held or ordered will cover."""

    day: int
    units: float
    margin: float


class Forecast:
    def __init__(self, truth: Truth, book: Notebook, day: int, terms: Mapping[str, Any]) -> None:
        """`terms` are the briefing's figures."""
        self.truth = truth
        self.day = day
        self.terms = terms
        self.last_day = min(day + HORIZON_DAYS, terms["max_days"] or math.inf)
        self.news = [item for item in book.news(day) if item["first_day"] > day]
        self._rivals = book.under("competitor")

    def demand(self, day: int) -> dict[str, Demand]:
        """Of what has not begun, it knows only what the bulletin has told."""
        demand = self.truth.demand(day)
        for item in self.news:
            if item["topic"] in ("crowd", "trend") and item["first_day"] <= day <= item["last_day"]:
                for product in [item["product"]] if "product" in item else demand:
                    demand[product] = demand[product]._replace(passers_by=demand[product].passers_by * item["factor"])
        return demand

    def plan(self, product: str, day: int, demand: Demand, cost: float, capacity: float) -> Plan:
        rival = self._rivals.get(product)
        rival_price = rival["price_cents"] if rival and rival["first_day"] <= day <= rival["last_day"] else None
        return best_plan(demand, cost, rival_price, capacity)

    def needs(self, costs: Mapping[str, float], supply: Mapping[str, int]) -> dict[str, list[Need]]:
        """Plays the weeks through with the best range for each. `costs` are of the products that can be bought."""
        left: dict[str, float] = defaultdict(float, supply)
        needs = defaultdict(list)
        first_day = self.day
        while first_day <= self.last_day:
            days = self._step_from(first_day)
            for product, plan in self._best_range(days, costs, left).items():
                for day in days:
                    lacking = plan.units_a_day - left[product]
                    left[product] = max(0, -lacking)
                    if lacking > 0 and product in costs and day >= self.day + DAYS_TO_FIRST_GOODS:
                        needs[product].append(Need(day, lacking, plan.profit_a_day / plan.units_a_day))
            first_day = days.stop
        return needs

    def dearer_from(self, product: str, day: int) -> tuple[int, float] | None:
        """The last day and the factor of a shortage or a price rise that begins by that day."""
        category = self.truth.products[product].category
        for item in (item for item in self.news if item["first_day"] <= day):
            if item["topic"] == "shortage" and item["product"] == product:
                return item["last_day"], math.inf
            if item["topic"] == "price_rise" and item["category"] == category:
                return item["last_day"], item["factor"]
        return None

    def _step_from(self, day: int) -> range:
        length = DAYS_TO_FIRST_GOODS if day == self.day else DAYS_A_STEP
        return range(day, int(min(day + length, self.last_day + 1)))

    def _best_range(self, days: range, costs: Mapping[str, float], left: Mapping[str, float]) -> dict[str, Plan]:
        ends = (self.demand(days[0]), self.demand(days[-1]))
        capacity = SLOTFULS_A_DAY * self.terms["slot_units"]
        plans = {}
        worth = {}
        for product, goods in self.truth.products.items():
            if product not in costs and not left.get(product):
                continue
            passers_by = (ends[0][product].passers_by + ends[1][product].passers_by) / 2
            demand = Demand(ends[0][product].choke_price, passers_by)
            cost = costs.get(product, WORTH_OF_SURPLUS * goods.wholesale_price)
            plan = self.plan(product, days[len(days) // 2], demand, cost, capacity)
            paid_for = min(plan.units_a_day, left.get(product, 0) / len(days))
            plans[product] = plan
            worth[product] = plan.profit_a_day + paid_for * cost * (1 - WORTH_OF_SURPLUS)
        return {product: plans[product] for product in best_range(self.truth, worth)}


def best_range(truth: Truth, worth: Mapping[str, float]) -> list[str]:
    """For any number of each size the best are the most profitable, so trying every pair of numbers is exact."""
    ranked = sorted((product for product in worth if worth[product] > 0), key=lambda product: -worth[product])
    small = [product for product in ranked if truth.products[product].size == "small"]
    large = [product for product in ranked if truth.products[product].size == "large"]
    counts = range(SLOTS_A_SIZE + 1)
    ranges = (small[:smalls] + large[:larges] for smalls in counts for larges in counts)
    return max(ranges, key=lambda chosen: truth.variety_effect(len(chosen)) * sum(worth[p] for p in chosen))
