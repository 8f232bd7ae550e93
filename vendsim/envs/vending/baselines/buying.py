"""What a scripted shopkeeper orders, and from whom."""

import math
from collections.abc import Iterator, Mapping

from vendsim.core.text import Cents
from vendsim.envs.vending.baselines.knowledge import Knowledge, Terms

SAFETY_DAYS = 6
MAX_EXTRA_COVER_DAYS = 42
NEARLY_CHEAPEST = 1.12


def plan_orders(
    known: Knowledge, held: Mapping[str, int], cash: Cents, days_left: float
) -> Iterator[tuple[str, dict[str, int]]]:
    supply = known.on_order()
    supply.update(held)
    longest_lead = max((terms.lead_days for terms in known.suppliers.values()), default=0)
    for product in known.range:
        days_held = supply[product] / known.outlooks[product].units_a_day
        if days_held >= min(days_left, longest_lead + SAFETY_DAYS):
            continue
        for address, terms in _cheapest_first(known, product):
            if days_held > terms.lead_days + SAFETY_DAYS or days_left <= terms.lead_days:
                break
            if basket := _basket(known, terms, product, supply, cash, days_left):
                yield address, basket
                supply.update(basket)
                cash -= _cost(terms, basket)
                break


def _cheapest_first(known: Knowledge, product: str) -> list[tuple[str, Terms]]:
    sellers = [(address, terms) for address, terms in known.suppliers.items() if product in terms.prices]
    worth_it = [seller for seller in sellers if seller[1].prices[product] < known.outlooks[product].price]
    return sorted(worth_it, key=lambda seller: (seller[1].prices[product], seller[0]))


def _basket(
    known: Knowledge, terms: Terms, wanted: str, supply: Mapping[str, int], cash: Cents, days_left: float
) -> dict[str, int] | None:
    """The usual cover if that is allowed and affordable; else more, to reach the minimum, or less, to fit the cash."""
    sold = [product for product in known.range if product in terms.prices]
    products = [p for p in sold if p == wanted or terms.prices[p] <= NEARLY_CHEAPEST * known.cost(p)]
    # An opening order takes no more than its share of the cash, so that every product gets started.
    budget = cash if supply[wanted] else max(terms.minimum * 1.2, cash * len(products) / _lacking(known, supply))
    usual = known.cover_days
    for days in (*range(usual, usual + MAX_EXTRA_COVER_DAYS, 7), *range(usual - 2, 0, -2)):
        needs = {p: math.ceil(known.outlooks[p].units_a_day * min(days, days_left)) - supply[p] for p in products}
        basket = {product: units for product, units in needs.items() if units > 0}
        if wanted in basket and terms.minimum <= _cost(terms, basket) <= min(cash, budget):
            return basket
    return None


def _lacking(known: Knowledge, supply: Mapping[str, int]) -> int:
    return sum(not supply[product] for product in known.range)


def _cost(terms: Terms, basket: Mapping[str, int]) -> Cents:
    return sum(terms.prices[product] * units for product, units in basket.items())
