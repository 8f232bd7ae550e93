"""A benchmark's version fixes its rules and its words. A change that moves these needs a new version."""

import json
from dataclasses import asdict
from pathlib import Path

import pytest

from tests.support.trade import Match
from vendsim.core.records import ActionRecord
from vendsim.core.settings import fingerprint
from vendsim.envs.vending.presets import load_scenario, scenario_hash
from vendsim.store.records.vending import DayRecord

GOLDEN = json.loads(Path(__file__).with_name("golden.json").read_text())


def site_for(name, seed, players):
    return Match(load_scenario(name), int(seed), players)


def words(name):
    briefing = site_for(name, 0, 5 if name.startswith("arena") else 1).site.observe(0).briefing
    return {
        "scenario": scenario_hash(load_scenario(name))[:16],
        "briefing": fingerprint([briefing.text, briefing.data])[:16],
        "tools": fingerprint([asdict(tool) for tool in briefing.tools])[:16],
    }


def run(name, agents, seed):
    match = site_for(name, seed, agents.count("+") + 1)
    score = sum(outcome.score_cents for outcome in match.hand_to(*agents.split("+")))
    transcript = [[action.tool, action.arguments, action.result] for action in match.rows(ActionRecord)]
    return {"score": score, "digest": match.rows(DayRecord)[-1].digest, "transcript": fingerprint(transcript)[:16]}


@pytest.mark.parametrize("name", GOLDEN["words"])
def test_the_settings_briefing_and_tools_of_a_version_never_change(name):
    assert words(name) == GOLDEN["words"][name]


@pytest.mark.parametrize("case", GOLDEN["runs"])
def test_a_scripted_run_of_a_version_never_changes(case):
    assert run(*case.split()) == GOLDEN["runs"][case]
