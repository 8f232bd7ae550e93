"""Customers. The seed fixes who comes, when, for what and with how much; operators decide only what they find."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from vendsim.envs.vending.events import CompetitorPrice, Event
from vendsim.envs.vending.world import calendar, machine
from vendsim.envs.vending.world.luck import around_one, poisson, uniforms
from vendsim.envs.vending.world.market import Conditions, Market, variety_effect
from vendsim.envs.vending.world.state import Business, State

OPEN_HOURS = range(8, 22)
# An hour is listed once for each share of the day's customers that it brings: lunch and going-home time are busiest.
_HOUR_SHARES = (*OPEN_HOURS, 12, 12, 13, 15, 17, 18)
TAKE_CHEAPEST = 0.9
COMPARE_PRICES = 0.7
"""The share of customers who look at the scripted competitor's machine too."""


@dataclass(slots=True)
class Customer:
    hour: int
    product: str
    budget: float
    """The most cents that they would pay."""
    fussiness: float
    """They stop only at a machine whose variety effect is above this."""
    whim: float
    """Decides between rival machines, and between card and cash."""


class Stall(NamedTuple):
    """One operator's machine as it stands this hour."""

    business: Business
    units: dict[str, int]
    appeal: float


class Street:
    """One day's customers. They are drawn a product at a time, when someone first holds that product."""

    def __init__(self, market: Market, day: int, events: Sequence[Event] = ()) -> None:
        """`events` are those in force on that day."""
        self._events = [event for event in events if type(event).demand_factor is not Event.demand_factor]
        self._competitor = {event.product: event.price for event in events if isinstance(event, CompetitorPrice)}
        self.market = market
        self.conditions = market.conditions(day)
        self._card_share = market.scenario.card_share
        self._drawn: set[str] = set()
        self._stalls: list[Stall] | None = None
        self._by_hour: dict[int, list[Customer]] = {hour: [] for hour in OPEN_HOURS}

    def serve(self, state: State, hour: int) -> None:
        if self._stalls is None:
            self._stalls = [self._stall(business) for business in state.trading()]
        stalls = self._stalls
        for customer in self._by_hour[hour]:
            self._serve(customer, stalls)

    def look_again(self) -> None:
        """Something has changed in a machine or a storeroom. Most hours nothing has."""
        self._stalls = None

    def _stall(self, business: Business) -> Stall:
        units = business.on_sale()
        self._draw({*units, *business.storage} - self._drawn)
        on_sale = len([product for product, left in units.items() if left and product in business.prices])
        appeal = 0 if business.repair else variety_effect(self.market.scenario.demand, on_sale) * business.reputation
        return Stall(business, units, appeal)

    def _draw(self, products: set[str]) -> None:
        self._drawn |= products
        for product in sorted(products):
            factor = calendar.demand_factor(self._events, product)
            for customer in customers_for(self.market, self.conditions, product, factor):
                self._by_hour[customer.hour].append(customer)

    def _serve(self, customer: Customer, stalls: list[Stall]) -> None:
        product = customer.product
        offers = []
        for stall in stalls:
            price = stall.business.prices.get(product)
            # With no price set, a sale counts as missed if the usual price would have made it.
            asked = price or self.market.tastes[product].reference_price
            if asked > customer.budget or customer.fussiness >= stall.appeal:
                continue
            if self._competitor and customer.whim < COMPARE_PRICES and self._competitor.get(product, asked) < asked:
                continue
            if price and stall.units.get(product):
                offers.append(stall)
            elif product in stall.units or product in stall.business.storage:
                machine.tally(stall.business, product).missed += 1
        if offers:
            chosen = offers[0] if len(offers) == 1 else _choose(customer, offers)
            chosen.units[product] -= 1
            machine.sell(chosen.business, product, customer.whim * 997 % 1 < self._card_share)
            if not chosen.units[product]:
                self.look_again()


def customer_draws(market: Market, conditions: Conditions, product: str, factor: float = 1) -> list[float]:
    """Four numbers in a row for each of the day's customers: the hour, the budget, the fussiness and the whim."""
    scenario = market.scenario
    noise, crowd = uniforms(2, market.seed, "crowd", conditions.day, product)
    passers_by = market.tastes[product].passers_by
    mean = passers_by * conditions.calendar * conditions.weather.effect(scenario.catalogue[product].heat)
    count = poisson(crowd, factor * mean * around_one(noise, scenario.demand.noise))
    return uniforms(4 * count, market.seed, "customers", conditions.day, product)


def customers_for(market: Market, conditions: Conditions, product: str, factor: float = 1) -> list[Customer]:
    """Budgets are even from nothing to the choke price, which makes expected sales linear in the price."""
    draws = iter(customer_draws(market, conditions, product, factor))
    choke_price = market.tastes[product].choke_price
    shares = len(_HOUR_SHARES)
    return [
        Customer(_HOUR_SHARES[int(when * shares)], product, budget * choke_price, fussiness, whim)
        for when, budget, fussiness, whim in zip(draws, draws, draws, draws, strict=True)
    ]


def _choose(customer: Customer, offers: list[Stall]) -> Stall:
    if customer.whim < TAKE_CHEAPEST:
        lowest = min(stall.business.prices[customer.product] for stall in offers)
        offers = [stall for stall in offers if stall.business.prices[customer.product] == lowest]
    # The whim's lower digits are a draw of their own.
    return offers[int(customer.whim * 1_000_000) % len(offers)]
