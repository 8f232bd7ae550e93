import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import vendsim
from tests.support.provider import call, fault_in, in_turn, raw_call, says
from tests.support.questions import candidate, record, write_questions
from tests.support.shop import HARBOR
from tests.support.shopkeeper import SMALL_WINDOW, busy, tools_in


@pytest.fixture
def exported(cli):
    def exported(kind, run_id=1):
        assert cli("export", run_id, "--format", kind, "--out", "out").status == 0
        text = Path(f"out/{run_id}.{'jsonl' if kind == 'chat' else 'json'}").read_text()
        return [json.loads(line) for line in text.splitlines()] if kind == "chat" else json.loads(text)

    return exported


def long_run(play):
    play(busy, memory="scratchpad+summary", set={"agent.subagent": True}, **SMALL_WINDOW)


def odd_calls(play):
    play(in_turn(says(raw_call("web search!", '{"query": '), call("get_balance")), says(text="Hm.")), days=1)


def test_a_chat_holds_all_that_the_window_dropped_and_a_strict_provider_would_take_it(play, provider, sql, exported):
    long_run(play)
    main, sub = exported("chat")
    for chat, thread in ((main, "main"), (sub, "sub")):
        assert fault_in({"messages": [*chat["messages"], {"role": "user", "content": "Go on."}]}) is None
        results = sql("SELECT text FROM v_messages WHERE thread = ? AND role = 'tool' ORDER BY position", thread)
        assert [(message["content"],) for message in chat["messages"] if message["role"] == "tool"] == results
    first = provider.requests[0]
    assert (main["messages"][:2], main["tools"]) == (first["messages"], first["tools"])
    assert "end_run" in tools_in(sub)

    trajectory = exported("atif")
    cuts = [step for step in trajectory["steps"] if "context_management" in step["extra"]]
    assert len(cuts) == len(sql("SELECT * FROM v_cuts WHERE thread = 'main'")) > 0
    assert "Your summary" in cuts[0]["observation"]["results"][0]["content"]
    replies = [step for step in trajectory["steps"] if step["source"] == "agent"]
    assert [step["reasoning_content"] for step in replies] == [f"Thinking on day {day}." for day in range(1, 9)]
    assert [len(step["observation"]["results"]) for step in replies] == [len(step["tool_calls"]) for step in replies]
    paid = "SELECT SUM(prompt_tokens) FROM v_model_calls"
    assert sql(f"{paid} WHERE purpose = 'agent'") == [(sum(step["metrics"]["prompt_tokens"] for step in replies),)]
    assert sql(paid) == [(trajectory["final_metrics"]["total_prompt_tokens"],)]
    assert [other["extra"]["thread"] for other in trajectory["subagent_trajectories"]] == ["sub"]


def test_a_call_that_is_no_json_is_kept_as_written_where_the_format_has_room(play, exported):
    odd_calls(play)
    assert fault_in(exported("chat")[0]) is None
    step = next(step for step in exported("atif")["steps"] if step["source"] == "agent")
    assert step["tool_calls"][0]["extra"] == {"arguments_as_written": '{"query": '}


def test_a_scripted_run_is_written_as_the_calls_that_it_made(sql, exported):
    vendsim.run(scenario=HARBOR, agent="steady", days=5)
    [chat] = exported("chat")
    assert fault_in(chat) is None
    made = [(call["function"]["name"],) for message in chat["messages"] for call in message.get("tool_calls", ())]
    assert made == sql("SELECT tool FROM v_actions ORDER BY step")
    assert {name for (name,) in made} <= set(tools_in(chat))
    assert exported("atif")["agent"]["extra"]["scripted"] is True


def test_a_plain_answer_is_its_prompt_and_its_reply(cli, provider, exported):
    provider.policy = candidate(plain="It is sweet. Answer: B")
    cli("tasks", write_questions(record()), "--model", "openai/fake", "--api-base", provider.url, "--mode", "plain")
    reply = {"role": "assistant", "content": "It is sweet. Answer: B"}
    assert exported("chat") == [{"messages": [*provider.requests[0]["messages"], reply]}]


@pytest.mark.real
def test_harbors_own_validator_takes_every_kind_of_run(play, provider, cli):
    # Harbor as a whole needs Python 3.12 and many packages, but its validator needs only pydantic.
    install = "install --quiet --no-deps --no-compile --ignore-requires-python --target harbor harbor==0.26.0"
    subprocess.run([sys.executable, "-m", "pip", *install.split()], check=True)
    long_run(play)
    assert cli("fork", 1, "--day", 7, "--memory", "kv").status == 0
    odd_calls(play)
    json_call = says(text='{"name": "wait_for_next_day", "arguments": {}}')
    play(lambda request: json_call, days=2, set={"agent.tool_mode": "json"})
    assert cli("arena", "--player", "steady", "--player", "random", "--days", 3).status == 0
    provider.policy = candidate()
    cli("tasks", write_questions(record()), "--model", "openai/fake", "--api-base", provider.url, "--mode", "plain")
    assert cli("export", "--all", "--format", "atif", "--out", "out").status == 0
    paths = sorted(Path("out").iterdir())
    assert len(paths) == 7

    def is_valid(path):
        environment = os.environ | {"PYTHONPATH": "harbor", "HARBOR_TELEMETRY": "0"}
        command = [sys.executable, "-m", "harbor.utils.trajectory_validator", path]
        return subprocess.run(command, env=environment, check=False).returncode == 0

    assert [path for path in paths if not is_valid(path)] == []
    Path("broken.json").write_text(paths[0].read_text().replace('"step_id": 2,', '"step_id": 9,'))
    assert not is_valid("broken.json")
