import json
import shutil
from pathlib import Path

import pytest

import vendsim
from tests.support.provider import call, says
from tests.support.shop import HARBOR, Shop
from vendsim import InputError
from vendsim.envs.vending.presets import benchmark_of, load_scenario
from vendsim.envs.vending.world import ledger
from vendsim.store.records.vending import EventRecord

PLUGIN = HARBOR.with_name("extras.py")


def scenario_file(*events, plugins="[extras.py]", name="mine.yaml"):
    shutil.copy(PLUGIN, "extras.py")
    listed = "".join(f"\n  - {event}" for event in events) or " []"
    Path(name).write_text(f"extends: {HARBOR}\nplugins: {plugins}\nevents:{listed}\n")
    return Path(name)


def cola_sold(shop):
    shop.buy(cola=600)
    shop.offer("cola", 1.5, "C1", "C2", "C3")
    shop.wait(10)
    return {day.day: day.units_sold for day in shop.rows()}


def test_a_price_rise_holds_on_its_days_alone():
    shop = Shop(scenario_file("{kind: price_rise, day: 2, last_day: 2, product: cola, factor: 2}"))
    paid = []
    for _ in range(3):
        shop.order(cola=100, water=100)
        paid.append({line.product: line.price for line in list(shop.business.open_orders.values())[-1].basket})
    assert paid[1] == paid[0] | {"cola": 2 * paid[0]["cola"]}
    assert paid[2] == paid[0]


def test_a_shortage_leaves_its_product_out_of_an_order_and_says_so():
    shop = Shop(scenario_file("{kind: shortage, day: 1, product: cola}"))
    assert "Out of stock for now, so left out: Cola" in shop.order(cola=100, water=200)
    assert [line.product for line in shop.business.open_orders[1001].basket] == ["water"]
    assert "Cola 12oz can (" not in shop.write("Please send your price list.").replace("Diet Cola", "")


def test_a_change_in_demand_moves_only_its_own_days():
    usual = cola_sold(Shop(slot_units=200))
    changed = cola_sold(Shop(scenario_file("{kind: demand_change, day: 8, last_day: 10, factor: 0}"), slot_units=200))
    assert changed == usual | {8: 0, 9: 0, 10: 0}
    assert usual[8] + usual[9] + usual[10] > 0


@pytest.mark.parametrize("day", [1, 2])
def test_an_announced_event_is_in_that_mornings_mail(day):
    shop = Shop(scenario_file(f"{{kind: price_rise, day: 9, announced_day: {day}, product: cola, factor: 1.2}}"))
    morning = shop.env.observe() if day == 1 else shop.wait()
    assert morning.report["new_emails"] == 1
    assert "From day 9 on, every supplier will charge 20% more for Cola 12oz can." in shop.call("read_emails").text
    assert shop.rows(EventRecord) == [EventRecord(0, 1, 9, "price_rise", day, '{"product": "cola", "factor": 1.2}')]


def test_a_users_event_acts_through_the_books():
    shop = Shop(scenario_file("{kind: burglary, day: 6, product: cola}"))
    shop.buy(cola=100)
    before = ledger.net_worth(shop.business)
    shop.wait()
    assert "5 units were stolen." in shop.call("read_emails").text
    unit_cost = shop.business.past_orders[1001].basket[0].price
    assert before - ledger.net_worth(shop.business) == 1500 + 5 * unit_cost + 200
    assert sum(shop.business.accounts.values()) == 0


def test_a_charge_that_cannot_be_paid_is_owed():
    shop = Shop(scenario_file("{kind: burglary, day: 1, product: cola}"), starting_cash=10)
    assert "You owe $5.00 in other charges." in shop.env.observe().text
    assert (shop.cash, shop.env.net_worth_cents) == (0, -500)


def test_a_users_tool_is_offered_takes_its_time_and_acts_on_the_world():
    shop = Shop(scenario_file(), slot_units=200, starting_cash=500)
    assert shop.env.observe().briefing.text.endswith("You can advertise.")
    assert shop.call("advertise", days=99).text == "Error: You cannot afford that."
    twin = shop.env.clone()
    booked = shop.call("advertise", days=12)
    assert (booked.text, booked.time, shop.cash) == ("Campaign 1 is booked.", "11:00", 380_00)
    assert twin.net_worth_cents == 500_00
    assert sum(cola_sold(shop).values()) > 2 * sum(cola_sold(Shop(slot_units=200)).values())


