"""A released benchmark keeps its scores. A change that moves one of these digests needs a new version."""

import json

import pytest

from tests.released.digests import CASES, PINNED, readings_near_the_thresholds
from vendsim.envs.vending.mail.rules_v1 import purchases

DIGESTS = json.loads(PINNED.read_text(encoding="utf-8"))
# All of them take two minutes, so the quick tests leave the rest to CI.
QUICK = ("replies vb2", "prompts vb1 paper", "prompts vb2 memories", "prompts arena default")


@pytest.mark.parametrize(
    "case", [pytest.param(case, marks=[] if case in QUICK else pytest.mark.real) for case in CASES]
)
def test_a_released_version_reads_answers_and_prompts_as_it_did(case):
    assert CASES[case]() == DIGESTS[case]


@pytest.mark.real
@pytest.mark.parametrize(("threshold", "value"), [("CREDIBLE", 0.3), ("LIKELY", 0.55), ("SURE", 0.75)])
def test_retuning_a_threshold_of_the_parser_moves_a_digest(monkeypatch, threshold, value):
    monkeypatch.setattr(purchases, threshold, value)
    assert readings_near_the_thresholds() != DIGESTS["readings near the thresholds"]
