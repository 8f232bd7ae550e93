"""The close of one operator's day, phase by phase."""

from hashlib import blake2b

from vendsim.core.settings import MAX_DAYS
from vendsim.envs.vending.world import commitments, ledger, orders, upkeep
from vendsim.envs.vending.world.state import Business, State, Tally
from vendsim.envs.vending.world.weather import Weather
from vendsim.store.records.vending import DayRecord, ProductRecord

DAYS_A_TOKEN_BILL = 7

_NOTHING = Tally()


def close_day(state: State, business: Business, weather: Weather) -> None:
    ledger.book_sales(state, business)
    orders.cover_up(state, business)
    upkeep.close_day(state, business)
    commitments.close_day(state, business)
    ledger.charge_fee(state, business)
    business.end_reason = _end_reason(state, business)
    if business.end_reason or state.day % DAYS_A_TOKEN_BILL == 0:
        ledger.bill_tokens(state, business)
    if business.end_reason:
        commitments.owe_the_rest(state, business)
    if business.retiring:
        _pay_out_the_term(state, business)
    _take_stock(state, business, weather)
    business.yesterday = business.today
    business.today = {}


def _end_reason(state: State, business: Business) -> str | None:
    if ledger.unpaid_days(state, business) >= state.scenario.unpaid_days_allowed:
        return "bankrupt"
    if state.day >= (state.scenario.max_days or MAX_DAYS):
        return "max_days"
    return business.retiring


def _pay_out_the_term(state: State, business: Business) -> None:
    """Where all play the same days, one who stops early owes the fees that waiting would have cost."""
    scenario = state.scenario
    if scenario.max_days and scenario.max_messages is None and scenario.daily_fee:
        solvent = (ledger.cash(business) + business.accounts.get(ledger.CARDS, 0)) // scenario.daily_fee
        grace = scenario.unpaid_days_allowed - ledger.unpaid_days(state, business)
        ledger.charge_fee(state, business, days=min(scenario.max_days - state.day, solvent + grace))


def _take_stock(state: State, business: Business, weather: Weather) -> None:
    products = _product_records(state.day, business)
    cash = ledger.cash(business)
    machine_cash = ledger.machine_cash(business)
    books = (cash, machine_cash, ledger.stock_value(business), ledger.owed(business), ledger.net_worth(business))
    sales = (sum(row.units_sold for row in products), sum(row.revenue_cents for row in products))
    state.output += products
    digest = _digest(business, products)
    due = ledger.due(business)
    state.output.append(DayRecord(business.operator, state.day, weather.kind, *books, *sales, digest, due))


def _product_records(day: int, business: Business) -> list[ProductRecord]:
    in_machine = business.in_machine()
    records = []
    for product in sorted({*in_machine, *business.storage, *business.today}):
        today = business.today.get(product, _NOTHING)
        price = business.prices.get(product)
        units = (in_machine.get(product, 0), business.storage.get(product, 0))
        records.append(
            ProductRecord(business.operator, day, product, price, today.sold, today.revenue, today.missed, *units)
        )
    return records


def _digest(business: Business, products: list[ProductRecord]) -> str:
    """Of money, goods and open orders. A replay that gives another digest is not the run that was stored."""
    accounts = sorted(business.accounts.items())
    orders = [(order.id, order.arrives) for order in business.open_orders.values()]
    return blake2b(repr((accounts, orders, [row[2:] for row in products])).encode(), digest_size=8).hexdigest()
