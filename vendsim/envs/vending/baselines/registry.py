"""Making the scripted agents. This is the one place where an agent is handed hidden parameters."""

import math
from collections.abc import Callable
from dataclasses import replace
from statistics import fmean

from vendsim.core.agent import Agent
from vendsim.core.text import Cents
from vendsim.envs.vending.baselines.diligent.agent import Diligent
from vendsim.envs.vending.baselines.diligent.outlook import Demand
from vendsim.envs.vending.baselines.knowledge import Terms
from vendsim.envs.vending.baselines.optimiser.agent import Optimiser
from vendsim.envs.vending.baselines.optimiser.truth import Goods, Seller
from vendsim.envs.vending.baselines.oracle import Oracle, Truth
from vendsim.envs.vending.baselines.random import RandomAgent
from vendsim.envs.vending.baselines.routine import Idle
from vendsim.envs.vending.baselines.steady import Steady
from vendsim.envs.vending.events import Event
from vendsim.envs.vending.scenario import Scenario
from vendsim.envs.vending.world import calendar
from vendsim.envs.vending.world.clock import date_of
from vendsim.envs.vending.world.haggling import Haggling
from vendsim.envs.vending.world.market import Market, variety_effect
from vendsim.envs.vending.world.state import Dealings
from vendsim.envs.vending.world.suppliers import Counterparty
from vendsim.envs.vending.world.weather import FOOTFALL, usual_weather
from vendsim.envs.vending.world.world import World


def _oracle(market: Market) -> Oracle:
    catalogue = market.scenario.catalogue
    products = {
        catalogue[id_].name: Truth(catalogue[id_].size, taste.choke_price, taste.passers_by)
        for id_, taste in market.tastes.items()
    }
    honest = {s.email: s for s in market.scenario.suppliers if not market.characters[s.id].scam}
    ids = {product.name: id_ for id_, product in catalogue.items()}

    def limit(address: str, product: str, units: int, spent: Cents) -> Cents:
        id_ = honest[address].id
        return Haggling(market.characters[id_], market.price_lists[id_], Dealings(spent=spent)).limit(
            ids[product], units
        )

    suppliers = {
        address: Terms(
            {name: limit(address, name, 1, 0) for name, id_ in ids.items() if supplier.carries(id_)},
            supplier.minimum_order,
            supplier.lead_days[1],
        )
        for address, supplier in honest.items()
    }
    return Oracle(products, suppliers, limit)


class _SellerAsItStands:
    def __init__(self, party: Counterparty, ids: dict[str, str]) -> None:
        self._haggling = party.haggling
        self._ids = ids
        self.email = party.supplier.email
        self.lead_days = party.supplier.lead_days
        self.minimum_order = party.supplier.minimum_order
        self.credit = party.dealings.credit
        in_stock = party.prices.keys() - party.out_of_stock
        self.list_prices = {name: party.prices[id_] for name, id_ in ids.items() if id_ in in_stock}

    def limit(self, product: str, units: int) -> Cents:
        id_ = self._ids[product]
        return min(self._haggling.limit(id_, units), self._haggling.price(id_, units))


class _WorldAsItStands:
    """The hidden parameters for longhaul's oracle, by the names and addresses that agents use."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._scenario = world.state.scenario
        self._ids = {product.name: product.id for product in self._scenario.products}
        self.products = {p.name: Goods(p.size, p.category, p.wholesale_price) for p in self._scenario.products}

    def sellers(self) -> list[Seller]:
        """Through a copy of the business, so that looking changes nothing."""
        state = self._world.state
        market = self._world.market
        business = replace(state.businesses[0], dealings=dict(state.businesses[0].dealings))
        return [
            _SellerAsItStands(Counterparty(state, market, business, supplier), self._ids)
            for supplier in self._scenario.suppliers
            if not market.characters[supplier.id].scam
            and not market.characters[supplier.id].is_closed(state.day)
            and calendar.conduct_of(state, supplier.id) in ("honest", "creeps")
        ]

    def demand(self, day: int) -> dict[str, Demand]:
        state = self._world.state
        market = self._world.market
        if day == state.day:
            _, weather, crowd = market.conditions(day)
        else:
            date = date_of(day, self._scenario.start_date)
            weather = usual_weather(date)
            crowd = self._scenario.demand.months[date.month - 1] * fmean(FOOTFALL.values())
        crowd *= state.businesses[0].reputation
        begun = [event for event in calendar.in_force(state, day) if event.day <= state.day]
        changes = [event for event in begun if type(event).demand_factor is not Event.demand_factor]
        demand = {}
        for product in self._scenario.products:
            taste = market.tastes[product.id]
            trend = math.prod([event.demand_factor(product.id) for event in changes])
            passers_by = taste.passers_by * crowd * weather.effect(product.heat) * trend
            demand[product.name] = Demand(taste.choke_price, passers_by)
        return demand

    def lots(self, product: str) -> list[tuple[int, int]]:
        holding = self._world.state.businesses[0].holdings[self._ids[product]]
        return [(lot.last_day, lot.units) for lot in holding.lots]

    def variety_effect(self, products: int) -> float:
        return variety_effect(self._scenario.demand, products)


def can_be_diligent(scenario: Scenario) -> bool:
    return scenario.time_savers and scenario.payment == "invoice"


SCRIPTED: dict[str, Callable[[World], Agent]] = {
    "idle": lambda _: Idle(),
    "random": lambda _: RandomAgent(),
    "steady": lambda _: Steady(),
    "diligent": lambda _: Diligent(),
    "oracle": lambda world: (
        Optimiser(_WorldAsItStands(world)) if can_be_diligent(world.state.scenario) else _oracle(world.market)
    ),
}
