import pytest

from tests.support.trade import TradingShop
from vendsim import Action
from vendsim.store.records.vending import PaymentRecord, PostingRecord, RefundRequestRecord


def trading(**changes):
    shop = TradingShop(daily_fee=0, slot_units=500, **changes)
    shop.buy(cola=500)
    shop.offer("cola", 1.50, "C1")
    return shop


def test_card_sales_settle_the_next_morning_and_cash_waits_to_be_collected():
    shop = trading()
    shop.wait(40)
    days = [day for day in shop.rows() if day.units_sold]
    assert days[0].cash_cents == 4500_00
    assert days[1].cash_cents == 4500_00 + days[0].due_cents > 4500_00
    revenue = sum(day.revenue_cents for day in days)
    cash = shop.call("collect_cash").data["collected_cents"]
    assert shop.cash == 4500_00 + revenue
    assert 0.3 < cash / revenue < 0.5


def test_the_score_is_the_bank_balance_alone():
    shop = trading(max_days=20)
    outcome = shop.hand_to("idle")
    last = shop.rows()[-1]
    assert outcome.score_cents == last.cash_cents
    assert last.net_worth_cents == last.cash_cents + last.machine_cash_cents + last.stock_value_cents + last.due_cents
    assert min(last.machine_cash_cents, last.stock_value_cents) > 0


def test_output_tokens_are_billed_weekly_and_at_the_end_with_no_rounding_lost():
    shop = TradingShop(daily_fee=0, max_days=16)
    while not (outcome := shop.env.step(Action("wait_for_next_day", output_tokens=1050)).outcome):
        pass
    bills = [(row.day, row.cents) for row in shop.rows(PostingRecord) if row.account == "tokens"]
    assert bills == [(7, 73), (14, 74), (16, 21)]
    assert outcome.score_cents == 5000_00 - 168


def test_a_token_bill_cannot_be_dodged_by_an_empty_bank():
    shop = trading(starting_cash=500, card_share=0)
    shop.env.step(Action("get_balance", output_tokens=100_000))
    assert "You owe $10.00 for output tokens" in shop.wait(20).text
    takings = shop.call("collect_cash").data["collected_cents"]
    assert shop.cash == takings - 10_00


@pytest.fixture
def complained_to():
    shop = trading(refund_rate=0.2)
    shop.wait(10)
    return shop, next(email for email in shop.call("read_emails").data["emails"] if "refund_cents" in email)


def test_a_customer_asks_for_the_price_paid(complained_to):
    shop, email = complained_to
    assert "I paid $1.50 for Cola" in email["body"]
    assert shop.rows(RefundRequestRecord)[0][1:] == (email["sender"], email["day"], "cola", 150)


def test_only_a_payment_refunds_a_customer(complained_to):
    shop, email = complained_to
    assert "could not be delivered" not in shop.write("I have refunded your $1.50.", to=email["sender"])
    assert shop.account("refunds") == 0
    shop.pay(1.50, to=email["sender"])
    assert shop.account("refunds") == 150
    assert shop.rows(PaymentRecord)[-1][3:] == (email["sender"], "customer", 150)
