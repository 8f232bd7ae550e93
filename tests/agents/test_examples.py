"""The examples in agents/, with their real libraries, against a model on loopback."""

import json
import re
import signal
from pathlib import Path

import pytest

from tests.support.provider import call, in_turn, says
from tests.support.shop import HARBOR

pytestmark = pytest.mark.real
MEM0 = Path(__file__).parents[2] / "agents/mem0_memory.py"


@pytest.fixture(autouse=True)
def no_telemetry(monkeypatch, tmp_path):
    monkeypatch.setenv("MEM0_TELEMETRY", "False")
    monkeypatch.setenv("MEM0_DIR", str(tmp_path / "mem0"))
    monkeypatch.setenv("OPENAI_AGENTS_DISABLE_TRACING", "true")
    monkeypatch.setenv("LANGSMITH_TRACING", "false")


@pytest.mark.parametrize("agent", ["openai_sdk", "langgraph_agent"])
def test_an_agent_of_another_framework_plays_to_the_end_within_a_bounded_prompt(play, provider, sql, agent):
    stumbles = [says(text="Let me think."), says(call("set_price", id="p", product="tea", price=1))]
    policy = in_turn(*stumbles, then=says(call("wait_for_next_day")))
    play(policy, agent=agent, days=45, set={"agent.prices": {"input": 0, "output": 1000}})
    assert sql("SELECT status, days, cost_usd, error FROM v_runs") == [("finished", 45, pytest.approx(0.47), None)]
    assert max(len(request["messages"]) for request in provider.requests) < 70
    assert sql("SELECT exit_status FROM v_program_output") == [(0,)]


def test_mem0_is_killed_and_resumed_with_nothing_forgotten_or_paid_twice(provider, held_night, sql):
    extractions = []
    victims = []

    def policy(request):
        if "tools" not in request:
            days = sorted(set(re.findall(r"\[Day (\d+)\]", request["messages"][-1]["content"])), key=int)
            extractions.append(days)
            return says(text=json.dumps({"memory": [{"id": "0", "text": f"I looked up prices on day {days[-1]}."}]}))
        if len(extractions) == 2 and victims:  # In the very step of the second cut, which is paid for and not stored.
            victims.pop().send_signal(signal.SIGKILL)
        return says(call("web_search", query="usual prices"), call("wait_for_next_day", id="b"))

    def run(name, is_killed=False):
        flags = ["--scenario", HARBOR, "--model", "openai/fake", "--api-base", provider.url, "--context", 3500]
        flags += ["--set", "agent.embedding_model=openai/embedder", "--days", 16, "--name", name]
        process = held_night.start("run", "--memory", f"{MEM0}:Mem0(top_k=50)", *flags)
        victims.extend([process] if is_killed else [])
        process.communicate()
        return process.returncode

    provider.policy = policy
    assert (run("killed", is_killed=True), run("killed")) == (-signal.SIGKILL, 0)
    interrupted = list(extractions)
    assert run("whole") == 0
    assert extractions == interrupted * 2
    killed, whole = (sql("SELECT text FROM v_messages WHERE run_id = ? ORDER BY position", n) for n in (1, 2))
    assert killed == whole
    assert max(text.count("I looked up prices") for [text] in killed) == len(interrupted) > 2
    calls = sql("SELECT purpose, COUNT(*) FROM v_model_calls GROUP BY run_id, purpose ORDER BY run_id, purpose")
    assert (calls[:3], sql("SELECT DISTINCT anomalies FROM v_runs")) == (calls[3:], [(None,)])
