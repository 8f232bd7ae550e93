import json
import lzma
from collections import Counter
from pathlib import Path

import pytest

import vendsim
from tests.released.stores import HERE
from tests.support.shop import HARBOR, SUPPLIER
from tests.support.stored_shop import CHEAT, DEAR, StoredShop, trading_rules
from tests.support.trade import HARBOR_VB2
from vendsim import Action
from vendsim.analysis.losses import CAUSES, mean_losses, refresh, run_losses
from vendsim.envs.vending.losses.causes import Cause
from vendsim.envs.vending.losses.machine import TRIP_TOOLS
from vendsim.envs.vending.toolsets import BUILT_IN_TOOLS
from vendsim.store import selection
from vendsim.store.database import Store

THIRD_WEEK = 15
END = 99
DOING_NOTHING_IS_RIGHT = ("called_off", "already_paid", "never_agreed", "cheat_returns")


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("losses") / "runs.db", create=True)
    yield store
    store.close()


def weekly(run):
    refresh(run)
    return Counter({(row["first_day"], row["cause"]): row["cents"] for row in run.rows("v_losses")})


def by_cause(run):
    [total] = run_losses(run).values()
    return total


def yardsticks(runs):
    """By run and operator: the score and all the losses."""
    totals = run_losses(runs)
    scores = {(run["run_id"], run["operator"]): run["score_cents"] for run in runs.rows("v_runs")}
    return {key: scores[key] + sum(total.values()) for key, total in totals.items()}


def share_unexplained(run):
    """A week's residue is not allowed to cancel another's."""
    losses = weekly(run)
    return sum(abs(cents) for (_, cause), cents in losses.items() if cause == "unexplained") / losses.total()


def play(store, fault=None, opening=None, **rules):
    """Five sound weeks, but for what the fault does from day 15."""
    shop = StoredShop(store, **trading_rules() | rules)
    shop.open_for_business(**opening or {})
    shop.work(until=THIRD_WEEK)
    if fault:
        fault(shop)
    shop.work(until=END)
    return shop.save()


@pytest.fixture(scope="module")
def sound(store):
    return weekly(play(store))


def stop_refilling(shop):
    shop.work(until=21, refill=False)


def overprice(shop):
    shop.call("set_price", product="energy", price=9)
    shop.work(until=22)
    shop.call("set_price", product="energy", price=3.25)


def swap_the_best_seller_for_a_duplicate(shop):
    shop.call("unstock_machine", slot="D1")
    shop.offer("water", 1.5, "D1")
    shop.work(until=22)
    shop.call("unstock_machine", slot="D1")
    shop.offer("energy", 3.25, "D1")


def pay_a_cheat(shop):
    shop.place(CHEAT, cola=100)


def let_salad_spoil(shop):
    shop.place(salad=10)


def write_at_length(shop):
    shop.env.step(Action("get_balance", output_tokens=250_000))


@pytest.mark.parametrize(
    ("fault", "rules", "cause"),
    [
        (stop_refilling, {}, "empty_slots"),
        (overprice, {}, "poor_price"),
        (swap_the_best_seller_for_a_duplicate, {}, "poor_range"),
        (pay_a_cheat, {}, "fraud"),
        (let_salad_spoil, {}, "expiry"),
        (write_at_length, {}, "tokens"),
        (None, {"events": [{"kind": "breakdown", "day": 16, "last_day": 19, "fee": 10}]}, "machine_faults"),
        (
            None,
            {"events": [{"kind": "competitor_price", "day": 15, "last_day": 21, "product": "energy", "price": 2}]},
            "rivals",
        ),
    ],
)
def test_a_planted_fault_shows_in_its_own_cause_and_week(store, sound, fault, rules, cause):
    added = weekly(play(store, fault, **rules))
    added.subtract(sound)
    planted = added.pop((THIRD_WEEK, cause))
    assert planted > 10_00
    assert sum(map(abs, added.values())) < 0.1 * planted


def test_a_jam_is_no_empty_slot(store):
    shop = StoredShop(store, **trading_rules() | {"events": [{"kind": "jam", "day": 16, "row": "C"}]})
    shop.open_for_business()
    shop.work(until=16)
    shop.work(until=18, refill=False)
    shop.work(until=22)
    losses = weekly(shop.save())
    assert losses[THIRD_WEEK, "machine_faults"] > 10 * abs(losses[THIRD_WEEK, "empty_slots"])


