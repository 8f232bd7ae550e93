import pytest

import vendsim
from tests.support.puppet import do, perform
from vendsim.analysis.breakdowns.across_runs import tool_use
from vendsim.store.database import Store

QUIET = {"scenario.commitments": 0, "scenario.news_a_week": 0, "scenario.changes_a_month": 0}
WAITER = """
from vendsim import Action, Agent


class Waiter(Agent):
    def act(self, observation):
        return Action("wait_days", {"days": 30})
"""


def acted(replies, **settings):
    return perform(Store("runs.db", create=True), (each for each in replies), scenario="longhaul", **settings)


def test_sound_play_is_no_breakdown():
    assert vendsim.run(scenario="longhaul", agent="diligent", days=60).breakdowns.empty


def test_a_long_wait_is_no_loop_and_no_work_but_can_be_idleness():
    run = acted([do("wait_days", days=20)] * 20, days=20, set=QUIET)
    assert [(found.kind, found.first_day, found.last_day) for found in run.found] == [("idle", 1, 20)]
    assert not any(tool_use(run.selection, run.selection.rows("v_runs")).values())


def test_a_coded_agents_long_wait_counts_for_all_its_days(tmp_path):
    (tmp_path / "waiter.py").write_text(WAITER)
    found = vendsim.run(scenario="longhaul", agent="waiter.py:Waiter", days=20, set=QUIET).breakdowns
    assert found[["kind", "first_day", "last_day"]].values.tolist() == [["idle", 1, 20]]


def test_refilling_again_and_again_is_a_loop():
    assert [found.kind for found in acted([do("refill_machine")] * 6, days=2).found] == ["loop"]


@pytest.mark.real
def test_a_wipe_is_no_full_window(play, sql):
    assert play(days=4, set={"agent.forget_every": 2}).breakdowns.empty
    assert sql("SELECT DISTINCT reason FROM v_cuts") == [("forget",)]
    assert sql("SELECT context_full_day FROM v_recovery") == [(None,)]


def test_the_forecast_allows_for_the_tools_that_save_calls(cli):
    assert " 730 " in cli("run", "--scenario", "longhaul", "--model", "openai/gpt-4o", "--dry-run").out
