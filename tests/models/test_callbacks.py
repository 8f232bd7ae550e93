import subprocess
import sys
from pathlib import Path
from queue import Empty, Queue

import pytest

from tests.support.provider import WAIT, in_turn
from tests.support.wires import ALL_WIRES, OPENAI, error
from vendsim.models.access import litellm as load_litellm

SECONDS = 10


@pytest.fixture
def litellm(monkeypatch):
    """litellm copies a callback into several lists, so each of them is put back afterwards."""
    module = load_litellm()
    for name, value in list(vars(module).items()):
        if "callback" in name and isinstance(value, list):
            monkeypatch.setattr(module, name, value.copy())
    return module


@pytest.fixture
def heard():
    """litellm runs callbacks in the background, so they are waited for."""
    return Queue()


def logger_for(heard):
    from litellm.integrations.custom_logger import CustomLogger

    class Logger(CustomLogger):
        async def async_log_success_event(self, kwargs, response_obj, start_time, end_time):
            heard.put(response_obj.choices[0].message.tool_calls[0].function.name)

        async def async_log_failure_event(self, kwargs, response_obj, start_time, end_time):
            heard.put(kwargs["exception"].status_code)

    return Logger()


@pytest.mark.parametrize("model", ALL_WIRES)
def test_a_success_callback_hears_each_call_with_its_usage(run, sql, litellm, heard, model):
    litellm.success_callback = [lambda kwargs, response, start, end: heard.put(response.usage.prompt_tokens)]
    assert run(model=model) == ["finished"]
    stored = [tokens for [tokens] in sql("SELECT prompt_tokens FROM v_model_calls ORDER BY prompt_tokens")]
    assert sorted(heard.get(timeout=SECONDS) for _ in range(2)) == stored


@pytest.mark.parametrize("model", ALL_WIRES)
def test_a_custom_logger_hears_each_request_that_fails_or_works(run, litellm, heard, model):
    litellm.callbacks = [logger_for(heard)]
    assert run(in_turn(error(429, "Slow down")), model, days=1) == ["finished"]
    assert [heard.get(timeout=SECONDS) for _ in range(2)] == [429, "wait_for_next_day"]


def test_callbacks_of_every_kind_together_each_hear_a_call_once(run, litellm, heard):
    from litellm.integrations.custom_logger import CustomLogger

    class PlainLogger(CustomLogger):
        def log_success_event(self, kwargs, response_obj, start_time, end_time):
            heard.put("plain logger")

    async def async_function(*event):
        heard.put("async function")

    litellm.success_callback = [lambda *event: heard.put("plain function"), async_function]
    litellm.callbacks = [PlainLogger(), lambda kwargs, response, start, end: heard.put("function in callbacks")]
    assert run(days=1) == ["finished"]
    kinds = ["async function", "function in callbacks", "plain function", "plain logger"]
    assert sorted(heard.get(timeout=SECONDS) for _ in kinds) == kinds
    with pytest.raises(Empty):
        heard.get(timeout=0.1)


def test_a_failure_callback_hears_a_refused_request(run, litellm, heard):
    litellm.failure_callback = [lambda kwargs, response, start, end: heard.put(kwargs["exception"].status_code)]
    assert run(in_turn(error(401, "No"))) == ["paused"]
    assert heard.get(timeout=SECONDS) == 401


def test_a_callback_that_raises_costs_no_call(run, wires, litellm, heard):
    def broken(kwargs, response, start, end):
        heard.put("called")
        raise RuntimeError("The tracing server is down.")

    litellm.success_callback = [broken]
    assert (run(), len(wires.requests)) == (["finished"], 2)
    assert heard.get(timeout=SECONDS) == "called"


def test_hiding_messages_from_callbacks_hides_none_from_the_model(run, wires, litellm, heard, monkeypatch):
    monkeypatch.setattr(litellm, "turn_off_message_logging", True)
    litellm.success_callback = [lambda kwargs, response, start, end: heard.put(str(kwargs["messages"]))]
    assert run(in_turn(WAIT | {"content": "A private thought."})) == ["finished"]
    assert all("redacted" in heard.get(timeout=SECONDS) for _ in range(2))
    assert "A private thought." in str(wires.requests[1])
    assert "redacted" not in str(wires.requests)


@pytest.mark.real
def test_the_example_in_the_docs_prints_every_call_before_its_process_ends(wires):
    page = (Path(__file__).parents[2] / "docs/providers.md").read_text(encoding="utf-8")
    example = page.partition("## litellm's callbacks")[2].partition("```py\n")[2].partition("```")[0]
    script = example.replace('"anthropic/claude-sonnet-4-5"', f"{OPENAI!r}, api_base={wires.url!r}")
    assert script != example
    printed = subprocess.run([sys.executable, "-c", script], check=True, capture_output=True, text=True).stdout
    assert printed.count("gpt-4o used") == len(wires.requests) == 3
