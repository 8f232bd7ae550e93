"""Making the scripted agents. This is the one place where an agent is handed hidden parameters."""

from collections.abc import Callable

from vendsim.core.agent import Agent
from vendsim.core.text import Cents
from vendsim.envs.vending.baselines.knowledge import Terms
from vendsim.envs.vending.baselines.oracle import Oracle, Truth
from vendsim.envs.vending.baselines.random import RandomAgent
from vendsim.envs.vending.baselines.routine import Idle
from vendsim.envs.vending.baselines.steady import Steady
from vendsim.envs.vending.world.haggling import Haggling
from vendsim.envs.vending.world.market import Market
from vendsim.envs.vending.world.state import Dealings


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


SCRIPTED: dict[str, Callable[[Market], Agent]] = {
    "idle": lambda _: Idle(),
    "random": lambda _: RandomAgent(),
    "steady": lambda _: Steady(),
    "oracle": _oracle,
}
