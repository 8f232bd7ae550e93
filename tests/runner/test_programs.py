"""Agents that are programs with a loop of their own."""

import subprocess
import sys
from pathlib import Path

import pytest

import vendsim
from tests.support.night import until
from tests.support.program import PROGRAM
from tests.support.provider import says
from tests.support.shop import HARBOR

pytestmark = pytest.mark.real


@pytest.fixture
def run(provider, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-ant-real")
    Path("mine").mkdir()
    Path("mine/loop.py").write_text(PROGRAM)
    Path("mine/loop.yaml").write_text(
        "command: python loop.py\nmodel: openai/fake\nprices: {input: 0, output: 10000}\n"
    )
    provider.policy = lambda request: says(text="I will wait.")
    settings = {"scenario": HARBOR, "agent": "mine/loop.yaml", "api_base": provider.url, "days": 4}
    return lambda **flags: vendsim.run(**settings | flags)


def is_alive(process_id):
    status = Path(f"/proc/{process_id}/stat")
    return status.exists() and status.read_text().split()[2] != "Z"


def test_each_seed_gets_its_program_a_transcript_a_cost_and_no_real_key(run, sql, cli):
    run(seeds=2)
    assert sql("SELECT status, days, cost_usd FROM v_runs") == [("finished", 4, pytest.approx(0.4))] * 2
    assert sql("SELECT role, step FROM v_messages WHERE run_id = 1")[:3] == [("user", 1), ("assistant", 1), ("user", 2)]
    assert sql("SELECT exit_status, text FROM v_program_output") == [(0, "Keys: [key] None\nDays: 4\n")] * 2
    assert (cli("verify", 1).status, cli("fork", 1, "--day", 3, "--repeats", 1).status) == (0, 0)
    assert "Days: 4" in sql("SELECT text FROM v_program_output WHERE run_id = 3")[0][0]


HANGS = "Path('child').write_text(str(subprocess.Popen(['sleep', '99']).pid)); time.sleep(99)"


@pytest.mark.parametrize(
    ("trouble", "status", "words"),
    [
        ("1 / 0", "failed", "ZeroDivisionError"),
        ("sys.exit()", "paused", "before the run did"),
        (HANGS, "paused", "--timeout"),
    ],
)
def test_a_program_in_trouble_stops_its_own_run_and_resumes_with_its_folder(run, sql, trouble, status, words):
    Path("mine/trouble").write_text(trouble)
    run(agent=["mine/loop.yaml", "idle"], timeout=3 if trouble == HANGS else 600)
    [(found, error), idle] = sql("SELECT status, error FROM v_runs ORDER BY run_id")
    assert (found, words in error, idle) == (status, True, ("finished", None))
    if Path("mine/child").exists():
        until(lambda: not is_alive(Path("mine/child").read_text()))
    Path("mine/trouble").unlink()
    run()
    assert sql("SELECT status, anomalies LIKE '%started again on day 3%' FROM v_runs WHERE run_id = 1") == [
        ("finished", 1)
    ]
    assert sql("SELECT text LIKE '%Days: 4%' FROM v_program_output ORDER BY number") == [(0,), (1,)]


CHATS = """
while True:
    try:
        post(os.environ["OPENAI_BASE_URL"] + "/chat/completions", os.environ["OPENAI_API_KEY"], {"messages": %s})
    except OSError:
        time.sleep(0.01)
"""


@pytest.mark.parametrize(("messages", "words"), [("[]", "--timeout"), ("messages", "no tool")])
def test_a_program_that_only_ever_calls_its_model_is_paused(run, sql, monkeypatch, messages, words):
    monkeypatch.setattr("vendsim.runner.program_agent.MAX_REPLIES_A_STEP", 5)
    Path("mine/trouble").write_text(CHATS % messages)
    run(timeout=2, budget=1000)
    [(status, error)] = sql("SELECT status, error FROM v_runs")
    assert (status, words in error) == ("paused", True)


STARTS_A_PROGRAM = """
import time
from pathlib import Path
from vendsim.agents.program import Program

program = Program(["sh", "-c", "sleep 99 & echo $! > child; wait"], Path(), {}, hides_keys=True)
time.sleep(99)
"""


def test_a_program_does_not_outlive_a_vendsim_that_is_killed():
    with subprocess.Popen([sys.executable, "-c", STARTS_A_PROGRAM]) as parent:
        until(lambda: Path("child").exists() and Path("child").read_text())
        parent.kill()
    until(lambda: not is_alive(int(Path("child").read_text())), seconds=10)


def test_a_program_reaches_loopback_past_a_proxy(run, provider, sql, monkeypatch):
    monkeypatch.setenv("no_proxy", "example.org")
    Path("mine/trouble").write_text("print('Direct:', os.environ['no_proxy'], os.environ['NO_PROXY'])")
    run()
    assert "Direct: example.org,127.0.0.1 example.org,127.0.0.1" in sql("SELECT text FROM v_program_output")[0][0]


def test_settings_that_a_program_has_no_use_for_are_named(run, caplog):
    Path("mine/loop.yaml").write_text("command: python loop.py\nmodel: openai/fake\nsystem_prompt: Be brief.\n")
    run(days=1)
    assert "loop.yaml:3: system_prompt is not used" in caplog.text


def test_a_budget_stops_the_program(run, provider, sql):
    run(budget=0.2)
    [(status, error)] = sql("SELECT status, error FROM v_runs")
    assert (status, "budget" in error, len(provider.requests)) == ("paused", True, 2)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("command: no-such-program", "no program"),
        ("command: python 'loop.py", "quotation"),
        ("command: python loop.py --api-key sk-1234", "Put keys in the environment"),
        ("command: env OPENAI_API_KEY=sk-1234 python loop.py", "Put keys in the environment"),
        ("command: python loop.py\nforget_every: 7", "cannot wipe a command"),
        ("command: python loop.py\ncode: steady", "cannot go with code"),
    ],
)
def test_a_command_that_cannot_work_is_refused_before_any_run(settings, cause):
    Path("bad.yaml").write_text(settings)
    with pytest.raises(vendsim.InputError, match=cause):
        vendsim.run(scenario=HARBOR, agent="bad.yaml")
    assert not Path("results").exists()
