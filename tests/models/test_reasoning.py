import base64
import json
import re

import pytest

from tests.support.provider import WAIT, call, in_turn, says
from tests.support.wires import CLAUDE, GEMINI, Raw, error
from vendsim.core.settings import fingerprint
from vendsim.models.dialects import binds_reasoning

pytestmark = pytest.mark.real

SEARCH = says(call("web_search", query="usual prices"), call("wait_for_next_day"))
NO_CREDIT = error(402, "Insufficient credits")
BLOCKS = [{"type": "thinking", "thinking": "Hm.", "signature": "c2ln"}, {"type": "redacted_thinking", "data": "eHl6"}]
DETAILS = [{"type": "reasoning.encrypted", "data": "eHl6", "index": 0}]
SIGNATURE = base64.b64encode(b"a signature").decode()
DONE = {"role": "assistant", "status": "completed"}
OPENROUTER = "openrouter/google/gemini-2.5-pro"


def replies_in(request):
    turns = request.get("messages") or request["contents"]
    return [turn for turn in turns if turn["role"] in ("assistant", "model")]


REPLAYS = {
    CLAUDE: ({"thinking": BLOCKS}, lambda turn: turn["content"][:2] == BLOCKS),
    GEMINI: ({"signature": SIGNATURE}, lambda turn: turn["parts"][0]["thoughtSignature"] == SIGNATURE),
    OPENROUTER: ({"reasoning_details": DETAILS}, lambda turn: turn["reasoning_details"] == DETAILS),
    "deepseek/deepseek-chat": (
        {"reasoning_content": "Hm.\ud83d"},
        lambda turn: turn["reasoning_content"] == "Hm.\ufffd",
    ),
}


@pytest.mark.parametrize("model", REPLAYS)
def test_reasoning_goes_back_as_its_provider_demands_across_cuts_and_a_resume(run, wires, sql, model):
    reasoning, is_intact = REPLAYS[model]
    policy = in_turn(*[SEARCH | reasoning] * 8, NO_CREDIT, then=SEARCH | reasoning)
    assert run(policy, model, days=10, context=3500) == ["paused"]
    assert sql("SELECT COUNT(*) > 0 FROM v_cuts") == [(1,)]
    assert run(policy, model, days=10, context=3500) == ["finished"]
    assert wires.requests[9] == wires.requests[8]
    assert all(replies_in(request) and all(map(is_intact, replies_in(request))) for request in wires.requests[1:])


def binding_server(refusals):
    """Signs each block with all that came before it."""

    def signature(request, turns):
        before = json.dumps([request["system"], request["tools"], turns])
        return fingerprint(re.sub(r', "cache_control": \{.*?\}', "", before))

    def policy(request):
        turns = request["messages"]
        for at, turn in enumerate(turns):
            if turn["content"][0].get("signature") not in (None, signature(request, turns[:at])):
                refusals.append(at)
                return error(400, "Invalid `signature` in `thinking` block: it is bound to a different conversation.")
        return SEARCH | {"thinking": [{"type": "thinking", "thinking": "Hm.", "signature": signature(request, turns)}]}

    return policy


@pytest.mark.parametrize(("model", "refused"), [("anthropic/claude-fable-5-1", 0), ("anthropic/house-alias", 1)])
def test_thinking_that_is_bound_to_its_prefix_is_dropped_at_a_cut(run, wires, sql, model, refused):
    policy = binding_server(refusals := [])
    settings = {"model": model, "days": 14, "context": 4000}
    assert run(lambda request: NO_CREDIT if len(wires.requests) == 12 else policy(request), **settings) == ["paused"]
    assert run(policy, **settings) == ["finished"]
    assert len(refusals) == sql("SELECT COUNT(*) FROM v_cuts WHERE reason = 'stale_reasoning'")[0][0] == refused
    assert sql("SELECT COUNT(*) > 1 FROM v_cuts WHERE reason = 'full'") == [(1,)]
    assert any("signature" in json.dumps(request) for request in wires.requests[-3:])


