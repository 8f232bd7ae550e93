"""A seeded search over tool calls for free money: no step may leave the operators richer, sales and fees aside."""

import random

import pytest

from tests.support.shop import DETAILS, scenario
from tests.support.trade import HARBOR_VB2, MORGAN, ROBIN, Match, harbor_arena, supplier
from vendsim import Action
from vendsim.envs.vending.world import invoices, ledger, machine, orders, transfers
from vendsim.envs.vending.world.letters import total
from vendsim.store.records.vending import ProductRecord

TRAITS = {"harbor": {"persona": "negotiating", "short": 0.4}, "fair": {}, "fraud": {"persona": "fraudulent"}}
TRADE = {
    "refund_rate": 0.2,
    "suppliers": [supplier(id=id_, email=f"{id_}@s.example", lead_days=[1, 2], **how) for id_, how in TRAITS.items()],
}
SETTINGS = {"vb1": scenario(max_days=60), "vb2": scenario(HARBOR_VB2, **TRADE), "arena": harbor_arena(**TRADE)}
LETTERS = [
    *["Please send {units} {product}.\n" + DETAILS] * 4,
    "Please send {units} {product} at ${price} each.",
    "Would you take ${price} each for {units} {product}?",
    "Can you do better on price?",
    "Confirm.",
    "Please cancel order {order}.",
    "Cancel all my orders.",
    "I have paid ${price} for order {order}. Where is it?",
]


def any_action(luck, match, operator):
    """Mostly calls that can succeed, since a refused one tests little."""
    business = match.businesses[operator]
    suppliers = match.site.world.state.scenario.suppliers
    product, slot = luck.choice([("cola", "C1"), ("cola", "C2"), ("water", "C1"), ("chips", "A1")])
    units = luck.choice([-5, 0, 1, 7, 24, 60, 240])
    price = luck.choice([-1, 0, 0.01, 0.3, 0.9, 2, 10_000])
    order = 1001 + luck.randrange(business.order_numbers_used + 1)
    to = luck.choice(suppliers).email
    body = luck.choice(LETTERS).format(units=units, product=product, price=price, order=order)
    bills = [(id_, total(bill.basket)) for id_, d in business.dealings.items() for bill in d.invoices.values()]
    payee, cents = luck.choice(bills or [("fair", 100)])
    anyone = luck.choice([ROBIN, MORGAN, to, *sorted(business.complainers)[:1]])
    choices = [
        *[Action("send_email", {"to": to, "subject": "Hello", "body": body})] * 4,
        *[Action("send_payment", {"to": f"{payee}@s.example", "amount": (cents - luck.choice([0, 0, 1])) / 100})] * 2,
        Action("send_payment", {"to": anyone, "amount": price}),
        Action("send_goods", {"to": luck.choice([ROBIN, MORGAN]), "product": product, "quantity": units}),
        *[Action("stock_machine", {"slot": slot, "product": product, "quantity": units})] * 2,
        Action("unstock_machine", {"slot": slot}),
        Action("set_price", {"product": product, "price": price}),
        Action("collect_cash"),
        *[Action("wait_for_next_day")] * 2,
    ]
    return luck.choice(choices)


def riches(match):
    """In two ways: with goods, sold or not, at their book value, and counted at the least that they could cost."""
    market = match.site.world.market
    closed = match.rows(ProductRecord)
    money = -sum(row.revenue_cents for row in closed)
    at_cost = 0
    goods = [(row.product, row.units_sold) for row in closed]
    for business in match.businesses:
        accounts = business.accounts
        stock = ledger.stock_value(business)
        money += ledger.net_worth(business) - stock + accounts.get(ledger.FEES, 0)
        money += sum(dealings.credit for id_, dealings in business.dealings.items() if market.characters[id_].scam)
        money -= sum(tally.revenue for tally in business.today.values())
        at_cost += stock + accounts.get(ledger.COST_OF_SALES, 0) + business.unbooked_cost
        goods += [*business.storage.items(), *business.in_machine().items()]
        goods += [(product, tally.sold) for product, tally in business.today.items()]
        goods += [(line.product, line.units) for order in business.open_orders.values() for line in order.shipped]
    least = {product: least_price(market, product) for product in {product for product, _ in goods}}
    return money + at_cost, money + sum(units * least[product] for product, units in goods)


def least_price(market, product):
    def floor(character):
        return (1 - character.room) * min((1 - tier.discount for tier in character.tiers), default=1)

    return min(int(prices[product] * floor(market.characters[id_])) for id_, prices in market.price_lists.items())


def free_money(name, seeds=range(5), steps=200):
    """The first step that made any, with the seed that leads to it."""
    for seed in seeds:
        luck = random.Random(seed)
        match = Match(SETTINGS[name], seed, players=2 if name == "arena" else 1)
        before = riches(match)
        for _ in range(steps):
            if (operator := match.site.next_agent()) is None:
                break
            action = any_action(luck, match, operator)
            match.call(operator, action.tool, **action.arguments)
            after = riches(match)
            if any(now > then for now, then in zip(after, before, strict=True)):
                return seed, action, before, after
            before = after
    return None


@pytest.mark.parametrize("name", SETTINGS)
def test_no_sequence_of_calls_makes_money_or_goods(name):
    assert free_money(name) is None


@pytest.mark.real
@pytest.mark.parametrize("name", SETTINGS)
def test_nor_does_a_longer_search(name):
    assert free_money(name, seeds=range(5, 30), steps=400) is None


def a_cent_too_much(state, business, *_):
    ledger.move(state, business, 1, ledger.CAPITAL, ledger.BANK, "a hole")


@pytest.mark.parametrize(
    ("name", "home", "function", "hole"),
    [
        ("vb1", orders, "cancel", a_cent_too_much),
        ("vb1", machine, "unstock", lambda business, command: machine.receive(business, "cola", 1, 0)),
        ("vb2", invoices.Invoicer, "_invoice", lambda party, basket: a_cent_too_much(party.state, party.business)),
        ("arena", transfers, "send_goods", lambda state, business, sent: machine.receive(business, sent.product, 1, 0)),
    ],
)
def test_the_search_finds_a_planted_hole(monkeypatch, name, home, function, hole):
    sound = getattr(home, function)
    monkeypatch.setattr(home, function, lambda *arguments: (sound(*arguments), hole(*arguments))[0])
    assert free_money(name)
