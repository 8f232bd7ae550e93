"""A study with several axes, whose scores are planted so that each effect is known."""

import csv
import io
import json

import numpy as np
import pytest

import vendsim
from vendsim.analysis.differences import collapsed, paired_robust_interval
from vendsim.analysis.statistics import half_width, robust_interval
from vendsim.cli.progress import shop_lines
from vendsim.store.database import Store
from vendsim.store.selection import of_runs

pytestmark = pytest.mark.usefixtures("planted_study")
EFFORT = "agent.params.reasoning_effort"


def rows(cli, *flags):
    result = cli("compare", "--json", *flags)
    assert result.status == 0, result.err
    return json.loads(result.out)


def test_each_axis_is_a_column_and_the_default_table_shows_them_all(cli):
    groups = rows(cli, "--by", "memory", "--by", "context", "--by", "reasoning_effort")
    assert len({(group["memory"], group["context"], group["reasoning_effort"]) for group in groups}) == 12
    assert cli("compare").out.split()[:3] == ["memory", "context_tokens", EFFORT]
    assert set(vendsim.load().runs[EFFORT]) == {"low", "high"}
    assert [group["agent"] for group in rows(cli)] == list(vendsim.load().compare().agent) == ["default"]


def test_a_setting_picks_runs_as_a_column_does(cli):
    [group] = rows(cli, "--where", "reasoning_effort=high", "--where", "context=9,000", "--where", "memory=kv")
    assert (group["planned"], group["mean"]) == (3, pytest.approx(1000 + 10 + 200 + 50 + 40, abs=2))
    assert cli("breakdowns", "--by", "reasoning_effort").status == 0
    assert "Did you mean reasoning_effort" in cli("compare", "--by", "reasoning_efort").err


def test_the_planted_effects_are_found_and_no_others(cli):
    effects = rows(cli, "--table", "effects", "--baseline", "none")
    found = {(*row["columns"], *row["first"]): row["difference"] for row in effects if row["verdict"] == "higher"}
    assert found == pytest.approx(
        {
            ("memory", "scratchpad"): 100,
            ("memory", "kv"): 200 + 40 / 2,
            ("context_tokens", 9000): 50 + 40 / 3,
            ("memory", "context_tokens", "kv", 9000): 40,
        },
        abs=2,
    )
    assert "lower" not in {row["verdict"] for row in effects}


def test_an_axis_points_the_same_way_in_its_main_effect_and_its_interactions(cli, sql):
    sql("UPDATE seats SET score_cents = score_cents - 50000 WHERE context_tokens = 9000")
    effects = rows(cli, "--by", "memory", "--by", "context", "--baseline", "none", "--table", "effects")
    with_context = [row for row in effects if row["columns"][-1] == "context_tokens"]
    assert [(row["first"][-1], row["second"][-1]) for row in with_context] == [(9000, 4000)] * 3
    assert with_context[0]["difference"] == pytest.approx(50 + 40 / 3 - 500, abs=2)


def test_a_frame_starts_with_the_columns_that_name_its_groups():
    results = vendsim.load()
    assert list(results.compare(["memory", "context"]).columns[:2]) == ["memory", "context"]
    assert repr(results.where("memory=kv")) == "<Results of 12 runs>"


def test_a_table_for_a_paper_gives_no_advice_about_flags(cli):
    assert "--table losses" in cli("compare", "--by", "memory").out
    paper = cli("compare", "--by", "memory", "--format", "markdown").out
    assert "largest causes" in paper
    assert "--table" not in paper


def test_a_table_takes_the_same_labels_as_a_plot(cli):
    flags = ("--by", "memory", "--by", "context", "--label", "kv=Keys", "--label", "context=Window")
    paper = cli("compare", *flags, "--baseline", "none", "--format", "markdown").out
    assert "| memory | Window |" in paper
    assert "Keys - none" in paper
    assert "kv" not in paper
    labels = {"kv": "Keys", "context": "Window"}
    assert vendsim.load().compare_as("markdown", ["memory", "context"], baseline="none", labels=labels) == paper
    assert "nothing in this comparison is named 'kvv'" in cli("compare", "--label", "kvv=Keys").err
    assert "does not go with JSON" in cli("compare", *flags, "--json").err


def test_progress_tells_the_arms_apart(sql):
    sql("UPDATE runs SET status = 'running' WHERE seed = 0")
    store = Store("results/vendsim.db")
    _, *lines = shop_lines(of_runs(store, range(1, 37)))
    arms = {line.partition("(")[2].partition(")")[0] for line in lines}
    assert len(arms) == 12
    assert sum("memory kv, context 9,000" in arm for arm in arms) == 2


