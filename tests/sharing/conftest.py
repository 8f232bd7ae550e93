from pathlib import Path

import pytest

from tests.support.shop import HARBOR
from tests.support.shopkeeper import busy

# Each leaves a trace in the working folder whenever it is imported.
TRACE = 'open("ran", "w").close()\n'
DIARY = f"""{TRACE}
from vendsim import Memory, tool

class Diary(Memory):
    @tool
    def write_diary(self, text: str) -> str:
        "Write a line."
        return "Saved."

    def on_morning(self, ctx):
        return f"This diary is kept in {{__file__}}."
"""
FESTIVAL = f"""{TRACE}
from vendsim import Event

class Festival(Event):
    def demand_factor(self, product):
        return 3
"""


@pytest.fixture
def study(cli, provider, monkeypatch):
    """Runs 1 and 2 have a user's memory, 3 is a fork of 2, 4 is scripted, and 5 needs a user's event.

    They are made in the folder `my project`, and its bundle is ../study.zip. The test goes on in `colleague`."""
    project = Path("my project").resolve()
    project.mkdir()
    Path("colleague").mkdir()
    monkeypatch.chdir(project)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-never-to-be-shared")
    Path("diary.py").write_text(DIARY)
    Path("festival.py").write_text(FESTIVAL)
    Path("fair.yaml").write_text(f"extends: {HARBOR}\nplugins: [festival.py]\nevents: [{{kind: festival, day: 2}}]")
    provider.policy = lambda request: busy(request) | {"content": "My key is sk-never-to-be-shared."}
    model = ["--model", "openai/fake", "--api-base", provider.url, "--memory", f"{project}/diary.py:Diary"]
    commands = [
        ["run", "--scenario", HARBOR, *model, "--days", 3, "--seeds", 2],
        ["fork", 2, "--day", 2],
        ["run", "--scenario", HARBOR, "--agent", "steady", "--days", 3],
        ["run", "--scenario", project / "fair.yaml", "--agent", "steady", "--days", 3],
        ["bundle", "--out", "../study.zip"],
    ]
    assert [cli(*command).status for command in commands] == [0] * len(commands)
    monkeypatch.chdir("../colleague")
    return project
