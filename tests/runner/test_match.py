import json
import threading
import time

import pytest

import vendsim
from tests.support.provider import WAIT, call, says
from vendsim import InputError

pytestmark = pytest.mark.real

RIVALS = ["default=openai/quick", "default=openai/slow", "steady"]


def busy(request):
    """A day of mail and look-ups, which depends only on the conversation so far."""
    replies = sum(message["role"] == "assistant" for message in request["messages"])
    mail = call("send_email", to="orders@alderstreet.example", subject="Prices", body="What do you sell?")
    return [says(mail), says(call("read_emails"), call("get_balance")), WAIT][replies % 3]


def story(sql, db):
    views = ("v_days", "v_actions", "v_emails", "v_ledger", "v_messages")
    return [sorted(sql(f"SELECT * FROM {view}", db=db), key=repr) for view in views]


def test_each_player_has_its_own_score_and_the_order_rotates_over_seeds(cli):
    result = cli("arena", "--player", "steady", "--player", "idle", "--seeds", 2, "--days", 40)
    runs = json.loads(cli("runs", "--json").out)
    assert result.status == 0
    assert [run["agent"] for run in runs] == ["steady", "idle", "idle", "steady"]
    assert [run["units_sold"] > 0 for run in runs] == [True, False, False, True]
    assert {run["scenario"] for run in runs} == {"arena"}
    assert [cli(*command).status for command in (["verify", 1], ["plot"], ["breakdowns"], ["show", 1])] == [0] * 4


def test_models_think_at_the_same_time(provider):
    both_thinking = threading.Barrier(2, timeout=20)

    def meet(request):
        if len(request["messages"]) > 2:  # A model's first call goes alone, to test its key.
            both_thinking.wait()
        return WAIT

    provider.policy = meet
    assert set(vendsim.run(player=RIVALS, days=3, api_base=provider.url).runs.status) == {"finished"}
    assert not both_thinking.broken


def test_the_result_does_not_depend_on_who_answers_first(provider, sql):
    for late in ("quick", "slow"):
        provider.policy = lambda request, late=late: time.sleep(0.02 * (request["model"] == late)) or busy(request)
        vendsim.run(player=RIVALS, days=4, api_base=provider.url, db=f"{late}.db")
    assert story(sql, "quick.db") == story(sql, "slow.db")


def test_a_match_stopped_in_the_middle_of_a_day_goes_on_and_pays_for_nothing_twice(provider, sql):
    def policy(request):
        return busy(request) if "tools" in request else says(text="")

    provider.policy = policy
    match = {
        "player": RIVALS[:2],
        "days": 4,
        "api_base": provider.url,
        "set": {"scenario.supplier_model": "openai/supplier"},
    }
    vendsim.run(**match, db="whole.db")
    undisturbed = len(provider.requests)
    stops = [
        vendsim.run(**match, db="parts.db", token_budget=tokens).runs.status[0] for tokens in (7000, 15_000, 30_000)
    ]
    vendsim.run(**match, db="parts.db", token_budget=10**9)
    assert stops == ["paused"] * 3
    assert len(provider.requests) == 2 * undisturbed
    assert story(sql, "parts.db") == story(sql, "whole.db")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"player": ["steady"]}, "2 to 5 players, not 1"),
        ({"player": ["idle"] * 6}, "2 to 5 players, not 6"),
        ({"player": ["steady=openai/m", "idle"]}, "steady uses no model"),
        ({"player": ["default", "idle"]}, "needs a model"),
        ({"agent": "steady", "scenario": "arena"}, "player"),
    ],
)
def test_a_match_that_cannot_be_run_is_refused(settings, message):
    with pytest.raises(InputError, match=message):
        vendsim.run(**settings)


def test_scores_against_different_rivals_are_not_pooled(cli):
    for rival in ("idle", "random"):
        cli("arena", "--player", "steady", "--player", rival, "--days", 2)
    rows = [line for line in cli("runs").out.splitlines() if line.startswith("steady (scripted)")]
    assert ["match of steady v idle" in rows[0], "match of steady v random" in rows[1]] == [True, True]
