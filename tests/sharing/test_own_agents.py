"""Bundles of the agents and memories that keep more than a conversation."""

import json
import os
import shutil
from pathlib import Path

import pytest

import vendsim
from tests.runner.test_programs import PROGRAM
from tests.support.provider import says
from tests.support.shop import HARBOR
from vendsim.runner.kept import Kept
from vendsim.store.database import Store
from vendsim.store.journal import Journal

KEY = "sk-" + "never-to-be-shared-" * 5
CARELESS = """
import os
from vendsim import Memory

class Careless(Memory):
    def __init__(self, lines=1):
        self.lines = lines

    def on_morning(self, ctx):
        text = "".join(f"{line} {os.environ['MY_API_KEY']}\\n" for line in range(self.lines * ctx.day))
        ctx.notes["log"] = text
        (ctx.folder / "log.txt").write_text(text)
"""


def kept(db):
    return [note.value for note in Kept(Journal(Store(db), 1), 0).notes() if note.value]


def test_a_key_in_a_memorys_notes_or_folder_is_masked_and_the_rest_stays_whole(play, cli, monkeypatch):
    monkeypatch.setenv("MY_API_KEY", KEY)
    Path("careless.py").write_text(CARELESS)
    play(memory="careless.py:Careless(lines=60)", days=3)
    cli("bundle", "--out", "out.zip")
    ours = kept("results/vendsim.db")
    shared = kept("out.zip")
    assert ("never" in "".join(ours), "never" in "".join(shared)) == (True, False)
    assert list(map(len, shared)) == list(map(len, ours))
    Path("careless.py").unlink()
    assert cli("context", 1, "--step", 2, "--db", "out.zip").status == 0


@pytest.mark.real
def test_a_command_from_elsewhere_is_started_only_when_asked_and_from_its_stored_script(provider, cli, sql):
    Path("mine").mkdir()
    Path("mine/loop.py").write_text(PROGRAM)
    Path("mine/loop.yaml").write_text("command: python loop.py\nmodel: openai/fake\n")
    provider.policy = lambda request: says(text="I will wait.")
    vendsim.run(scenario=HARBOR, agent="mine/loop.yaml", api_base=provider.url, days=3, db="theirs.db")
    cli("bundle", "--db", "theirs.db", "--out", "out.zip")
    cli("merge", "out.zip")
    fork = ("fork", 1, "--day", 3, "--api-base", provider.url)
    os.chdir("mine")  # Not even where its script is at hand.
    assert "its agent is the command" in cli(*fork, "--db", "../results/vendsim.db").err
    os.chdir("..")
    shutil.rmtree("mine")
    assert ("--use-stored-code" in cli(*fork).err, len(provider.requests)) == (True, 3)
    assert cli(*fork, "--use-stored-code").status == 0
    assert sql("SELECT status FROM v_runs") == [("finished",)] * 2

    cli("export", 1, "--format", "atif", "--out", ".")
    trajectory = json.loads(Path("1.json").read_text())
    tokens = [step["metrics"]["prompt_tokens"] for step in trajectory["steps"] if step["source"] == "agent"]
    assert (len(tokens), sum(tokens)) == (3, trajectory["final_metrics"]["total_prompt_tokens"])
