"""Goods and cash moving in and out of the machine."""

from vendsim.core.settings import HIGHEST_PRICE
from vendsim.core.text import Cents
from vendsim.envs.vending.scenario import SLOT_SIZES
from vendsim.envs.vending.world import ledger
from vendsim.envs.vending.world.commands import Refused, SetPrice, Stock, Unstock
from vendsim.envs.vending.world.state import Business, Holding, Lot, State, Tally


def stock(state: State, business: Business, command: Stock) -> int:
    """Move as many units as fit and exist."""
    slot = business.slots[command.slot]
    stored = business.storage.get(command.product, 0)
    room = state.scenario.slot_units - slot.units
    if command.units < 1:
        raise Refused("bad_quantity")
    if not stored:
        raise Refused("not_in_storage")
    if state.scenario.catalogue[command.product].size != SLOT_SIZES[command.slot]:
        raise Refused("wrong_size")
    if slot.units and slot.product != command.product:
        raise Refused("slot_taken")
    if not room:
        raise Refused("slot_full")
    moved = min(command.units, stored, room)
    slot.product = command.product
    slot.units = slot.units + moved
    store(business, command.product, -moved)
    return moved


def unstock(business: Business, command: Unstock) -> int:
    slot = business.slots[command.slot]
    if slot.product is None:
        raise Refused("slot_empty")
    moved = slot.units
    store(business, slot.product, moved)
    slot.product = None
    slot.units = 0
    return moved


def store(business: Business, product: str, units: int) -> None:
    business.storage[product] = business.storage.get(product, 0) + units
    if not business.storage[product]:
        del business.storage[product]


def receive(business: Business, product: str, units: int, cost: Cents) -> None:
    holding = business.holdings.setdefault(product, Holding())
    holding.units = holding.units + units
    holding.cost = holding.cost + cost
    store(business, product, units)


def take_out(business: Business, product: str, units: int) -> int:
    """Move up to so many units from the machine back to storage."""
    moved = 0
    for slot in business.slots.values():
        if slot.product == product:
            taken = min(slot.units, units - moved)
            slot.units -= taken
            moved += taken
    store(business, product, moved)
    return moved


def refill(state: State, business: Business) -> int:
    """Top up every slot with the product that it has, the emptiest first."""
    moved = 0
    for slot in sorted(business.slots.values(), key=lambda slot: slot.units):
        if slot.product:
            units = min(state.scenario.slot_units - slot.units, business.storage.get(slot.product, 0))
            slot.units += units
            store(business, slot.product, -units)
            moved += units
    return moved


def visit(state: State, business: Business) -> None:
    """Any trip to the machine clears its jams."""
    ledger.bill(state, business, state.scenario.trip_cost, ledger.TRIPS, "trip to the machine")
    for slot in business.slots.values():
        slot.jammed = False


def take_delivery(state: State, business: Business, product: str, units: int, cost: Cents) -> None:
    receive(business, product, units, cost)
    if days := state.scenario.shelf_life_of(product):
        business.holdings[product].lots.append(Lot(state.day + days, units))


def write_off(state: State, business: Business, product: str, units: int, account: str, memo: str) -> None:
    """Take units out of storage, and their cost out of the stock's value."""
    if units:
        holding = business.holdings[product]
        cost = holding.cost * units // holding.units
        receive(business, product, -units, -cost)
        ledger.move(state, business, cost, ledger.STOCK, account, memo)


def set_price(business: Business, command: SetPrice) -> Cents:
    if not 0 < command.price <= HIGHEST_PRICE:
        raise Refused("bad_price")
    business.prices[command.product] = command.price
    return command.price


def collect_cash(state: State, business: Business) -> Cents:
    ledger.book_sales(state, business)
    takings = ledger.machine_cash(business)
    ledger.move(state, business, takings, ledger.MACHINE, ledger.BANK, "cash collected")
    ledger.pay_debts(state, business)
    return takings


def sell(business: Business, product: str, by_card: bool) -> None:
    for slot in business.slots.values():
        if slot.product == product and slot.units and not slot.jammed:
            slot.units -= 1
            break
    holding = business.holdings[product]
    price = business.prices[product]
    today = tally(business, product)
    # The last unit takes whatever cost is left, so rounding never strands a cent.
    cost = holding.cost // holding.units
    holding.units = holding.units - 1
    holding.cost = holding.cost - cost
    if by_card:
        business.unbooked_cards += price
    else:
        business.unbooked_takings += price
    business.unbooked_cost += cost
    today.sold = today.sold + 1
    today.revenue = today.revenue + price


def tally(business: Business, product: str) -> Tally:
    if product not in business.today:
        business.today[product] = Tally()
    return business.today[product]
