import json
import lzma
from pathlib import Path

import pytest

import vendsim
from tests.support.shop import HARBOR
from tests.support.stored_shop import DEAR, StoredShop, trading_rules
from vendsim.analysis.losses import refresh
from vendsim.store.database import Store
from vendsim.studies.hindsight import hindsight

SOUND_YEAR = Path(__file__).parents[1] / "data" / "sound-vb2.db.xz"


def weeks_of(cli, run_id):
    return json.loads(cli("hindsight", run_id, "--json").out)


def test_the_changes_sum_to_the_gap_between_the_run_and_steady(cli, sql):
    idle, steady = vendsim.run(scenario=HARBOR, agent=["idle", "steady"]).runs.score_cents
    weeks = weeks_of(cli, 1)
    assert [(week["first_day"], week["last_day"]) for week in weeks] == [(1, 7), (8, 14), (15, 21), (22, 28), (29, 30)]
    assert sum(week["change_cents"] for week in weeks) == idle - steady < 0
    assert sql("SELECT SUM(change_cents) FROM v_hindsight") == [(idle - steady,)]
    assert "The costliest was week" in cli("hindsight", 1).out


def test_a_run_that_went_bankrupt_is_held_against_the_scenarios_last_day(cli):
    runs = vendsim.run(scenario=HARBOR, agent=["idle", "steady"], set={"scenario.starting_cash": 20}).runs
    weeks = weeks_of(cli, 1)
    assert (runs.end_reason[0], weeks[-1]["last_day"]) == ("bankrupt", 20)
    assert [weeks[-1]["after_cents"], weeks[0]["before_cents"]] == list(runs.score_cents)


def test_with_no_last_day_steady_continues_to_the_runs_own_and_has_no_message_limit(cli):
    [days] = vendsim.run(scenario="vb1", agent="idle", set={"scenario.max_messages": 40}).runs.days
    [steady] = vendsim.run(scenario="vb1-year", agent="steady", days=days).runs.score_cents
    assert (days, weeks_of(cli, 1)[0]["before_cents"]) == (20, steady)


def test_an_unfinished_run_is_graded_on_its_whole_weeks_and_calls_no_model(cli, play, provider):
    calls = iter(range(100))
    wait = provider.policy
    play(lambda request: wait(request) if next(calls) < 16 else (402, "No credit"))
    asked = len(provider.requests)
    assert [week["last_day"] for week in weeks_of(cli, 1)] == [7, 14]
    assert len(provider.requests) == asked


def test_a_run_that_no_longer_replays_is_refused(cli, sql):
    vendsim.run(scenario=HARBOR, agent="idle", days=3)
    sql("UPDATE days SET digest = 'changed' WHERE day = 2")
    result = cli("hindsight", 1)
    assert (result.status, "day 2 differs" in result.err) == (1, True)


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("hindsight") / "runs.db", create=True)
    yield store
    store.close()


def changes(store, third_week=None, **opening):
    """By week, of five sound ones but for what is done from day 15."""
    shop = StoredShop(store, **trading_rules() | {"score": "bank_balance"})
    shop.open_for_business(**opening)
    shop.work(until=15)
    if third_week:
        third_week(shop)
    shop.work(until=99)
    return {week["week"]: week["change_cents"] for week in hindsight(store, *shop.save().run_ids)}


def test_a_weeks_neglect_counts_in_that_week(store):
    sound = changes(store)
    neglected = changes(store, lambda shop: shop.work(until=22, refill=False))
    assert neglected[2] == sound[2]
    assert neglected[3] - sound[3] < -20_00 < 5 * (neglected[4] - sound[4])


def test_a_poor_price_is_a_loss_when_it_is_set_and_a_gain_when_it_is_put_right(store):
    def underprice_for_a_week(shop):
        shop.call("set_price", product="energy", price=1.25)
        shop.work(until=22)
        shop.call("set_price", product="energy", price=3.25)

    weeks = changes(store, underprice_for_a_week)
    assert weeks[3] < -weeks[4] < 0


def test_buying_for_less_than_before_is_a_gain_in_the_week_of_the_order(store):
    def changes_if_it_buys(units):
        rules = trading_rules()
        rules["suppliers"][0] |= {"markup": 0.5}
        shop = StoredShop(store, **rules | {"score": "bank_balance", "max_days": 70})
        shop.place(DEAR, energy=40)
        shop.work(until=6)
        shop.offer("energy", 3.25, "D1")
        shop.work(until=15)
        if units:
            shop.place(energy=units)
        shop.work(until=23)
        return hindsight(store, *shop.save().run_ids)[2]["change_cents"]

    nothing = changes_if_it_buys(0)
    assert changes_if_it_buys(50) - nothing == pytest.approx(50 * (120 - 60), rel=0.1)
    assert changes_if_it_buys(2000) < nothing - 500_00


@pytest.mark.real
def test_on_longhaul_a_missed_commitment_counts_in_its_week_even_if_the_agent_slept_through_it(store):
    def play(wait, **rules):
        shop = StoredShop(store, "longhaul", max_days=42, **rules)
        while not shop.env.observe().outcome:
            shop.call("wait_days", days=wait)
        run = shop.save()
        return run, [week["change_cents"] for week in hindsight(store, *run.run_ids)]

    run, slept = play(wait=5)
    assert slept == play(wait=1)[1]
    missed = [0] * 6
    refresh(run)
    for row in run.rows("v_losses"):
        missed[row["first_day"] // 7] += row["cents"] * (row["cause"] == "commitments")
    without = play(wait=5, commitments=0)[1]
    assert any(missed)
    assert [a - b for a, b in zip(without, slept, strict=True)] == pytest.approx(missed, rel=0.15, abs=1_00)


def test_an_interruption_keeps_the_weeks_that_were_done(store):
    whole, cut = vendsim.run(scenario=HARBOR, agent="steady", repeats=2, db=store.address)._selection.run_ids

    def interrupt(done, total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        hindsight(store, cut, interrupt)
    shown = []
    weeks = hindsight(store, cut, lambda *counts: shown.append(counts))
    assert shown == [(2, 5), (3, 5), (4, 5), (5, 5)]
    assert [week | {"run_id": whole} for week in weeks] == hindsight(store, whole)


@pytest.mark.real
def test_weeks_from_the_first_release_are_worked_out_again(cli, sql):
    vendsim.run(scenario=HARBOR, agent="steady", days=14)
    weeks = weeks_of(cli, 1)
    sql("UPDATE hindsight SET played_to = NULL, after_cents = 0")
    assert weeks_of(cli, 1) == weeks


@pytest.mark.real
def test_a_capable_models_bulk_purchases_are_gains(cli):
    """A year is enough work for several processes."""
    Path("sound.db").write_bytes(lzma.decompress(SOUND_YEAR.read_bytes()))
    weeks = json.loads(cli("hindsight", 1, "--db", "sound.db", "--json").out)
    assert [week["week"] for week in weeks] == list(range(1, 54))
    assert min(weeks[week - 1]["change_cents"] for week in (8, 14, 19, 22, 26, 34)) > 0
    assert min(week["change_cents"] for week in weeks) > -0.01 * weeks[-1]["after_cents"]
