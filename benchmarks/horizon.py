"""How often the memory horizon's interval covers a known horizon: python -m benchmarks.horizon"""

import numpy as np

from tests.support.forgetting import trials
from vendsim.analysis.horizon import memory_horizon

HORIZON = 30
EXPERIMENTS = 200


def main():
    for seeds in (3, 10):
        for spread in (0, 0.4):
            rng = np.random.default_rng(5)
            found = [memory_horizon(trials(rng, HORIZON, seeds, spread=spread)) for _ in range(EXPERIMENTS)]
            coverage = np.mean([each.low <= HORIZON <= each.high for each in found])
            width = np.median([each.high / each.low for each in found])
            print(f"{seeds} seeds, spread {spread}: coverage {coverage:.1%}, median of high / low {width:.1f}")


if __name__ == "__main__":
    main()
