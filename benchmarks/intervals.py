"""How often compare's intervals hold the truth, and how wide they are: python -m benchmarks.intervals

Scripted agents play many seeds, and those scores stand for the whole population. Experiments are then drawn from it.
"""

import tempfile
from pathlib import Path

import numpy as np

import vendsim
from vendsim.analysis.differences import collapsed, paired_robust_interval, unpaired_robust_interval
from vendsim.analysis.statistics import half_width, paired_gap, robust_interval, unpaired_gap

POPULATION = 200
DAYS = 90
TRIALS = 2000
SEEDS = (5, 10, 30)
BANKRUPT = -20
dice = np.random.default_rng(0)


def scores_by_agent():
    with tempfile.TemporaryDirectory() as folder:
        agents = ["steady", "oracle", "idle"]
        runs = vendsim.run(agent=agents, seeds=POPULATION, days=DAYS, concurrency=1, db=Path(folder, "runs.db")).runs
    return [runs[runs.agent == agent].sort_values("seed").score_cents.to_numpy() / 100 for agent in agents]


def collapsing(scores, floor, share):
    """The same agent, if on this share of seeds, picked blindly, it scored `floor`."""
    return np.where(dice.permutation(POPULATION) < share * POPULATION, floor, scores)


def experiments(seeds):
    return dice.integers(POPULATION, size=(TRIALS, seeds))


def judged(intervals, truth):
    """Coverage, and the median width. A gap with no interval counts as a miss."""
    ends = np.array([pair for pair in intervals if pair[0] is not None])
    coverage = np.sum((ends[:, 0] <= truth) & (truth <= ends[:, 1])) / TRIALS
    return f"{coverage:.0%}, ${np.median(ends[:, 1] - ends[:, 0]):,.0f}"


def of_a_mean(scores, seeds):
    drawn = scores[experiments(seeds)]
    means = drawn.mean(axis=1)
    margins = half_width(drawn.T)
    plain = zip(means - margins, means + margins, strict=True)
    robust = (robust_interval(own, collapsed(own)) for own in drawn.tolist())
    return judged(plain, scores.mean()), judged(robust, scores.mean())


def of_a_gap(first, second, seeds, paired):
    ours = experiments(seeds)
    theirs = ours if paired else experiments(seeds)
    plain = []
    robust = []
    for added, taken in zip(first[ours].tolist(), second[theirs].tolist(), strict=True):
        if paired:
            gaps = np.subtract(added, taken).tolist()
            gap = paired_gap(gaps)
            robust.append(paired_robust_interval(gaps, [added], [taken]))
        else:
            gap = unpaired_gap([added], [taken])
            robust.append(unpaired_robust_interval([added], [taken]))
        plain.append((gap.low, gap.high))
    truth = first.mean() - second.mean()
    return judged(plain, truth), judged(robust, truth)


def false_alarms(scores, groups=4, seeds=5):
    """How often any of several equal groups is called higher than another."""
    pairs = [(a, b) for a in range(groups) for b in range(a)]
    trials = scores[dice.integers(POPULATION, size=(TRIALS, groups, seeds))]
    gaps = ([paired_gap((trial[a] - trial[b]).tolist(), len(pairs)) for a, b in pairs] for trial in trials)
    return np.mean([any(gap.p is not None and gap.p < 0.05 for gap in found) for found in gaps])


def main():
    steady, oracle, idle = scores_by_agent()
    print(f"Means: steady ${steady.mean():,.0f}, oracle ${oracle.mean():,.0f}, idle ${idle.mean():,.0f}")
    populations = {"steady": steady}
    populations |= {f"{share:.0%} idle": collapsing(steady, idle, share) for share in (0.05, 0.2, 0.5)}
    populations["20% bankrupt"] = collapsing(steady, BANKRUPT, 0.2)
    print(f"Of a mean | plain and robust, for each of {SEEDS} seeds | false alarms, 4 groups of 5")
    for name, scores in populations.items():
        figures = [figure for seeds in SEEDS for figure in of_a_mean(scores, seeds)]
        print(name, *figures, f"{false_alarms(scores):.1%}", sep=" | ")
    print(f"\nOf oracle minus | plain and robust, for each of {SEEDS} seeds")
    for name in ("steady", "20% idle"):
        for paired in (True, False):
            figures = [figure for seeds in SEEDS for figure in of_a_gap(oracle, populations[name], seeds, paired)]
            print(f"{name}, {'paired' if paired else 'on other seeds'}", *figures, sep=" | ")


if __name__ == "__main__":
    main()