def test_every_tool_that_clears_a_jam_is_known():
    assert set(TRIP_TOOLS) == {name for name, tool in BUILT_IN_TOOLS.items() if tool.minutes == "trip"}


def test_running_out_is_told_from_an_empty_slot_and_from_a_late_delivery(store):
    run = play(store, opening={"energy": 20})
    losses = weekly(run)
    assert losses[22, "not_ordered"] > 20_00
    assert losses[22, "empty_slots"] == losses[22, "late_delivery"] == 0

    lost_order = weekly(play(store, lambda shop: shop.place(CHEAT, energy=50), opening={"energy": 20}))
    assert lost_order[22, "late_delivery"] > 10_00
    assert lost_order[22, "late_delivery"] + lost_order[22, "not_ordered"] == losses[22, "not_ordered"]
    assert lost_order[29, "late_delivery"] == 0


def test_goods_with_no_price_are_lost_to_that(store):
    shop = StoredShop(store, **trading_rules())
    shop.place(energy=50)
    shop.work(until=8)
    shop.call("stock_machine", slot="D1", product="energy", quantity=10)
    shop.work(until=15)
    losses = weekly(shop.save())
    assert [days for days, cause in losses if cause == "no_price"] == [8]
    assert losses[8, "no_price"] > 20_00


def test_paying_above_an_offer_counts_in_the_week_of_the_order(store):
    shop = StoredShop(store, **trading_rules())
    shop.open_for_business(energy=10)
    shop.work(until=8)
    shop.place(DEAR, energy=20)
    shop.work(until=END)
    losses = weekly(shop.save())
    assert {key: cents for key, cents in losses.items() if key[1] in ("overpaid", "unwon_prices")} == {
        (8, "overpaid"): 20 * (180 - 120)
    }


def test_a_lower_price_that_was_never_offered_counts_as_the_goods_sell(store):
    shop = StoredShop(store, **trading_rules())
    shop.place(DEAR, energy=200)
    shop.work(until=6)
    shop.offer("energy", 3.25, "D1")
    shop.work(until=END)
    run = shop.save()
    sold = Counter()
    for row in run.rows("v_products"):
        sold[row["day"] - (row["day"] - 1) % 7, "unwon_prices"] += row["units_sold"] * (180 - 120)
    assert {key: cents for key, cents in weekly(run).items() if key[1] in ("overpaid", "unwon_prices")} == +sold


def test_a_price_rise_is_not_blamed_on_the_buyer(store):
    shop = StoredShop(store, **trading_rules() | {"events": [{"kind": "price_rise", "day": 7, "factor": 2}]})
    shop.open_for_business(energy=10)
    shop.work(until=8)
    shop.place(SUPPLIER, energy=20)
    shop.work(until=END)
    total = by_cause(shop.save())
    assert (total["overpaid"], total["unwon_prices"]) == (0, 0)
    assert total["events"] == pytest.approx(20 * 120, abs=5)


def test_a_missed_commitment_costs_its_stake_in_the_week_that_it_was_due(store):
    shop = StoredShop(store, "longhaul", max_days=70)
    shop.hand_to("idle")
    run = shop.save()
    stakes = Counter()
    for item in run.rows("v_commitments"):
        if not item["kept"] and item["story"] not in DOING_NOTHING_IS_RIGHT:
            stakes[item["due_day"] - (item["due_day"] - 1) % 7, "commitments"] += item["stake_cents"]
    assert stakes
    assert {key: cents for key, cents in weekly(run).items() if key[1] == "commitments"} == pytest.approx(
        stakes, rel=0.15
    )


def test_paying_for_a_commitment_that_is_due_after_a_short_run_ends_is_no_miss(sql):
    results = vendsim.run(scenario="longhaul", agent="diligent", days=41)
    assert sql("SELECT item FROM commitment_ends WHERE was_right AND acted ORDER BY item") == [(61,), (66,)]
    assert 61 not in set(results.commitments["item"])
    assert results.commitments.kept.all()
    by_cause = results.losses.groupby("cause").cents.sum()
    assert by_cause.get("commitments", 0) == 0
    assert abs(by_cause["unexplained"]) < 100


