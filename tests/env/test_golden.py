"""A benchmark's version fixes its rules and its words. A change that moves these needs a new version."""

import json
from dataclasses import asdict
from pathlib import Path

import pytest

from tests.support.shop import Shop
from vendsim.core.records import ActionRecord
from vendsim.core.settings import fingerprint
from vendsim.experiment.presets import load_scenario, scenario_hash

GOLDEN = json.loads(Path(__file__).with_name("golden.json").read_text())


def words(name):
    briefing = Shop(name).env.observe().briefing
    return {
        "scenario": scenario_hash(load_scenario(name))[:16],
        "briefing": fingerprint([briefing.text, briefing.data])[:16],
        "tools": fingerprint([asdict(tool) for tool in briefing.tools])[:16],
    }


def run(name, agent, seed):
    shop = Shop(name, int(seed))
    score = shop.hand_to(agent).score_cents
    transcript = [[action.tool, action.arguments, action.result] for action in shop.rows(ActionRecord)]
    return {"score": score, "digest": shop.rows()[-1].digest, "transcript": fingerprint(transcript)[:16]}


@pytest.mark.parametrize("name", GOLDEN["words"])
def test_the_settings_briefing_and_tools_of_a_version_never_change(name):
    assert words(name) == GOLDEN["words"][name]


@pytest.mark.parametrize("case", GOLDEN["runs"])
def test_a_scripted_run_of_a_version_never_changes(case):
    assert run(*case.split()) == GOLDEN["runs"][case]
