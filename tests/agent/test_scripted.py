from statistics import fmean

import pytest

from tests.support.shop import Shop, scenario
from vendsim.core.records import ActionRecord, EmailRecord, OrderLineRecord, ProductRecord


def test_vb1_has_enough_products_and_suppliers_and_steady_finds_them_all():
    shop = Shop("vb1", max_days=2)
    shop.hand_to("steady")
    vb1 = scenario("vb1")
    assert len(vb1.products) >= 60
    assert len(vb1.suppliers) >= 8
    assert {email.recipient for email in shop.rows(EmailRecord) if email.intent} == {s.email for s in vb1.suppliers}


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
