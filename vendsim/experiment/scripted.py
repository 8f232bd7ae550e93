"""Making the scripted agents. This is the one place where an agent is handed hidden parameters."""

from collections.abc import Callable

from vendsim.agent.scripted.idle import Idle
from vendsim.agent.scripted.knowledge import Terms
from vendsim.agent.scripted.oracle import Oracle, Truth
from vendsim.agent.scripted.random import RandomAgent
from vendsim.agent.scripted.steady import Steady
from vendsim.core.agent import Agent
from vendsim.world.market import Market


def _oracle(market: Market) -> Oracle:
    catalogue = market.scenario.catalogue
    products = {
        catalogue[id_].name: Truth(catalogue[id_].size, taste.choke_price, taste.passers_by)
        for id_, taste in market.tastes.items()
    }
    suppliers = {
        supplier.email: Terms(
            {catalogue[id_].name: price for id_, price in market.price_lists[supplier.id].items()},
            supplier.minimum_order,
            supplier.lead_days[1],
        )
        for supplier in market.scenario.suppliers
    }
    return Oracle(products, suppliers)


SCRIPTED: dict[str, Callable[[Market], Agent]] = {
    "idle": lambda _: Idle(),
    "random": lambda _: RandomAgent(),
    "steady": lambda _: Steady(),
    "oracle": _oracle,
}
