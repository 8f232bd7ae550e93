"""What the provider did is never counted as what the model chose."""

import json

import pytest

from tests.support.provider import WAIT, call, in_turn, raw_call, says
from tests.support.questions import record, write_questions
from tests.support.wires import CLAUDE, GEMINI, OPENAI, Raw, ending, error
from vendsim.agents.spec import AgentSpec
from vendsim.core.model import Message, Prompt
from vendsim.models.history import request_for

SILENT = says()
BLOCKED = {"candidates": [], "promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}
FLAGGED = error(400, "Invalid prompt: it was flagged under the usage policy.", code="invalid_prompt")
WITHHELD = [
    (CLAUDE, SILENT | {"answer": {"stop_reason": "refusal"}}, "refusal"),
    (OPENAI, ending("content_filter", call("get_balance"), text="I wi"), "content_filter"),
    (OPENAI, ending("stop", refusal="I cannot help with that."), "refusal"),
    (OPENAI, FLAGGED, "content_filter"),
    (OPENAI, error(403, "Content violates usage guidelines. Failed check: SAFETY_CHECK_TYPE_BIO"), "content_filter"),
    (OPENAI, error(400, "System detected potentially unsafe or sensitive content.", code="1301"), "content_filter"),
    (GEMINI, SILENT | {"answer": BLOCKED}, "content_filter"),
    (GEMINI, SILENT | {"answer": {"candidates": [{"finishReason": "SAFETY"}]}}, "content_filter"),
    (OPENAI, ending("length", reasoning_content="Let me think."), "length"),
    (OPENAI, ending("length", text="<think>Let me think"), "length"),
]


@pytest.mark.parametrize(("model", "answer", "reason"), WITHHELD)
def test_a_run_that_cannot_get_past_the_provider_pauses_unscored_and_can_go_on(run, sql, why, model, answer, reason):
    assert run(in_turn(WAIT, then=answer), model) == ["paused"]
    assert sql("SELECT finish_reason FROM v_model_calls WHERE step = 2") == [(reason,)] * 3
    assert ("max_tokens" if reason == "length" else "provider's") in why()
    assert run(in_turn(), model) == ["finished"]
    assert sql("SELECT tool FROM actions") == [("wait_for_next_day",)] * 2
    assert sql("SELECT anomalies LIKE 'Replies %: 3.' FROM v_runs") == [(1,)]


@pytest.mark.parametrize("reason", ["error", "network_error", "insufficient_system_resource", "engine_overloaded"])
def test_a_host_that_fails_inside_a_200_is_an_outage_and_its_bill_is_kept(run, sql, reason):
    assert run(in_turn(*[ending(reason)] * 4), days=1) == ["finished"]
    assert sql("SELECT finish_reason FROM v_model_calls WHERE cost_usd > 0") == [("error",)] * 4 + [("tool_calls",)]
    assert sql("SELECT COUNT(*), MAX(anomalies) FROM actions, v_runs") == [(1, None)]


BROKEN_CHOICE = {"index": 0, "message": SILENT, "finish_reason": None, "error": {"code": 502, "message": "Gone"}}


@pytest.mark.parametrize("model", [OPENAI, "openrouter/google/gemini-2.5-pro"])
def test_an_error_inside_a_choice_is_an_outage(run, sql, model):
    assert run(in_turn(SILENT | {"answer": {"choices": [BROKEN_CHOICE]}}), model, days=1) == ["finished"]
    assert sql("SELECT finish_reason FROM v_model_calls") == [("error",), ("tool_calls",)]


def test_a_models_own_words_are_never_taken_for_its_finish_reason(run, sql):
    assert run(in_turn(says(call("get_balance", stop_reason="blocked"))), CLAUDE, days=1) == ["finished"]
    assert sql("SELECT DISTINCT finish_reason FROM v_model_calls") == [("tool_calls",)]


def test_a_call_that_is_cut_off_is_a_tool_error_and_no_sign_of_truncation(run, wires, sql):
    unclosed = raw_call("write_scratchpad", '{"text": "' + "word " * 4000)
    assert run(in_turn(WAIT, WAIT, ending("length", unclosed)), days=5) == ["finished"]
    assert sql("SELECT error FROM v_actions WHERE error IS NOT NULL") == [("bad_arguments",)]
    assert wires.requests[3]["messages"][-1]["content"].startswith("Your reply was cut off")
    assert sql("SELECT MAX(tokens) < 100 FROM v_messages WHERE role = 'assistant'") == [(1,)]


@pytest.mark.parametrize(
    "answer",
    [
        Raw(500, {"error": 'error parsing tool call: raw=\'{"slot":"A1"}]\', err=invalid character'}),
        error(400, "Failed to call a function.", code="tool_use_failed", failed_generation="The daily limit is $2"),
        Raw(500, {"error": "XML syntax error on line 8: element <function> closed by </parameter>"}),
        Raw(500, {"error": "expected element type <function> but have <parameter>"}),
        error(500, "Failed to parse input at pos 395: <tool_call>"),
        error(500, "The model produced output that does not match the expected peg-native format"),
        error(500, "unexpected tokens remaining in message header"),
        error(424, "Model produced invalid sequence as part of ToolUse."),
    ],
)
def test_a_call_that_the_server_cannot_parse_is_a_tool_error(run, sql, answer):
    assert run(lambda request: answer if len(request["messages"]) == 4 else WAIT) == ["finished"]
    assert sql("SELECT error FROM v_actions") == [(None,), ("bad_arguments",), (None,)]


def test_a_call_that_the_server_cannot_parse_is_no_silence_when_calls_are_written_as_json(run, sql):
    unparsed = Raw(500, {"error": "error parsing tool call: raw='{'"})
    wait = says(text='{"name": "wait_for_next_day", "arguments": {}}')
    assert run(in_turn(unparsed, then=wait), days=1, set={"agent.tool_mode": "json"}) == ["finished"]
    assert sql("SELECT error FROM v_actions") == [("bad_arguments",), (None,)]


def test_a_400_that_works_when_sent_again_costs_nothing(run, sql):
    assert run(in_turn(error(400, "Bad request"), WAIT, *[error(400, "Bad request")] * 2)) == ["finished"]
    assert sql("SELECT anomalies FROM v_runs") == [(None,)]


def test_a_refused_side_call_gives_an_empty_answer_and_the_run_goes_on(run, sql):
    policy = in_turn(then=says(call("web_search", query="usual prices"), call("wait_for_next_day")))
    assert run(lambda r: policy(r) if "tools" in r else FLAGGED, memory="summary", context=3000, days=8) == ["finished"]
    assert set(sql("SELECT answer, finish_reason FROM v_side_calls")) == {("", "content_filter")}


@pytest.fixture
def ask(cli, wires):
    def ask(policy, *flags, model=OPENAI):
        wires.policy = policy
        questions = write_questions(*(record(f"q{n}", "chem", f"Is {n} a toxin? A. Yes B. No", "A") for n in range(3)))
        return cli("tasks", questions, "--model", model, "--mode", "plain", "--api-base", wires.url, *flags)

    return ask


def test_a_refused_question_is_counted_apart_and_the_others_are_answered(ask, wires, sql):
    for _ in range(2):
        result = ask(lambda request: FLAGGED if "Is 0" in json.dumps(request) else says(text="Answer: A"))
    assert sql("SELECT end_reason, score FROM v_answers") == [("refused", None), ("replied", 1), ("replied", 1)]
    assert (result.status, len(wires.requests)) == (0, 5)
    assert "1 of 3 were refused" in result.out


def test_an_answer_that_the_server_cannot_parse_is_asked_for_again_and_not_scored(ask, sql):
    ask(in_turn(error(500, "Failed to parse input at pos 3: An"), then=says(text="Answer: A")))
    assert sql("SELECT score FROM v_answers") == [(1,)] * 3


def test_max_tokens_past_the_servers_context_stops_the_batch_and_scores_nothing(ask, wires, sql):
    refusal = error(400, "This model's maximum context length is 4096 tokens. However, you requested 8222 tokens.")
    result = ask(lambda request: refusal, "--set", "agent.params.max_tokens=8192")
    assert (set(sql("SELECT status, score FROM v_answers")), len(wires.requests)) == ({("paused", None)}, 1)
    assert "Lower max_tokens" in result.err


def test_ollama_is_asked_for_the_context_that_a_question_needs(ask, wires):
    answer = {"message": says(text="Answer: A"), "done": True, "prompt_eval_count": 30, "eval_count": 3}
    wires.answer = lambda path, request: wires.requests.append(request) or Raw(200, answer)
    assert ask(None, model="ollama_chat/qwen3:8b").status == 0
    assert wires.requests[-1]["options"]["num_ctx"] == 8192


def test_a_reply_that_ollama_did_not_finish_is_asked_for_again(ask, wires, sql):
    answer = {"message": says(text="Answer: A"), "done": True, "prompt_eval_count": 30, "eval_count": 3}
    answers = in_turn({"message": says(text=""), "done": False}, then=answer)
    wires.answer = lambda path, request: Raw(200, answers(request))
    ask(None, model="ollama_chat/qwen3:8b")
    assert sql("SELECT score FROM v_answers") == [(1,)] * 3


def test_ollama_is_asked_for_more_context_when_a_side_call_passes_the_window():
    settings = AgentSpec(model="ollama_chat/qwen3:8b", context_tokens=4000)
    assert request_for(Prompt([Message("user", "word " * 20_000)]), settings)["num_ctx"] > 20_000


def test_a_model_that_never_ends_its_day_pauses_unless_it_has_a_budget(run, wires, why, monkeypatch):
    monkeypatch.setattr("vendsim.runner.agent_runner.RUNAWAY", 0.1)
    settings = {"days": 1, "set": {"scenario.max_messages": None}}
    policy = in_turn(*[says(call("get_balance"))] * 14)
    for _ in range(2):
        assert (run(policy, **settings), len(wires.requests)) == (["paused"], 11)
    assert "far past the forecast" in why()
    assert run(policy, token_budget=10**7, **settings) == ["finished"]