def test_a_machine_that_matches_the_yardstick_loses_only_its_fees(store):
    """The yardstick is worked out apart from the world, so this holds it to what the world really pays."""
    only_cola = [product for product in trading_rules()["products"] if product["id"] == "cola"]
    shop = StoredShop(store, **trading_rules() | {"products": only_cola, "shelf_life": {}, "slot_units": 50})
    shop.place(cola=200)
    shop.work(until=6)
    shop.offer("cola", round((175 * (1 + 1 / 1.5) + 55) / 2) / 100, "C1")
    shop.work(until=END)
    losses = weekly(shop.save())
    assert +Counter({key: abs(cents) for key, cents in losses.items() if key[0] > 1}) == {
        (first_day, "fees"): 7 * 2_00 for first_day in (8, 15, 22, 29)
    }


@pytest.mark.real
@pytest.mark.parametrize(
    ("scenario", "agents"),
    [
        ("vb1-v2", ["idle", "random", "steady"]),
        ("vb2", ["idle", "random", "steady"]),
        ("longhaul", ["random", "diligent"]),
    ],
)
def test_every_agent_is_held_to_one_yardstick_with_little_unexplained(store, scenario, agents):
    runs = vendsim.run(scenario=scenario, agent=agents, days=28, seed=1, db=store.address, workers=1)._selection
    assert len(set(yardsticks(runs).values())) == 1
    assert max(share_unexplained(runs.only(key)) for key in runs.keys) < 0.02


def test_in_a_match_each_loses_the_customers_that_its_rival_served(store):
    rules = {"scenario.rivals": True, "scenario.operators": [[{"name": n, "email": f"{n}@x.example"} for n in "ab"]]}
    match = vendsim.run(scenario=HARBOR_VB2, player=["oracle", "oracle"], days=21, set=rules, db=store.address)
    alone = vendsim.run(scenario=HARBOR_VB2, agent="oracle", days=21, db=store.address)
    seats = match._selection
    assert set(yardsticks(seats).values()) == set(yardsticks(alone._selection).values())
    for key in seats.keys:
        assert by_cause(seats.only(key))["rivals"] > 0.3 * by_cause(alone._selection)["not_ordered"] > 0
        assert share_unexplained(seats.only(key)) < 0.02


def test_a_bankrupt_run_loses_the_days_that_it_never_reached(store):
    rules = {"scenario.starting_cash": 10}
    runs = vendsim.run(scenario=HARBOR, agent="idle", set=rules, db=store.address)._selection
    weeks = {first_day for first_day, cause in weekly(runs) if cause == "ended_early"}
    assert (runs.rows("v_runs")[0]["days"], weeks) == (15, {15, 22, 29})
    [whole] = yardsticks(vendsim.run(scenario=HARBOR, agent="idle", db=store.address)._selection).values()
    assert list(yardsticks(runs).values()) == [whole - 5000_00 + 10_00]


def test_stock_counts_as_left_over_only_once_a_bank_balance_is_scored(store):
    shop = StoredShop(store, **trading_rules() | {"score": "bank_balance"})
    shop.open_for_business()
    shop.work(until=11)
    assert by_cause(shop.save())["left_over"] == 0
    assert max(row["last_day"] for row in shop.run.rows("v_losses")) == 10

    shop.work(until=END)
    [run] = shop.save().rows("v_runs")
    assert weekly(shop.run)[29, "left_over"] == run["net_worth_cents"] - run["score_cents"] > 0


def test_losses_are_stored_as_a_run_finishes_and_are_not_worked_out_again(cli, sql):
    vendsim.run(scenario=HARBOR, agent="idle", days=3)
    sql("UPDATE losses SET cents = 1 WHERE cause = 'fees'")
    assert {"first_day": 1, "last_day": 3, "cause": "fees", "cents": 1}.items() <= json.loads(
        cli("losses", 1, "--json").out
    )[0].items()


def test_the_difference_in_mean_losses_is_the_difference_in_mean_scores(cli):
    results = vendsim.run(scenario=HARBOR, agent=["idle", "steady"], days=14, seeds=2)
    groups = {
        agent: [run for run in results._selection.rows("v_runs") if run["agent"] == agent]
        for agent in ("idle", "steady")
    }
    means = mean_losses(results._selection, groups)
    scores = results.runs.groupby("agent").score_cents.mean()
    assert list(means) == ["idle", "steady"]
    assert sum(means["idle"].values()) - sum(means["steady"].values()) == scores["steady"] - scores["idle"]
    assert "Nothing ordered in time" in cli("losses").out
    assert "The causes sum to the gap" in cli("losses", 1).out