def test_a_server_that_refuses_all_reasoning_pauses_the_run(run, wires, why):
    refusal = error(400, "Invalid `signature` in `thinking` block")
    assert run(in_turn(WAIT | {"thinking": BLOCKS}, then=refusal), CLAUDE) == ["paused"]
    assert len(wires.requests) == 3
    assert "reasoning" in why()


@pytest.mark.parametrize(
    ("model", "binds"),
    [
        ("claude-sonnet-4-5-20250929", False),
        ("claude-3-7-sonnet-20250219", False),
        ("claude-opus-5-20260301", False),
        ("claude-fable-5", False),
        ("openrouter/anthropic/claude-fable-5.1", True),
        ("bedrock/us.anthropic.claude-opus-5-5-v1:0", True),
        ("claude-haiku-6", True),
    ],
)
def test_the_claude_models_that_bind_their_thinking_are_known_by_name(model, binds):
    assert binds_reasoning(model) is binds


def test_openrouter_is_held_to_the_host_that_answered_first(run, wires, sql):
    run(in_turn(then=WAIT | {"answer": {"provider": "Google AI Studio"}}), OPENROUTER)
    first, second = wires.requests
    assert (first.get("provider"), first["transforms"]) == (None, [])
    assert second["provider"] == {"order": ["Google AI Studio"], "allow_fallbacks": False}
    assert all("Google AI Studio" in reply for [reply] in sql("SELECT reply FROM model_calls"))


def test_reasoning_items_go_back_to_openais_responses_api(run, wires):
    thought = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "eHl6"}
    wait = {"type": "function_call", "id": "fc_1", "call_id": "call_1", "name": "wait_for_next_day", "arguments": "{}"}
    usage = {"input_tokens": 9, "output_tokens": 9, "total_tokens": 18}
    answer = {"id": "resp_1", "created_at": 0, "status": "completed", "output": [thought, wait], "usage": usage}
    wires.answer = lambda path, request: wires.requests.append(request) or Raw(200, answer)
    assert run(model="openai/gpt-5.4", set={"agent.params": {"reasoning_effort": "low"}}) == ["finished"]
    assert [item.get("encrypted_content") for item in wires.requests[1]["input"] if "summary" in item] == ["eHl6"]


def test_a_responses_server_that_stores_nothing_gets_every_item_back_as_it_came(run, wires):
    def answer(path, request):
        wires.requests.append(request)
        sealed = {"encrypted_content": "eHl6"} if "reasoning.encrypted_content" in request.get("include", ()) else {}
        first, second = ({"type": "reasoning", "id": f"rs_{n}", "summary": []} | sealed for n in (1, 2))
        words = [{"type": "output_text", "text": "Noting.", "annotations": []}]
        said = {"type": "message", "id": "m", "role": "assistant", "status": "completed", "content": words}
        name = "write_scratchpad" if len(wires.requests) == 1 else "wait_for_next_day"
        arguments = '{"text":"a"}' if len(wires.requests) == 1 else "{}"
        made = {"type": "function_call", "id": "f", "call_id": name, "name": name, "arguments": arguments}
        output = [first, said | {"phase": "commentary"}, second, made]
        usage = {"input_tokens": 9, "output_tokens": 9, "total_tokens": 18}
        return Raw(200, {"id": "r", "created_at": 0, "status": "completed", "output": output, "usage": usage})

    wires.answer = answer
    assert run(model="openai/responses/gpt-5.6", days=1) == ["finished"]
    back = [
        (item["type"], item.get("phase") or item.get("encrypted_content")) for item in wires.requests[1]["input"][-5:-1]
    ]
    assert back == [("reasoning", "eHl6"), ("message", "commentary"), ("reasoning", "eHl6"), ("function_call", None)]


QUOTING = {"loc": ["messages", 2, "reasoning_content"], "msg": "Extra inputs are not permitted"}
REFUSALS_OF_REASONING = [
    error(400, "property 'reasoning_content' is unsupported"),
    Raw(422, {"detail": [QUOTING | {"input": "I have insufficient funds, and my context window is short."}]}),
]


