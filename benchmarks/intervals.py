"""How often compare's 95% intervals hold the truth, and how much pairing by seed narrows them.

Scripted agents play many seeds, and those scores stand for the whole population. Experiments are then drawn from it.
"""

import tempfile
from pathlib import Path

import numpy as np

import vendsim
from vendsim.analysis.statistics import half_width, paired_gap, unpaired_gap

POPULATION = 200
DAYS = 90
TRIALS = 4000
RESAMPLES = 1000
dice = np.random.default_rng(0)


def scores_by_agent():
    with tempfile.TemporaryDirectory() as folder:
        agents = ["steady", "oracle", "idle"]
        runs = vendsim.run(agent=agents, seeds=POPULATION, days=DAYS, concurrency=1, db=Path(folder, "runs.db")).runs
    return [runs[runs.agent == agent].sort_values("seed").score_cents.to_numpy() / 100 for agent in agents]


def collapsing(scores, floor, share):
    """The same agent, if on this share of seeds, picked blindly, it did nothing at all."""
    return np.where(dice.permutation(POPULATION) < share * POPULATION, floor, scores)


def experiments(seeds):
    return dice.integers(POPULATION, size=(TRIALS, seeds))


def student_coverage(scores, seeds):
    drawn = scores[experiments(seeds)]
    return np.mean(abs(drawn.mean(axis=1) - scores.mean()) <= half_width(drawn.T))


def bootstrap_coverage(scores, seeds):
    resamples = dice.integers(seeds, size=(RESAMPLES, seeds))
    ends = [np.percentile(drawn[resamples].mean(axis=1), [2.5, 97.5]) for drawn in scores[experiments(seeds)]]
    return np.mean([low <= scores.mean() <= high for low, high in ends])


def judged(gaps, truth):
    """Coverage and median width. A gap with no interval counts as a miss."""
    gaps = [gap for gap in gaps if gap.low is not None]
    return sum(gap.low <= truth <= gap.high for gap in gaps) / TRIALS, np.median([gap.high - gap.low for gap in gaps])


def pairing(first, second, seeds=5):
    truth = first.mean() - second.mean()
    ours = experiments(seeds)
    theirs = experiments(seeds)
    paired = judged((paired_gap((first[drawn] - second[drawn]).tolist()) for drawn in ours), truth)
    apart = (unpaired_gap(first[a].tolist(), second[b].tolist()) for a, b in zip(ours, theirs, strict=True))
    return (*paired, *judged(apart, truth))


def false_alarms(scores, groups=4, seeds=5):
    """How often any of several equal groups is called higher than another."""
    pairs = [(a, b) for a in range(groups) for b in range(a)]
    trials = scores[dice.integers(POPULATION, size=(TRIALS, groups, seeds))]
    gaps = ([paired_gap((trial[a] - trial[b]).tolist(), len(pairs)) for a, b in pairs] for trial in trials)
    return np.mean([any(gap.p is not None and gap.p < 0.05 for gap in found) for found in gaps])


def main():
    steady, oracle, idle = scores_by_agent()
    populations = {"steady": steady, "oracle": oracle}
    populations |= {f"steady, {share:.0%} collapse": collapsing(steady, idle, share) for share in (0.2, 0.5)}
    print("Scores | ours, 5 seeds | bootstrap, 5 seeds | ours, 10 | ours, 30 | false alarms, 4 groups of 5")
    for name, scores in populations.items():
        rates = [student_coverage(scores, 5), bootstrap_coverage(scores, 5)]
        rates += [student_coverage(scores, 10), student_coverage(scores, 30), false_alarms(scores)]
        print(name, *(f"{rate:.1%}" for rate in rates), sep=" | ")
    print("\nDifference, 5 seeds | paired: coverage | width | on other seeds: coverage | width")
    for name, scores in populations.items():
        if name != "oracle":
            print("oracle - {} | {:.1%} | ${:,.0f} | {:.1%} | ${:,.0f}".format(name, *pairing(oracle, scores)))


if __name__ == "__main__":
    main()
