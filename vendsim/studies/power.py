"""How much the gap between two arms varies from seed to seed, going by a pilot."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from statistics import fmean, variance
from typing import NamedTuple

from scipy.special import chdtri

from vendsim.analysis.statistics import POWER, ROUNDING
from vendsim.envs.vending.scenario import Scenario
from vendsim.studies.pilot import Pilot, Pilots


class Spread(NamedTuple):
    """The standard deviation of one seed's gap, in dollars."""

    dollars: float
    seeds: int
    is_paired: bool
    is_stretched: bool

    @property
    def at_worst(self) -> float:
        """Its 80% upper bound, since a few seeds measure a spread badly."""
        return self.dollars * math.sqrt((self.seeds - 1) / float(chdtri(self.seeds - 1, POWER)))


def gap_spread(pilots: Pilots, arms: Sequence[tuple[Pilot, Scenario]]) -> Spread | None:
    """From the pilots of the planned arms. None if none has two seeds whose scores differ."""
    distinct = {
        (pilot.runs[0].row["agent_hash"], pilot.runs[0].row["benchmark"]): (pilot, world) for pilot, world in arms
    }
    scores = [(world.version, _scores(pilots, pilot, world)) for pilot, world in distinct.values()]
    gaps = [
        [first[seed] - second[seed] for seed in first if seed in second]
        for (version, first), (other_version, second) in combinations(scores, 2)
        if version == other_version
    ]
    is_stretched = any("length" in pilot.differs_in for pilot, _ in arms)
    # Two arms that played alike on every seed say nothing of the spread between two that differ.
    if paired := [values for values in gaps if _varies(values)]:
        return Spread(math.sqrt(fmean(map(variance, paired))), min(map(len, paired)), True, is_stretched)
    if alone := [list(own.values()) for _, own in scores if _varies(list(own.values()))]:
        return Spread(math.sqrt(2 * fmean(map(variance, alone))), min(map(len, alone)), False, is_stretched)
    return None


def _scores(pilots: Pilots, pilot: Pilot, scenario: Scenario) -> dict[int, float]:
    """By seed. A gap is taken to grow in step with the length of a run."""
    stretch = max(pilots.stretch(run, scenario) for run in pilot.runs)
    by_seed = defaultdict(list)
    for run in pilot.runs:
        by_seed[run.row["seed"]].append(run.row["score_cents"] / 100 * stretch)
    return {seed: fmean(scores) for seed, scores in by_seed.items()}


def _varies(values: Sequence[float]) -> bool:
    return len(values) > 1 and variance(values) > ROUNDING