def test_the_benchmarks_hash_follows_a_plugins_code_and_not_its_place():
    first = benchmark_of(load_scenario(scenario_file()))
    shutil.copy(PLUGIN, "moved.py")
    assert benchmark_of(load_scenario(scenario_file(plugins="[moved.py]"))) == first
    Path("moved.py").write_text(PLUGIN.read_text().replace("return 3", "return 4"))
    assert benchmark_of(load_scenario(Path("mine.yaml"))) != first


@pytest.mark.parametrize(
    ("event", "message"),
    [
        ("{kind: price_rize, day: 2}", r"mine.yaml:4: events\[0\].kind is 'price_rize'.* Did you mean price_rise"),
        ("{day: 2}", r"mine.yaml:4: events\[0\].kind is missing"),
        ("{kind: shortage}", r"mine.yaml:4: scenario.events\[0\].day is missing"),
        ("{kind: shortage, day: 2, product: colla}", "mine.yaml:4: .*product is 'colla'.* Did you mean cola"),
        ("{kind: shortage, day: 2, supplier: acme}", "mine.yaml:4: .*supplier is 'acme'"),
        ("{kind: shortage, day: 9, last_day: 2}", "mine.yaml:4: .*last_day 2, which is before its day, 9"),
        (
            "{kind: burglary, day: 2, product: cola, unit: 3}",
            "mine.yaml:4: .*unit is not a setting. Did you mean units",
        ),
        ("{kind: buzz, day: 2, announced_day: 1}", "mine.yaml:4: .*needs a `message`"),
    ],
)
def test_a_bad_event_is_refused_by_file_line_and_field(event, message):
    with pytest.raises(InputError, match=message):
        load_scenario(scenario_file(event))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (("def advertise", "def set_price"), "two tools named set_price"),
        (("minutes=90", "minutes='ages'"), "Give a number, or one of look_up"),
        (("def on_start", "def on_begin"), "other.py: Burglary.on_begin is never called. .*The hooks are"),
        (("(self, shop: Shop)", "(self)"), r"other.py: Burglary.on_start must take \(self, shop\)"),
        (("from vendsim import", "from nowhere import"), "other.py:3: ModuleNotFoundError"),
    ],
)
def test_a_bad_plugin_is_refused(change, message):
    Path("other.py").write_text(PLUGIN.read_text().replace(*change))
    with pytest.raises(InputError, match=message):
        load_scenario(scenario_file(plugins="[other.py]"))


def test_a_run_with_a_plugin_resumes_forks_and_notices_a_change(cli, sql, provider):
    provider.policy = lambda request: says(call("advertise", days=1), call("wait_for_next_day", id="b"))
    file = scenario_file("{kind: burglary, day: 3, product: cola}")
    command = ["run", "--scenario", file, "--model", "openai/fake", "--days", 6, "--api-base", provider.url]
    assert cli(*command, "--token-budget", 300).status == 1
    Path("extras.py").write_text(PLUGIN.read_text() + "# Edited.\n")
    assert "has changed" in cli("resume", "--token-budget", 10**6).err
    shutil.copy(PLUGIN, "extras.py")
    assert cli(*command).status == cli("fork", 1, "--day", 4).status == cli("verify", 2).status == 0

    events = "SELECT day, kind, detail FROM v_events WHERE run_id = {} ORDER BY day, kind"
    assert sql(events.format(1)) == sql(events.format(2))
    assert (3, "burglary", json.dumps({"product": "cola", "units": 5})) in sql(events.format(1))
    assert len(sql(events.format(1))) == 6
    assert sql("SELECT COUNT(*) FROM v_actions WHERE result = 'Campaign 6 is booked.'") == [(2,)]
    assert len(sql("SELECT DISTINCT benchmark, score_cents FROM v_runs")) == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (("return 3", "return None"), "Buzz.demand_factor must return a number from 0 to 100, but it returned None"),
        (("return 3", "return {}[product]"), "other.py:18: KeyError"),
        (("1500", "1 // 0"), "other.py:12: ZeroDivisionError"),
    ],
)
def test_a_plugin_that_fails_in_a_run_is_named(cli, change, message):
    Path("other.py").write_text(PLUGIN.read_text().replace(*change))
    file = scenario_file("{kind: buzz, day: 2}", "{kind: burglary, day: 3, product: cola}", plugins="[other.py]")
    result = cli("run", "--scenario", file, "--agent", "steady", "--days", 9)
    assert result.status == 1
    assert message in result.out + result.err


def test_a_models_bad_argument_that_reaches_the_shop_is_a_tool_error():
    result = vendsim.Env(scenario_file()).step(vendsim.Action("advertise", {"days": -2}))
    assert (result.error, result.text) == ("refused", "Error: cents must be a whole number from 0, not -2000")
