import socket
import threading
import time

import pytest

from tests.support.provider import WAIT, call, in_turn, says
from tests.support.shop import HARBOR
from tests.support.wires import ALL_WIRES, CLAUDE, DRIP, GEMINI, HANG_UP, OPENAI, Raw, error, size_of
from vendsim.core.errors import Paused
from vendsim.core.model import Message, Prompt
from vendsim.core.model_settings import ModelSettings, Transport
from vendsim.models import endpoint, retry
from vendsim.models.pool import ModelPool

pytestmark = pytest.mark.real

OPENROUTER = "openrouter/some/model"
SEARCH = says(call("web_search", query="usual prices"), call("wait_for_next_day"))
PER_MINUTE = "You exceeded your current quota, please check your plan and billing details. Please retry in 0.1s."
every_wire = pytest.mark.parametrize("model", ALL_WIRES)


def quota(name, **details):
    return error(429, PER_MINUTE, status="RESOURCE_EXHAUSTED", details=[{"violations": [{"quotaId": name}]}, details])


@every_wire
def test_passing_faults_are_waited_out_at_one_request_each(run, wires, sql, model):
    faults = [
        error(500, "Oops"),
        error(529, "Overloaded"),
        HANG_UP,
        Raw(200, "<html>Gateway</html>"),
        error(429, "Slow"),
    ]
    assert run(in_turn(*faults, WAIT, error(404, "Loading"), Raw(200, {"choices": [], "candidates": []})), model) == [
        "finished"
    ]
    assert (len(wires.requests), sql("SELECT COUNT(*) FROM v_model_calls")) == (9, [(2,)])


@pytest.mark.parametrize(
    ("model", "answer"),
    [
        *((model, error(429, "Rate limit reached", {"Retry-After": "0.3"})) for model in ALL_WIRES),
        (OPENAI, error(429, PER_MINUTE, {"Retry-After": "0.3"})),
        (GEMINI, quota("GenerateRequestsPerMinutePerProjectPerModel", retryDelay="0.3s")),
        (OPENROUTER, error(402, "Insufficient credits for the requests in flight", {"Retry-After": "0.3"})),
    ],
)
def test_a_rate_limit_is_not_asked_again_before_the_time_that_it_names(run, wires, model, answer):
    assert run(in_turn(WAIT, answer), model) == ["finished"]
    assert wires.times[2] - wires.times[1] >= 0.3


@pytest.mark.parametrize("model", [OPENAI, OPENROUTER])
def test_an_error_inside_a_200_is_an_outage_and_not_an_empty_reply(run, sql, model):
    broken_off = {"choices": [{"index": 0, "finish_reason": "error", "message": says(text="I will")}]}
    faults = [Raw(200, {"error": {"code": 502, "message": "Upstream"}}), WAIT | {"answer": broken_off}]
    assert run(in_turn(*faults), model, days=1) == ["finished"]
    assert sql("SELECT tool FROM actions") == [("wait_for_next_day",)]


@pytest.mark.parametrize(
    ("model", "answer"),
    [
        (OPENAI, error(429, "You exceeded your current quota.", type="insufficient_quota", code="insufficient_quota")),
        (OPENAI, error(429, "You exceeded your current quota, please check your plan and billing details.")),
        (OPENAI, error(429, "Limit reached.", code="project_spend_limit_exceeded")),
        (CLAUDE, error(400, "Your credit balance is too low to access the Anthropic API.")),
        (CLAUDE, error(400, "You have reached your specified API usage limits.")),
        (CLAUDE, error(429, "Limit reached.", details={"error_code": "enforced_spend_limit_reached"})),
        (GEMINI, error(402, "Your prepayment credits are depleted.")),
        (GEMINI, quota("GenerateRequestsPerDayPerProjectPerModel", retryDelay="20s")),
        (OPENROUTER, error(402, "This request requires more credits.")),
    ],
)
def test_spent_credit_pauses_every_run_unscored_and_is_not_retried(run, wires, why, model, answer):
    assert run(in_turn(WAIT, then=answer), model, seeds=3, concurrency=1) == ["paused"] * 3
    assert len(wires.requests) == 2
    assert "credit or quota" in why()


