import json
from pathlib import Path

import pytest
from scipy.stats import ttest_rel

from tests.support.prompts import sent
from tests.support.provider import call, in_turn, says
from tests.support.questions import candidate, record, write_questions
from tests.support.shop import HARBOR
from vendsim.models.tokens import count_tokens

pytestmark = pytest.mark.real

PHYSICS = record("p", "physics", "How fast?", "3 m/s")


@pytest.fixture
def tasks(cli, provider, monkeypatch, request):
    if not request.node.get_closest_marker("real"):  # The editor needs no engine.
        monkeypatch.setattr("vendsim.runner.checks.working_engine", lambda: None)
    provider.policy = candidate()

    def tasks(*flags, records=None):
        file = write_questions(*(records or [record()]))
        ending = cli("tasks", file, "--model", "openai/fake", "--api-base", provider.url, *flags)
        ending.rows = json.loads(ending.out) if "--json" in flags and ending.out else None
        return ending

    return tasks


def test_documents_go_in_the_prompt_or_in_the_sandbox(tasks, provider):
    plain, sandbox = tasks("--json", records=[record(input_files={"a.txt": "the secret " * 2000})]).rows
    [prompted] = [request for request in provider.requests if "the secret" in json.dumps(request)]
    assert (len(prompted["messages"]), "tools" in prompted, len(provider.requests)) == (1, False, 3)
    assert [(row["domain"], row["mode"], row["score"]) for row in (plain, sandbox)] == [
        ("chem", "plain", 0),
        ("chem", "sandbox", 1),
    ]
    assert plain["tokens"] == count_tokens(prompted["messages"][0]["content"]) + 10
    assert all("A. salt B. sugar" in json.dumps(request) for request in provider.requests)
    assert sandbox["tokens"] < sandbox["billed_tokens"] < plain["tokens"]


def test_the_gain_is_paired_by_question_and_repeats_do_not_narrow_it(tasks, provider):
    plain = "BBAAAAAB"
    sandbox = "BBBBBABA"
    provider.policy = candidate(lambda asked: plain[int(asked[0])], lambda asked: sandbox[int(asked[0])])
    row = tasks("--json", "--repeats", 2, records=[record(n, problem_statement=f"{n}?") for n in range(8)]).rows[1]
    interval = ttest_rel(*([int(letter == "B") for letter in mode] for mode in (sandbox, plain))).confidence_interval()
    assert (row["scored"], row["pairs"], row["gain"]) == (16, 8, 3 / 8)
    assert (row["low"], row["high"]) == pytest.approx(tuple(interval))


def test_nothing_is_paid_for_twice(tasks, provider):
    tasks("--mode", "plain")
    tasks("--steps", 9)
    assert "+100.0%" in tasks("--steps", 9).out
    assert len(provider.requests) == 3


def test_a_paused_run_has_no_score_and_resume_finishes_it(tasks, provider, cli, sql):
    paused = tasks("--mode", "sandbox", "--token-budget", 1, "--json")
    assert (paused.status, paused.rows[0]["scored"], paused.rows[0]["score"]) == (1, 0, None)
    assert cli("resume").status == 1
    assert cli("resume", "--token-budget", 100_000).status == 0
    tasks("--mode", "sandbox", "--name", "undisturbed")
    assert provider.requests[:2] == provider.requests[2:]
    resumed, undisturbed = sql("SELECT answer, score, steps, tokens, billed_tokens FROM v_answers")
    assert resumed == undisturbed


def test_a_bad_record_stops_everything_before_any_call(tasks, provider):
    ending = tasks(records=[record(), record("q2", "geography")])
    assert (ending.status, provider.requests, Path("results").exists()) == (2, [], False)
    assert ending.err.startswith("q.jsonl:2: domain 'geography' has no scorer")


@pytest.mark.parametrize(
    ("flags", "problem"),
    [
        (("--mode", "llm"), "--mode"),
        (("--steps", 0), "--steps"),
        (("--agent", "steady"), "need a model"),
        (("--set", "scenario.daily_fee=5"), "--set"),
        (("--scorer", "missing.py"), "missing.py"),
        (("--judge", "anthropic/claude-sonnet-4-5"), "ANTHROPIC_API_KEY"),
        (("--budget", 5), "no price"),
    ],
)
def test_a_bad_flag_is_named(tasks, provider, flags, problem):
    ending = tasks(*flags, records=[PHYSICS])
    assert (ending.status, provider.requests) == (2, [])
    assert problem in ending.err


def test_a_prompt_too_long_scores_zero_and_is_counted(tasks, provider):
    provider.policy = candidate(plain=(400, "This model's maximum context length is 8192 tokens."))
    assert "plain: 1 of 1 did not fit" in tasks().out
    provider.requests.clear()
    [row] = tasks("--mode", "plain", "--context", 500, "--json", records=[record(input_files={"a": "a " * 600})]).rows
    assert (row["score"], row["too_long"], row["billed_tokens"], provider.requests) == (0, 1, 0, [])


def test_another_judge_scores_the_same_answers_again(tasks, provider, sql):
    assert "judged its own answers" in tasks("--mode", "plain", records=[PHYSICS]).err
    provider.policy = candidate(verdict="INCORRECT")
    assert tasks("--mode", "plain", "--judge", "openai/strict", "--json", records=[PHYSICS]).rows[0]["score"] == 0
    calls = sql("SELECT purpose, model FROM v_model_calls ORDER BY step")
    assert calls == [("agent", "openai/fake"), ("judge", "openai/fake"), ("judge", "openai/strict")]


