import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.provider import call, in_turn, says
from tests.support.shop import HARBOR, SUPPLIER

OWN_AGENT = """
from vendsim import Action, Agent

class Napper(Agent):
    def act(self, observation):
        self.notes["naps"] = self.notes.get("naps", 0) + 1
        return Action("wait_for_next_day")
"""


@pytest.fixture
def night(cli):
    return cli("run", "--scenario", HARBOR, "--agent", "steady", "--agent", "idle", "--seeds", 3, "--name", "night")


def listed(cli, *flags):
    return json.loads(cli("runs", "--json", *flags).out)


def test_run_closes_with_a_table_that_labels_scripted_agents(night):
    assert night.status == 0
    assert night.out.splitlines()[0].split() == ["agent", "scored", "mean", "min", "95%", "interval", "units", "cost"]
    assert night.out.splitlines()[2].split()[:5] == ["idle", "(scripted)", "3/3", "$4,940.00", "$4,940.00"]


def test_the_same_command_repeats_nothing_and_a_changed_one_is_a_new_run(cli, provider):
    command = ["run", "--model", "openai/fake", "--api-base", provider.url, "--days", 3]
    assert cli(*command).out == cli(*command).out
    assert len(provider.requests) == 3
    cli(*command, "--seeds", 2)
    cli(*command, "--set", "scenario.daily_fee=5")
    assert [(run["seed"], run["score_cents"]) for run in listed(cli)] == [(0, 494_00), (1, 494_00), (0, 485_00)]


def test_reading_commands_take_the_latest_experiment_and_say_so(cli, night):
    cli("run", "--agent", "idle", "--days", 2)
    assert "Experiment: default" in cli("runs").err
    assert [len(listed(cli, *flags)) for flags in ([], ["--all"], ["--experiment", "night"])] == [1, 7, 6]
    assert len(listed(cli, "--all", "--where", "agent=idle", "--where", "seed=1", "--where", "seed=2")) == 2
    assert listed(cli, "--where", "agent=' OR 1=1 --") == []


def test_show_gives_a_run_and_any_of_its_days(cli, night):
    assert "Finished (max_days)" in cli("show", 1).out
    day = cli("show", 1, "--day", 2).out
    assert "read_emails" in day
    assert "(read as: order)" in day


def test_text_from_a_model_is_printed_as_text(cli, play):
    play(in_turn(says(call("get_balance"), text="[/bold] \x1b[2J [red]x")), days=1)
    assert "[/bold] \ufffd[2J [red]x" in cli("show", 1, "--day", 1).out


def test_mail_that_suppliers_could_not_read_is_counted_for_each_model(cli, play):
    emails = [call("send_email", to=SUPPLIER, subject="Order", body=f"Send:\n- 5 x {what}") for what in ("cola", "yak")]
    play(in_turn(says(*emails)), days=1)
    assert "openai/fake: suppliers could not read 1 of 2 emails" in cli("runs").out


def test_delete_removes_every_row_of_a_run_and_asks_before_removing_many(cli, night, sql):
    assert cli("delete", 1).status == 0
    for view in ("v_runs", "v_products", "v_actions", "v_emails", "v_orders", "v_ledger"):
        assert sql(f"SELECT DISTINCT run_id FROM {view} WHERE run_id IN (1, 3)") == [(3,)]
    assert (cli("delete", "--all").status, len(listed(cli))) == (2, 5)
    assert (cli("delete", "--where", "agent=idle", "--yes").status, len(listed(cli))) == (0, 2)


@pytest.mark.parametrize(("name", "start"), [("a.png", b"\x89PNG"), ("a.svg", b"<?xml"), ("new/a.pdf", b"%PDF")])
def test_plot_writes_each_format(cli, night, name, start):
    assert cli("plot", "--out", name).status == 0
    assert Path(name).read_bytes().startswith(start)


def test_a_users_own_agent_loads_from_a_file(cli, sql):
    Path("napper.py").write_text(OWN_AGENT)
    assert cli("run", "--agent", "napper.py:Napper", "--days", 3).status == 0
    assert sql("SELECT value FROM v_notes") == [("1",), ("2",), ("3",)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run", "Say which agent to run"),
        ("run missing.yaml", "missing.yaml cannot be read"),
        ("run --agent idle --days 0", "--days: days[0] must be greater"),
        ("run --agent idle --seeds x", "--seeds: seeds must be a count"),
        ("run --agent idle --set scenario.daily_fee", "must be KEY=VALUE"),
        ("run --agent idle --set scenario.daily_fe=1", "--set: scenario.daily_fe is not a setting"),
        ("run --model anthropic/claude-sonnet-4-5", "ANTHROPIC_API_KEY"),
        ("run --model nonsense", "knows no provider"),
        ("run --model nonsense --dry-run", "knows no provider"),
        ("run --agent idle --days 2 --set scenario.max_days=9", "the same setting"),
        ("run --model openai/m --set agent.params.extra_headers.Subscription-Key=abc", "Put keys in the environment"),
        ("run --agent idle --db ~no-such-user/a.db", "cannot be used as a path"),
        ("run --agent ~no-such-user/a.py", "cannot be used as a path"),
        (f"run --agent idle --scenario {'x' * 300}", "cannot be used as a path"),
        ("runs", "There is no store"),
        ("plot --out a.txt", "must end in .png"),
    ],
)
def test_bad_flags_exit_2_before_any_work(cli, arguments, message):
    result = cli(*arguments.split())
    assert result.status == 2
    assert message in result.err
    assert not Path("results").exists()


@pytest.mark.parametrize(
    "arguments", ["show 99", "show 1 --day 31", "runs --where agnt=idle", "runs --experiment day", "delete"]
)
def test_asking_for_what_is_not_there_exits_2(cli, night, arguments):
    assert cli(*arguments.split()).status == 2


def test_help_loads_no_heavy_library():
    imports = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "vendsim", "--help"], capture_output=True, text=True
    )
    loaded = {line.split("|")[-1].strip() for line in imports.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"litellm", "pandas", "numpy", "sqlalchemy", "matplotlib", "pydantic"}


def test_it_says_its_version(cli):
    assert cli("--version").out.startswith("vendsim 0.")
