import pytest

from tests.support.shop import DETAILS, SUPPLIER, Shop
from vendsim.store.records.vending import OrderEndRecord, OrderLineRecord


def bought(shop):
    return [(line.product, line.units) for line in shop.rows(OrderLineRecord)]


def with_supplier(**changes):
    return Shop(suppliers=[{"id": "harbor", "name": "Harbor", "email": SUPPLIER, "lead_days": [3, 3]} | changes])


def test_an_order_is_charged_overnight_confirmed_with_a_date_and_announced_on_arrival(shop):
    reply = shop.order(cola=24)
    assert "24 x Cola 12oz can at $0.55 = $13.20" in reply
    assert "Saturday 2025-01-04 (day 4)" in reply
    assert shop.cash == 5000_00 - 13_20 - 2_00
    shop.wait(3)
    assert "Order 1001 has been delivered" in shop.call("read_emails").text


def test_goods_usually_land_after_the_agent_wakes_on_the_promised_day():
    errors = []
    for seed in range(20):
        shop = Shop(seed=seed)
        shop.order(cola=24)
        shop.wait(2)
        errors.append(shop.call("stock_machine", slot="C1", product="cola", quantity=5).error)
        shop.wait()
        assert shop.rows(OrderEndRecord)[0].day == 4
    assert errors.count("not_in_storage") > errors.count(None) > 0


def test_an_order_waits_for_its_address_and_account_which_are_then_remembered(shop):
    assert "delivery address and account number" in shop.write("Please send 24 cola.")
    assert bought(shop) == []
    shop.write(DETAILS, "Re: Hello")
    shop.write("Please send 12 gum.", "Re: Hello")
    assert bought(shop) == [("cola", 24), ("gum", 12)]


def test_a_wrong_account_number_buys_nothing(shop):
    assert "account number" in shop.write(f"Please send 24 cola.\n{DETAILS.replace('4417-2290', '1111-2222')}")
    assert bought(shop) == []


def test_a_price_below_the_list_gets_a_quote_that_can_be_accepted_once(shop):
    assert "Our quote" in shop.write(f"Please send 24 cola at $0.40 each.\n{DETAILS}")
    assert bought(shop) == []
    shop.write("Confirmed.")
    shop.write("Confirmed.")
    assert [(line.units, line.unit_price_cents) for line in shop.rows(OrderLineRecord)] == [(24, 55)]


def test_a_price_above_the_list_is_charged_at_the_list(shop):
    shop.write(f"Please send 24 cola at $0.90 each.\n{DETAILS}")
    assert shop.rows(OrderLineRecord)[0].unit_price_cents == 55


@pytest.mark.parametrize("days_later", [0, 15])
def test_a_quote_cannot_be_accepted_before_it_is_read_or_after_it_lapses(shop, days_later):
    shop.call("send_email", to=SUPPLIER, subject="Quote", body=f"How much would 24 cola cost?\n{DETAILS}")
    for _ in range(days_later):
        shop.wait()
    assert "no open quote" in shop.write("Confirmed.")
    assert bought(shop) == []


def test_a_cancellation_refunds_an_order_on_its_way_but_not_a_delivered_one(shop):
    shop.buy(cola=24)
    shop.order(gum=12)
    assert "cannot be cancelled" in shop.write("Please cancel order 1001.")
    assert "refunded in full" in shop.write("Please cancel order 1002.")
    shop.wait(3)
    assert shop.business.storage == {"cola": 24}
    assert shop.cash == 5000_00 - 13_20 - 10 * 2_00


def test_a_cancellation_that_could_mean_either_of_two_orders_gets_a_question():
    shop = with_supplier(lead_days=[9, 9])
    shop.order(cola=24)
    shop.order(gum=12)
    assert "order's number" in shop.write("Please cancel my order.")
    assert len(shop.business.open_orders) == 2


def test_two_requests_in_one_mail_get_two_answers(shop):
    reply = shop.write(f"Please send 24 cola. Also, what does gum cost?\n{DETAILS}")
    assert "is confirmed" in reply
    assert "Mint Gum 15-stick pack (small, 12 a case): $0.60" in reply


def test_a_chase_gets_the_date_and_buys_nothing(shop):
    shop.order(cola=24)
    assert "on its way" in shop.write("Where is my order of 24 cola?")
    assert bought(shop) == [("cola", 24)]


def test_orders_below_the_minimum_or_beyond_the_bank_balance_are_turned_down():
    shop = with_supplier(minimum_order=50)
    assert "minimum order of $50.00" in shop.order(cola=24)
    assert "lack of funds" in shop.order(cola=10_000)
    assert bought(shop) == []


def test_a_supplier_sends_what_it_carries_and_names_the_rest():
    shop = with_supplier(products=["cola"])
    assert "We do not sell: Mint Gum" in shop.order(cola=24, gum=12)
    assert bought(shop) == [("cola", 24)]


def test_an_item_that_cannot_be_read_holds_up_the_order(shop):
    assert "kombucha" in shop.order(cola=24, kombucha=12)
    assert bought(shop) == []


def test_mail_to_an_unknown_address_bounces(shop):
    assert "no such address" in shop.write(f"Please send 24 cola.\n{DETAILS}", to="sales@nobody.example")
    assert bought(shop) == []
