"""The manual's examples work as they stand.

A code block whose first line is `# NAME.yaml` or `# NAME.py` is saved under that name. Commands that need a model, a
server or a person are only checked for flags that exist.
"""

import re
import shlex
from pathlib import Path

import pytest
import typer.main

from vendsim.cli.main import build_app
from vendsim.experiment.planning.matrix import plan_runs, read_request

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def commands(page):
    lines = (line for block in blocks(page, "sh") for line in block.replace("\\\n", " ").splitlines())
    found = (re.search(r"(?:^|bin/|\w+=\S+ )vendsim (.*)", line) for line in lines)
    return [shlex.split(match[1], comments=True) for match in found if match]


def test_the_examples_of_running_experiments_run(cli):
    page = ROOT / "docs" / "experiments.md"
    for block in [*blocks(page, "yaml"), *blocks(page, "python")]:
        if name := re.match(r"# (\S+\.\w+)\n", block):
            Path(name[1]).write_text(block)
        else:
            exec(block, {})
    assert [cli(*command).status for command in commands(page)] == [0] * 9
    assert len(plan_runs(read_request("memory-study.yaml", {}))) == 120
    assert plan_runs(read_request(None, {"agent": "careful.yaml"}))[0].seats[0].memory == "scratchpad+summary"
    assert cli("run", "--scenario", "kiosk.yaml", "--agent", "steady").status == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_commands_and_flags_exist(page):
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists()
    known = typer.main.get_command(build_app()).commands
    for name, *words in commands(page):
        flags = {flag for parameter in known[name].params for flag in (*parameter.opts, *parameter.secondary_opts)}
        assert {word.partition("=")[0] for word in words if word.startswith("--")} <= flags
