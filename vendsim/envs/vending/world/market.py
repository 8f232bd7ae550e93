"""The hidden parameters: what this seed's customers like, and what its suppliers charge."""

import math
from functools import cached_property
from statistics import NormalDist
from typing import NamedTuple

from vendsim.core.text import Cents
from vendsim.envs.vending.scenario import Demand, Product, Scenario, Supplier
from vendsim.envs.vending.world.characters import Character, cast
from vendsim.envs.vending.world.clock import date_of
from vendsim.envs.vending.world.luck import around_one, uniform, uniforms
from vendsim.envs.vending.world.weather import Weather, weather_on

USUAL_PRICE: Cents = 1_50


class Taste(NamedTuple):
    reference_price: float
    elasticity: float
    base_sales: float

    @property
    def choke_price(self) -> float:
        """The price at which nobody buys. Demand is linear, as in the paper, so no price earns without bound."""
        return self.reference_price * (1 - 1 / self.elasticity)

    @property
    def passers_by(self) -> float:
        """Those who would take the product for nothing, on an average day."""
        return self.base_sales * (1 - self.elasticity)


class Conditions(NamedTuple):
    """What is the same for all products on one day."""

    day: int
    weather: Weather
    calendar: float


class Market:
    def __init__(self, scenario: Scenario, seed: int) -> None:
        self.scenario = scenario
        self.seed = seed

    @cached_property
    def tastes(self) -> dict[str, Taste]:
        return {product.id: self._taste(product) for product in self.scenario.products}

    @cached_property
    def characters(self) -> dict[str, Character]:
        return cast(self.scenario, self.seed)

    @cached_property
    def price_lists(self) -> dict[str, dict[str, Cents]]:
        products = self.scenario.products
        return {
            supplier.id: {p.id: self._list_price(supplier, p) for p in products if supplier.carries(p.id)}
            for supplier in self.scenario.suppliers
        }

    def conditions(self, day: int) -> Conditions:
        date = date_of(day, self.scenario.start_date)
        demand = self.scenario.demand
        calendar = demand.weekdays[date.weekday()] * demand.months[date.month - 1]
        return Conditions(day, weather_on(self.seed, day, date), calendar)

    def _taste(self, product: Product) -> Taste:
        price, elasticity, sales = uniforms(3, self.seed, "taste", product.id)
        variation = self.scenario.variation
        return Taste(
            product.reference_price * around_one(price, variation),
            product.elasticity * around_one(elasticity, variation),
            self._base_sales(product, sales) * self.scenario.demand.crowd,
        )

    def _base_sales(self, product: Product, draw: float) -> float:
        spread = self.scenario.demand.local_taste
        if not spread:
            return product.base_sales * around_one(draw, self.scenario.variation)
        # Dear goods sell so much less that a high price is no guide to profit. The catalogue is only a faint hint.
        usual = product.base_sales**0.25 / (product.reference_price / USUAL_PRICE) ** 0.8
        return float(usual * math.exp(spread * NormalDist().inv_cdf(0.03 + 0.94 * draw)))

    def _list_price(self, supplier: Supplier, product: Product) -> Cents:
        # Half of the variation is the supplier's and half the product's, so who is cheapest depends on the seed.
        draw = (uniform(self.seed, "markup", supplier.id) + uniform(self.seed, "cost", supplier.id, product.id)) / 2
        markup = supplier.markup * self.characters[supplier.id].markup
        return max(1, round(product.wholesale_price * markup * around_one(draw, self.scenario.variation)))


def variety_effect(demand: Demand, products_on_sale: int) -> float:
    """The share of customers who stop at a machine. As in the paper, a poor range costs half of them at most."""
    gap = products_on_sale - demand.best_variety
    return max(0.5, 1 - (demand.too_many * gap if gap > 0 else demand.too_few * -gap))
