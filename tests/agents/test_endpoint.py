"""Agents and memories that call the run's model through its own endpoint."""

import json
import time
from pathlib import Path

import pytest

import vendsim
from tests.support.provider import call, in_turn, says
from tests.support.shop import HARBOR

pytestmark = pytest.mark.real

AGENT = """
import datetime, json, uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
import openai
from vendsim import Action, Agent

def ask(client, text, **options):
    return client.chat.completions.create(model="any", messages=[{"role": "user", "content": text}], **options)

class Own(Agent):
    def __init__(self):
        self.client = openai.OpenAI(base_url=self.model_url, api_key=self.model_key)

    def act(self, observation):
        texts = [f"{word} on day {observation.day}, {datetime.datetime.now()} {uuid.uuid4()}" for word in "abc"]
        try:
            with ThreadPoolExecutor() as pool:
                replies = list(pool.map(lambda text: ask(self.client, text, temperature=0.5), texts))
            self.notes["heard"] = [reply.choices[0].message.content for reply in replies]
        except openai.OpenAIError:
            self.notes["heard"] = "nothing"
        return Action("wait_for_next_day")

class Tour(Own):
    def act(self, observation):
        tools = [{"type": "function", "function": {"name": "wait_for_next_day"}}]
        chunks = list(ask(self.client, "Go", tools=tools, stream=True, stream_options={"include_usage": True}))
        [made] = chunks[0].choices[0].delta.tool_calls
        self.notes["streamed"] = [made.function.name, chunks[-1].usage.completion_tokens]
        self.notes["vector"] = self.client.embeddings.create(model="any", input="ab", dimensions=30).data[0].embedding
        self.notes["asked"] = self.ask("Well?")
        ask(self.client, "Go", extra_body={"api_base": "nowhere", "api_key": "x"})
        tries = [
            lambda: ask(self.client.with_options(api_key="wrong"), "Go"),
            lambda: ask(self.client, [{"type": "image_url", "image_url": {"url": "x"}}]),
            lambda: self.client.responses.create(model="any", input="Go"),
        ]
        for attempt in tries:
            try:
                attempt()
            except openai.APIStatusError as error:
                self.notes.setdefault("refused", []).append(error.status_code)
        return Action("wait_for_next_day")

class Impatient(Own):
    def act(self, observation):
        ask(self.client.with_options(timeout=0.2, max_retries=20), "Go")
        return Action("wait_for_next_day")

class Early(Own):
    def __init__(self):
        self.plan = self.ask("Plan?")

    def act(self, observation):
        self.notes["heard"] = [self.plan, self.ask(f"Day {observation.day}?")]
        self.ask("More?")
        return Action("wait_for_next_day")

class Unordered(Own):
    def act(self, observation):
        questions = Path("order").read_text().split()
        self.notes["heard"] = {question: self.ask(question) for question in questions}
        return Action("wait_for_next_day")

class Picky(Own):
    def act(self, observation):
        ask(self.client, "Go", temperature=0.1, top_p=0.1, max_completion_tokens=50)
        return Action("wait_for_next_day")

class Editor(Own):
    def act(self, observation):
        said = ask(self.client, "Go").choices[0].message.model_dump(exclude_none=True)
        said["tool_calls"][0]["function"]["arguments"] = '{"text": "short"}'
        result = {"role": "tool", "tool_call_id": said["tool_calls"][0]["id"], "content": "Saved."}
        self.client.chat.completions.create(model="any", messages=[{"role": "user", "content": "Go"}, said, result])
        return Action("wait_for_next_day")

class Alone(Agent):
    def act(self, observation):
        return Action("wait_for_next_day")
"""
PRICES = "prices: {input: 0, output: 10000}"


@pytest.fixture
def own(provider):
    Path("own.py").write_text(AGENT)

    def own(name, policy, settings="", **flags):
        provider.policy = policy
        Path("own.yaml").write_text(f"code: own.py:{name}\nmodel: openai/fake\n{PRICES}\n{settings}")
        vendsim.run(**{"scenario": HARBOR, "agent": "own.yaml", "api_base": provider.url, "days": 1} | flags)

    return own


def echo(request):
    return says(text=request["messages"][0]["content"][:10])


def notes(sql):
    return {key: json.loads(value) for key, value in sql("SELECT key, value FROM v_notes ORDER BY step")}


def test_calls_are_costed_held_to_the_budget_and_not_paid_for_again(own, provider, sql):
    def failing_once(request):
        return (402, "No credit") if request["messages"][0]["content"].startswith("c on day 2") else echo(request)

    own("Own", failing_once, days=4)
    assert sql("SELECT status, days FROM v_runs") == [("paused", 1)]
    own("Own", echo, days=4, budget=0.9)
    [(status, cost, error)] = sql("SELECT status, cost_usd, error FROM v_runs")
    assert (status, cost, "budget" in error) == ("paused", pytest.approx(0.9), True)
    own("Own", echo, days=4)
    assert sql("SELECT status, cost_usd FROM v_runs") == [("finished", pytest.approx(1.2))]
    heard = [json.loads(value) for [value] in sql("SELECT value FROM v_notes WHERE key = 'heard' ORDER BY step")]
    assert heard == [[f"{word} on day {day}" for word in "abc"] for day in range(1, 5)]
    assert len(provider.requests) == 12 + 1


