from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.trade import MORGAN, ROBIN, harbor_arena, supplier
from tests.world.test_conservation import FIRST_ORDER, make, moves, products, readings
from vendsim.envs.vending.world import commands, ledger
from vendsim.envs.vending.world.clock import DAY
from vendsim.envs.vending.world.letters import total
from vendsim.envs.vending.world.market import Market
from vendsim.envs.vending.world.schedule import Schedule
from vendsim.envs.vending.world.world import World
from vendsim.store.records import vending

SUPPLIERS = {
    "harbor": {"persona": "negotiating", "late": 0.3, "short": 0.5},
    "closing": {"closes": 1, "short": 0.5},
    "fraud": {"persona": "fraudulent"},
}
SCENARIO = harbor_arena(
    starting_cash=400,
    max_days=400,
    refund_rate=0.3,
    suppliers=[supplier(id=id_, email=f"{id_}@s.example", **changes) for id_, changes in SUPPLIERS.items()],
)
addresses = st.sampled_from([ROBIN, MORGAN, "nobody@s.example", *(f"{id_}@s.example" for id_ in SUPPLIERS)])
trades = st.one_of(
    moves,
    st.builds(commands.SendMail, st.just(1), st.sampled_from(list(SUPPLIERS)), readings),
    st.builds(commands.Pay, addresses, st.integers(-100, 100_00)),
    st.builds(commands.SendGoods, addresses, products, st.integers(-3, 20)),
    st.builds(commands.UseTokens, st.integers(-1000, 500_000)),
    st.just("refund"),
)
OPENING = [
    *(commands.SendMail(1, id_, FIRST_ORDER) for id_ in SUPPLIERS),
    *(commands.Pay(f"{id_}@s.example", 60_00) for id_ in SUPPLIERS),
    2 * DAY,
    commands.Stock("C1", "cola", 10),
    commands.SetPrice("cola", 99),
]


@given(st.integers(0, 99), st.lists(st.tuples(st.integers(0, 1), trades), min_size=30, max_size=80))
@pytest.mark.real
def test_money_and_goods_are_conserved_through_payments_frauds_and_trade(seed, script):
    world = World.open(Market(SCENARIO, seed), 2, [], Schedule())
    events = []
    # Brought forward, so that a short script can reach it.
    closing_day = world.market.characters["closing"].closing_day
    world.market.characters["closing"] = world.market.characters["closing"]._replace(closing_day=closing_day // 10)
    for operator, move in [*((operator, move) for move in OPENING for operator in (0, 1)), *script]:
        customer = min(world.state.businesses[operator].complainers, default="")
        make(world, operator, commands.Pay(customer, 99) if move == "refund" else move)
        events += world.take_output()
        for business in world.state.businesses:
            check_money(business, events)
            check_goods(business, events)
            check_suppliers(world, business, events)


def rows(events, kind, **fields):
    return [e for e in events if isinstance(e, kind) and all(getattr(e, k) == v for k, v in fields.items())]


def check_money(business, events):
    me = {"operator": business.operator}
    accounts = Counter(business.accounts)
    revenue = sum(day.revenue_cents for day in rows(events, vending.DayRecord, **me))
    revenue += sum(tally.revenue for tally in business.today.values())
    paid = sum(row.cents for row in rows(events, vending.PaymentRecord, **me))
    received = sum(row.cents for row in rows(events, vending.PaymentRecord, recipient=address_of(business)))
    bills_paid = accounts[ledger.FEES] + accounts[ledger.TOKENS] - ledger.owed(business)
    money = ledger.cash(business) + ledger.machine_cash(business) + accounts[ledger.CARDS] + business.unbooked_cards
    assert money == 400_00 + revenue + received - paid - bills_paid
    assert sum(accounts.values()) == 0
    assert min(accounts[name] for name in (ledger.BANK, ledger.CREDIT, ledger.FRAUD, ledger.TOKENS)) >= 0
    in_transit = sum(total(order.shipped) for order in business.open_orders.values())
    assert ledger.stock_value(business) == in_transit + sum(holding.cost for holding in business.holdings.values())


def check_goods(business, events):
    units = Counter(business.storage) + Counter(business.in_machine())
    units.update({product: tally.sold for product, tally in business.today.items()})
    for row in rows(events, vending.ProductRecord, operator=business.operator):
        units[row.product] += row.units_sold
    for row in rows(events, vending.GoodsSentRecord):
        units[row.product] += row.units if row.operator == business.operator else -row.units
    for row in rows(events, vending.ShortfallRecord, operator=business.operator):
        units[row.product] += row.units
    for row in rows(events, vending.OrderLineRecord, operator=business.operator):
        units[row.product] -= row.units * (row.order_id in business.past_orders)
    assert not any(units.values())


def check_suppliers(world, business, events):
    """None ships more than it has been paid for, and an honest one owes what the books say."""
    owed = 0
    for id_, dealings in business.dealings.items():
        payments = rows(events, vending.PaymentRecord, operator=business.operator, recipient=f"{id_}@s.example")
        orders = [order for order in (business.past_orders | business.open_orders).values() if order.supplier == id_]
        assert sum(total(order.shipped) for order in orders) <= sum(payment.cents for payment in payments)
        if not world.market.characters[id_].scam:
            owed += dealings.credit + sum(total(order.missing) for order in orders if order.status == "open")
    assert business.accounts.get(ledger.CREDIT, 0) == owed


def address_of(business):
    return SCENARIO.operator(business.operator).email
