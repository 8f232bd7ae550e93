import json
from pathlib import Path

import pytest
import typer.main

import vendsim
from tests.support.questions import record, write_questions
from vendsim.cli.main import build_app
from vendsim.core.errors import InputError


def test_every_flag_that_takes_one_value_refuses_two():
    refused = 0
    for name, command in typer.main.get_command(build_app()).commands.items():
        for option in command.params:
            if option.param_type_name == "option" and not option.multiple and not option.is_flag:
                flag = option.opts[0]
                with pytest.raises(InputError, match=f"{flag} takes one value"):
                    command.make_context(name, [flag, "1", f"{flag}=2"])
                refused += 1
    assert refused > 100


def test_the_same_value_twice_drops_nothing_and_a_value_may_look_like_a_flag(cli):
    assert cli("run", "--agent", "idle", "--days", 1, "--name", "--db", "--db", "a.db", "--db", "a.db").status == 0
    refusal = cli("runs", "--db", "a.db", "--db", "b.db")
    assert (refusal.status, refusal.out) == (2, "")


def test_an_experiment_and_a_condition_on_it_both_count(cli):
    for name in ("first", "second"):
        vendsim.run(agent="idle", days=1, name=name)
    assert json.loads(cli("runs", "--experiment", "first", "--where", "experiment=second", "--json").out) == []


def test_one_setting_given_in_two_ways_is_refused(cli):
    result = cli("run", "--dry-run", "--model", "openai/x", "--context", 9000, "--set", "agent.context_tokens=4000")
    assert (result.status, "same setting" in result.err) == (2, True)


def test_two_scorers_for_one_domain_are_refused(cli):
    for name in ("a.py", "b.py"):
        Path(name).write_text("def compute_score(agent_answer, ground_truth, **kwargs): return 1")
    result = cli(
        "tasks", write_questions(record()), "--model", "openai/x", "--scorer", "a.py", "--scorer", "b.py", "--dry-run"
    )
    assert (result.status, "two files would score" in result.err) == (2, True)
