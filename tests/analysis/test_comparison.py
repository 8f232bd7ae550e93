import json
from itertools import count

import numpy as np
import pytest
from scipy import stats

import vendsim
from tests.support.shop import HARBOR
from vendsim.analysis.caveats import caveats
from vendsim.analysis.differences import SETTINGS, Measure, differences
from vendsim.analysis.statistics import interquartile_mean, paired_gap, rate_interval, unpaired_gap

FIRST = [510.0, 640.0, 580.0, 720.0, 455.0]
SECOND = [500.0, 601.0, 590.0, 650.0, 410.0]
OTHER_AXES = ["scenario", "model", "agent_hash"]


def runs(scores, seeds=None, **columns):
    plain = dict.fromkeys([*SETTINGS, "agent_hash", "code_changed", "end_reason", "operator", "anomalies"])
    scored = zip(scores, seeds or count(), strict=False)
    return [plain | {"seed": seed, "score": x, "score_cents": x and x * 100} | columns for x, seed in scored]


def difference(first, second):
    [row] = differences({"a": first, "b": second}, Measure("score", "seed"))
    return row


def test_the_tests_agree_with_scipys():
    paired = paired_gap(np.subtract(FIRST, SECOND).tolist())
    apart = unpaired_gap([FIRST], [SECOND[:4]])
    for ours, theirs in [
        (paired, stats.ttest_rel(FIRST, SECOND)),
        (apart, stats.ttest_ind(FIRST, SECOND[:4], equal_var=False)),
    ]:
        assert (ours.low, ours.high, ours.p) == pytest.approx((*theirs.confidence_interval(), theirs.pvalue))
    assert interquartile_mean(FIRST) == pytest.approx(stats.trim_mean(FIRST, 0.25))
    for hits in (0, 2, 5):
        assert rate_interval(hits, 5) == pytest.approx(tuple(stats.binomtest(hits, 5).proportion_ci()))


def test_more_groups_ask_for_more_evidence():
    groups = {"a": runs([12, 13, 15, 11, 14]), "b": runs([10] * 5)}
    alone = difference(*groups.values())
    among = differences(groups | {name: runs(FIRST) for name in "cd"}, Measure("score", "seed"))[0]
    assert (alone["verdict"], among["verdict"]) == ("higher", "no detectable difference")
    assert among["p"] == pytest.approx(6 * alone["p"])
    assert among["low"] < 0 < alone["low"]


def test_the_seeds_said_to_settle_a_gap_detect_it_four_times_in_five():
    row = difference(runs(FIRST), runs(SECOND))
    gaps = np.subtract(FIRST, SECOND)
    drawn = np.random.default_rng(0).normal(gaps.mean(), gaps.std(ddof=1), (4000, 5 + row["more_draws"]))
    assert 0.78 < np.mean(stats.ttest_1samp(drawn, 0, axis=1).pvalue < 0.05) < 0.87


def test_repeats_and_the_operators_of_a_match_are_no_extra_evidence():
    once = difference(runs(FIRST), runs(SECOND))
    assert difference(runs(FIRST) * 9, runs(SECOND) + runs(SECOND, operator=1)) == pytest.approx(once)
    assert difference(runs(FIRST, [7] * 5), runs(SECOND, [7] * 5))["verdict"] == "too few seeds to tell"


def test_only_shared_seeds_are_paired_and_unfinished_runs_make_it_provisional():
    row = difference(runs([11, 22, 33, 9000]), runs([10, 20, 30, None]))
    assert (row["difference"], row["draws"], row["provisional"]) == (2, 3, True)
    assert not difference(runs(FIRST), runs(SECOND, range(10, 15)))["paired"]


def test_a_setting_pooled_unevenly_is_not_taken_for_a_difference():
    both = runs(FIRST, model="weak") + runs([5000] * 5, model="strong")
    row = difference(both, runs(FIRST, model="weak"))
    assert (row["difference"], row["verdict"]) == (0, "no detectable difference")


def test_a_gap_that_never_varies_gets_no_p():
    row = difference(runs([0.3, 1.3]), runs([0.1, 1.1]))
    assert (row["p"], row["verdict"]) == (None, "the same gap on every seed, so no test")


@pytest.mark.parametrize(
    ("group", "caveat"),
    [
        (runs([1, None]), "1 of 2 unfinished"),
        (runs([1], model="x") + runs([1], model="y"), "pools runs that differ in model"),
        (runs([1], agent_hash="x") + runs([1], agent_hash="y"), "differ in agent_hash"),
        (runs(FIRST, scenario="other"), "also differ in scenario"),
        (runs([1], end_reason="bankrupt") + runs(FIRST), "some runs went bankrupt"),
        (runs(FIRST, range(1, 6)), "different seeds"),
        (runs(FIRST, operator=1), "a match counts as one draw"),
        (runs(FIRST) + runs([1], run_id=6, anomalies="The window shrank."), "(run 6: The window shrank)"),
        (runs(FIRST[:2]), "2 seeds are too few"),
    ],
)
def test_what_could_mislead_is_said(group, caveat):
    assert caveat in " ".join(caveats({"a": runs(FIRST), "b": group}, OTHER_AXES, "seed"))
    assert caveat not in " ".join(caveats({"a": runs(FIRST), "b": runs(SECOND)}, OTHER_AXES, "seed"))


def test_the_command_gives_the_stores_figures_best_first(cli, sql):
    vendsim.run(scenario=HARBOR, agent=["idle", "steady"], seeds=3, days=25)
    steady, idle = json.loads(cli("compare", "--by", "agent", "--json").out)
    [figures] = sql("SELECT AVG(score_cents) / 100, MIN(score_cents) / 100.0 FROM v_runs WHERE agent = 'steady'")
    assert (steady["agent"], steady["planned"], steady["scored"]) == ("steady", 3, 3)
    assert (steady["mean"], steady["min"]) == pytest.approx(figures)
    assert steady["differences"][0]["difference"] == pytest.approx(steady["mean"] - idle["mean"])
    [[broken]] = sql(
        "SELECT COUNT(DISTINCT run_id) FROM v_breakdowns JOIN v_runs USING (run_id) WHERE agent = 'steady'"
    )
    assert (steady["breakdown_rate"], idle["breakdown_rate"]) == (broken / 3, 1)
    assert list(vendsim.load().compare(by="agent").agent) == ["steady", "idle"]
    assert "steady (scripted) is higher" in cli("compare", "--by", "agent").out


def test_benchmark_versions_are_mixed_only_when_they_are_the_variable(cli):
    vendsim.run(agent="idle", days=2, set={"scenario.daily_fee": [2, 5]})
    assert "different benchmark versions" in cli("compare", "--by", "agent").err
    assert cli("compare", "--by", "scenario").status == 2
    for column in ("variant", "benchmark"):
        assert [group["low"] for group in json.loads(cli("compare", "--by", column, "--json").out)] == [None, None]
