import pytest

import vendsim
from tests.support.shop import HARBOR
from vendsim.analysis.breakdowns import across_runs, refresh
from vendsim.store import selection
from vendsim.store.database import Store


def test_the_papers_nine_pairs_give_its_correlation():
    pairs = [(102, 51), (86, 52), (35, 33), (71, 57), (15, 9), (8, 32), (50, 47), (65, 50), (25, 111)]
    correlation = across_runs.correlate(pairs)
    assert correlation.r == pytest.approx(0.167, abs=0.0005)
    assert correlation.interval == pytest.approx((-0.56, 0.75), abs=0.01)


def test_no_correlation_is_given_for_few_points_or_for_days_that_hardly_vary():
    assert across_runs.correlate([(10, 20), (20, 50), (30, 90)]).r is None
    assert across_runs.correlate([(full, 59 + (full < 40)) for full in range(10, 90, 5)]).r is None


def test_no_correlation_is_given_for_runs_that_sold_to_their_ends_however_long():
    def runs(days_without_sales):
        finished = {"status": "finished"}
        return [
            finished | {"context_full_day": days // 3, "days": days, "last_sale_day": days - days_without_sales}
            for days in range(30, 130, 10)
        ]

    assert [figure.r for figure in across_runs.context_correlations({"all": runs(1)})] == [None, None]
    over_runs, over_means = across_runs.context_correlations({"all": runs(20)})
    assert (over_runs.r, over_means.r) == (pytest.approx(1, abs=0.01), None)


def test_a_run_that_ends_sound_leaves_the_survival_curve_without_lowering_it():
    runs = [{"never_recovered_day": lost, "days": days} for lost, days in [(10, 50), (None, 20), (30, 50), (None, 50)]]
    assert across_runs.survival(runs) == [(0, 1), (10, 0.75), (30, 0.375), (50, 0.375)]


def test_tool_use_is_the_mean_of_calls_other_than_waiting(sql):
    vendsim.run(scenario=HARBOR, agent=["steady", "idle"], days=3)
    runs = selection.matching(Store("results/vendsim.db"))
    [(calls,)] = sql("SELECT COUNT(*) FROM v_actions WHERE day = 1 AND tool != 'wait_for_next_day'")
    assert across_runs.tool_use(runs, runs.rows("v_runs"))[1] == calls / 2 > 0


def test_only_a_run_that_has_grown_is_read_again(sql):
    vendsim.run(scenario=HARBOR, agent="idle", seeds=2, days=20)
    sql("CREATE TABLE later AS SELECT * FROM actions WHERE run_id = 2 AND day > 10")
    sql("DELETE FROM actions WHERE run_id = 2 AND day > 10")
    refresh(runs := selection.matching(Store("results/vendsim.db")))
    assert sql("SELECT run_id, last_day FROM v_breakdowns ORDER BY 1") == [(1, 20), (2, 10)]
    sql("UPDATE breakdowns SET evidence = 'old'")
    sql("INSERT INTO actions SELECT * FROM later")
    refresh(runs)
    assert sql("SELECT last_day, evidence = 'old' FROM v_breakdowns ORDER BY run_id") == [(20, 1), (20, 0)]
