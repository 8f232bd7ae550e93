"""From whom the oracle buys, when and how much. A large order is cheaper by the unit, and dearer in rent and risk."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from vendsim.core.text import Cents
from vendsim.envs.vending.baselines.optimiser.forecast import Forecast, Need
from vendsim.envs.vending.baselines.optimiser.truth import Seller

COVER_DAYS = (4, 7, 11, 16, 22, 30, 42, 60)
USUAL_COVER_DAYS = 25
SHARE_WHO_BUY = 0.4
"""At the best price, roughly."""
SAFETY_DAYS = 5
"""Beyond a supplier's longest lead time, for late trucks and good luck in sales."""
SHELF_LIFE_USED = 0.75
# Of the value of stock, for each day that it is held: tastes change, and goods are recalled.
RISK_A_DAY = 0.004
# Of a product's profit, on a day when it is missing. The next best takes its slot.
LOSS_IF_MISSING = 0.6


class Line(NamedTuple):
    seller: Seller
    units: int
    price: Cents
    holding_cost: float = 0
    """A unit."""
    loss: float = 0
    """From the sales that are missed before it comes."""

    @property
    def cost(self) -> float:
        return self.price + self.holding_cost


class Purchasing:
    def __init__(self, forecast: Forecast) -> None:
        self._forecast = forecast
        self._sellers = forecast.truth.sellers()

    def costs(self) -> dict[str, float]:
        """Of a unit of each product that can be bought today, with its rent, in an order of the usual size."""
        costs = {}
        for product, demand in self._forecast.demand(self._forecast.day).items():
            days = min(USUAL_COVER_DAYS, self._usable_days(product))
            units = math.ceil(days * demand.passers_by * SHARE_WHO_BUY) + 1
            if prices := [seller.limit(product, units) for seller in self._sellers if product in seller.list_prices]:
                costs[product] = min(prices) + self._holding_cost(min(prices), days / 2)
        return costs

    def orders(
        self, needs: Mapping[str, Sequence[Need]], promised: Mapping[str, int], cash: Cents
    ) -> dict[str, dict[str, Line]]:
        """By supplier and product. `promised` are the units that commitments still lack."""
        lines = {product: line for product, units in promised.items() if (line := self._at_least(product, units))}
        cash -= sum(line.units * line.price for line in lines.values())
        due = [product for product in needs if product not in lines and self._is_due(product, needs[product])]
        due.sort(key=lambda product: -sum(need.units * need.margin for need in needs[product][:7]))
        for place, product in enumerate(due):
            budget = min(cash, 1.5 * cash / (len(due) - place))
            if line := self._best_line(product, needs[product], budget):
                lines[product] = line
                cash -= line.units * line.price
        baskets: dict[str, dict[str, Line]] = defaultdict(dict)
        for product, line in lines.items():
            baskets[line.seller.email][product] = line
        return baskets

    def _is_due(self, product: str, needs: Sequence[Need]) -> bool:
        today = self._forecast.day
        if squeeze := self._forecast.dearer_from(product, today + 2):
            return needs[0].day <= squeeze[0]
        sellers = [seller for seller in self._sellers if product in seller.list_prices]
        cheapest = min(sellers, key=lambda seller: seller.limit(product, math.ceil(sum(n.units for n in needs))))
        safety = min(SAFETY_DAYS, self._usable_days(product) / 5)
        return needs[0].day <= today + cheapest.lead_days[1] + 1 + safety

    def _best_line(self, product: str, needs: Sequence[Need], budget: float) -> Line | None:
        """Each is weighed against buying the same units later, at the lowest cost."""
        lines = [line for line in self._lines(product, needs) if line.units * line.price <= budget]
        if not lines:
            return None
        later = min(line.cost for line in lines)
        if squeeze := self._forecast.dearer_from(product, self._forecast.day + 2):
            later = min(later * squeeze[1], later + LOSS_IF_MISSING * needs[0].margin)
        return max(lines, key=lambda line: line.units * (later - line.cost) - line.loss)

    def _lines(self, product: str, needs: Sequence[Need]) -> Iterator[Line]:
        usable = self._usable_days(product)
        squeeze = self._forecast.dearer_from(product, self._forecast.day + 2)
        for seller in (seller for seller in self._sellers if product in seller.list_prices):
            arrival = self._forecast.day + 1 + sum(seller.lead_days) / 2
            loss = LOSS_IF_MISSING * sum(need.units * need.margin for need in needs if need.day < arrival)
            for days in COVER_DAYS:
                last_day = min(max(arrival, needs[0].day) + days, arrival + usable)
                last_day = min(last_day, squeeze[0] + 2 * SAFETY_DAYS) if squeeze else last_day
                met = [need for need in needs if arrival <= need.day < last_day]
                units = round(sum(need.units for need in met))
                if units and units * seller.list_prices[product] >= seller.minimum_order:
                    price = seller.limit(product, units)
                    wait = sum(need.units * (need.day - max(arrival, needs[0].day)) for need in met) / units
                    yield Line(seller, units, price, self._holding_cost(price, wait), loss)

    def _at_least(self, product: str, units: int) -> Line | None:
        lines = []
        for seller in (seller for seller in self._sellers if product in seller.list_prices):
            enough = max(units, math.ceil(seller.minimum_order / seller.list_prices[product]))
            lines.append(Line(seller, enough, seller.limit(product, enough)))
        return min(lines, key=lambda line: line.units * line.price, default=None)

    def _holding_cost(self, price: Cents, days: float) -> float:
        return float(days * (self._forecast.terms["storage_rent_cents"] / 100 + RISK_A_DAY * price))

    def _usable_days(self, product: str) -> float:
        category = self._forecast.truth.products[product].category
        return float(SHELF_LIFE_USED * self._forecast.terms["shelf_life"].get(category, math.inf))
