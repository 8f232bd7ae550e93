import json
from pathlib import Path

import pytest

from tests.support.provider import WAIT, Provider
from vendsim.core.text import dollars

pytestmark = pytest.mark.real

BUGGY = """
from vendsim import Action, Agent

class Napper(Agent):
    def act(self, observation):
        self.notes["naps"] = self.notes.get("naps", 0) + 1
        assert observation.day != 3, "the bug"
        return Action("wait_for_next_day")
"""
RUN = ("run", "--agent", "napper.py", "--agent", "idle", "--days", 4)


@pytest.fixture
def failed(cli):
    Path("napper.py").write_text(BUGGY)
    assert cli(*RUN).status == 1


@pytest.fixture
def model(provider):
    """Each call costs a dollar."""
    prices = "agent.prices={input: 0, output: 100000}"
    return ("run", "--model", "openai/fake", "--api-base", provider.url, "--set", prices, "--concurrency", 1)


def fix_the_code():
    Path("napper.py").write_text(BUGGY.replace("!= 3", "> 0"))


def test_a_bug_fails_its_own_run_and_is_stored(failed, sql):
    assert sql("SELECT status, days FROM v_runs") == [("failed", 2), ("finished", 4)]
    assert 'napper.py", line 7, in act' in sql("SELECT error FROM v_runs")[0][0]


def test_fixed_code_resumes_only_when_accepted_and_flags_the_run(failed, cli, sql):
    fix_the_code()
    refusal = cli("resume")
    assert (refusal.status, "--accept-changed-code" in refusal.err) == (2, True)
    assert cli("resume", "--accept-changed-code").status == 0
    assert sql("SELECT value FROM v_notes") == [("1",), ("2",), ("3",), ("4",)]
    assert cli(*RUN).status == 0
    assert sql("SELECT status, code_changed, error FROM v_runs") == [("finished", 1, None), ("finished", 0, None)]


def test_fixed_code_that_has_been_run_again_is_not_counted_twice(failed, cli):
    fix_the_code()
    cli(*RUN)
    assert "run 1 would be the same as run 3" in cli("resume", 1, "--accept-changed-code").err


def test_code_edited_during_a_batch_does_not_reach_its_later_runs(cli, sql):
    editing = 'open(__file__, "a").write("#")'
    Path("napper.py").write_text(BUGGY.replace('assert observation.day != 3, "the bug"', editing))
    assert (
        "--accept-changed-code" in cli("run", "--agent", "napper.py", "--days", 2, "--seeds", 2, "--concurrency", 1).out
    )
    assert sql("SELECT status FROM v_runs") == [("finished",), ("paused",)]


def test_resume_keeps_to_the_stored_budget_even_for_some_of_its_runs(cli, model, provider):
    assert cli(*model, "--days", 3, "--seeds", 3, "--budget", 4).status == 1
    assert len(provider.requests) == 4
    for chosen in ([], [3], ["--token-budget", 10**9], []):
        result = cli("resume", *chosen)
        assert (result.status, "stored --budget 4" in result.err, len(provider.requests)) == (1, True, 4)
    assert (cli("resume", "--budget", 6, "--concurrency", 1).status, len(provider.requests)) == (1, 6)
    assert (cli("resume").status, len(provider.requests)) == (1, 6)
    assert (cli("resume", "--budget", 100).status, len(provider.requests)) == (0, 9)


def test_a_spent_budget_does_not_hold_back_the_runs_of_another_command(cli, model, sql):
    cli(*model, "--days", 3, "--budget", 1)
    Path("napper.py").write_text(BUGGY)
    cli(*RUN)
    fix_the_code()
    cli("resume", "--accept-changed-code")
    assert sql("SELECT status FROM v_runs") == [("paused",), ("finished",), ("finished",)]


def test_resume_moves_to_a_new_address_and_remembers_it(cli, model, provider):
    cli(*model, "--days", 3, "--budget", 1)
    moved = Provider()
    cli("resume", "--api-base", moved.url, "--budget", 2)
    cli("resume", "--budget", 9)
    moved.close()
    assert (len(provider.requests), len(moved.requests)) == (1, 2)


