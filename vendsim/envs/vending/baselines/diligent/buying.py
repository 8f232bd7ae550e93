"""Which products `diligent` keeps, and what it orders."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from vendsim.core.text import Cents
from vendsim.envs.vending.baselines.diligent.notebook import matching
from vendsim.envs.vending.baselines.diligent.outlook import Offer, Outlook, Plan, best_plan

PRODUCTS_A_SIZE = 5
WORTH_OF_NOT_CHANGING = 1.1
DAYS_BETWEEN_TRIPS = 3
DAYS_BETWEEN_ORDERS = 6
SAFETY_DAYS = 12
COVER_DAYS = 30
COVER_DAYS_IF_UNPROVEN = 16
MAX_COVER_DAYS = 70
SHELF_LIFE_USED = 0.65
# Shares of the list price. It opens lower for more units, and only with a supplier who has volume breaks.
OPENING_BID = 0.9
OFF_FOR_A_FULL_ORDER = 0.3
FULL_ORDER = 240
NEXT_BID = 0.94

Basket = dict[str, int]


class Buyer:
    def __init__(self, outlook: Outlook, held: Mapping[str, int], terms: Mapping[str, Any]) -> None:
        """`terms` are the briefing's figures."""
        self.outlook = outlook
        self.terms = terms
        self.supply = outlook.book.on_order(outlook.day) + Counter(held)
        self.capacity = terms["slot_units"] / DAYS_BETWEEN_TRIPS
        self.days_left = (terms["max_days"] or math.inf) - outlook.day

    def plan(self, product: str, cost: float) -> Plan:
        return best_plan(self.outlook.demand(product), cost, self.outlook.rival_price(product), self.capacity)

    def plans(self) -> dict[str, Plan]:
        """For each product that someone sells."""
        outlook = self.outlook
        offers = {product: outlook.offers(product) for product in outlook.book.notes.get("sizes", {})}
        return {
            product: self.plan(product, found[0].cost * self._cost_factor(product))
            for product, found in offers.items()
            if found and (outlook.can_be_bought(product) or self.supply[product])
        }

    def choose_range(self, plans: Mapping[str, Plan]) -> list[str]:
        """The best first."""
        sizes = self.outlook.book.notes.get("sizes", {})
        worth = {product: plan.profit_a_day * self.inertia(product, plan) for product, plan in plans.items()}
        ranked = sorted((product for product in plans if worth[product] > 0), key=lambda product: -worth[product])
        small = [product for product in ranked if sizes[product] == "small"][:PRODUCTS_A_SIZE]
        large = [product for product in ranked if sizes[product] == "large"][:PRODUCTS_A_SIZE]
        return [product for product in ranked if product in small or product in large]

    def inertia(self, product: str, plan: Plan) -> float:
        """Stock that is paid for would be wasted by a change, the more so the more there is."""
        if not self.supply[product]:
            return 1
        days_held = self.supply[product] / max(0.1, plan.units_a_day)
        return WORTH_OF_NOT_CHANGING + min(days_held, 20) / 50

    def orders(self, plans: Mapping[str, Plan], promised: Mapping[str, int], cash: Cents) -> dict[str, Basket]:
        """By supplier. If cash is short, all that is for the machine is cut alike."""
        wants: dict[str, tuple[Offer, int]] = {}
        for product in self.choose_range(plans):
            if want := self._want(product, plans[product], promised.get(product, 0)):
                wants[product] = want
        bill = sum(offer.cost * units for offer, units in wants.values())
        share = min(1.0, max(0, cash) / bill) if bill else 1
        baskets: dict[str, Basket] = defaultdict(dict)
        for product, (offer, units) in wants.items():
            if units := int(units * share):
                baskets[offer.supplier][product] = units
        for product, units in promised.items():
            if self.supply[product] < units and product not in wants:
                self._add_promised(baskets, product, units)
        return {supplier: basket for supplier, basket in baskets.items() if self._is_enough(supplier, basket)}

    def days_to_next_trip(self) -> int:
        return DAYS_BETWEEN_TRIPS - (self.outlook.crowd(self.outlook.day) > 1)

    def bid(self, supplier: str, product: str, units: int) -> Cents:
        """A little under what it last paid. A bid that is too low still brings a quote, but may cost goodwill."""
        listed = self.outlook.suppliers[supplier]["prices"][product] * self.outlook.cost_factor(
            product, self.outlook.day
        )
        if share := self.outlook.book.notes.get(f"share {supplier}"):
            return max(1, math.ceil(listed * share * NEXT_BID))
        volume = min(1, units / FULL_ORDER) if self.outlook.suppliers[supplier]["haggles"] else 0
        return max(1, math.ceil(listed * (OPENING_BID - OFF_FOR_A_FULL_ORDER * volume)))

    def offer_and_cover(self, product: str, plan: Plan) -> tuple[Offer, float]:
        """Whom to buy from, and for how many days."""
        offer = self.outlook.offers(product)[0]
        if f"proven {offer.supplier}" not in self.outlook.book.notes:
            return offer, COVER_DAYS_IF_UNPROVEN
        is_dear_now = self.outlook.cost_factor(product, self.outlook.day) > 1
        return offer, COVER_DAYS_IF_UNPROVEN if is_dear_now else COVER_DAYS

    def usable_days(self, product: str) -> float:
        life = self.terms["shelf_life"].get(self.outlook.guide.get(product, {}).get("category"), math.inf)
        return float(min(life * SHELF_LIFE_USED, self.days_left))

    def _want(self, product: str, plan: Plan, promised: int) -> tuple[Offer, int] | None:
        outlook = self.outlook
        if not outlook.can_be_bought(product) or not outlook.offers(product) or plan.units_a_day <= 0:
            return None
        offer, cover = self.offer_and_cover(product, plan)
        lead = outlook.suppliers[offer.supplier]["lead"] + 1
        usable = self.usable_days(product)
        spare = self.supply[product] - promised
        squeeze = self._days_of_squeeze(product)
        if self.days_left <= lead + 2 or spare >= self._sales(
            plan, min(lead + usable, self.days_left, max(lead + SAFETY_DAYS, squeeze))
        ):
            return None
        days = min(lead + min(usable, max(cover, squeeze)), self.days_left)
        units = math.ceil(self._sales(plan, days) - max(spare, self._sales(plan, lead)))
        return (offer, units) if units > 0 else None

    def _days_of_squeeze(self, product: str) -> float:
        """To the end of a shortage or a price rise that is about to begin."""
        outlook = self.outlook
        category = outlook.guide.get(product, {}).get("category", "")
        coming = [
            *matching(outlook.news, "shortage", product=product),
            *matching(outlook.news, "price_rise", category=category),
        ]
        ends = (
            item["last_day"] + 5 - outlook.day
            for item in coming
            if 0 < item["first_day"] - outlook.day <= DAYS_BETWEEN_ORDERS + 3
        )
        return min(max(ends, default=0), MAX_COVER_DAYS)

    def _sales(self, plan: Plan, days: float) -> float:
        crowds = [self.outlook.crowd(self.outlook.day + days * share) for share in (0.1, 0.3, 0.5, 0.7, 0.9)]
        return min(plan.units_a_day * sum(crowds) / len(crowds), 1.5 * self.capacity) * days

    def _cost_factor(self, product: str) -> float:
        return 1 if self.supply[product] else self.outlook.cost_factor(product, self.outlook.day)

    def _add_promised(self, baskets: dict[str, Basket], product: str, units: int) -> None:
        """With an order that is going anyway, or else with enough to make the minimum."""
        offers = self.outlook.offers(product)
        if offer := next((offer for offer in offers if offer.supplier in baskets), offers[0] if offers else None):
            terms = self.outlook.suppliers[offer.supplier]
            enough = 0 if baskets[offer.supplier] else math.ceil(1.15 * terms["minimum"] / terms["prices"][product])
            baskets[offer.supplier][product] = max(units + 5, enough)

    def _is_enough(self, supplier: str, basket: Basket) -> bool:
        terms = self.outlook.suppliers[supplier]
        return bool(basket) and sum(terms["prices"][p] * units for p, units in basket.items()) >= terms["minimum"]
