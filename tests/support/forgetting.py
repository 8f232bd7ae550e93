"""Synthetic commitments with a known memory horizon."""

import math

import numpy as np

from vendsim.analysis.horizon import Trial

LAGS = np.geomspace(2, 240, 25).round().astype(int)
CHANCES = (0, 0, 0.5, 0.5)


def trials(rng, horizon, seeds, start=0.9, slope=3, spread=0, lags=LAGS):
    """100 items a seed. With a `spread`, each seed has a horizon of its own about the true one."""
    found = []
    for seed in range(seeds):
        own = horizon * math.exp(rng.normal(0, spread))
        for lag in lags:
            for chance in CHANCES:
                success = chance + (start - chance) / (1 + (lag / own) ** slope)
                found.append(Trial(seed, lag, chance, rng.random() < success))
    return found
