import json
import shlex
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft7Validator

from vendsim.config.presets import presets
from vendsim.envs.vending.presets import load_scenario
from vendsim.envs.vending.task import plan_runs
from vendsim.runner.matrix import read_request


def fits_its_schema(path):
    text = Path(path).read_text(encoding="utf-8")
    schema = Path(path).parent / text.splitlines()[0].removeprefix("# yaml-language-server: $schema=")
    return Draft7Validator(json.loads(schema.read_text())).is_valid(yaml.safe_load(text))


@pytest.mark.parametrize("preset", presets("scenarios"))
def test_a_copied_scenario_is_its_preset(preset, cli):
    assert cli("new", "scenario", "my studies/shop.yaml", "--from", preset).status == 0
    assert load_scenario("my studies/shop.yaml") == load_scenario(preset)
    assert fits_its_schema("my studies/shop.yaml")


@pytest.mark.parametrize("preset", ["default", "paper", "small", "sandbox"])
def test_a_copied_agent_is_its_preset(preset, cli):
    assert cli("new", "agent", "mine.yaml", "--from", preset).status == 0
    copy, original = plan_runs(read_request(None, {"agent": ["mine.yaml", preset], "model": "openai/fake"}))
    assert copy.agents[0].spec == original.agents[0].spec
    assert fits_its_schema("mine.yaml")


@pytest.mark.parametrize("kind", ["scenario", "agent", "experiment", "memory"])
def test_the_command_that_it_suggests_runs(kind, cli, provider):
    suggested = cli("new", kind, "my file.py" if kind == "memory" else "my file.yaml").out.partition("vendsim run")[2]
    flags = shlex.split(suggested.replace("MODEL", f"openai/fake --api-base {provider.url}"))
    assert cli("run", *flags, "--days", 1).status == 0


def test_nothing_is_overwritten(cli):
    for name in ("mine.yaml", "vendsim-agent.schema.json"):
        Path(name).write_text("mine")
    refused = cli("new", "agent", "mine.yaml")
    assert (refused.status, "already exists" in refused.err) == (2, True)
    assert cli("new", "agent", "other.yaml").status == 0
    assert Path("mine.yaml").read_text() == Path("vendsim-agent.schema.json").read_text() == "mine"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["scenario", "a.yaml", "--from", "vb1-yaer"], "Did you mean vb1-year?"),
        (["agent", "a.yaml", "--from", "steady"], "is not one of default, "),
        (["memory", "a.yaml"], "must end in .py"),
        (["scenario", ""], "must end in .yaml"),
        (["experiment", "a.yaml", "--from", "vb1"], "leave it out"),
        (["agent", "file/a.yaml"], "cannot be written"),
    ],
)
def test_bad_input_writes_nothing(arguments, message, cli):
    Path("file").touch()
    refused = cli("new", *arguments)
    assert (refused.status, [path.name for path in Path().iterdir()]) == (2, ["file"])
    assert message in refused.err
