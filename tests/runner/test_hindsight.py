import json

import vendsim
from tests.support.shop import HARBOR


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
