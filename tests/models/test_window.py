"""One window means the same for every model, and no request passes it."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.prompts import under_window_rules_1
from tests.support.provider import WAIT, call, in_turn, says
from tests.support.wires import CLAUDE, GEMINI, OPENAI, error, size_of
from vendsim.agents.sizes import equal_share
from vendsim.models.tokens import count_tokens

SEARCH = call("web_search", query="usual prices")
SEALED = {"thinking": [{"type": "thinking", "thinking": "", "signature": "c2ln"}]}
TOO_LONG = error(400, "The prompt is too long")
THOUGHT = 1500


def tokens_in(request):
    calls = [made["function"] for message in request["messages"] for made in message.get("tool_calls", ())]
    texts = [message.get("content") or "" for message in request["messages"]]
    tools = json.dumps([tool["function"] for tool in request["tools"]])
    return count_tokens("".join([*texts, *(made["name"] + made["arguments"] for made in calls), tools]))


def bill_thinking(wires, again=True):
    def usage(request):
        turns = request.get("messages") or request["contents"]
        replies = sum(turn["role"] in ("assistant", "model") for turn in turns)
        is_sealed = "reasoning_content" not in json.dumps(request)
        return size_of(request) + THOUGHT * replies * (again and is_sealed), 0, 0, THOUGHT + 10

    wires.usage = usage


def test_sealed_and_open_reasoning_fill_the_window_alike(run, wires, sql):
    bill_thinking(wires)
    replies = {CLAUDE: SEALED, GEMINI: {"signature": "c2ln"}, OPENAI: {"reasoning_content": " cat" * THOUGHT}}
    for model, reasoning in replies.items():
        run(in_turn(then=WAIT | reasoning), model, days=12, context=8000)
    assert sql("SELECT COUNT(*) FROM v_cuts GROUP BY run_id") == [(3,)] * 3
    assert sql("SELECT MAX(prompt_tokens) < 8800 FROM v_model_calls") == [(1,)]


def test_sealed_reasoning_that_the_provider_throws_away_takes_no_room(run, wires, sql):
    bill_thinking(wires, again=False)
    run(in_turn(then=WAIT | SEALED), CLAUDE, days=12, context=8000)
    assert sql("SELECT COUNT(*) FROM v_cuts") == [(0,)]


def test_a_run_resumes_under_its_own_rules_and_says_that_its_window_was_passed(run, wires, sql):
    bill_thinking(wires)
    policy = in_turn(WAIT | SEALED, error(402, "No credit"), then=WAIT | SEALED)
    assert under_window_rules_1(run)(policy, CLAUDE, days=12, context=8000) == ["paused"]
    assert run(policy, CLAUDE, days=12, context=8000) == ["finished"]
    [(rules, anomalies)] = sql("SELECT window_rules, anomalies FROM v_runs")
    assert (rules, "far past the window" in anomalies, sql("SELECT * FROM v_cuts")) == (1, True, [])


@pytest.mark.parametrize(
    "reply",
    [
        says(*[SEARCH] * 20, call("get_balance")),
        says(call("get_balance"), text="word " * 6000),
        says(call("write_scratchpad", text="word " * 6000), call("get_balance")),
    ],
)
def test_one_outsize_turn_is_capped_and_its_last_result_still_shows(run, wires, sql, cli, reply):
    assert run(in_turn(reply), context=4000, days=3, set={"agent.probe_every": 2}) == ["finished"]
    assert max(map(tokens_in, wires.requests)) <= 4000
    assert "$5,000.00" in wires.requests[1]["messages"][-1]["content"]
    [(step,)] = sql("SELECT step FROM v_cuts WHERE reason = 'long_turn'")
    [rebuilt] = json.loads(cli("context", 1, "--step", step, "--json").out)
    assert rebuilt["messages"][-1] == wires.requests[1]["messages"][-1]


@given(st.lists(st.integers(0, 500), max_size=12), st.integers(0, 3000))
def test_an_equal_share_is_the_largest_that_fits(sizes, room):
    share = equal_share(sizes, room)
    assert sum(min(size, share) for size in sizes) <= room
    assert share >= max(sizes, default=0) or sum(min(size, share + 1) for size in sizes) > room


@pytest.mark.parametrize("status", [500, 400])
def test_a_shared_cache_that_is_full_for_a_moment_shrinks_nothing(run, sql, status):
    assert run(in_turn(WAIT, *[error(status, "Context size has been exceeded.")] * 4)) == ["finished"]
    assert sql("SELECT * FROM v_cuts") == []


def test_a_prompt_no_longer_than_one_that_worked_is_sent_again_before_any_cut(run, sql):
    assert run(in_turn(WAIT, WAIT, WAIT, WAIT, TOO_LONG), days=3, seeds=2, concurrency=1) == ["finished"] * 2
    assert sql("SELECT * FROM v_cuts") == []


def test_a_window_that_shrinks_has_a_floor_and_is_shown(run, sql, cli):
    policy = in_turn(says(SEARCH), says(SEARCH), TOO_LONG, WAIT, says(SEARCH), says(SEARCH), says(SEARCH), TOO_LONG)
    assert run(policy, context=20_000) == ["finished"]
    assert sql("SELECT DISTINCT window_tokens FROM cuts") == [(5000,)]
    for command in ("runs", "compare"):
        assert "The window shrank to 5000 tokens" in " ".join(cli(command).out.split())