def test_the_agents_params_win_and_output_is_billed_in_the_game(own, provider, sql):
    own("Own", echo, "params: {temperature: 0.1}", scenario="vb2")
    assert {request["temperature"] for request in provider.requests} == {0.1}
    assert sql("SELECT output_tokens FROM actions") == [(30,)]


def test_it_streams_embeds_and_refuses_what_it_cannot_serve(own, provider, sql):
    own("Tour", in_turn(says(call("wait_for_next_day")), then=says(text="Yes.")), "embedding_model: openai/embedder")
    found = notes(sql)
    assert (found["streamed"], found["asked"], found["refused"]) == (["wait_for_next_day", 10], "Yes.", [401, 400, 404])
    assert found["vector"] == pytest.approx([0.5**0.5] * 2 + [0] * 28)
    assert (len(provider.requests), sql("SELECT COUNT(*) FROM v_model_calls")) == (3, [(4,)])


def test_a_client_that_tires_of_waiting_shares_the_call_that_it_began(own, provider):
    own("Impatient", lambda request: time.sleep(0.6) or echo(request))
    assert len(provider.requests) == 1


def failing_at(word):
    return lambda request: (402, "No credit") if word in request["messages"][0]["content"] else echo(request)


def test_a_call_made_in_init_is_stored_apart_and_served_again_on_resume(own, provider, sql):
    own("Early", failing_at("More"))
    own("Early", echo)
    assert (sql("SELECT status FROM v_runs"), notes(sql)["heard"]) == ([("finished",)], ["Plan?", "Day 1?"])
    assert len(provider.requests) == 3 + 1


def test_questions_that_come_in_another_order_after_a_resume_get_their_own_answers(own, provider, sql):
    Path("order").write_text("one two three")
    own("Unordered", failing_at("three"))
    Path("order").write_text("three two one")
    own("Unordered", echo)
    assert notes(sql)["heard"] == {"one": "one", "two": "two", "three": "three"}
    assert len(provider.requests) == 3 + 1


@pytest.mark.parametrize("name", ["Own", "Unordered"])
def test_an_agent_whose_calls_are_refused_pauses_unscored_and_can_go_on(own, sql, name):
    Path("order").write_text("one")
    own(name, lambda request: says() | {"finish_reason": "content_filter"})
    assert sql("SELECT status, error LIKE '%content filter%' FROM v_runs") == [("paused", 1)]
    own(name, echo)
    assert sql("SELECT status FROM v_runs") == [("finished",)]


def test_a_librarys_parameters_are_left_out_when_the_provider_refuses_them(own, provider, sql):
    def policy(request):
        both = "temperature" in request and "top_p" in request
        return (400, "`temperature` and `top_p` cannot both be specified for this model.") if both else echo(request)

    own("Picky", policy, "params: {max_tokens: 900}")
    assert sql("SELECT status, anomalies LIKE '%temperature, top_p%' FROM v_runs") == [("finished", 1)]
    assert [(r["max_tokens"], "max_completion_tokens" in r) for r in provider.requests] == [(900, False)] * 2


def test_a_call_that_the_client_has_rewritten_is_sent_as_it_was_rewritten(own, provider):
    own("Editor", in_turn(says(call("write", text="long")), then=says(text="Yes.")))
    assert provider.requests[1]["messages"][1]["tool_calls"][0]["function"]["arguments"] == '{"text": "short"}'


def test_a_cost_that_cannot_be_seen_is_null_and_a_budget_says_so(own, sql, caplog):
    vendsim.run(scenario=HARBOR, agent=["own.py:Alone", "idle"], days=1, budget=1)
    assert sql("SELECT cost_usd FROM v_runs ORDER BY run_id") == [(None,), (0,)]
    assert "budget cannot hold for own.py:Alone" in caplog.text


def test_a_class_gets_the_flags_model_unless_it_is_a_baseline_beside_a_model_agent(own, play, sql):
    play(echo, agent="own.py:Own", days=1)
    play(in_turn(), agent=["own.py:Alone", "default"], days=1)
    assert sql("SELECT model FROM v_runs ORDER BY run_id") == [("openai/fake",), (None,), ("openai/fake",)]


@pytest.mark.parametrize("settings", ["code: steady\nmodel: openai/x", "code: own.py:Alone\nparams: {seed: 1}"])
def test_a_model_setting_that_would_be_dropped_is_refused(own, settings):
    Path("bad.yaml").write_text(settings)
    with pytest.raises(vendsim.InputError, match=r"bad.yaml:2: \w+ would not be used"):
        vendsim.run(scenario=HARBOR, agent="bad.yaml")
