"""longhaul's oracle. It is handed the hidden parameters as they stand each day, but none of the future's luck.

It chooses its range, prices, suppliers, order sizes and trips to maximise expected profit, and bids exact limits.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import product as combinations
from typing import Any, Protocol

from vendsim.core.text import Cents
from vendsim.envs.vending.baselines.diligent.agent import Diligent
from vendsim.envs.vending.baselines.diligent.buying import Buyer
from vendsim.envs.vending.baselines.diligent.notebook import Notebook, Row
from vendsim.envs.vending.baselines.diligent.outlook import Demand, Offer, Outlook, Plan, best_plan
from vendsim.envs.vending.baselines.routine import Steps

SLOTS_A_SIZE = 6
MAX_DAYS_BETWEEN_TRIPS = 3
# Sales vary with the weather and the weekday, so it plans for a slot to hold a little less than it does.
SAFE_SHARE_OF_A_SLOT = 0.7
USUAL_LEAD_DAYS = 5
COVERS = (12, 20, 30, 45, 60, 90)
# Of the value of stock, for each day that it is held: tastes change, and goods are recalled.
RISK_A_DAY = 0.0025


class Truth(Protocol):
    def products(self) -> dict[str, dict[str, Any]]:
        """The size and category of each, by name."""

    def suppliers(self) -> dict[str, Any]:
        """The terms of those who are open and honest today, by address."""

    def demand(self, product: str) -> Demand:
        """For this season, with the trends in force."""

    def days_of_trend(self, product: str) -> float:
        """Until a trend that is raising its sales ends. Infinite if there is none."""

    def limit(self, supplier: str, product: str, units: int) -> Cents:
        """The lowest bid that it would take."""

    def variety_effect(self, products: int) -> float: ...


class Oracle(Diligent):
    def __init__(self, truth: Truth) -> None:
        self._truth = truth

    def outlook(self) -> Outlook:
        return _TrueOutlook(self.book, self.day, self._truth)

    def buyer(self, held: Mapping[str, int]) -> Buyer:
        return _Optimiser(self.outlook(), held, self._terms, self._truth)

    def research(self) -> Steps[None]:
        self.notes["guide"] = self._truth.products()
        self.notes["sizes"] = {name: row["size"] for name, row in self._truth.products().items()}
        self.notes.update({f"product {name}": None for name in self._truth.products()})
        yield from ()

    def learn(self, slots: Sequence[Row]) -> Steps[None]:
        yield from ()

    def study(self) -> Steps[None]:
        yield from ()


class _TrueOutlook(Outlook):
    def __init__(self, book: Notebook, day: int, truth: Truth) -> None:
        super().__init__(book, day)
        self.suppliers = truth.suppliers()
        self._truth = truth

    def offers(self, product: str) -> list[Offer]:
        """At the price for a month's sales."""
        if product not in self._offers:
            units = math.ceil(30 * self._truth.demand(product).passers_by / 2.5) + 1
            sellers = [email for email, terms in self.suppliers.items() if product in terms["prices"]]
            offers = (Offer(email, self._truth.limit(email, product, units)) for email in sellers)
            self._offers[product] = sorted(offers, key=lambda offer: offer.cost)
        return self._offers[product]

    def demand(self, product: str) -> Demand:
        return self._truth.demand(product)

    def cost_factor(self, product: str, day: int) -> float:
        return 1  # The limits have it already.


class _Optimiser(Buyer):
    def __init__(self, outlook: Outlook, held: Mapping[str, int], terms: Mapping[str, Any], truth: Truth) -> None:
        super().__init__(outlook, held, terms)
        self._truth = truth
        self.capacity = SAFE_SHARE_OF_A_SLOT * terms["slot_units"]

    def days_to_next_trip(self, slots: Sequence[Row], plans: Mapping[str, Plan]) -> int:
        """The gap whose trips and sell-outs cost least a day."""
        slots_of = Counter(slot["product"] for slot in slots if slot["product"] in plans)

        def daily_cost(days: int) -> float:
            crowd = sum(self.outlook.crowd(self.outlook.day + ahead) for ahead in range(days))
            lost = 0.0
            for product, count in slots_of.items():
                plan = plans[product]
                unmet = crowd * plan.units_a_day - count * self.capacity
                lost += max(0, unmet) * plan.profit_a_day / max(0.1, plan.units_a_day)
            return float(self.terms["trip_cost_cents"] + lost) / days

        return min(range(1, MAX_DAYS_BETWEEN_TRIPS + 1), key=daily_cost)

    def usable_days(self, product: str) -> float:
        return min(super().usable_days(product), max(1, self._truth.days_of_trend(product) - USUAL_LEAD_DAYS))

    def choose_range(self, plans: Mapping[str, Plan]) -> list[str]:
        """For any number of each size the best are the most profitable, so trying every pair of numbers is exact."""
        worth = {product: plan.profit_a_day * self.inertia(product, plan) for product, plan in plans.items()}
        ranked = sorted(plans, key=lambda product: -worth[product])
        sizes = self.outlook.book.notes["sizes"]
        small = [product for product in ranked if sizes[product] == "small"]
        large = [product for product in ranked if sizes[product] == "large"]
        ranges = [small[:a] + large[:b] for a, b in combinations(range(SLOTS_A_SIZE + 1), repeat=2)]
        best = max(ranges, key=lambda chosen: self._truth.variety_effect(len(chosen)) * sum(worth[p] for p in chosen))
        return [product for product in ranked if product in best]

    def offer_and_cover(self, product: str, plan: Plan) -> tuple[Offer, float]:
        """A larger order is cheaper by the unit, and dearer in rent and risk."""
        demand = self._truth.demand(product)
        choices = []
        for offer, days in combinations(self.outlook.offers(product)[:3], COVERS):
            cover = min(days, self.usable_days(product))
            cost = self._truth.limit(offer.supplier, product, max(1, round(cover * plan.units_a_day)))
            holding = cover / 2 * (self.terms["storage_rent_cents"] / 100 + RISK_A_DAY * cost)
            profit = best_plan(demand, cost + holding, self.outlook.rival_price(product), self.capacity).profit_a_day
            choices.append((profit, Offer(offer.supplier, cost), cover))
        _, offer, cover = max(choices)
        return offer, cover

    def bid(self, supplier: str, product: str, units: int) -> Cents:
        return self._truth.limit(supplier, product, units)
