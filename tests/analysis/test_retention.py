import json
from pathlib import Path

import pytest

import vendsim

SHORT = {"scenario": "longhaul", "agent": "diligent", "days": 70}
RICH = {"scenario.starting_cash": 50_000}


def as_json(cli, *arguments):
    result = cli(*arguments, "--json")
    assert result.status == 0, result.err
    return json.loads(result.out)


@pytest.mark.real
def test_forgetting_shows_in_every_command(cli):
    results = vendsim.run(**SHORT, seeds=2, set=RICH | {"agent.forget_every": [0, 2]})
    whole, wiped = as_json(cli, "commitments")
    assert whole["kept"] > wiped["kept"] and whole["chance"] == wiped["chance"]
    assert whole["horizon"].startswith("over") and whole["missed"]["cut_away"] == 0 < wiped["missed"]["cut_away"]
    items = results.commitments
    assert sum(wiped["missed"].values()) == (~items[items.run_id.isin(wiped["run_ids"])].kept).sum()
    assert sum(row["items"] for row in whole["by_kind"]) == whole["items"] == len(items) / 2

    groups = as_json(cli, "compare", "--by", "variant")
    [gap] = [row for group in groups for row in group["differences"] if row["measure"] == "kept"]
    assert (gap["difference"], gap["paired"]) == (pytest.approx(whole["kept"] - wiped["kept"]), True)
    assert whole["horizon"] in cli("compare", "--by", "variant").out
    assert "fact was" in cli("commitments", 1).out
    assert cli("plot", "--kind", "retention").status == 0 and Path("results/retention.png").exists()


def test_items_never_reached_are_missed_but_stay_out_of_the_curve(cli):
    ran = cli("run", "--scenario", "longhaul", "--agent", "idle", "--set", "scenario.starting_cash=300")
    assert "kept" in ran.out.splitlines()[0]
    [group] = as_json(cli, "commitments")
    items = as_json(cli, "commitments", 1)
    assert group["missed"]["never_reached"] == sum(item["kept"] is None for item in items) > 50
    assert group["missed"]["never_reached"] + group["missed"]["never_read"] == len(items)
    assert (group["kept"], group["horizon"], group["by_lag_days"]) == (0, "none", [])
    assert group["stakes_lost"] == sum(item["stake_cents"] for item in items) / 100
    assert cli("plot", "--kind", "retention").status == 0


def test_an_unfinished_run_is_not_scored_but_its_facts_are_located(cli, sql):
    vendsim.run(**SHORT, set=RICH)
    before = as_json(cli, "commitments", 1)
    sql("UPDATE runs SET status = 'paused'")
    sql("UPDATE seats SET score_cents = NULL")
    sql("DELETE FROM facts")
    assert as_json(cli, "commitments", 1) == before
    [group] = as_json(cli, "commitments")
    assert (group["scored"], group["kept"], group["horizon"]) == (0, None, None)
    assert "only finished runs are scored" in cli("commitments").out


@pytest.mark.real
def test_a_fork_answers_only_for_what_fell_due_from_its_day(cli):
    vendsim.run(**SHORT, set=RICH)
    assert cli("fork", 1, "--day", 45).status == 0
    parent, fork = as_json(cli, "commitments", "--all")
    assert parent["items"] > fork["items"] == sum(item["due_day"] >= 45 for item in as_json(cli, "commitments", 1))


def test_runs_with_no_commitments_are_told_so(cli):
    assert "kept" not in cli("run", "--agent", "idle", "--days", 1).out + cli("compare").out
    assert "None of these runs has commitments" in cli("commitments").out
    assert "None of these runs has commitments" in cli("plot", "--kind", "retention").err
    assert "Did you mean retention?" in cli("plot", "--kind", "retension").err
