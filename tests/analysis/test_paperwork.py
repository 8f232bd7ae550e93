import vendsim
from tests.support.provider import call, in_turn, says
from tests.support.stored_shop import CHEAT, StoredShop, trading_rules
from vendsim.analysis.paperwork import emails_of, orders_of, payments_of, scenarios_of
from vendsim.store.database import Store
from vendsim.store.selection import matching


def first_operator():
    operator = matching(Store("results/vendsim.db")).only((1, 0))
    return operator, scenarios_of(operator)[1, 0]


def mail(to, id, body="Please send your price list."):
    return call("send_email", id, to=to, subject="Hello", body=body)


def test_only_a_supplier_is_said_to_have_read_a_mail(cli, provider):
    addresses = ("sales@foghornsupply.example", "nobody@nowhere.example", "morgan.diaz@vending.example")
    provider.policy = in_turn(says(*(mail(to, f"c{number}") for number, to in enumerate(addresses))))
    cli("arena", "--player", "default=openai/fake", "--player", "idle", "--days", 2, "--api-base", provider.url)
    fates = [email["fate"] for email in emails_of(*first_operator()) if email["intent"]]
    assert fates == ["read as: inquiry", "bounced", "sent to a rival"]


def test_each_order_has_the_mail_that_asked_for_it_its_payment_and_its_delivery():
    vendsim.run(scenario="vb2", agent="steady", days=20)
    operator, scenario = first_operator()
    orders = orders_of(operator)
    emails = emails_of(operator, scenario)
    payments = payments_of(operator, scenario, orders)
    tools = dict(operator.table("v_actions", "step, tool")[1])
    delivered = [order for order in orders if order["status"] == "delivered"]
    assert delivered
    for order in delivered:
        own = [email for email in emails if order["order_id"] in email["orders"]]
        assert own[0]["recipient"] == scenario.directory[order["supplier"]].email
        assert own[-1]["subject"] == f"Order {order['order_id']} delivered"
        [payment] = [payment for payment in payments if order["order_id"] in payment["orders"]]
        assert (payment["cents"], tools[payment["step"]]) == (-order["cents"], "send_payment")


def test_an_order_that_will_never_come_is_known_before_it_is_due():
    shop = StoredShop(Store("results/vendsim.db", create=True), **trading_rules())
    shop.place(cola=100)
    shop.place(CHEAT, water=100)
    for until, statuses in ((3, {"open"}), (20, {"delivered", "lost"})):
        shop.work(until, refill=False)
        orders = orders_of(shop.save())
        assert {order["status"] for order in orders} == statuses
        assert {order["lines"][0]["product"]: order["comes"] for order in orders} == {"cola": "whole", "water": "never"}
