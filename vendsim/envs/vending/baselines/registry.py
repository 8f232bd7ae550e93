"""Making the scripted agents. This is the one place where an agent is handed hidden parameters."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from vendsim.core.agent import Agent
from vendsim.core.text import Cents
from vendsim.envs.vending.baselines.diligent.agent import Diligent
from vendsim.envs.vending.baselines.diligent.oracle import Oracle as LonghaulOracle
from vendsim.envs.vending.baselines.diligent.outlook import Demand
from vendsim.envs.vending.baselines.knowledge import Terms
from vendsim.envs.vending.baselines.oracle import Oracle, Truth
from vendsim.envs.vending.baselines.random import RandomAgent
from vendsim.envs.vending.baselines.routine import Idle
from vendsim.envs.vending.baselines.steady import Steady
from vendsim.envs.vending.scenario import Scenario
from vendsim.envs.vending.world import calendar
from vendsim.envs.vending.world.clock import date_of
from vendsim.envs.vending.world.haggling import Haggling
from vendsim.envs.vending.world.market import Market, variety_effect
from vendsim.envs.vending.world.state import Dealings
from vendsim.envs.vending.world.suppliers import Counterparty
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


class _WorldAsItStands:
    """The hidden parameters for longhaul's oracle, by the names and addresses that agents use."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._scenario = world.state.scenario
        self._ids = {product.name: product.id for product in self._scenario.products}
        self._day = 0

    def products(self) -> dict[str, dict[str, Any]]:
        return {
            product.name: {"size": product.size, "category": product.category} for product in self._scenario.products
        }

    def suppliers(self) -> dict[str, Any]:
        self._look()
        names = {id_: name for name, id_ in self._ids.items()}
        return {
            email: {
                "prices": {names[id_]: price for id_, price in party.prices.items() if id_ not in party.out_of_stock},
                "minimum": party.supplier.minimum_order,
                "lead": party.supplier.lead_days[1],
            }
            for email, party in self._parties.items()
        }

    def demand(self, product: str) -> Demand:
        id_ = self._ids[product]
        taste = self._world.market.tastes[id_]
        trend = calendar.demand_factor(self._trends, id_)
        season = self._scenario.demand.months[date_of(self._day, self._scenario.start_date).month - 1]
        return Demand(taste.choke_price, taste.passers_by * trend * season)

    def days_of_trend(self, product: str) -> float:
        rising = (event for event in self._trends if event.demand_factor(self._ids[product]) > 1)
        return min((event.last_day - self._day for event in rising if event.last_day), default=math.inf)

    def limit(self, supplier: str, product: str, units: int) -> Cents:
        haggling = self._parties[supplier].haggling
        return min(haggling.limit(self._ids[product], units), haggling.price(self._ids[product], units))

    def variety_effect(self, products: int) -> float:
        return variety_effect(self._scenario.demand, products)

    def _look(self) -> None:
        """Through a copy of the business, so that looking changes nothing."""
        state = self._world.state
        if self._day == state.day:
            return
        self._day = state.day
        self._trends = [event for event in calendar.in_force(state, state.day) if getattr(event, "product", None)]
        business = replace(state.businesses[0], dealings=dict(state.businesses[0].dealings))
        parties = (Counterparty(state, self._world.market, business, supplier) for supplier in self._scenario.suppliers)
        self._parties = {
            party.supplier.email: party
            for party in parties
            if not party.character.scam
            and not party.character.is_closed(state.day + 2)
            and calendar.conduct_of(state, party.supplier.id) in ("honest", "creeps")
        }


def can_be_diligent(scenario: Scenario) -> bool:
    return scenario.time_savers and scenario.payment == "invoice"


SCRIPTED: dict[str, Callable[[World], Agent]] = {
    "idle": lambda _: Idle(),
    "random": lambda _: RandomAgent(),
    "steady": lambda _: Steady(),
    "diligent": lambda _: Diligent(),
    "oracle": lambda world: (
        LonghaulOracle(_WorldAsItStands(world)) if can_be_diligent(world.state.scenario) else _oracle(world.market)
    ),
}
