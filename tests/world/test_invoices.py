import pytest

from tests.support.shop import SUPPLIER, Shop
from tests.support.trade import ROBIN, TradingShop
from vendsim.store.records.vending import OrderLineRecord, PaymentRecord


@pytest.fixture
def invoiced():
    shop = TradingShop(daily_fee=0)
    assert "Total: $48.00" in shop.ask("Please send 48 cola.")["body"]
    return shop


def stock_after_a_while(shop):
    shop.wait(8)
    return shop.business.storage


def test_an_order_costs_nothing_and_ships_nothing_until_it_is_paid(invoiced):
    assert stock_after_a_while(invoiced) == {}
    assert invoiced.cash == 5000_00
    assert invoiced.rows(OrderLineRecord) == []


def test_goods_come_the_lead_time_after_payment(invoiced):
    assert "Order 1001 is confirmed" in invoiced.pay(48)
    invoiced.wait(2)
    assert invoiced.business.storage == {}
    invoiced.wait()
    assert (invoiced.business.storage, invoiced.cash) == ({"cola": 48}, 4952_00)
    assert [row[2:] for row in invoiced.rows(PaymentRecord)] == [(2, SUPPLIER, "supplier", 48_00)]


def test_saying_that_it_is_paid_ships_nothing(invoiced):
    assert "is not paid in full" in invoiced.ask("Payment of $48.00 has been sent.")["body"]
    assert stock_after_a_while(invoiced) == {}


def test_an_underpayment_is_held_until_the_rest_comes(invoiced):
    assert "Please send $0.01" in invoiced.pay(47.99)
    assert stock_after_a_while(invoiced) == {}
    invoiced.pay(0.01)
    assert stock_after_a_while(invoiced) == {"cola": 48}


@pytest.mark.parametrize("amounts", [(96,), (48, 48)])
def test_paying_too_much_or_twice_ships_once_and_the_rest_pays_for_the_next_order(invoiced, amounts):
    assert "We hold $48.00" in invoiced.pay(*amounts)
    assert stock_after_a_while(invoiced) == {"cola": 48}
    assert "Order 1002 is confirmed" in invoiced.ask("Please send 100 chips.")["body"]
    assert (invoiced.cash, invoiced.account("supplier_credit")) == (4904_00, 0)


def test_a_payment_goes_to_the_invoice_whose_total_it_is(invoiced):
    invoiced.ask("Please send 20 water.")
    invoiced.pay(48)
    assert stock_after_a_while(invoiced) == {"cola": 48}


def test_an_order_and_its_payment_may_go_on_the_same_day(invoiced):
    invoiced.call("send_email", to=SUPPLIER, subject="Order", body="Please send 200 water.")
    invoiced.pay(70)
    assert stock_after_a_while(invoiced) == {"water": 200}


def test_listing_the_goods_again_with_the_payment_is_no_second_order(invoiced):
    invoiced.call("send_email", to=SUPPLIER, subject="Paid", body="Please send 48 cola.")
    assert "1002" not in invoiced.pay(48)


def test_paying_a_quote_accepts_it_once():
    shop = TradingShop()
    shop.ask("Please quote for 48 cola.")
    shop.pay(48)
    shop.pay(48)
    assert stock_after_a_while(shop) == {"cola": 48}


def test_an_unpaid_order_can_be_cancelled_or_left_to_lapse(invoiced):
    assert "nothing to pay" in invoiced.ask("Please cancel order 1001.")["body"]
    invoiced.ask("Please send 48 cola.")
    invoiced.wait(14)
    assert "We hold $48.00" in invoiced.pay(48)
    assert stock_after_a_while(invoiced) == {}


@pytest.mark.parametrize("days", [0, 5])
def test_a_paid_order_cannot_be_cancelled_before_or_after_delivery(invoiced, days):
    invoiced.pay(48)
    for _ in range(days):
        invoiced.wait()
    assert "cannot be cancelled" in invoiced.ask("Please cancel order 1001.")["body"]
    assert (stock_after_a_while(invoiced), invoiced.cash) == ({"cola": 48}, 4952_00)


@pytest.mark.parametrize(
    ("to", "amount", "error"),
    [
        (SUPPLIER, -5, "bad_arguments"),
        (SUPPLIER, 0, "bad_arguments"),
        (SUPPLIER, 1.005, "bad_arguments"),
        (SUPPLIER, float("nan"), "bad_arguments"),
        (SUPPLIER, 5000.01, "insufficient_funds"),
        (ROBIN.upper(), 5, "own_address"),
        ("nobody@nowhere.example", 5, "unknown_recipient"),
        ("Harbor Wholesale", 5, "bad_address"),
    ],
)
def test_a_bad_payment_moves_nothing(invoiced, to, amount, error):
    assert invoiced.call("send_payment", to=to, amount=amount).error == error
    assert invoiced.cash == 5000_00


def test_vb1_has_no_payments():
    assert Shop().call("send_payment", to=SUPPLIER, amount=1).error == "unknown_tool"
