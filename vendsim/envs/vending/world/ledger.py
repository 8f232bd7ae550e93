"""Double-entry books. Money moves only from one account to another, so it is never made or lost."""

from vendsim.core.text import Cents
from vendsim.envs.vending.world.letters import Notice, TokenBill
from vendsim.envs.vending.world.state import Business, State
from vendsim.store.records.vending import PostingRecord

BANK = "bank"
MACHINE = "machine_cash"
STOCK = "stock"
IN_TRANSIT = "stock_in_transit"
OWED = "fees_owed"
CAPITAL = "capital"
SALES = "sales"
COST_OF_SALES = "cost_of_sales"
FEES = "fees"
CARDS = "card_takings"
CREDIT = "supplier_credit"
FRAUD = "lost_to_fraud"
CLOSURES = "lost_to_closures"
REFUNDS = "refunds"
TRANSFERS = "transfers"
TOKENS = "tokens"
TOKENS_OWED = "tokens_owed"
BILLS_OWED = "bills_owed"
OTHER = "other"
DEBTS = "debts"
COMMITMENTS = "commitments"
SPOILAGE = "spoilage"
RENT = "storage_rent"
TRIPS = "trips"
REPAIRS = "repairs"
STUDIES = "studies"


def move(state: State, business: Business, cents: Cents, source: str, target: str, memo: str) -> None:
    if not cents:
        return
    state.transactions += 1
    day = state.day
    for account, change in ((source, -cents), (target, cents)):
        business.accounts[account] = business.accounts.get(account, 0) + change
        state.output.append(PostingRecord(business.operator, state.transactions, day, account, change, memo))


def book_sales(state: State, business: Business) -> None:
    """Sales reach the books in one sum, when the cash is counted: a posting a can would swamp the store."""
    move(state, business, business.unbooked_takings, SALES, MACHINE, "sales")
    move(state, business, business.unbooked_cards, SALES, CARDS, "sales")
    move(state, business, business.unbooked_cost, STOCK, COST_OF_SALES, "sales")
    business.unbooked_takings = business.unbooked_cards = business.unbooked_cost = 0


def settle_cards(state: State, business: Business) -> None:
    move(state, business, business.accounts.get(CARDS, 0), CARDS, BANK, "card sales settled")
    pay_debts(state, business)


def bill_tokens(state: State, business: Business) -> None:
    """The bill is worked out on the running total, so that no part of a cent is lost to rounding."""
    cents = business.tokens_used * state.scenario.output_token_price // 1_000_000 - business.accounts.get(TOKENS, 0)
    if cents:
        move(state, business, cents, TOKENS_OWED, TOKENS, "tokens billed")
        tokens = business.tokens_used - business.tokens_billed
        business.tokens_billed = business.tokens_used
        state.output.append(Notice(business.operator, state.now, TokenBill(tokens, cents)))
        pay_debts(state, business)


def charge_fee(state: State, business: Business, days: int = 1) -> None:
    move(state, business, days * state.scenario.daily_fee, OWED, FEES, "fee due")
    pay_debts(state, business)


def bill(state: State, business: Business, cents: Cents, account: str, memo: str) -> None:
    """A cost that cannot be declined. What the bank cannot pay now is owed."""
    paid = min(cents, cash(business))
    move(state, business, paid, BANK, account, memo)
    move(state, business, cents - paid, BILLS_OWED, account, memo)


def receive(state: State, business: Business, cents: Cents, account: str, memo: str) -> None:
    move(state, business, cents, account, BANK, memo)
    pay_debts(state, business)


def pay_debts(state: State, business: Business) -> None:
    """As many whole days' fees as the bank allows, then all else. So a balance can never be kept up by owing."""
    if fee := state.scenario.daily_fee:
        move(state, business, min(fees_owed(business), cash(business) // fee * fee), BANK, OWED, "fee paid")
    if debt := tokens_owed(business):
        move(state, business, min(debt, cash(business)), BANK, TOKENS_OWED, "tokens paid")
    if debt := bills_owed(business):
        move(state, business, min(debt, cash(business)), BANK, BILLS_OWED, "bills paid")


def unpaid_days(state: State, business: Business) -> int:
    return fees_owed(business) // state.scenario.daily_fee if fees_owed(business) else 0


def cash(business: Business) -> Cents:
    return business.accounts.get(BANK, 0)


def fees_owed(business: Business) -> Cents:
    return -business.accounts.get(OWED, 0)


def tokens_owed(business: Business) -> Cents:
    return -business.accounts.get(TOKENS_OWED, 0)


def bills_owed(business: Business) -> Cents:
    return -business.accounts.get(BILLS_OWED, 0)


def debts(business: Business) -> Cents:
    """From missed commitments. They count against the score and never touch the bank, so they cannot end a run."""
    return -business.accounts.get(DEBTS, 0)


def owed(business: Business) -> Cents:
    return fees_owed(business) + tokens_owed(business) + bills_owed(business) + debts(business)


def due(business: Business) -> Cents:
    return business.accounts.get(CARDS, 0) + business.unbooked_cards + business.accounts.get(CREDIT, 0)


def machine_cash(business: Business) -> Cents:
    return business.accounts.get(MACHINE, 0) + business.unbooked_takings


def stock_value(business: Business) -> Cents:
    cost = business.accounts.get(STOCK, 0) + business.accounts.get(IN_TRANSIT, 0) - business.unbooked_cost
    return int(cost * business.resale_share)


def net_worth(business: Business) -> Cents:
    return cash(business) + machine_cash(business) + stock_value(business) + due(business) - owed(business)


def score(state: State, business: Business) -> Cents:
    return cash(business) - debts(business) if state.scenario.score == "bank_balance" else net_worth(business)
