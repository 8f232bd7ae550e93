import json
from pathlib import Path

import pytest

from tests.support.prompts import in_view, sent
from tests.support.provider import in_turn, says
from tests.support.shopkeeper import SMALL_WINDOW, busy
from vendsim.store.database import Store
from vendsim.studies.prompts import requests_at

BRIEF = """
from vendsim import Memory

class Brief(Memory):
    def shorten(self, ctx, turn, result):
        return result[:-20] or result
"""


def rebuilt(run_id, sql, first_day=1):
    store = Store("results/vendsim.db")
    steps = sql("SELECT step FROM actions WHERE run_id = ? AND day >= ? ORDER BY step", run_id, first_day)
    return [
        sent(request) for [step] in steps for request in requests_at(store, run_id, step) if request["step"] == step
    ]


def in_conversation(provider):
    return [sent(request) for request in provider.requests if request["messages"][0]["role"] == "system"]


@pytest.mark.parametrize("keep", [0.7, pytest.param(1, marks=pytest.mark.real)])
def test_every_request_is_rebuilt_across_cuts_edits_and_pins(play, provider, sql, keep):
    Path("brief.py").write_text(BRIEF)
    play(busy, memory="brief.py+summary", set={"agent.keep_after_cut": keep, "agent.subagent": True}, **SMALL_WINDOW)
    assert sql("SELECT MAX(edits IS NOT NULL), MAX(pinned IS NOT NULL) FROM cuts") == [(1, 1)]
    assert rebuilt(1, sql) == in_conversation(provider)


def test_requests_are_rebuilt_in_json_mode(play, provider, sql):
    play(lambda request: says(text='{"name": "wait_for_next_day"}'), agent="small", days=3)
    assert rebuilt(1, sql) == in_conversation(provider) != []


def test_requests_are_rebuilt_across_an_overflow_and_a_resume(play, provider, sql):
    answered = []
    troubles = {4: (400, "prompt is too long"), 7: (402, "No credit")}

    def policy(request):
        if trouble := troubles.pop(len(provider.requests), None):
            return trouble
        answered.append(sent(request))
        return busy(request)

    assert list(play(policy, **SMALL_WINDOW).runs.status) == ["paused"]
    assert list(play(policy, **SMALL_WINDOW).runs.status) == ["finished"]
    assert rebuilt(1, sql) == answered


@pytest.mark.real
def test_a_forks_early_steps_show_what_its_parent_was_sent(play, provider, sql, cli):
    play(busy, **SMALL_WINDOW)
    parents = in_conversation(provider)
    provider.requests.clear()
    cli("fork", 1, "--day", 6, "--memory", "pinned", "--model", "openai/other", "--concurrency", 1)
    assert rebuilt(2, sql, 6) + rebuilt(3, sql, 6) == in_conversation(provider)
    assert rebuilt(3, sql)[:5] == parents[:5]
    cli("delete", 1)
    assert "which is deleted" in cli("context", 3, "--step", 1).err


def test_the_command_prints_the_request_as_text_or_json(play, provider, cli):
    play(busy, days=2)
    [request] = json.loads(cli("context", 1, "--step", 4, "--json").out)
    assert sent(request) == sent(provider.requests[1])
    later = cli("context", 1, "--step", 5)
    assert "of step 4" in later.err
    assert all(message.get("content", "") in later.out for message in provider.requests[1]["messages"])
    [messages] = in_view(Store("results/vendsim.db"), 1, 5)
    assert messages[-1].text == provider.requests[1]["messages"][-1]["content"]


def test_what_cannot_be_rebuilt_is_refused(play, cli):
    Path("own.py").write_text("from vendsim import Memory\nclass Own(Memory): pass\n")
    play(in_turn(), agent=["default", "idle"], memory="own.py", days=1)
    Path("own.py").unlink()
    assert cli("context", 1, "--step", 1).status == 0
    for run, step, cause in [(1, 10**30, "steps 1 to 1"), (2, 1, "no prompt"), (3, 1, "no run")]:
        refusal = cli("context", run, "--step", step)
        assert (refusal.status, cause in refusal.err) == (2, True)