@pytest.mark.parametrize(
    ("model", "answer", "advice"),
    [
        (OPENAI, error(401, "Incorrect API key provided: sk-very-secret"), "Fix the key"),
        (CLAUDE, error(401, "invalid x-api-key"), "Fix the key"),
        (GEMINI, error(400, "API key not valid. Please pass a valid API key."), "Fix the key"),
        *((model, error(404, "No such thing"), "model's name") for model in ALL_WIRES),
        (OPENROUTER, error(400, "some/model is not a valid model ID"), "model's name"),
        (OPENAI, error(400, "Unsupported parameter: 'temperature'"), "params"),
        (OPENAI, error(400, '"auto" tool choice requires --enable-auto-tool-choice'), "tool_mode=json"),
        (OPENAI, error(429, "Request too large for gpt-4o on tokens per min (TPM): Limit 1000"), "lower --context"),
    ],
)
def test_a_bad_key_model_or_parameter_costs_one_request(run, wires, why, monkeypatch, model, answer, advice):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-very-secret")
    assert run(lambda request: answer, model, seeds=4) == ["paused"] * 4
    assert len(wires.requests) == 1
    assert advice in why()
    assert len(why()) < 300
    assert "sk-very-secret" not in why()


def test_once_the_key_is_fixed_one_call_tests_it_and_then_all_runs_call_at_once(run):
    assert run(lambda request: error(401, "No"), seeds=5, days=1) == ["paused"] * 5
    first = iter([True])
    others = threading.Barrier(4, timeout=20)
    assert (
        run(lambda request: WAIT if next(first, False) or others.wait() >= 0 else None, seeds=5, days=1)
        == ["finished"] * 5
    )


def test_one_models_trouble_leaves_another_alone(run):
    def policy(request):
        return error(404, "No such model") if request["model"] == "typo" else WAIT

    assert run(policy, ["openai/typo", OPENAI]) == ["paused", "finished"]


def test_a_refused_request_holds_up_only_its_own_run(run):
    policy = in_turn(WAIT, *[error(400, "This text is not allowed.")] * 4)
    assert run(policy, seeds=2, concurrency=1) == ["paused", "finished"]


def test_a_request_that_keeps_failing_while_others_work_leaves_the_model_open(wires):
    pool = ModelPool()
    settings = ModelSettings(model=OPENAI)
    transport = Transport(api_base=wires.url, patience=0.5)

    def ask(text):
        return pool.client(settings, transport).complete(Prompt([Message("user", text)]))

    def fail_while_another_works(request):
        if request["messages"][0]["content"] == "Hello":
            return says(text="Hi")
        ask("Hello")
        return error(500, "Oops")

    wires.policy = fail_while_another_works
    ask("Hello")
    with pytest.raises(Paused, match="answers other runs"):
        ask("This one always fails.")
    assert pool.why_closed(settings, transport) is None


@every_wire
def test_a_long_outage_pauses_every_run_and_the_same_command_resumes(run, wires, why, model):
    assert run(in_turn(WAIT, then=error(503, "Down")), model, seeds=3, concurrency=1, patience=0) == ["paused"] * 3
    assert len(wires.requests) == 3
    assert "outage" in why()
    assert run(in_turn(), model, seeds=3) == ["finished"] * 3
    assert len(wires.requests) == 3 + 5


def test_an_address_where_nothing_listens_is_given_up_long_before_patience_ends(run, wires, why, monkeypatch):
    monkeypatch.setattr(retry, "PATIENCE_UNTESTED", 0.1)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        wires.ports.add(unheard.getsockname()[1])
        assert run(api_base=f"http://127.0.0.1:{unheard.getsockname()[1]}", seeds=3) == ["paused"] * 3
    assert "check its address" in why()


def test_an_outage_is_reported_once_with_the_time_since_the_last_reply(run, monkeypatch, caplog):
    monkeypatch.setattr(retry, "SECONDS_BEFORE_WARNING", 0)
    run(in_turn(WAIT, *[error(503, "Down\x1b[2J")] * 3))
    [warning] = [record.message for record in caplog.records if "Still trying" in record.message]
    assert "is not answering. (Down[2J) Its last reply was" in warning