def test_bankruptcy_is_a_score_and_an_outage_is_missing_data(cli, provider):
    Path("night.yaml").write_text("{model: openai/fake, days: 12, concurrency: 1, patience: 0, seeds: 3}")
    provider.policy = lambda request: WAIT if len(provider.requests) <= 20 else (503, "Service unavailable")
    broke = ("--set", "scenario.daily_fee=600")
    result = cli("run", "night.yaml", "--api-base", provider.url, *broke)
    runs = json.loads(cli("runs", "--json").out)
    assert [(run["status"], run["end_reason"]) for run in runs] == [("finished", "bankrupt")] * 2 + [("paused", None)]
    assert [run["score_cents"] is None for run in runs] == [False, False, True]
    mean, lowest = result.out.split(" 2/3 ")[1].split()[:2]
    assert (result.status, mean, lowest) == (1, *[dollars(runs[0]["score_cents"])] * 2)


def test_verify_passes_a_sound_run_without_its_model_or_its_code(failed, cli, model, provider):
    cli(*model, "--days", 2)
    Path("napper.py").unlink()
    result = cli("verify")
    assert (result.status, result.out.count("days checked"), len(provider.requests)) == (0, 3, 2)


@pytest.mark.parametrize(
    ("tampering", "finding"),
    [
        ("UPDATE days SET digest = 'x' WHERE day = 6", "day 6 differs"),
        ("UPDATE days SET net_worth_cents = 1 WHERE day = 7", "day 7 differs"),
        ("DELETE FROM days WHERE day = 4", "day 4 differs"),
        ("DELETE FROM actions WHERE day >= 8", "day 8 differs"),
        ("UPDATE seats SET score_cents = score_cents + 1", "score differs"),
    ],
)
def test_verify_names_what_differs(cli, sql, tampering, finding):
    cli("run", "--agent", "steady", "--days", 9)
    sql(tampering)
    result = cli("verify", 1)
    assert (result.status, finding in result.out) == (1, True)


@pytest.mark.parametrize("arguments", ["resume 9", "resume 1 --all", "resume --budget 0", "verify 9", "export 9"])
def test_bad_flags_exit_2(failed, cli, arguments):
    assert cli(*arguments.split()).status == 2


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--scheduler tcp://127.0.0.1:1", "SQLite's locks"),
        ("--db mysql://me:hunter2@127.0.0.1/x", "not mysql://"),
        ("--db postgresql://me:hunter2@127.0.0.1/x --scheduler tcp://127.0.0.1:1 --workers 2", "not both"),
    ],
)
def test_an_engine_that_cannot_work_is_refused_before_any_work(cli, flags, message):
    result = cli("run", "--agent", "idle", *flags.split())
    assert (result.status, message in result.err, "hunter2" in result.err) == (2, True, False)
    assert not list(Path().iterdir())


CAREFUL = """
from vendsim import Memory

class Careful(Memory):
    def on_morning(self, ctx):
        try:
            return ctx.ask("Any advice?") or "Asked."
        except Exception:
            return "No advice today."
"""


def test_a_memory_that_catches_every_exception_cannot_hide_a_pause(cli, model, sql):
    Path("careful.py").write_text(CAREFUL)
    cli(*model, "--memory", "careful.py", "--days", 3, "--budget", 2)
    assert cli("resume", "--budget", 100).status == 0
    assert sql("SELECT text FROM v_messages WHERE text LIKE '%No advice%'") == []


def test_the_same_command_after_a_fix_says_how_to_resume_instead_and_that_works(failed, cli, sql, caplog):
    fix_the_code()
    assert cli(*RUN).status == 0
    [advice] = caplog.messages
    assert "\n  vendsim resume 1 --accept-changed-code\n" in advice
    assert cli(*RUN).status == cli(*RUN, "--days", 5).status == 0
    assert caplog.messages == [advice]
    cli("delete", 3)
    assert cli("resume", 1, "--accept-changed-code").status == 0
    assert sql("SELECT status, code_changed FROM v_runs WHERE run_id = 1") == [("finished", 1)]


def test_only_the_latest_of_several_unfinished_versions_is_offered(failed, cli, caplog):
    Path("napper.py").write_text(f"{BUGGY}# Not fixed yet.")
    cli(*RUN)
    fix_the_code()
    cli(*RUN)
    assert "vendsim resume 3 --accept" in caplog.messages[-1]
