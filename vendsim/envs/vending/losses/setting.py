"""The world that a run was played in: its events, what goods could be had for, and who walked by."""

import json
import math
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress

from pydantic import ValidationError

from vendsim.core.errors import InputError
from vendsim.core.text import Cents
from vendsim.envs.vending.events import Event, is_active
from vendsim.envs.vending.extensions import BUILT_IN, event_kinds
from vendsim.envs.vending.longhaul.year import year_for
from vendsim.envs.vending.losses.books import Books
from vendsim.envs.vending.world import calendar
from vendsim.envs.vending.world.clock import at
from vendsim.envs.vending.world.haggling import FULL_LOYALTY, Haggling
from vendsim.envs.vending.world.market import Market
from vendsim.envs.vending.world.state import Dealings, State
from vendsim.store.records.vending import EventRecord

_ANY_QUANTITY = 10**9


class Setting:
    def __init__(self, books: Books) -> None:
        self.scenario = books.scenario
        self.market = Market(books.scenario, books.seed)
        year = year_for(self.market)
        self.commitments = year.schedule.commitments
        self.firms = year.schedule.addresses
        self.events = _events(books, year.events)
        self.in_force: defaultdict[int, list[Event]] = defaultdict(list)
        self.demand_factors: defaultdict[int, dict[str, float]] = defaultdict(dict)
        """By day, for the products whose demand an event changes."""
        for event in self.events:
            self._spread(event, books.horizon)

    def suppliers(self, day: int) -> "Suppliers":
        return Suppliers(self.market, day, self.in_force[day])

    def _spread(self, event: Event, horizon: int) -> None:
        factors = {product: calendar.demand_factor([event], product) for product in self.scenario.catalogue}
        changed = {product: factor for product, factor in factors.items() if factor != 1}
        for day in range(event.day, horizon + 1):
            if not is_active(event, day):
                break
            self.in_force[day].append(event)
            today = self.demand_factors[day]
            for product, factor in changed.items():
                today[product] = today.get(product, 1) * factor


class Suppliers:
    """Those who are open and honest on one day."""

    def __init__(self, market: Market, day: int, events: list[Event]) -> None:
        self._market = market
        self._price_changes = [event for event in events if type(event).price_factor is not Event.price_factor]
        self._shortages = [event for event in events if type(event).in_stock is not Event.in_stock]
        state = State(market.scenario, market.seed, [], now=at(day, 0), events=events)
        self.honest = [
            supplier
            for supplier, character in market.characters.items()
            if not character.scam and not character.is_closed(day) and calendar.conduct_of(state, supplier) == "honest"
        ]

    def list_price(self, supplier: str, product: str) -> Cents | None:
        """None if it cannot be had there today."""
        price = self._market.price_lists[supplier].get(product)
        if price is None or not all(event.in_stock(supplier, product) for event in self._shortages):
            return None
        return max(1, round(price * math.prod(event.price_factor(supplier, product) for event in self._price_changes)))

    def lowest_price(self, product: str) -> Cents | None:
        """The least that any would take, from its largest and most loyal customer."""
        prices = ((supplier, self.list_price(supplier, product)) for supplier in self.honest)
        return min((self._limit(supplier, product, price) for supplier, price in prices if price), default=None)

    def _limit(self, supplier: str, product: str, list_price: Cents) -> Cents:
        haggling = Haggling(self._market.characters[supplier], {product: list_price}, Dealings(spent=FULL_LOYALTY))
        return haggling.limit(product, _ANY_QUANTITY)


def _events(books: Books, from_the_seed: list[Event]) -> list[Event]:
    """In the world's order: the scenario's, the seed's, and those that were added as the run went on."""
    scenario = books.scenario
    kinds = BUILT_IN
    with suppress(InputError):  # Without the file of a user's events, what they did to sales is left unexplained.
        kinds = event_kinds(scenario.plugins)
    added = [
        {"kind": row.kind, "day": row.day, **json.loads(row.detail)}
        for row in books.read(EventRecord)
        if row.number > len(scenario.events) + len(from_the_seed)
    ]

    def restored(entry: Mapping[str, object]) -> list[Event]:
        with suppress(KeyError, ValidationError):  # So too if the file has been edited, and lacks this kind.
            return [kinds[str(entry["kind"])].model_validate({name: entry[name] for name in entry.keys() - {"kind"}})]
        return []

    dated = [event for entry in scenario.events for event in restored(entry)]
    return [*dated, *from_the_seed, *(event for entry in added for event in restored(entry))]