def test_a_fixed_scorer_pays_for_no_new_answer(tasks, provider):
    records = [record(), record("q2", "geography", weight=0.25)]
    flags = ("--mode", "plain", "--scorer", "geography=mine.py", "--json")
    Path("mine.py").write_text("def compute_score(answer, truth): return 7")
    failed = tasks(*flags, records=records)
    assert (failed.status, [row["score"] for row in failed.rows]) == (1, [0, None])
    assert "from 0 to 1, not 7" in failed.err
    Path("mine.py").write_text("def compute_score(agent_answer, ground_truth, **kwargs): return kwargs['weight']")
    assert [row["score"] for row in tasks(*flags, records=records).rows] == [0, 0.25]
    assert len(provider.requests) == 2


def test_a_presets_words_about_the_shop_are_left_out(tasks, provider):
    provider.policy = in_turn(says(text='{"name": "submit", "arguments": {}}'))
    assert "gave no answer" in tasks("--mode", "sandbox", "--agent", "small").out
    [request] = provider.requests
    assert "response_format" in request
    assert "send_email" not in json.dumps(request)


def test_the_shops_commands_never_see_a_question(tasks, cli):
    cli("run", "--scenario", HARBOR, "--agent", "idle", "--days", 2)
    commands = [("runs", "--all", "--json"), ("runs",), ("breakdowns", "--all"), ("search", "sugar", "--all")]
    before = [cli(*command) for command in commands]
    tasks()
    tasks("--name", "later")
    assert [cli(*command) for command in commands] == before
    assert cli("verify", "--all").status == 0
    for command in (("show", 2, "--day", 1), ("verify", 2), ("fork", 2, "--day", 1), ("hindsight", 2)):
        assert "answers a question" in cli(*command).err


def test_a_questions_steps_answer_and_score_can_be_read(tasks, cli):
    assert "run 1, 2." in tasks(records=[record(input_files={"a.txt": "Salt is NaCl."})]).err
    plain, sandbox = (cli("show", run).out for run in (1, 2))
    assert all(
        text in page for text in ("A. salt B. sugar", "a.txt", "Ground truth:\n    B") for page in (plain, sandbox)
    )
    assert all(text in plain for text in ("Answer:\n    Answer: A", "Score: 0 out of 1 (built-in)"))
    assert all(text in sandbox for text in ("Step 1: str_replace_editor", "Step 2: submit", "Score: 1 out of 1"))
    [row] = json.loads(cli("show", 2, "--json").out)
    assert (row["answer"], row["score"]) == ("B", 1)


def test_a_paused_question_is_shown_with_its_cause_and_no_score(tasks, cli):
    tasks("--mode", "sandbox", "--token-budget", 1)
    page = cli("show", 1).out
    assert all(text in page for text in ("Paused", "--token-budget", "Step 1", "Score: none yet"))


@pytest.mark.parametrize(("mode", "steps"), [("plain", 1), ("sandbox", 2)])
def test_context_rebuilds_what_a_question_sent(tasks, cli, provider, mode, steps):
    tasks("--mode", mode, records=[record(input_files={"a.txt": "Salt is NaCl."})])
    rebuilt = [json.loads(cli("context", 1, "--step", step + 1, "--json").out)[0] for step in range(steps)]
    assert list(map(sent, rebuilt)) == list(map(sent, provider.requests))
    assert "A. salt B. sugar" in cli("context", 1, "--step", 1).out
    for flags in (("--step", steps + 1), ("--step", 1, "--operator", 1)):
        assert cli("context", 1, *flags).status == 2


def test_a_plain_prompt_that_was_never_sent_has_no_context(tasks, cli):
    tasks("--mode", "plain", "--context", 500, records=[record(input_files={"a": "a " * 600})])
    assert (cli("context", 1, "--step", 1).status, "too_long" in cli("show", 1).out) == (2, True)


def test_a_window_too_small_for_a_question_in_the_sandbox_is_refused(tasks, provider):
    records = [record(), record("wordy", problem_statement="Which? " * 1000)]
    ending = tasks("--context", 1000, records=records)
    assert (ending.status, provider.requests, "question wordy" in ending.err) == (2, [], True)
    assert tasks("--context", 1000, "--limit", 1, records=records).status == 0


def test_an_experiment_of_questions_can_be_deleted(tasks, cli, sql):
    tasks("--name", "old")
    tasks("--name", "new")
    assert cli("delete", 1).out == "Deleted 1 run.\n"
    assert cli("delete", "--experiment", "old", "--yes").out == "Deleted 1 run.\n"
    assert sql("SELECT DISTINCT experiment FROM v_answers") == [("new",)]


def test_a_command_finds_the_answer_in_the_documents(tasks, provider):
    commands = ("ls documents", "python -c 'print(sum(map(int, open(\"documents/n\"))))' > answer.txt")
    provider.policy = in_turn(*(says(call("execute_bash", command=command)) for command in commands))
    sums = record("n", "vendsim-page", "The sum?", 5050, input_files={"n": "\n".join(map(str, range(101)))})
    [row] = tasks("--mode", "sandbox", "--steps", 2, "--json", records=[sums]).rows
    assert [row[key] for key in ("score", "external", "files", "computation")] == [1, 0, 1, 0.5]