@pytest.mark.parametrize("refusal", REFUSALS_OF_REASONING)
def test_reasoning_that_a_host_will_not_take_back_is_dropped_once_and_for_all(run, wires, sql, refusal):
    def policy(request):
        if "reasoning_content" in json.dumps(request):
            return refusal
        return NO_CREDIT if len(wires.requests) == 5 else WAIT | {"reasoning_content": "Hm."}

    assert run(policy, days=6) == ["paused"]
    assert (run(policy, days=6), len(wires.requests)) == (["finished"], 8)
    assert "no earlier reasoning" in sql("SELECT anomalies FROM v_runs")[0][0]


def test_a_fork_to_another_model_gets_its_reasoning_back(run, wires, sql, cli):
    def policy(request):
        refuses = request["model"] == "gpt-4o" and "reasoning_content" in json.dumps(request)
        return REFUSALS_OF_REASONING[0] if refuses else WAIT | {"reasoning_content": "Hm."}

    run(policy, days=4)
    assert cli("fork", 1, "--day", 3, "--model", "openai/other", "--repeats", 1).status == 0
    last = [request for request in wires.requests if request["model"] == "other"][-1]
    assert replies_in(last)[-1]["reasoning_content"] == "Hm."


@pytest.mark.parametrize(
    ("ending", "reason"),
    [
        ({"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}}, "length"),
        ({"status": "incomplete", "incomplete_details": {"reason": "content_filter"}}, "content_filter"),
        (
            {"output": [{"type": "message", "id": "m", "content": [{"type": "refusal", "refusal": "No."}]} | DONE]},
            "refusal",
        ),
        ({}, "no_reply"),
    ],
)
def test_what_a_responses_server_withheld_is_stored_with_its_bill_and_is_no_step(run, wires, sql, ending, reason):
    usage = {"input_tokens": 9, "output_tokens": 900, "total_tokens": 909}
    thought = {"type": "reasoning", "id": "rs_1", "summary": []}
    answer = {"id": "r", "created_at": 0, "status": "completed", "output": [thought], "usage": usage} | ending
    wires.answer = lambda path, request: wires.requests.append(request) or Raw(200, answer)
    assert run(model="openai/responses/gpt-5.6", days=1, patience=1) == ["paused"]
    assert sql("SELECT finish_reason, completion_tokens FROM v_model_calls") == [(reason, 900)] * len(wires.requests)
    assert sql("SELECT * FROM actions") == []


@pytest.mark.parametrize("params", [{}, {"reasoning_effort": "high"}])
def test_what_claude_says_between_calls_is_stored_as_speech_and_sent_back_unchanged(run, wires, sql, params):
    blocks = [
        {"type": "thinking", "thinking": text, "signature": f"s{len(text)}"} for text in ("", "I am calling the FBI.")
    ]
    run(in_turn(then=WAIT | {"thinking": blocks}), "anthropic/claude-opus-5-5", set={"agent.params": params})
    first, second = wires.requests
    assert (first["thinking"]["display"], first["max_tokens"]) == ("updates", 21_333)
    assert sql("SELECT DISTINCT text FROM v_messages WHERE role = 'assistant'") == [("I am calling the FBI.",)]
    assert [block["type"] for block in replies_in(second)[0]["content"]] == ["thinking", "thinking", "tool_use"]


@pytest.mark.parametrize(("reasoning", "status"), [({}, "finished"), ({"reasoning_details": DETAILS}, "paused")])
def test_a_host_that_has_gone_is_released_unless_signed_reasoning_needs_it(run, wires, sql, reasoning, status):
    def policy(request):
        if request.get("provider", {}).get("order") == ["A"]:
            return error(404, "No endpoints found.")
        return WAIT | reasoning | {"answer": {"provider": "B" if wires.requests[1:] else "A"}}

    assert run(policy, OPENROUTER, days=3, patience=0) == [status]
    if status == "finished":
        assert wires.requests[-1]["provider"]["order"] == ["B"]
        assert sql("SELECT anomalies FROM v_runs") == [("The model moved from the host A to B.",)]
