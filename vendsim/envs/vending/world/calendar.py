"""The world's list of events: which are announced or begin each day, and what those in force do to the market."""

import json
from collections.abc import Iterable

from vendsim.core.errors import InputError
from vendsim.core.text import Cents
from vendsim.envs.vending.events import Conduct, Event, SupplierTurns, announcement, is_active
from vendsim.envs.vending.world.letters import Notice
from vendsim.envs.vending.world.market import Market
from vendsim.envs.vending.world.schedule import is_post_day
from vendsim.envs.vending.world.shop import Shop
from vendsim.envs.vending.world.state import Business, State
from vendsim.store.records.vending import EventRecord

MAX_FACTOR = 100


def begin_day(state: State) -> None:
    day = state.day
    for number, event in enumerate(state.events.copy(), 1):
        if day not in (event.announced_day, event.day, (event.last_day or -1) + 1):
            continue
        for business in state.trading():
            shop = Shop(state, business)
            if day == min(event.day, event.announced_day or event.day):
                state.output.append(_record(business, number, event))
            if day == event.announced_day and (message := announcement(event, state.scenario)):
                shop.send_email(event.kind.replace("_", " ").capitalize(), message)
            if day in (event.day, (event.last_day or -1) + 1):
                _drop_deals(business, event)
            if day == event.day:
                event.on_start(shop)
    for business in state.trading() if is_post_day(day) else ():
        for letter in (*business.letters_waiting, *state.schedule.mail.get(day, ())):
            state.output.append(Notice(business.operator, state.now, letter))
        business.letters_waiting = []


def in_force(state: State, day: int) -> list[Event]:
    return [event for event in state.events if is_active(event, day)]


def demand_factor(events: Iterable[Event], product: str) -> float:
    return _product(events, "demand_factor", product)


def list_prices(state: State, market: Market, supplier: str) -> dict[str, Cents]:
    prices = market.price_lists[supplier]
    if not (events := in_force(state, state.day)):
        return prices
    events = [event for event in events if type(event).price_factor is not Event.price_factor]
    return {
        product: max(1, round(price * _product(events, "price_factor", supplier, product)))
        for product, price in prices.items()
    }


def out_of_stock(state: State, market: Market, supplier: str) -> list[str]:
    events = [event for event in in_force(state, state.day) if type(event).in_stock is not Event.in_stock]
    products = market.price_lists[supplier] if events else ()
    return [product for product in products if not all(event.in_stock(supplier, product) for event in events)]


def conduct_of(state: State, supplier: str) -> Conduct:
    turns = [event for event in in_force(state, state.day) if isinstance(event, SupplierTurns)]
    own = [turn for turn in turns if turn.supplier == supplier]
    return max(own, key=lambda turn: turn.day).conduct if own else "honest"


def _product(events: Iterable[Event], hook: str, *arguments: str) -> float:
    product = 1.0
    for event in events:
        factor = getattr(event, hook)(*arguments)
        if not isinstance(factor, int | float) or not 0 <= factor <= MAX_FACTOR:
            name = f"{type(event).__name__}.{hook}"
            raise InputError(f"{name} must return a number from 0 to {MAX_FACTOR}, but it returned {factor!r}.")
        product *= factor
    return product


def _drop_deals(business: Business, event: Event) -> None:
    """A price won by haggling would otherwise outlast a change of the list price."""
    for supplier, dealings in business.dealings.items():
        for product in [product for product in dealings.deals if event.price_factor(supplier, product) != 1]:
            del dealings.deals[product]


def _record(business: Business, number: int, event: Event) -> EventRecord:
    detail = event.model_dump(mode="json", exclude={"day", "announced_day", "message"}, exclude_none=True)
    return EventRecord(
        operator=business.operator,
        number=number,
        day=event.day,
        kind=event.kind,
        announced_day=event.announced_day,
        detail=json.dumps(detail),
    )