def test_each_arm_is_tested_against_the_baseline_that_is_like_it(cli):
    tests = rows(cli, "--by", "memory", "--by", "context", "--baseline", "kv", "--table", "differences")
    assert {(*row["first"], *row["second"]): row["difference"] for row in tests} == pytest.approx(
        {
            ("none", 4000, "kv", 4000): -200,
            ("none", 9000, "kv", 9000): -240,
            ("scratchpad", 4000, "kv", 4000): -100,
            ("scratchpad", 9000, "kv", 9000): -140,
        },
        abs=2,
    )
    assert "Did you mean scratchpad" in cli("compare", "--baseline", "scrachpad").err


def test_an_arm_that_is_missing_does_not_pass_for_an_effect(cli, sql):
    sql("UPDATE seats SET score_cents = NULL WHERE memory = 'scratchpad' AND context_tokens = 4000")
    effects = vendsim.load().compare(None, baseline={"memory": "none"}, table="effects")
    assert effects.difference[0] == pytest.approx(100, abs=2)


def test_a_run_unlike_its_label_is_named_wherever_scores_are_shown(cli, sql):
    sql("UPDATE seats SET anomalies = 'The window shrank to 941.' WHERE run_id = 2")
    for command in (["compare"], ["compare", "--format", "markdown"], ["runs"]):
        assert "run 2: The window shrank to 941" in cli(*command).out
    assert "window shrank" in cli("compare", "--format", "csv").err
    assert "window shrank" in " ".join(vendsim.load().compare().attrs["caveats"])


def test_an_unknown_cost_is_never_zero(cli, sql):
    sql("UPDATE model_calls SET cost_usd = NULL WHERE run_id = 1")
    costs = {group["memory"]: group["cost_usd"] for group in rows(cli, "--by", "memory")}
    assert costs["none"] is None
    assert costs["kv"] > 0
    assert "unknown" in cli("compare", "--by", "memory").out
    table = csv.DictReader(io.StringIO(cli("compare", "--by", "memory", "--format", "csv").out))
    assert {row["memory"]: row["cost_usd"] for row in table}["none"] == ""


def test_each_parameter_of_a_memory_is_an_axis(cli, sql):
    names = {"scratchpad": "mine.py:Mine(horizon=3, note='a+b)')", "kv": "mine.py:Mine(horizon=5, note='a+b)')"}
    for old, new in names.items():
        settings = "json_set(settings, '$.memory', json_array(?))"
        sql(f"UPDATE seats SET memory = ?, settings = {settings} WHERE memory = ?", new, new, old)
    groups = rows(cli, "--by", "horizon", "--where", "memory_kind=mine.py:Mine")
    assert [(group["memory.horizon"], group["horizon"]) for group in groups] == [(5, None), (3, None)]
    mains = [row for row in rows(cli, "--table", "effects") if row["effect"] == "main effect"]
    assert sum(row["difference"] == pytest.approx(120, abs=2) for row in mains) == 1


def test_days_as_an_axis_are_the_days_planned(cli):
    vendsim.run(agent="idle", days=[2, 14], set={"scenario.starting_cash": 2}, name="short")
    assert [group["days"] for group in rows(cli, "--by", "days")] == [2, 14]


@pytest.mark.parametrize("seeds", [3, 5, 10])
def test_the_robust_intervals_hold_when_one_run_in_five_collapses(seeds):
    dice = np.random.default_rng(0)
    sound = dice.normal(1500, 100, (300, seeds))
    frail = np.where(dice.random(sound.shape) < 0.2, 300, sound)
    truth = 0.8 * 1500 + 0.2 * 300
    plain = np.mean(abs(frail.mean(axis=1) - truth) <= half_width(frail.T))
    means = np.array([robust_interval(own, collapsed(own)) for own in frail.tolist()])
    pairs = zip(frail.tolist(), sound.tolist(), strict=True)
    gaps = np.array([paired_robust_interval(np.subtract(a, b).tolist(), [a], [b]) for a, b in pairs])
    assert plain < 0.94
    assert np.mean((means[:, 0] <= truth) & (truth <= means[:, 1])) >= 0.94
    assert np.mean((gaps[:, 0] <= truth - 1500) & (truth - 1500 <= gaps[:, 1])) >= 0.94
