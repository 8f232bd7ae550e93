"""Suppliers revise their lists, each in its own way, so that none stays the cheapest for everything."""

from pydantic import Field

from vendsim.envs.vending.events import Event
from vendsim.envs.vending.longhaul.dice import Dice
from vendsim.envs.vending.world.market import Market

KEEN_SHARE = 1 / 3
"""Of its categories, those that a supplier offers at its opening prices."""
PERCENT_OF_OPENING_PRICE = (130, 200)


class PriceReview(Event):
    factors: dict[str, dict[str, float]] = Field(exclude=True)
    """By supplier and product."""

    def price_factor(self, supplier: str, product: str) -> float:
        return self.factors[supplier][product]


def price_reviews(market: Market, last_day: int) -> list[Event]:
    if not (period := market.scenario.price_review_days):
        return []
    suppliers = market.scenario.suppliers
    return [
        PriceReview(
            day=eve + 1,
            last_day=eve + period,
            factors={supplier.id: _factors(market, supplier.id, eve) for supplier in suppliers},
        )
        for eve in range(period, last_day, period)
    ]


def _factors(market: Market, supplier: str, eve: int) -> dict[str, float]:
    dice = Dice(market.seed, "price review", supplier, eve)
    products = market.scenario.products
    categories = dice.shuffled(sorted({product.category for product in products}))
    keen = round(KEEN_SHARE * len(categories))
    dearer = {category: dice.whole(*PERCENT_OF_OPENING_PRICE) / 100 for category in categories[keen:]}
    return {product.id: dearer.get(product.category, 1) for product in products}
