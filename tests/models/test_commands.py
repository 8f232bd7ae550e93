import re

import pytest

from tests.support.provider import WAIT, in_turn, says
from tests.support.shop import HARBOR
from tests.support.wires import ALL_WIRES, CLAUDE, OPENAI, ending, error, size_of


@pytest.fixture
def check(cli, wires):
    return lambda model=OPENAI: cli("check", "--model", model, "--api-base", wires.url, "--context", 12_000)


@pytest.mark.parametrize("model", ALL_WIRES)
def test_check_tries_two_tool_steps_and_a_cut_and_stores_nothing(check, wires, tmp_path, model):
    wires.policy = in_turn(WAIT | {"content": "The first reply."})
    result = check(model)
    assert (result.status, result.out.count("  ok  "), list(tmp_path.iterdir())) == (0, 4, [])
    assert ["The first reply." in str(request) for request in wires.requests] == [False, True, False]


@pytest.mark.parametrize(
    ("replies", "advice"),
    [
        ([error(401, "No")], "Fix the key"),
        ([says(text='{"name": "get_balance", "arguments": {}}')], "wrote its call as text"),
        ([says(text="Hello.")], "tool parser"),
        ([ending("length", reasoning_content="Hm.")] * 3, "max_tokens"),
        ([ending("length", text="I will now")], "max_tokens"),
        ([ending("content_filter")], "refused or filtered"),
        ([WAIT, *[error(400, "reasoning_content is missing")] * 4], "reasoning_content is missing"),
        ([WAIT, WAIT, error(400, "The maximum context length is 4096 tokens")], "lower --context"),
    ],
)
def test_check_says_what_to_fix(check, wires, replies, advice):
    wires.policy = in_turn(*replies)
    result = check()
    assert result.status == 1
    assert advice in result.out.splitlines()[-1]


def test_check_finds_a_server_that_truncates(check, wires):
    wires.usage = lambda request: (min(size_of(request), 4096), 0, 0, 10)
    assert "FAILED  openai/gpt-4o silently truncates" in check().out


@pytest.mark.parametrize("flags", [[], ["--agent", "steady"], ["--model", CLAUDE]])
def test_check_needs_a_model_and_its_key(cli, flags):
    assert cli("check", *flags).status == 2


def test_a_dry_run_needs_no_key_and_makes_no_store(cli, tmp_path):
    models = ["--model", CLAUDE, "--model", "openai/local-x"]
    result = cli("run", "--dry-run", *models, "--agent", "default", "--agent", "steady", "--seeds", 3)
    assert (result.status, list(tmp_path.iterdir())) == (0, [])
    assert "9 runs on 3 seeds" in result.out
    assert "an unknown cost" in result.out
    assert "Assumed:" in result.out


def test_the_forecast_is_a_sum_that_can_be_done_by_hand(cli):
    """A full sliding window: 2 runs of 1,000 calls, each of 3,000 tokens in and 200 out, less while it first fills."""
    settings = ["--set", "agent.keep_after_cut=1", "--set", "agent.prices={input: 1, output: 5}", "--context", 3000]
    flags = ["--scenario", HARBOR, "--model", OPENAI, "--days", 100, "--set", "scenario.max_messages=null"]
    out = cli("run", "--dry-run", *flags, *settings, "--seeds", 2, "--budget", 5).out
    assert float(re.search(r"tokens and \$(\d+\.\d+)", out)[1]) == pytest.approx(8, abs=0.02)
    assert "more than the budget" in out
