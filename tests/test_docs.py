"""The manual's examples work as they stand.

A code block whose first line is `# NAME.yaml` or `# NAME.py` is saved under that name. Commands that need a database
server, the hub, a person or a training are only checked for flags that exist: other tests run those.
A block marked `py` needs a hosted model, and is not run.
"""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import typer.main

from vendsim.cli.main import build_app
from vendsim.envs.vending.task import plan_runs
from vendsim.runner.matrix import read_request

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
TUTORIAL = ROOT / "docs" / "tutorial.md"
NEEDS_MORE = re.compile(r"^(view|play|mcp|train)\b|postgresql://|hf:")
NIGHT = "{{model: openai/fake, api_base: '{}', days: 2, set: {{agent.prices: {{input: 1, output: 1}}}}}}"


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def headings(page):
    """As GitHub names them in links."""
    prose = re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)
    names = [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in re.findall(r"^#+ (.*)", prose, re.M)]
    return {*names, *(f"{name}-1" for name in names if names.count(name) > 1)}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def commands(page):
    lines = (line for block in blocks(page, "sh") for line in block.replace("\\\n", " ").splitlines())
    found = (re.search(r"(?:^|bin/|\w+=\S+ )vendsim (.*)", line) for line in lines)
    return [shlex.split(match[1], comments=True) for match in found if match]


def run_code(page):
    for block in [*blocks(page, "yaml"), *blocks(page, "python")]:
        if name := re.match(r"# (\S+\.\w+)\n", block):
            Path(name[1]).write_text(block)
    for block in blocks(page, "python"):
        exec(block, {})


def rehearsed(words, provider):
    """With the loopback provider as every model, and a short night in place of a long one."""
    name, *words = (re.sub(r"(anthropic|openai)/[\w.-]+", "openai/fake", word) for word in words)
    if name in ("fork", "context", "verify", "show") and words[0].isdigit():
        words[0] = "1"
    if name in ("run", "arena") and "--days" not in words:
        words += ["--days", "2"]
    for flag in {"--day", "--days", "--step", "--seeds", "--repeats", "--count"}.intersection(words):
        words[words.index(flag) + 1] = "2"
    if "openai/fake" in " ".join(words) and name != "fork":
        words = with_flag(words, "--api-base", provider.url)
        words += ["--set", "agent.prices={input: 1, output: 1}"] if "--budget" in words else []
    if name == "tasks":
        words = with_flag(with_flag(words, "--limit", "1"), "--steps", "2")
    return [name, *words]


def with_flag(words, flag, value):
    at = words.index(flag) if flag in words else len(words)
    return [*words[:at], flag, value, *words[at + 2 :]]


@pytest.mark.real
@pytest.mark.parametrize("page", [page for page in PAGES if page != TUTORIAL], ids=name_of)
def test_the_examples_run(page, cli, sql, provider):
    Path("night.yaml").write_text(NIGHT.format(provider.url))
    run_code(page)
    runnable = [words for words in commands(page) if not NEEDS_MORE.search(" ".join(words))]
    if blocks(page, "sql") or (runnable and runnable[0][0] not in ("run", "arena", "questions", "check")):
        assert cli("run", "night.yaml").status == 0
    for words in runnable:
        result = cli(*rehearsed(words, provider))
        assert result.status == 0, (words, result.err, result.out)
    for query in blocks(page, "sql"):
        sql(query)


@pytest.fixture
def bill_payer():
    """Its address. It is started as the tutorial says, but on a free port."""
    command = [sys.executable, ROOT / "notebooks" / "bill_payer.py", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield server.stdout.readline().split()[-1]
        server.terminate()


@pytest.mark.real
def test_the_tutorial_prints_what_it_says(cli, bill_payer):
    page = Path("tutorial.md")
    text = TUTORIAL.read_text(encoding="utf-8")
    page.write_text(text.replace("http://127.0.0.1:8765/v1", bill_payer), encoding="utf-8")
    run_code(page)
    printed = []
    for words in commands(page):
        if words != ["view"]:
            result = cli(*words)
            assert result.status == 0, (words, result.err, result.out)
            printed += result.out.split()
    quoted = [" ".join(line.split()) for block in blocks(page, "console") for line in block.splitlines()]
    assert quoted
    assert [line for line in quoted if line not in " ".join(printed)] == []


def test_the_index_lists_every_page():
    index = ROOT / "docs" / "README.md"
    listed = {index.parent / file for file in re.findall(r"\]\(([^)#]+)", index.read_text(encoding="utf-8"))}
    assert set(PAGES) - listed == {ROOT / "README.md", index}


def test_the_example_files_mean_what_the_manual_says(cli):
    run_code(ROOT / "docs" / "experiments.md")
    assert len(plan_runs(read_request("memory-study.yaml", {}))) == 120
    assert plan_runs(read_request(None, {"agent": "careful.yaml"}))[0].agents[0].memory == "scratchpad+summary"
    assert cli("run", "--scenario", "kiosk.yaml", "--agent", "steady").status == 0


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_commands_and_flags_exist(page):
    for file, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        assert not heading or heading in headings(target), f"{file}#{heading}"
    known = typer.main.get_command(build_app()).commands
    for name, *words in commands(page):
        flags = {flag for parameter in known[name].params for flag in (*parameter.opts, *parameter.secondary_opts)}
        assert {word.partition("=")[0] for word in words if word.startswith("--")} <= flags
