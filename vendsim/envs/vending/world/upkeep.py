"""What running on autopilot costs: expiry, rent, repairs and reputation. Each is off unless the scenario sets it."""

import math

from vendsim.envs.vending.world import ledger, machine
from vendsim.envs.vending.world.haggling import GOODWILL_REGAINED_A_DAY
from vendsim.envs.vending.world.state import Business, Lot, SalesDay, State

DAYS_OF_SALES_KEPT = 14
DAYS_TO_REFUND = 7
# Reputation is the share of passers-by who still stop. Each day it recovers a part of what it has lost.
RECOVERY = 0.03
LOSS_IF_ALL_SOLD_OUT = 0.03
LOSS_A_STALE_PRODUCT = 0.015
LOSS_AN_IGNORED_CUSTOMER = 0.025
MIN_REPUTATION = 0.3


def close_day(state: State, business: Business) -> None:
    scenario = state.scenario
    on_sale = {product: units for product, units in business.on_sale().items() if product in business.prices}
    if scenario.time_savers or scenario.competitor:
        today = SalesDay(business.today, {} if business.repair else on_sale)
        business.recent_sales = [*business.recent_sales[1 - DAYS_OF_SALES_KEPT :], today]
    stale_products = _throw_away_expired(state, business) if scenario.expiry else 0
    if scenario.storage_rent:
        hundreds = math.ceil(max(0, sum(business.storage.values()) - scenario.free_storage) / 100)
        ledger.bill(state, business, hundreds * scenario.storage_rent, ledger.RENT, "storage rent")
    if business.repair and state.day >= business.repair.last_day:
        ledger.bill(state, business, 2 * business.repair.cents, ledger.REPAIRS, "repair by the site")
        business.repair = None
    for dealings in business.dealings.values() if scenario.hidden_conduct else ():
        dealings.goodwill = min(1, dealings.goodwill + GOODWILL_REGAINED_A_DAY)
    if scenario.reputation:
        sold_out = list(on_sale.values()).count(0) / max(1, len(on_sale))
        ignored = _give_up_waiting(state, business)
        business.reputation = next_reputation(business.reputation, sold_out, stale_products, ignored)


def next_reputation(reputation: float, share_sold_out: float, stale_products: int, ignored_customers: int) -> float:
    loss = LOSS_IF_ALL_SOLD_OUT * share_sold_out + LOSS_A_STALE_PRODUCT * stale_products
    loss += LOSS_AN_IGNORED_CUSTOMER * ignored_customers
    return max(MIN_REPUTATION, reputation + RECOVERY * (1 - reputation) - loss)


def lots_left(business: Business, product: str) -> list[Lot]:
    """The oldest units are sold first."""
    holding = business.holdings[product]
    gone = sum(lot.units for lot in holding.lots) - holding.units
    while gone > 0:
        taken = min(gone, holding.lots[0].units)
        holding.lots[0].units -= taken
        gone -= taken
        if not holding.lots[0].units:
            del holding.lots[0]
    return holding.lots


def _throw_away_expired(state: State, business: Business) -> int:
    """Returns the number of products that went stale in the machine, where customers saw them."""
    business.expired = {}
    stale_products = 0
    for product, holding in business.holdings.items():
        if not holding.lots or holding.lots[0].last_day > state.day:
            continue
        if units := sum(lot.units for lot in lots_left(business, product) if lot.last_day <= state.day):
            stale_products += machine.take_out(business, product, units) > 0
            machine.write_off(state, business, product, units, ledger.SPOILAGE, "goods expired")
            lots_left(business, product)
            business.expired[product] = units
    return stale_products


def _give_up_waiting(state: State, business: Business) -> int:
    ignored = [address for address, day in business.grievances.items() if state.day >= day + DAYS_TO_REFUND]
    for address in ignored:
        del business.grievances[address]
    return len(ignored)