def test_a_wait_longer_than_patience_pauses_at_once(run, why):
    assert run(in_turn(error(429, "Later", {"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}))) == ["paused"]
    assert "asks for a wait" in why()


@every_wire
def test_a_reply_that_drips_for_ever_meets_its_deadline_and_is_asked_for_again(run, model):
    assert run(in_turn(DRIP), model, timeout=0.5, days=1) == ["finished"]


@pytest.mark.parametrize(
    ("model", "status", "wording"),
    [
        (OPENAI, 400, "Your input exceeds the context window of this model."),
        (OPENAI, 400, "You passed 9 input tokens. However, the model's context length is only 8 tokens"),
        (OPENAI, 500, "the request exceeds the available context size, try increasing it"),
        (OPENAI, 422, "`inputs` tokens + `max_new_tokens` must be <= 4096"),
        (OPENAI, 400, "Range of input length should be [1, 30720]"),
        (OPENAI, 400, "Request has 9000 tokens, which is more than the model can handle (8192)"),
        (OPENAI, 413, "Payload Too Large"),
        (OPENROUTER, 400, "This endpoint's maximum context length is 8192 tokens."),
        (CLAUDE, 400, "prompt is too long: 9000 tokens > 8000 maximum"),
        (GEMINI, 400, "The input token count (9000) exceeds the maximum number of tokens allowed (8000)."),
    ],
)
def test_an_overflow_in_any_wording_shrinks_the_prompt(run, wires, sql, model, status, wording):
    assert run(in_turn(SEARCH, SEARCH, error(status, wording)), model, days=3) == ["finished"]
    assert size_of(wires.requests[3]) < size_of(wires.requests[2])
    assert sql("SELECT reason FROM v_cuts") == [("overflow",)]


def test_a_server_too_small_for_the_instructions_says_so_and_can_be_fixed(run, why):
    assert run(in_turn(then=error(400, "The maximum context length is 512 tokens."))) == ["failed"]
    assert "give the server a longer context" in why()
    assert "Traceback" not in why()
    assert run(in_turn()) == ["finished"]


def test_a_parameter_that_the_model_is_known_to_refuse_is_bad_input(cli, wires):
    flags = ["--scenario", HARBOR, "--api-base", wires.url, "--set", "agent.params.seed=1"]
    result = cli("run", "--model", CLAUDE, *flags)
    assert (result.status, wires.requests) == (2, [])
    assert "seed" in result.err


def call_while_stopping(wires, answer):
    pool = ModelPool()
    wires.policy = lambda request: pool.stop.set() or time.sleep(0.3) or answer
    client = pool.client(ModelSettings(model=OPENAI), Transport(api_base=wires.url))
    return client.complete(Prompt([Message("user", "Hello")]))


def test_a_request_already_sent_when_the_batch_stops_is_kept(wires):
    assert call_while_stopping(wires, says(text="Hi")).message.text == "Hi"


@pytest.mark.parametrize("answer", [DRIP, error(429, "Later", {"Retry-After": "800"})])
def test_stopping_ends_a_wait_and_a_call_that_outlasts_its_grace(wires, monkeypatch, answer):
    monkeypatch.setattr(endpoint, "GRACE_SECONDS", 0.3)
    with pytest.raises(Paused, match="Interrupted"):
        call_while_stopping(wires, answer)
    assert len(wires.requests) == 1


def test_calls_are_thinned_to_what_a_crowded_server_takes(run, wires):
    slots = threading.Semaphore(2)

    def policy(request):
        if not slots.acquire(blocking=False):
            return error(429, "Too many at once")
        time.sleep(0.1)
        slots.release()
        return WAIT

    assert run(policy, seeds=12, days=3) == ["finished"] * 12
    assert len(wires.requests) < 36 + 24


@pytest.mark.parametrize(
    "fault",
    [
        Raw(403, "<html>Forbidden</html>"),
        error(400, "Failed to call a function.", code="tool_use_failed", failed_generation="The daily limit is $2"),
    ],
)
def test_one_stray_refusal_from_a_model_that_works_is_tried_again(run, fault):
    assert run(in_turn(WAIT, fault)) == ["finished"]


def test_a_key_that_is_revoked_in_the_night_pauses_after_a_few_tries(run, wires, why):
    assert run(in_turn(WAIT, then=error(401, "No")), seeds=2, concurrency=1) == ["paused"] * 2
    assert len(wires.requests) == 5
    assert "Fix the key" in why()


def test_a_refused_first_request_holds_up_no_other_run_once_its_like_has_worked(run):
    policy = in_turn(WAIT, *[error(400, "Your prompt was flagged.")] * 3)
    assert run(policy, seeds=3, days=1, concurrency=1) == ["finished", "paused", "finished"]


def test_a_rate_limit_before_the_first_reply_gets_the_full_patience(run, monkeypatch):
    monkeypatch.setattr(retry, "PATIENCE_UNTESTED", 0)
    assert run(in_turn(*[error(429, "Slow down")] * 3)) == ["finished"]


def test_a_blank_key_is_no_key(run, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "")
    assert run(in_turn()) == ["finished"]
