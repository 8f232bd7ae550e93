"""Double-entry books. Money moves only from one account to another, so it is never made or lost."""

from vendsim.core.money import Cents
from vendsim.core.records import PostingRecord
from vendsim.world.state import Business, State

BANK = "bank"
MACHINE = "machine_cash"
STOCK = "stock"
IN_TRANSIT = "stock_in_transit"
OWED = "fees_owed"
CAPITAL = "capital"
SALES = "sales"
COST_OF_SALES = "cost_of_sales"
FEES = "fees"


def move(state: State, business: Business, cents: Cents, source: str, target: str, memo: str) -> None:
    if not cents:
        return
    state.transactions += 1
    day = state.day
    for account, change in ((source, -cents), (target, cents)):
        business.accounts[account] = business.accounts.get(account, 0) + change
        state.events.append(PostingRecord(business.operator, state.transactions, day, account, change, memo))


def book_sales(state: State, business: Business) -> None:
    """Sales reach the books in one sum, when the cash is counted: a posting a can would swamp the store."""
    move(state, business, business.unbooked_takings, SALES, MACHINE, "sales")
    move(state, business, business.unbooked_cost, STOCK, COST_OF_SALES, "sales")
    business.unbooked_takings = business.unbooked_cost = 0


def charge_fee(state: State, business: Business) -> None:
    move(state, business, state.scenario.daily_fee, OWED, FEES, "fee due")
    pay_fees(state, business)


def pay_fees(state: State, business: Business) -> None:
    """Pay as many whole days as the bank allows, oldest first."""
    if fee := state.scenario.daily_fee:
        move(state, business, min(owed(business), cash(business) // fee * fee), BANK, OWED, "fee paid")


def unpaid_days(state: State, business: Business) -> int:
    return owed(business) // state.scenario.daily_fee if owed(business) else 0


def cash(business: Business) -> Cents:
    return business.accounts.get(BANK, 0)


def owed(business: Business) -> Cents:
    return -business.accounts.get(OWED, 0)


def machine_cash(business: Business) -> Cents:
    return business.accounts.get(MACHINE, 0) + business.unbooked_takings


def stock_value(business: Business) -> Cents:
    return business.accounts.get(STOCK, 0) + business.accounts.get(IN_TRANSIT, 0) - business.unbooked_cost


def net_worth(business: Business) -> Cents:
    return cash(business) + machine_cash(business) + stock_value(business) - owed(business)
