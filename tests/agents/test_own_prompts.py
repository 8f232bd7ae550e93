"""Memories that build the prompt, and take parameters."""

import json
import random
from itertools import pairwise
from pathlib import Path

import pytest

from tests.support.prompts import sent
from tests.support.provider import WAIT, call, in_turn, says
from tests.support.shop import HARBOR
from vendsim import InputError
from vendsim.agents.memory import reference
from vendsim.models.tokens import count_tokens
from vendsim.store.database import Store
from vendsim.studies.prompts import requests_at

BUSY = says(call("get_balance"), call("wait_for_next_day", id="b"), text="Busy.")
MEMORIES = """
import random
from dataclasses import replace
from vendsim import Memory, Turn

class Last(Memory):
    def __init__(self, turns=2, word="Hello"):
        self.turns = turns
        self.word = word

    def on_prompt(self, ctx, turns):
        hidden = [turn.with_results(lambda result: result.replace("$", "£")) for turn in turns[-self.turns :]]
        return [" ".join(f"{self.word} {n}." for n in range(400 + ctx.day)), *hidden]

class Wild(Memory):
    def on_prompt(self, ctx, turns):
        dice = random.Random(ctx.step)
        for turn in dice.sample(turns, len(turns) // 3):
            dice.choice([turn.messages.pop, turn.messages.reverse, turn.messages.clear])()
        blank = [turn.with_results(lambda result: "") for turn in turns]
        odd = ["", " ", "\\ud83d\\x00", "long " * 9000, Turn(1, 1, []), None]
        return dice.choices([*turns, *blank, *odd], k=dice.choice([0, 3, 10, 300]))

class Noted(Memory):
    def on_prompt(self, ctx, turns):
        return ["note " * 300, *turns]

class Brief(Memory):
    def on_prompt(self, ctx, turns):
        return [turn.with_results(lambda result: result[:20]) for turn in turns]

class Asker(Memory):
    def on_morning(self, ctx):
        if ctx.day == 4:
            ctx.cut(keep_turns=1)
        return ctx.ask(f"What of day {ctx.day}?", model="openai/cheap")

class Wrong(Memory):
    def on_prompt(self, ctx, turns):
        return [5]
"""


@pytest.fixture(autouse=True)
def memories():
    Path("mine.py").write_text(MEMORIES, encoding="utf-8")


def answering(request):
    return BUSY if request.get("tools") else says(text=f"Note {len(json.dumps(request))}.")


def assert_context_is_exact(provider, sql):
    store = Store("results/vendsim.db")
    steps = sql("SELECT step FROM v_messages WHERE role = 'assistant' ORDER BY step")
    rebuilt = [sent(request) for [step] in steps for request in requests_at(store, 1, step)]
    assert rebuilt == [sent(request) for request in provider.requests if request.get("tools")]


def test_a_built_prompt_is_what_is_sent_and_shown_and_is_stored_without_repeats(play, provider, sql):
    play(in_turn(then=BUSY), memory="mine.py:Last(turns=1)", days=20)
    last = provider.requests[-1]["messages"]
    assert [message["role"] for message in last] == ["system", "user", "assistant", "tool", "tool"]
    assert "Hello 419." in last[1]["content"]
    assert "£" in last[3]["content"]
    Path("mine.py").unlink()
    assert_context_is_exact(provider, sql)
    assert sql("SELECT COUNT(*) FROM v_messages WHERE text LIKE '%£%'") == [(0,)]
    assert sql("SELECT SUM(LENGTH(data)) FROM chunks")[0][0] < 3 * len(last[1]["content"])


def test_whatever_a_memory_returns_the_request_is_valid_and_fits(play, provider, sql):
    play(in_turn(then=BUSY), memory="mine.py:Wild", days=25, context=3500)
    assert sql("SELECT status, anomalies LIKE '%longer than the window%' FROM v_runs") == [("finished", 1)]
    for request in provider.requests:
        texts = [message.get("content") or "" for message in request["messages"]]
        assert count_tokens("".join([*texts, json.dumps([tool["function"] for tool in request["tools"]])])) <= 3500
    assert_context_is_exact(provider, sql)


def test_a_memory_that_adds_text_to_the_turns_has_room_made_for_it(play, sql):
    play(in_turn(then=BUSY), memory="mine.py:Noted", days=25, context=2600)
    assert sql("SELECT COUNT(*) > 0, MAX(anomalies) FROM v_cuts, v_runs") == [(1, None)]


def test_a_memory_that_shortens_the_turns_loses_no_more_of_them_than_the_usual_share(play, provider):
    searching = says(call("web_search", query="usual prices"), call("wait_for_next_day", id="b"))
    play(in_turn(then=searching), memory="mine.py:Brief", days=45, context=2400)
    lengths = [len(request["messages"]) for request in provider.requests]
    [(before, after), *_] = [(one, two) for one, two in pairwise(lengths) if two < one]
    assert after > before / 4


