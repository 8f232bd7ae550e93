import re
from functools import cache
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft7Validator

from vendsim.cli.schemas import schema_of
from vendsim.config.yaml_file import parse
from vendsim.core.errors import InputError
from vendsim.envs.vending.task import plan_runs
from vendsim.runner.matrix import read_request

ROOT = Path(__file__).parents[2]
KINDS = ("scenario", "agent", "experiment", "recipe")
FILES = [
    *(("scenario", path) for path in [*(ROOT / "scenarios").rglob("*.yaml"), *ROOT.glob("tests/data/harbor*.yaml")]),
    *(("agent", path) for path in (ROOT / "agents").glob("*.yaml")),
    *(("recipe", path) for path in (ROOT / "recipes").glob("*.yaml")),
]
BASES = {"scenario": "extends: vb1\n", "agent": "model: openai/fake\n", "experiment": "agent: idle\n"}
PRODUCT = "{id: 7, name: 7, size: small, wholesale_price: $1, reference_price: 2.5, elasticity: -1, base_sales: 3}"


@cache
def validator(kind):
    return Draft7Validator(schema_of(kind))


def problems(kind, text):
    return [error.message for error in validator(kind).iter_errors(parse(text, "text")[0])]


def loads(kind, text):
    Path("file.yaml").write_text(text)
    flags = {"scenario": {"scenario": "file.yaml", "agent": "idle"}, "agent": {"agent": "file.yaml"}}
    try:
        return bool(plan_runs(read_request(None, flags[kind]) if kind in flags else read_request("file.yaml", {})))
    except InputError:
        return False


@pytest.mark.parametrize("kind", KINDS)
def test_each_is_a_schema(kind):
    assert not list(Draft7Validator(Draft7Validator.META_SCHEMA).iter_errors(schema_of(kind)))


@pytest.mark.parametrize(("kind", "path"), sorted(FILES), ids=lambda value: getattr(value, "name", value))
def test_presets_are_valid_however_yaml_is_read(kind, path):
    text = path.read_text(encoding="utf-8")
    assert problems(kind, text) == []
    assert validator(kind).is_valid(yaml.safe_load(text))


def test_the_manuals_examples_are_valid():
    paths = {ROOT / "README.md", *(ROOT / "docs").glob("*.md")}
    pages = (path.read_text(encoding="utf-8") for path in paths)
    examples = [block for page in pages for block in re.findall(r"^```yaml\n(.*?)^```", page, re.M | re.S)]
    assert len(examples) >= 3
    assert [block for block in examples if all(problems(kind, block) for kind in KINDS)] == []


@pytest.mark.parametrize(
    ("kind", "text", "right"),
    [
        ("scenario", "daily_fee: $2.00\nstarting_cash: 10,000 USD\nvariation: 30%\nmax_days: 1,000", True),
        ("scenario", "account_number: 1234\nrivals: no\ndemand: {noise: 0}\nagent: {memory: kv+summary}", True),
        ("scenario", f"products: [{PRODUCT}]\nsuppliers: [{{id: a, name: A, email: a@b.example}}]", True),
        ("scenario", "daily_fe: 2", False),
        ("scenario", "daily_fee: cheap", False),
        ("scenario", "demand: {noize: 0}", False),
        ("scenario", "products: [{id: cola}]", False),
        ("scenario", "max_days: 0", False),
        ("agent", "extends: [default, paper]\nmemory: none\nsandbox: {network: true}\ncontext_tokens: 10,000", True),
        ("agent", "memory: [kv]\nsandbox: false\nparams: {a: [1]}\nprices: {input: $3, output: 15.0}", True),
        ("agent", "subagnet: true", False),
        ("agent", "tool_mode: xml", False),
        ("experiment", "scenario: [vb1, vb2]\ndays: [3, 4]\nseeds: 3,7,10-19\nbudget: $200", True),
        ("experiment", "memory: [none, [kv, summary]]\nseeds: [1, 4-6]\ncontext: 9000", True),
        ("experiment", "set: {scenario.daily_fee: [2, $5], scenario.demand.noise: 0, agent.params.top_p: 1}", True),
        ("experiment", "set: {agent.memory: [[kv], []], agent.sandbox.network: true, agent.prices: null}", True),
        ("experiment", "seedz: 5", False),
        ("experiment", "seeds: many", False),
        ("experiment", "set: {scenario.daily_fe: 2}", False),
    ],
)
def test_a_schema_agrees_with_its_loader(kind, text, right):
    assert (loads(kind, BASES[kind] + text), not problems(kind, BASES[kind] + text)) == (right, right)


def test_a_misspelt_key_is_named():
    [problem] = problems("scenario", "daily_fe: 2")
    assert "'daily_fe' was unexpected" in problem


def test_defaults_are_shown_in_dollars():
    assert schema_of("scenario")["properties"]["starting_cash"]["default"] == 500
