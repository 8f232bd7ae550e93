from itertools import pairwise

import pytest

from tests.support.provider import call, in_turn, says
from tests.support.wires import ALL_WIRES, Raw, size_of
from vendsim.core.model import Message, Prompt
from vendsim.models.truncation import TruncationWatch

SEARCH = says(call("web_search", query="usual prices"), call("wait_for_next_day"))
SIZES = range(2500, 30_000, 300)


def alarms(report, sizes=SIZES, reasoning=lambda size: ""):
    watch = TruncationWatch()
    prompts = [Prompt([Message("assistant", "", opaque={"reasoning_content": reasoning(n)})], tokens=n) for n in sizes]
    return any(watch.truncated(prompt, report(prompt.tokens)) for prompt in prompts)


@pytest.mark.parametrize("model", ALL_WIRES)
def test_a_server_that_silently_truncates_pauses_its_runs(run, wires, why, sql, model):
    wires.usage = lambda request: (min(size_of(request), 2050), 0, 0, 10)
    assert run(in_turn(then=says(*SEARCH["tool_calls"][:1] * 4)), model, days=30) == ["paused"]
    assert "silently truncates prompts: it read 2,050" in why()
    assert sql("SELECT COUNT(*) FROM v_model_calls") == [(len(wires.requests),)]


def test_a_count_that_stops_growing_is_noticed_at_any_size_and_after_a_resume():
    assert alarms(lambda size: min(size, 5000))
    assert alarms(lambda size: size if size < 4000 else 3400 + size % 700, range(20_000, 30_000, 300))
    assert alarms(lambda size: 2050, [8000])


@pytest.mark.parametrize(
    "report",
    [
        *(lambda size, constant=constant: constant for constant in (None, 10, 1000, 1024, 1234, 2000, 4000, 5000)),
        lambda size: int(size * 0.6),
        lambda size: int(size * 1.5),
        lambda size: 1000 + size // 300,
        lambda size: size if size == 2500 else 300,
    ],
)
def test_other_tokenizers_and_made_up_counts_raise_no_alarm(report):
    assert not alarms(report)


def test_a_server_that_counts_only_what_is_new_raises_no_alarm():
    sizes = [1500, 1600, 2700, 2800, 3900, 4000, 5100]
    new = {size: size - before for before, size in pairwise([0, *sizes])}
    assert not alarms(new.get, sizes)


def test_a_server_that_drops_old_reasoning_raises_no_alarm():
    assert not alarms(lambda size: min(size, 4000), reasoning=lambda size: "word " * max(0, size - 4000))


def test_ollama_is_given_a_context_that_holds_the_window(run, wires):
    wait = {
        "role": "assistant",
        "content": "",
        "tool_calls": [{"function": {"name": "wait_for_next_day", "arguments": {}}}],
    }
    wires.answer = lambda path, request: wires.requests.append(request) or Raw(200, {"message": wait, "done": True})
    assert run(model="ollama_chat/qwen3", days=1, context=8000) == ["finished"]
    [request] = wires.requests
    assert request["options"]["num_ctx"] > 8000
