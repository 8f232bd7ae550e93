"""What the caretaker will sell in the coming week. It knows the demand, but keeps to the agent's goods and prices."""

from collections.abc import Mapping
from typing import NamedTuple

from vendsim.core.text import Cents
from vendsim.envs.vending.events import CompetitorPrice
from vendsim.envs.vending.losses.setting import Suppliers
from vendsim.envs.vending.losses.yardstick import best_range
from vendsim.envs.vending.world import calendar
from vendsim.envs.vending.world.clock import date_of
from vendsim.envs.vending.world.state import State
from vendsim.envs.vending.world.world import World

LONGEST_USUAL_LEAD_DAYS = 7


class OwnProduct(NamedTuple):
    price: Cents
    first_cost: Cents


class Terms(NamedTuple):
    cost: Cents
    lead_days: int


class Line(NamedTuple):
    price: Cents
    units_a_day: float
    terms: Terms | None
    """None if it cannot be bought this week."""
    is_surplus: bool
    """More is held than would sell by the end at the agent's price."""

    @property
    def daily_profit(self) -> float:
        return self.units_a_day * (self.price - self.terms.cost) if self.terms else 0


def own_products(state: State) -> dict[str, OwnProduct]:
    """All that the agent has ordered or been given. One that it has not priced yet goes at the usual price."""
    [business] = state.businesses
    first_costs: dict[str, Cents] = {}
    for _, order in sorted((business.past_orders | business.open_orders).items()):
        for line in order.basket if order.status != "cancelled" else ():
            first_costs.setdefault(line.product, line.price)
    return {
        product: OwnProduct(
            price=business.prices.get(product, state.scenario.catalogue[product].reference_price),
            first_cost=first_costs.get(product, 0),
        )
        for product in sorted({*first_costs, *business.holdings})
    }


class Plan:
    def __init__(self, world: World, own: Mapping[str, OwnProduct]) -> None:
        state = world.state
        self._scenario = state.scenario
        self._market = world.market
        self._holdings = state.businesses[0].holdings
        self._days_left = (state.scenario.max_days or 0) + 1 - state.day
        self._season = state.scenario.demand.months[date_of(state.day, state.scenario.start_date).month - 1]
        self._events = calendar.in_force(state, state.day)
        self._suppliers = Suppliers(world.market, state.day, self._events)
        self._competitor = {event.product: event.price for event in self._events if isinstance(event, CompetitorPrice)}
        self.lines = {product: self._line(product, own[product]) for product in own}
        self._add_staples()
        self.to_buy = best_range(self._scenario, {product: line.daily_profit for product, line in self.lines.items()})

    def _line(self, product: str, own: OwnProduct) -> Line:
        taste = self._market.tastes[product]
        crowd = taste.passers_by * self._season * calendar.demand_factor(self._events, product)
        price = min(own.price, self._competitor.get(product, own.price))
        held = self._holdings[product].units if product in self._holdings else 0
        clearing_price = taste.choke_price * (1 - held / (crowd * self._days_left)) if crowd else 0
        is_surplus = held > 0 and clearing_price < price
        if is_surplus:  # Takings are greatest at half the price at which nobody buys, so it goes no lower.
            price = min(price, max(1, round(clearing_price), round(taste.choke_price / 2)))
        return Line(
            price=price,
            units_a_day=crowd * max(0, 1 - price / taste.choke_price),
            terms=self._terms(product, own.first_cost),
            is_surplus=is_surplus,
        )

    def _terms(self, product: str, first_cost: Cents) -> Terms | None:
        """It pays what the agent first did, so that a later saving counts in the week of its own order.

        But it never haggles below the lowest list price, and goes above the usual wholesale price only if it must."""
        suppliers = self._suppliers
        listed = {supplier: suppliers.list_price(supplier, product) for supplier in suppliers.honest}
        offers = [Terms(cost, self._scenario.directory[id_].lead_days[1]) for id_, cost in listed.items() if cost]
        if not offers:
            return None
        best = min(offers, key=lambda terms: (terms.lead_days > LONGEST_USUAL_LEAD_DAYS, terms))
        return best._replace(cost=max(best.cost, min(first_cost, self._scenario.catalogue[product].wholesale_price)))

    def _add_staples(self) -> None:
        """A range that is too small is made up with staples, or a first order would count as a year of bare slots."""
        catalogue = self._scenario.catalogue
        staples = sorted((p for p in catalogue.values() if p.in_guide), key=lambda product: -product.base_sales)
        for size in ("small", "large"):
            own = [product for product in self.lines if catalogue[product].size == size]
            lacking = self._scenario.demand.best_variety // 2 - sum(self.lines[p].daily_profit > 0 for p in own)
            for staple in [product for product in staples if product.size == size and product.id not in own]:
                if lacking <= 0:
                    break
                self.lines[staple.id] = self._line(staple.id, OwnProduct(price=staple.reference_price, first_cost=0))
                lacking -= self.lines[staple.id].daily_profit > 0
