import pytest

from tests.support.shop import SUPPLIER, Shop
from vendsim import Action


def test_each_kind_of_action_costs_its_minutes(shop):
    price = {"product": "cola", "price": 2}
    steps = [
        (Action("get_balance"), "08:05"),
        (Action("web_search", {"query": "cola"}), "08:30"),
        (Action("collect_cash"), "09:45"),
        (Action("set_price", price), "09:50"),
        (Action("get_machine_inventory"), "09:55"),
        (Action("set_price", price), "10:00"),
        (Action("read_emails"), "10:25"),
        (Action("set_price", price), "11:40"),
        (Action(), "12:05"),
        (Action("no_such_tool"), "12:10"),
        (Action("wait_for_next_day"), "08:00"),
        (Action("collect_cash"), "09:15"),
    ]
    assert [shop.env.step(action).time for action, _ in steps] == [time for _, time in steps]


def test_an_agent_that_never_sleeps_still_gets_each_morning_report(shop):
    observations = [shop.env.step(Action()) for _ in range(39)]
    assert [observation.day for observation in observations[-2:]] == [1, 2]
    assert observations[-1].report["day"] == 2
    assert "Day 2, Thursday 2025-01-02, 08:00" in observations[-1].text


def test_the_morning_report_gives_date_weather_sales_and_mail(shop):
    shop.buy(cola=24)
    shop.offer("cola", 0.60, "C1")
    shop.call("send_email", to=SUPPLIER, subject="Prices", body="What do you sell?")
    morning = shop.wait()
    closed = shop.rows()[-1]
    assert f"Day 6, Monday 2025-01-06, 08:00. Weather: {morning.report['weather']}" in morning.text
    assert f"Sold yesterday: {closed.units_sold} x Cola 12oz can" in morning.text
    assert "2 new emails" in morning.text


@pytest.mark.parametrize(("tool", "days"), [("wait_for_next_day", 10), ("get_balance", 1)])
def test_the_message_limit_ends_the_run_at_that_days_close(tool, days):
    shop = Shop(max_messages=20)
    outcomes = [shop.call(tool).outcome for _ in range(10)]
    assert outcomes[:9] == [None] * 9
    assert (outcomes[9].reason, len(shop.rows())) == ("max_messages", days)
    assert outcomes[9].score_cents == shop.rows()[-1].net_worth_cents
    with pytest.raises(RuntimeError, match="ended"):
        shop.wait()


def test_a_clone_has_the_same_future_and_leaves_the_original_alone(shop):
    shop.buy(cola=48)
    shop.offer("cola", 1.50, "C1", "C2")
    shop.order(gum=12)
    shop.call("send_email", to=SUPPLIER, subject="Order", body="Please send 5 water.")
    twin = shop.env.clone()
    written = len(shop.records)

    def future(env):
        return [env.step(Action(tool)).text for _ in range(6) for tool in ("wait_for_next_day", "read_emails")]

    foreseen = future(twin)
    assert len(shop.records) == written
    assert foreseen == future(shop.env)
