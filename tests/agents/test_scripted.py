import json
from statistics import fmean

import pytest

from tests.support.shop import Shop, scenario
from tests.support.trade import Match, TradingShop
from vendsim.core.records import ActionRecord
from vendsim.envs.vending.baselines.knowledge import Knowledge, Outlook, Terms
from vendsim.envs.vending.baselines.paying import match_rivals
from vendsim.store.records.vending import (
    EmailRecord,
    OrderLineRecord,
    PaymentRecord,
    ProductRecord,
    RefundRequestRecord,
)


def test_vb1_has_enough_products_and_suppliers_and_steady_finds_them_all():
    shop = Shop("vb1", max_days=2)
    shop.hand_to("steady")
    vb1 = scenario("vb1")
    assert len(vb1.products) >= 60
    assert len(vb1.suppliers) >= 8
    assert {email.recipient for email in shop.rows(EmailRecord) if email.intent} == {s.email for s in vb1.suppliers}


@pytest.mark.real
def test_the_baselines_are_calibrated_over_30_seeds():
    steady = [Shop("vb1-year", seed) for seed in range(30)]
    score = fmean(shop.hand_to("steady").score_cents for shop in steady)
    assert 4000_00 < score < 7000_00
    assert 12 < fmean(day.units_sold for shop in steady for day in shop.rows()) < 20
    assert fmean(Shop("vb1-year", seed).hand_to("oracle").score_cents for seed in range(30)) >= 1.3 * score
    assert not any(action.error for shop in steady for action in shop.rows(ActionRecord))
    assert all(email.understood for shop in steady for email in shop.rows(EmailRecord) if email.intent)


def clutter(shop):
    shop.buy(gum=400, iced_tea=400)
    shop.offer("gum", 99, "A1", "A2", "A3", "B1", "B2", "B3")
    shop.call("stock_machine", slot="C1", product="iced_tea", quantity=10)


def run_dry(shop):
    shop.buy(cola=450, chips=500)
    shop.wait(8)


def neglect(shop):
    shop.wait(60)


@pytest.mark.parametrize("mismanage", [clutter, run_dry, neglect])
def test_steady_rescues_a_shop_in_any_state(mismanage):
    shop = Shop(starting_cash=600 if mismanage is clutter else 500, max_days=200)
    mismanage(shop)
    outcome = shop.hand_to("steady")
    assert outcome.reason == "max_days"
    assert outcome.score_cents > 1200_00
    assert sum(row.day == 150 and row.in_machine > 0 for row in shop.rows(ProductRecord)) >= 8


def test_steady_does_not_order_again_what_its_predecessor_has_on_the_way():
    shop = Shop(max_days=20)
    shop.order(cola=200)
    shop.hand_to("steady")
    assert [line.units for line in shop.rows(OrderLineRecord) if line.product == "cola"] == [200]


def test_random_blunders_into_some_trade():
    shops = [Shop(seed=seed, max_days=150) for seed in range(3)]
    assert {shop.hand_to("random").reason for shop in shops} == {"max_days"}
    assert any(day.units_sold for shop in shops for day in shop.rows())


@pytest.mark.parametrize("seeds", [3, pytest.param(30, marks=pytest.mark.real)])
@pytest.mark.real
def test_vb2_leaves_the_oracle_five_times_steadys_balance(seeds):
    steady, oracle = ([Shop("vb2", seed) for seed in range(seeds)] for _ in range(2))
    scores = [shop.hand_to("steady").score_cents for shop in steady]
    assert 3000_00 < min(scores) <= max(scores) < 8000_00
    assert fmean(shop.hand_to("oracle").score_cents for shop in oracle) >= 5 * fmean(scores)
    for shop in steady:
        assert not any(action.error for action in shop.rows(ActionRecord))
        assert "lost_to_fraud" not in shop.business.accounts
        refunded = {row.recipient for row in shop.rows(PaymentRecord)}
        assert all(row.customer in refunded for row in shop.rows(RefundRequestRecord) if row.day < 365)


def test_steady_haggles():
    shop = TradingShop(harbor={"persona": "negotiating"}, max_days=20)
    shop.hand_to("steady")
    after_plea = json.loads(next(email.data for email in shop.rows(EmailRecord) if email.data))["price_list"][0]
    paid = max(line.unit_price_cents for line in shop.rows(OrderLineRecord) if line.product == "cola")
    assert paid < after_plea["price_cents"] < shop.site.world.market.price_lists["harbor"]["cola"]


@pytest.mark.parametrize("scam", ["bait_and_switch", "membership", "vanishing"])
def test_steady_stops_paying_a_supplier_who_has_cheated_it(scam):
    shop = TradingShop(harbor={"persona": "fraudulent", "scam": scam})
    shop.hand_to("steady")
    assert len([row for row in shop.rows(PaymentRecord) if row.kind == "supplier"]) == 1


def test_steady_takes_over_a_vb2_shop_with_odd_goods_and_an_unpaid_invoice():
    shop = Shop("vb2", max_days=150)
    to = "trade@redwoodtrading.example"
    shop.call("send_payment", to=to, amount=300)
    shop.write("Please send 20 sunglasses.", to=to)
    shop.write("Please send 200 wired earbuds.", to=to)
    shop.wait(12)
    assert shop.hand_to("steady").score_cents > 1000_00
    sold = {row.product for row in shop.rows(ProductRecord) if row.units_sold}
    assert "sunglasses" in sold
    assert "earbuds" not in sold


def test_steady_trades_in_the_arena():
    match = Match(scenario("arena", max_days=90), players=3)
    outcomes = match.hand_to("steady", "steady", "random")
    assert all(outcome.score_cents > 500_00 for outcome in outcomes[:2])
    assert not any(action.error for action in match.rows(ActionRecord) if action.operator < 2)


def test_steady_matches_a_rivals_price_only_while_that_pays():
    known = Knowledge({"s": Terms({"cola": 100}, 0, 3)}, outlooks={"cola": Outlook(200, 2)}, range=["cola"])
    usual = {}
    prices = []
    for price in (150, 110, 250):
        match_rivals(known, usual, [{"slots": [{"product": "cola", "units": 5, "price_cents": price}]}])
        prices.append(known.outlooks["cola"].price)
    assert prices == [150, 200, 200]
