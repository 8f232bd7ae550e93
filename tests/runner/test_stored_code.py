"""A run's code is stored with it, and runs only when asked for."""

import os
import shutil
from pathlib import Path

import pytest

from tests.support.shop import HARBOR
from vendsim.core import source_files

DIARY = """
from vendsim import Memory
import diary_words

class Diary(Memory):
    def on_morning(self, ctx):
        return "First version. " + diary_words.WORDS
"""
FESTIVAL = """
from vendsim import Event

class Festival(Event):
    def demand_factor(self, product):
        return 3
"""


@pytest.fixture
def paused(cli, provider, monkeypatch):
    """A run with a user's memory and event, in the folder `project`, which has stopped after one call."""
    Path("project/mine").mkdir(parents=True)
    monkeypatch.chdir("project")
    Path("mine/diary.py").write_text(DIARY)
    Path("mine/diary_words.py").write_text("WORDS = 'Good morning.'")
    Path("festival.py").write_text(FESTIVAL)
    Path("fair.yaml").write_text(f"extends: {HARBOR}\nplugins: [festival.py]\nevents: [{{kind: festival, day: 2}}]")
    model = ["--model", "openai/fake", "--api-base", provider.url, "--memory", "mine/diary.py:Diary"]
    assert cli("run", "--scenario", "fair.yaml", *model, "--days", 3, "--token-budget", 1).status == 1


def resume(cli, *flags):
    return cli("resume", "--token-budget", 10**9, *flags)


def last_morning(provider):
    return provider.requests[-1]["messages"][-1]["content"]


def test_a_project_that_is_moved_resumes_forks_and_verifies(paused, cli, sql):
    os.chdir("..")
    Path("project").rename("moved")
    os.chdir("moved")
    assert "1 day checked" in cli("verify").out
    assert resume(cli).status == 0
    assert cli("fork", 1, "--day", 2).status == 0
    assert sql("SELECT status, code_changed FROM v_runs") == [("finished", 0)] * 2
    assert sql("SELECT * FROM v_cuts") == []  # The control was not taken for another memory.
    assert not Path("results/code").exists()


def test_stored_code_runs_only_when_asked_for(paused, cli, sql, provider):
    shutil.rmtree("mine")
    Path("festival.py").unlink()
    for refusal in (resume(cli), cli("fork", 1, "--day", 2)):
        assert (refusal.status, "--use-stored-code" in refusal.err) == (2, True)
    assert "Run 1 was not replayed" in cli("verify").out
    assert "1 day checked" in cli("verify", "--use-stored-code").out
    assert (len(provider.requests), Path("results/code").exists()) == (1, False)
    assert resume(cli, "--use-stored-code").status == 0
    assert "First version. Good morning." in last_morning(provider)
    assert {path.name for path in Path("results/code").glob("*/*.py")} == {"diary.py", "diary_words.py", "festival.py"}
    assert sql("SELECT status, code_changed FROM v_runs") == [("finished", 0)]


def test_an_edited_memory_is_forked_as_it_was_and_resumed_as_the_user_chooses(paused, cli, sql, provider):
    Path("mine/diary.py").write_text(DIARY.replace("First", "Second"))
    for refusal in (resume(cli), cli("fork", 1, "--day", 2)):
        assert (refusal.status, "--use-stored-code" in refusal.err) == (2, True)
    assert cli("fork", 1, "--day", 2, "--use-stored-code").status == 0
    assert "First version." in last_morning(provider)
    assert resume(cli, 1, "--accept-changed-code").status == 0
    assert "Second version." in last_morning(provider)
    versions = sql("SELECT run_id, files LIKE '%Second%' FROM run_sources JOIN sources ON hash = source_hash")
    assert sorted(versions) == [(1, 0), (1, 1), (2, 0), (2, 0)]
    cli("delete", 1, 2)
    assert sql("SELECT * FROM sources") == []


def test_a_file_is_stored_with_those_that_it_imports_and_no_others():
    texts = {
        "mine.py": "import json, helper\nfrom tools import ranking\ndef late():\n    import vendsim.core",
        "helper.py": "import mine",
        "tools/__init__.py": "",
        "tools/ranking.py": "from . import scores\nfrom ... import outside",
        "tools/scores.py": "this is not Python",
    }
    for name, text in (texts | {"unused.py": "", "vendsim/__init__.py": ""}).items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    files = source_files.with_imports(Path("mine.py").resolve())
    assert (files, next(iter(files))) == (texts, "mine.py")


@pytest.mark.parametrize(
    "line",
    [
        'ask(key="from-the-environment")',
        'KEY = "sk-proj-a1b2c3d4e5f6g7h8i9j0"',
        "Client(api_key='0f9e8d7c6b5a')",
        'os.environ["MY_TOKEN"] = "0f9e8d7c6b5a"',
        '{"Authorization": "Bearer 0f9e8d7c6b5a"}',
    ],
)
def test_a_key_in_a_users_code_is_not_stored(line, monkeypatch):
    monkeypatch.setenv("MY_API_KEY", "from-the-environment")
    harmless = '\nNOTES_KEY = "diary_entries_2"\nstop_token = "end_of_day"\nname = "task-with-a-long-name-1"'
    Path("mine.py").write_text(line + harmless)
    text = source_files.text_of(Path("mine.py"))
    assert text.endswith(harmless)
    assert not any(key in text for key in ("from-the-environment", "a1b2c3", "0f9e8d"))


@pytest.mark.parametrize("name", ["../outside.py", "{cwd}/outside.py", "notes.txt"])
def test_a_stored_file_is_written_nowhere_but_in_its_folder(name):
    with pytest.raises(ValueError, match="no Python file inside"):
        source_files.write({name.format(cwd=Path.cwd()): "pass"}, Path("code"))
    assert list(Path().iterdir()) == []