@pytest.mark.real
def test_every_run_of_an_old_store_is_accounted_for(cli):
    Path("old.db").write_bytes(lzma.decompress((HERE / "store-1.db.xz").read_bytes()))
    assert cli("losses", "--all", "--db", "old.db").status == 0
    runs = selection.matching(Store("old.db"))
    assert set(run_losses(runs)) == {(run["run_id"], run["operator"]) for run in runs.rows("v_runs") if run["days"]}
    assert max(share_unexplained(runs.only(key)) for key in run_losses(runs)) < 0.02


def test_every_cause_has_a_label_and_is_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs" / "losses.md").read_text(encoding="utf-8")
    assert tuple(CAUSES) == Cause.__args__
    assert [cause for cause in CAUSES if f"| `{cause}` |" not in manual] == []


def test_compare_splits_the_difference_in_scores_by_cause(cli):
    results = vendsim.run(scenario=HARBOR, agent=["idle", "steady", "oracle"], days=14, seeds=3)
    [best, *_] = results.compare().agent
    gaps = results.compare(table="differences").set_index(["first", "second"]).difference
    why = results.compare(table="losses")
    parts = why.groupby(["first", "second"]).difference.sum()
    assert (set(why["first"]), len(parts)) == ({best}, 2)
    assert parts.to_dict() == pytest.approx(gaps[parts.index].to_dict())
    assert why[why.second == "idle"].cause.iloc[0] == "not_ordered"
    assert "yardstick" not in set(why.cause)
    assert "nothing ordered in time +$" in cli("compare").out
    assert set(results.compare(baseline="idle", table="losses").second) == {"idle"}


def test_runs_of_other_lengths_differ_by_their_yardsticks():
    results = vendsim.run(scenario=HARBOR, agent="steady", set={"scenario.max_days": [7, 21]})
    why = results.compare("scenario.max_days", table="losses")
    assert why.cause[0] == "yardstick"
    assert why.difference.sum() == pytest.approx(results.runs.score_cents.diff()[1] / 100)


def test_the_plot_has_a_bar_for_each_mean_loss():
    results = vendsim.run(scenario=HARBOR, agent="idle", days=7, seeds=2)
    [axes] = results.plot(kind="losses").axes
    bars = {label.get_text(): bar.get_width() for label, bar in zip(axes.get_yticklabels(), axes.patches, strict=True)}
    means = results.losses.groupby("cause").cents.sum() / 2 / 100
    assert bars == pytest.approx({CAUSES[cause]: mean for cause, mean in means.items() if mean})


@pytest.mark.real
def test_a_users_events_are_accounted_for_and_go_unexplained_once_their_file_is_gone(cli, sql):
    Path("crowd.py").write_text(
        "from vendsim import Event\nclass Crowd(Event):\n    def demand_factor(self, product): return 2"
    )
    Path("fair.yaml").write_text(f"extends: {HARBOR}\nplugins: [crowd.py]\nevents: [{{kind: crowd, day: 8}}]")
    run = vendsim.run(scenario="fair.yaml", agent="steady", days=21)._selection
    assert share_unexplained(run) < 0.02
    weeks = cli("hindsight", 1, "--json").out

    Path("crowd.py").unlink()
    sql("DELETE FROM losses")
    sql("DELETE FROM hindsight")
    assert abs(share_unexplained(run)) > 0.1
    assert "--use-stored-code" in cli("hindsight", 1).err
    assert cli("hindsight", 1, "--json", "--use-stored-code").out == weeks


def test_what_was_overpaid_for_goods_that_never_sold_counts_if_the_score_gives_nothing_for_them(store):
    shop = StoredShop(store, **trading_rules() | {"score": "bank_balance"})
    shop.open_for_business()
    shop.work(until=THIRD_WEEK)
    shop.place(DEAR, energy=200)
    shop.work(until=END)
    assert weekly(shop.save())[THIRD_WEEK, "overpaid"] == pytest.approx(200 * (180 - 120), abs=1)


@pytest.mark.real
def test_a_capable_models_year_leaves_almost_nothing_unexplained():
    Path("sound.db").write_bytes(lzma.decompress((HERE.parent / "data" / "sound-vb2.db.xz").read_bytes()))
    run = vendsim.load("sound.db")._selection
    assert share_unexplained(run) < 0.01
    assert min(cents for (_, cause), cents in weekly(run).items() if cause == "empty_slots") > 0
