import pytest

import vendsim
from vendsim.analysis.curves import net_worth_curves
from vendsim.analysis.groups import by_configuration, summarise
from vendsim.store.database import Store
from vendsim.store.selection import matching


def everything():
    return matching(Store("results/vendsim.db"))


def test_a_run_that_ended_early_is_carried_forward_and_an_unfinished_one_is_left_out(sql):
    vendsim.run(agent=["idle", "steady"], seeds=3, days=70, set={"scenario.starting_cash": 100})
    sql("UPDATE runs SET status = 'paused' WHERE run_id = 2")
    idle, steady = net_worth_curves(everything())
    assert (len(idle.finished[0]), len(idle.mean), idle.mean[-1]) == (60, 70, -20)
    assert (len(steady.finished), len(steady.unfinished)) == (2, 1)
    assert steady.mean[-1] == pytest.approx((steady.finished[0][-1] + steady.finished[1][-1]) / 2)


def test_runs_under_different_rules_are_never_pooled():
    vendsim.run(agent="idle", days=2, seeds=2, set={"scenario.daily_fee": [1, 5]})
    groups = by_configuration(everything().rows("v_runs"))
    assert {label: summarise(runs)["mean"] for label, runs in groups.items()} == {
        "idle (scripted), daily_fee=1": 498,
        "idle (scripted), daily_fee=5": 490,
    }


def run(seed, dollars, cost=1.0):
    return {"seed": seed, "score_cents": dollars and dollars * 100, "units_sold": 0, "cost_usd": cost}


def test_the_interval_is_students_over_seeds_and_an_unfinished_run_is_no_zero():
    summary = summarise([run(0, 5), run(0, 15), run(1, 20), run(2, 30), run(3, None, cost=None)])
    assert (summary["planned"], summary["scored"], summary["mean"], summary["min"]) == (5, 4, 20, 5)
    assert summary["high"] == pytest.approx(20 + 4.3027 * 10 / 3**0.5, abs=0.01)
    assert summary["cost_usd"] is None
    assert summarise([run(0, 5), run(0, 15)])["low"] is None


def test_a_label_holds_only_the_settings_that_tell_its_runs_apart(play):
    start = "You run a vending machine, and you must be careful with money at all times. "
    play(agent=["default", "idle"], days=1, set={"agent.instructions": [f"{start}Be quick.", f"{start}Be slow."]})
    assert set(by_configuration(everything().rows("v_runs"))) == {
        "openai/fake, instructions=...quick.",
        "openai/fake, instructions=...slow.",
        "idle (scripted)",
    }