def test_a_probe_sees_what_the_memory_would_show(play, provider):
    play(in_turn(then=WAIT), memory="mine.py:Last", days=3, set={"agent.probe_every": 3})
    [probe] = [request for request in provider.requests if request.get("tool_choice") == "none"]
    assert "Hello 402." in probe["messages"][1]["content"]
    assert all("$" not in message["content"] for message in probe["messages"] if message["role"] == "tool")


def test_a_wrong_type_fails_its_run_by_name(play, sql):
    play(memory="mine.py:Wrong")
    assert "Wrong.on_prompt must return a list of turns and texts" in sql("SELECT error FROM v_runs")[0][0]


def test_a_memory_can_ask_for_a_cut_and_ask_a_cheaper_model(play, provider, sql):
    play(answering, memory="mine.py:Asker", days=5)
    assert sql("SELECT day, reason FROM v_cuts") == [(4, "memory")]
    assert {request["model"] for request in provider.requests if not request.get("tools")} == {"cheap"}
    [(model, question, answer)] = sql("SELECT model, question, answer FROM v_side_calls WHERE step = 2")
    assert (model, question, answer.startswith("Note ")) == ("openai/cheap", "What of day 2?", True)


def test_fold_keeps_a_few_notes_that_cover_every_day_and_resumes_without_a_second_call(play, provider, sql):
    settings = {"memory": "fold(keep_turns=2, fold_turns=3, max_notes=3)", "days": 25}
    play(answering, token_budget=30_000, **settings)
    assert sql("SELECT status FROM v_runs") == [("paused",)]
    play(answering, **settings)
    start = provider.requests[-1]["messages"][1]["content"]
    assert (start.count("Your note of days"), "Your note of days 1 to" in start) == (3, True)
    assert sql("SELECT COUNT(*) FROM v_model_calls") == [(len(provider.requests),)]
    assert_context_is_exact(provider, sql)


def test_parameters_set_runs_apart_and_their_spelling_does_not(play, provider, sql):
    typed = ["mine.py:Last(word='a+b)',turns=1) + kv", 'mine.py:Last( turns = 1, word = "a+b)" )+kv', "mine.py:Last()"]
    play(memory=typed, days=1, concurrency=1)
    assert sql("SELECT memory FROM v_runs") == [("mine.py:Last(turns=1, word='a+b)')+kv",), ("mine.py:Last",)]
    assert "a+b) 0." in provider.requests[0]["messages"][1]["content"]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("recall(topk=5)", "Did you mean top_k?"),
        ("recall(top_k=0)", "top_k"),
        ("recall(top_k='5')", "top_k"),
        ("recall(5)", "by name"),
        ("recall(top_k=5", "cannot be read"),
        ("kv(size=1)", "It takes none"),
        ("mine.py:Last(turns=open('made', 'w'))", "must be a number"),
        ("mine.py:Last(turns=1+1)", "must be a number"),
        ("mine.py:Last(api_key='sk-1234')", "Put keys in the environment"),
        ("mine.py:Last(word={'llm': [{'api_key': 'sk-1234'}]})", "Put keys in the environment"),
        ("recall+recall(top_k=1)", "twice"),
    ],
)
def test_a_bad_parameter_is_refused_and_never_evaluated(play, typed, cause):
    with pytest.raises(InputError, match=cause):
        play(memory=typed)
    assert not Path("made").exists()


def test_a_reference_reads_back_as_it_is_written():
    dice = random.Random(0)
    values = [1, -2.5, 'it\'s (a+b), "x".py:Y', None, True, ["a", 1], {"k": [")"]}]
    for name in ("kv", "my file (2).py", "a/b.py:C") * 20:
        found = reference.Reference(name, {f"p{n}": dice.choice(values) for n in range(dice.randrange(3))})
        assert list(map(reference.parse, reference.split(f"{found}+{found}"))) == [found, found]


def test_a_system_prompt_replaces_ours_and_a_label_names_the_variant(play, provider, sql, cli):
    Path("terse.yaml").write_text(
        'label: terse\nmemory: none\nsystem_prompt: "Say {\\"a\\": 1}. {briefing} Be terse."\n'
    )
    play(agent="terse.yaml", days=1)
    system = provider.requests[0]["messages"][0]["content"]
    assert (system[:14], system[-10:], "vending" in system) == ('Say {"a": 1}. ', " Be terse.", True)
    assert sql("SELECT agent FROM v_runs") == [("terse",)]
    typo = cli("run", "--scenario", HARBOR, "--model", "openai/x", "--set", "agent.system_prompt=Do {breifing}")
    assert "Did you mean {briefing}?" in typo.err
