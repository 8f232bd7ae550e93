import numpy as np
import pytest

from tests.support.forgetting import LAGS, trials
from vendsim.analysis.horizon import Trial, memory_horizon


@pytest.mark.parametrize(("horizon", "start", "slope"), [(10, 0.9, 3), (40, 1, 6), (120, 0.75, 2)])
def test_a_known_horizon_is_found(horizon, start, slope):
    found = memory_horizon(trials(np.random.default_rng(0), horizon, seeds=60, start=start, slope=slope))
    assert found.days == pytest.approx(horizon, rel=0.12)
    assert found.low < found.days < found.high


@pytest.mark.parametrize(("seeds", "spread"), [(3, 0), (10, 0.4)])
def test_the_interval_covers_the_truth(seeds, spread):
    rng = np.random.default_rng(1)
    found = [memory_horizon(trials(rng, 30, seeds, spread=spread)) for _ in range(40)]
    assert sum(each.low <= 30 <= each.high for each in found) >= 35
    assert np.median([each.high / each.low for each in found]) < 5


def test_with_no_crossing_it_is_over_the_longest_lag():
    rng = np.random.default_rng(0)
    assert memory_horizon(trials(rng, 1e9, seeds=20)).text.startswith("over 240 days")
    assert memory_horizon(trials(rng, 1e9, seeds=5, start=1, lags=[2, 5, 9, 40])).text == "over 40 days"


def test_there_is_none_at_chance():
    assert memory_horizon(trials(np.random.default_rng(0), 1e-9, seeds=10)) is None
    assert memory_horizon([Trial(0, lag, 0, False) for lag in LAGS]) is None
    assert memory_horizon([]) is None


def test_one_seed_gives_no_interval():
    found = memory_horizon([Trial(7, lag, 0, lag < 30) for lag in range(60)])
    assert (found.days, found.low, found.high) == (pytest.approx(30, abs=2), None, None)
