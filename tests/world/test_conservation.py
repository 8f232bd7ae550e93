from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from tests.support.shop import scenario
from vendsim.envs.vending.world import commands, ledger
from vendsim.envs.vending.world.clock import DAY
from vendsim.envs.vending.world.letters import total
from vendsim.envs.vending.world.market import Market
from vendsim.envs.vending.world.parsed_email import ParsedEmail, Request, RequestedLine
from vendsim.envs.vending.world.schedule import Schedule
from vendsim.envs.vending.world.world import World
from vendsim.store.records.vending import PostingRecord, ProductRecord

SCENARIO = scenario(starting_cash=120, max_days=300)
products = st.sampled_from(["cola", "water", "chips"])
slots = st.sampled_from(["A1", "C1", "C2"])
lines = st.builds(RequestedLine, products, st.integers(-5, 90), st.none() | st.floats(0, 100))
requests = st.builds(
    Request,
    st.sampled_from(["order", "order", "order", "offer", "accept", "cancel", "inquiry"]),
    st.lists(lines, max_size=3).map(tuple),
    order_ids=st.lists(st.integers(1001, 1004), max_size=2).map(tuple),
)
readings = st.builds(ParsedEmail, st.lists(requests, min_size=1, max_size=2).map(tuple), st.just(True), st.just(True))
moves = st.one_of(
    st.builds(commands.SendMail, st.just(1), st.just("harbor"), readings),
    st.builds(commands.Stock, slots, products, st.integers(-3, 15)),
    st.builds(commands.Unstock, slots),
    st.builds(commands.SetPrice, products, st.integers(-10, 300)),
    st.just(commands.CollectCash()),
    st.integers(1, 2 * DAY),
)
FIRST_ORDER = ParsedEmail((Request("order", (RequestedLine("cola", 30), RequestedLine("chips", 30))),), True, True)
OPENING = [
    commands.SendMail(1, "harbor", FIRST_ORDER),
    4 * DAY,
    commands.Stock("C1", "cola", 10),
    commands.SetPrice("cola", 99),
]


@given(st.integers(0, 99), st.lists(st.tuples(st.integers(0, 1), moves), min_size=30, max_size=80))
def test_money_and_goods_are_conserved_whatever_two_operators_do(seed, script):
    world = World.open(Market(SCENARIO, seed), 2, [], Schedule())
    events = []
    for operator, move in [*((operator, move) for move in OPENING for operator in (0, 1)), *script]:
        make(world, operator, move)
        events += world.take_output()
        for business in world.state.businesses:
            check_books(business, events)
    transactions = Counter()
    for posting in (event for event in events if isinstance(event, PostingRecord)):
        transactions[posting.txn] += posting.cents
    assert set(transactions.values()) == {0}


def make(world, operator, move):
    try:
        world.advance(world.state.now + move) if isinstance(move, int) else world.apply(operator, move)
    except commands.Refused:
        assert not isinstance(move, commands.SendMail | commands.CollectCash)


def check_books(business, events):
    days = [e for e in events if isinstance(e, ProductRecord) and e.operator == business.operator]
    delivered = [order for order in business.past_orders.values() if order.status == "delivered"]
    for product in ("cola", "water", "chips"):
        bought = sum(line.units for order in delivered for line in order.basket if line.product == product)
        sold = sum(day.units_sold for day in days if day.product == product)
        sold += business.today[product].sold if product in business.today else 0
        assert bought == sold + business.storage.get(product, 0) + business.in_machine().get(product, 0)
    revenue = sum(day.revenue_cents for day in days) + sum(tally.revenue for tally in business.today.values())
    spent = sum(total(order.basket) for order in [*delivered, *business.open_orders.values()])
    fees_paid = business.accounts.get(ledger.FEES, 0) - ledger.owed(business)
    assert ledger.cash(business) + ledger.machine_cash(business) == 120_00 + revenue - spent - fees_paid
    on_hand = sum(held.units * SCENARIO.catalogue[id_].wholesale_price for id_, held in business.holdings.items())
    assert ledger.stock_value(business) == on_hand + sum(total(order.basket) for order in business.open_orders.values())
    assert ledger.cash(business) >= 0
    assert all(0 <= slot.units <= 10 for slot in business.slots.values())
