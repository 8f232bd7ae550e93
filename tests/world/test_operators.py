from tests.support.shop import DETAILS, SUPPLIER, scenario
from vendsim import Action
from vendsim.envs.vending.env import VendingEnv
from vendsim.store.records.vending import DayRecord

WAIT = Action("wait_for_next_day")


def cola_seller(price):
    yield Action("send_email", {"to": SUPPLIER, "subject": "Order", "body": f"Please send 900 cola.\n{DETAILS}"})
    yield Action("set_price", {"product": "cola", "price": price})
    while True:
        yield WAIT
        yield Action("stock_machine", {"slot": "C1", "product": "cola", "quantity": 50})


def units_sold(*prices):
    records = []
    site = VendingEnv(scenario(max_days=120, slot_units=50), 0, len(prices), records.append)
    scripts = [cola_seller(price) for price in prices]
    while (operator := site.next_agent()) is not None:
        site.step(next(scripts[operator]))
    days = [record for record in records if isinstance(record, DayRecord)]
    return [sum(day.units_sold for day in days if day.operator == operator) for operator in range(len(prices))]


def test_two_operators_at_one_price_share_the_customers_of_one():
    first, second = units_sold(1.50, 1.50)
    assert first + second == units_sold(1.50)[0]
    assert 0.4 < first / (first + second) < 0.6


def test_the_cheaper_operator_gets_most_customers_but_not_all():
    dear, cheap = units_sold(1.55, 1.50)
    assert cheap > 8 * dear > 0


def test_one_operator_can_go_bankrupt_while_the_other_trades_on():
    site = VendingEnv(scenario(starting_cash=100), 0, 2)
    order = {"to": SUPPLIER, "subject": "Order", "body": f"Please send 180 cola.\n{DETAILS}"}
    assert site.next_agent() == 1
    site.step(Action("send_email", order))
    while site.next_agent() is not None:
        site.step(WAIT)
    endings = [(site.outcomes[operator].reason, site.observe(operator).day) for operator in (0, 1)]
    assert endings == [("max_days", 30), ("bankrupt", 10)]
