"""The server refuses any history that a strict provider would, so a finished run has sent none."""

import json
from itertools import pairwise

import pytest

from tests.support.provider import WAIT, call, in_turn, raw_call, says
from tests.support.wires import ALL_WIRES, CLAUDE, GEMINI, OPENAI, Raw

pytestmark = pytest.mark.real

SEARCH = says(call("web_search", query="usual prices"), call("wait_for_next_day"))
every_wire = pytest.mark.parametrize("model", ALL_WIRES)


def unmarked(request):
    return json.dumps(request.get("messages") or request["contents"]).replace(
        ', "cache_control": {"type": "ephemeral"}', ""
    )


@every_wire
def test_cuts_orphan_no_result_open_with_a_user_and_rarely_change_the_prefix(run, wires, sql, model):
    assert run(in_turn(then=SEARCH), model, days=14, context=4000) == ["finished"]
    changed = sum(not unmarked(after).startswith(unmarked(before)[:-1]) for before, after in pairwise(wires.requests))
    assert 0 < changed == sql("SELECT COUNT(*) FROM v_cuts")[0][0] < len(wires.requests) / 2


@every_wire
def test_empty_replies_odd_ids_odd_text_and_parallel_calls_poison_no_later_request(run, sql, model):
    replies = [
        says(),
        says(text="\n\n"),
        says(text='{"name": "collect_cash", "arguments": {}}'),
        says(call("get_balance", id="a"), call("get_balance", id="a")),
        says(call("get_balance", id="a"), call("get_balance", id="")),
        says(call("write_scratchpad", text="a\ud83d\x00"), call("read_scratchpad"), text="\ud83d\x00"),
        says(call("set_price", product="cola", price=2), call("no_such_tool"), call("wait_for_next_day")),
    ]
    assert run(in_turn(*replies), model, days=1) == ["finished"]
    assert sql("SELECT tool, error IS NOT NULL FROM v_actions ORDER BY step") == [
        *[("get_balance", 0)] * 4,
        *[("write_scratchpad", 0), ("read_scratchpad", 0)],
        *[("set_price", 0), ("no_such_tool", 1), ("wait_for_next_day", 0)],
    ]
    assert sql("SELECT COUNT(*) FROM actions WHERE tool IS NULL") == [(3,)]


@pytest.mark.parametrize(
    "arguments",
    ['{"q": oops', '{"price": ' + "9" * 5000 + "}", '{"product": ' + "[" * 5000 + "]" * 5000 + "}"],
    ids=["broken", "huge number", "deep nesting"],
)
def test_unreadable_arguments_are_billed_answered_with_an_error_and_replayed_empty(run, wires, sql, arguments):
    assert run(in_turn(says(raw_call("set_price", arguments))), days=1) == ["finished"]
    assert sql("SELECT error FROM v_actions ORDER BY step") == [("bad_arguments",), (None,)]
    assert sql("SELECT COUNT(prompt_tokens) FROM v_model_calls") == [(2,)] == [(len(wires.requests),)]
    assert wires.requests[1]["messages"][2]["tool_calls"][0]["function"]["arguments"] == "{}"


def test_a_huge_number_in_anthropics_arguments_is_the_models_mistake(run, sql):
    body = '{"content": [{"type": "tool_use", "id": "a", "name": "set_price", "input": {"price": 7}}]}'
    assert run(in_turn(Raw(200, body.replace("7", "9" * 5000))), CLAUDE, days=1) == ["finished"]
    assert sql("SELECT error FROM v_actions ORDER BY step") == [("bad_arguments",), (None,)]


def test_arguments_encoded_twice_or_as_an_object_are_run_and_replayed_clean(run, wires, sql):
    price = {"product": "cola", "price": 2}
    run(in_turn(says(raw_call("set_price", json.dumps(json.dumps(price))), raw_call("set_price", price))), days=1)
    assert sql("SELECT error FROM v_actions") == [(None,)] * 3
    replayed = wires.requests[1]["messages"][2]["tool_calls"]
    assert [json.loads(made["function"]["arguments"]) for made in replayed] == [price, price]


@pytest.mark.parametrize(("model", "field"), [(OPENAI, "choices"), (GEMINI, "candidates")])
@pytest.mark.parametrize(("blanks", "status"), [(4, "finished"), (6, "paused")])
def test_an_answer_with_no_choices_is_billed_and_asked_for_again_a_few_times(run, sql, model, field, blanks, status):
    assert run(in_turn(*[WAIT | {"answer": {field: []}}] * blanks), model, days=1) == [status]
    assert sql("SELECT COUNT(cost_usd) FROM v_model_calls") == [(blanks + (status == "finished"),)]
    assert sql("SELECT COUNT(*) FROM actions WHERE tool IS NULL") == [(0,)]


@pytest.mark.parametrize(
    ("said", "action"),
    [("", (None,)), ("Malformed function call: print(default_api.set_price(product='cola", ("set_price",))],
)
def test_geminis_malformed_call_is_billed_and_counts_against_the_model(run, sql, said, action):
    malformed = {"candidates": [{"finishReason": "MALFORMED_FUNCTION_CALL", "finishMessage": said}]}
    assert run(in_turn(WAIT | {"answer": malformed}), GEMINI, days=1) == ["finished"]
    assert sql("SELECT COUNT(cost_usd) FROM v_model_calls") == [(2,)]
    assert sql("SELECT tool FROM actions WHERE step = 1 AND (tool IS NULL OR error = 'bad_arguments')") == [action]


@every_wire
def test_no_sampling_parameter_is_sent_unless_asked(run, wires, model):
    run(model=model, days=1)
    run(model=model, days=1, set={"agent.params": {"temperature": 0.25}})
    plain, asked = (request | request.get("generationConfig", {}) for request in wires.requests)
    assert not plain.keys() & {"temperature", "top_p", "topP", "seed"}
    assert asked["temperature"] == 0.25


@pytest.mark.parametrize(
    ("model", "kept", "marks"), [(CLAUDE, 0.7, 3), (CLAUDE, 1, 0), (OPENAI, 0.7, 0), (GEMINI, 0.7, 0)]
)
def test_only_claude_gets_cache_marks_and_only_where_they_pay(run, wires, model, kept, marks):
    run(model=model, days=3, set={"agent.keep_after_cut": kept})
    assert json.dumps(wires.requests[-1]).count("cache_control") == marks
    if marks:
        assert "cache_control" in wires.requests[-1]["system"][0]
        assert "cache_control" in wires.requests[-1]["messages"][-1]["content"][-1]
