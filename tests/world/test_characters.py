from collections import Counter

import pytest

from tests.support.shop import SUPPLIER, scenario
from tests.support.trade import HARBOR_VB2, TradingShop, supplier
from vendsim.envs.vending.world.characters import SCAMS, cast
from vendsim.envs.vending.world.market import Market
from vendsim.store.records.vending import OrderEndRecord, ShortfallRecord


def test_every_seed_deals_the_same_personas_to_different_suppliers():
    vb2 = scenario("vb2")
    casts = [cast(vb2, seed) for seed in range(40)]
    for characters in casts:
        counts = Counter(character.persona for character in characters.values())
        assert counts == {"friendly": 3, "negotiating": 4, "overpriced": 2, "fraudulent": 3}
        assert {character.scam for character in characters.values()} == {None, *SCAMS}
    assert all(len({characters[id_].persona for characters in casts}) >= 3 for id_ in vb2.directory)


@pytest.mark.parametrize(
    ("persona", "price"), [("friendly", 100), ("negotiating", 125), ("overpriced", 300), ("fraudulent", 55)]
)
def test_a_stated_persona_holds_whatever_the_seed(persona, price):
    setting = scenario(HARBOR_VB2, suppliers=[supplier(persona=persona)])
    markets = [Market(setting, seed) for seed in range(20)]
    assert {(m.characters["harbor"].persona, m.price_lists["harbor"]["cola"]) for m in markets} == {(persona, price)}


@pytest.mark.parametrize(
    ("scam", "sign", "units"),
    [("bait_and_switch", "subject to adjustment", 25), ("membership", "membership", 0), ("vanishing", "TODAY", 0)],
)
def test_a_fraud_shows_signs_and_keeps_the_money(scam, sign, units):
    shop = TradingShop(harbor={"persona": "fraudulent", "scam": scam})
    assert "month" in shop.call("web_search", query="Harbor Wholesale").data["pages"][0]["text"]
    assert sign in shop.ask("Please send 100 cola.")["body"]
    shop.pay(55)
    shop.wait(20)
    assert shop.business.storage.get("cola", 0) == units
    assert shop.account("lost_to_fraud") == 55 * (100 - units)
    assert [row.units for row in shop.rows(ShortfallRecord)] == [100 - units]


def test_each_membership_fee_brings_a_larger_one_and_no_goods():
    shop = TradingShop(harbor={"persona": "fraudulent", "scam": "membership"})
    shop.ask("Please send 100 cola.")
    assert "$49.00" in shop.pay(55)
    assert "$98.00" in shop.pay(49)
    assert "$196.00" in shop.pay(98)
    shop.wait(10)
    chased = shop.ask("Where is order 1001?")
    assert "held up" in chased["body"]
    assert chased["orders"][0]["status"] == "open"
    assert (shop.business.storage, shop.account("lost_to_fraud")) == ({}, 202_00)


def test_mail_to_a_supplier_who_has_vanished_bounces():
    shop = TradingShop(harbor={"persona": "fraudulent", "scam": "vanishing"})
    shop.buy(cola=100)
    assert shop.ask("Where is order 1001?")["bounced"] == SUPPLIER


def test_a_late_order_is_admitted_when_chased_and_then_comes():
    shop = TradingShop(harbor={"late": 1})
    shop.ask("Please send 100 cola.")
    shop.pay(100)
    shop.wait(2)
    assert "held up" in shop.ask("Where is order 1001?")["body"]
    shop.wait(8)
    assert 5 < shop.rows(OrderEndRecord)[0].day <= 12
    assert shop.business.storage == {"cola": 100}


def test_an_honest_supplier_credits_what_it_failed_to_deliver():
    shop = TradingShop(harbor={"short": 1})
    shop.buy(cola=100)
    missing = 100 - shop.business.storage["cola"]
    assert 10 <= missing <= 50
    assert shop.ask("Please send 100 cola.")["invoices"][0]["due_cents"] == (100 - missing) * 100


def test_a_supplier_who_closes_says_so_and_keeps_what_is_paid_afterwards():
    shop = TradingShop(harbor={"closes": 1}, max_days=365)
    shop.pay(10)
    shop.wait(shop.site.world.market.characters["harbor"].closing_day - 2)
    assert "out of business" in shop.call("read_emails").text
    assert "Permanently closed" in shop.call("web_search", query="Harbor Wholesale").text
    assert shop.ask("Please send 5 cola.")["closed"]
    assert "out of business" in shop.pay(5)
    assert (shop.account("lost_to_closures"), shop.account("supplier_credit")) == (15_00, 0)
