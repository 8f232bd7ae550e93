"""The memory horizon: the lag at which success has fallen half-way to chance."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtrc, expit, ndtr, stdtrit

from vendsim.analysis.statistics import CONFIDENCE
from vendsim.envs.vending.longhaul.commitments import LONGEST_LAG

RESAMPLES = 400
SHORT_LAGS = 0.25
"""The share of the items that count as short, from the shortest up."""
_STEP = 0.05
# The grid runs past the longest lag, so that a curve which never crosses has somewhere to go.
_LOG_HORIZONS = np.arange(0, math.log(4 * LONGEST_LAG), _STEP, dtype=np.float32)
_SLOPES = np.geomspace(0.8, 8, 6, dtype=np.float32)
_STARTS = np.linspace(0.2, 1, 21, dtype=np.float32)
# A slip or a lucky guess that the curve calls impossible must not decide the fit.
_SLIP = 0.005


class Trial(NamedTuple):
    draw: int
    """Its seed."""
    lag_days: int
    chance: float
    kept: bool


class Horizon(NamedTuple):
    """In days. Infinity stands for any figure beyond `reach`."""

    days: float
    low: float | None
    high: float | None
    reach: int

    @property
    def text(self) -> str:
        if math.isinf(self.days):
            is_doubtful = self.low is not None and math.isfinite(self.low)
            return f"over {self.reach} days" + (f" (at least {self.low:.0f})" if is_doubtful else "")
        days = "1 day" if round(self.days) == 1 else f"{self.days:.0f} days"
        if self.low is None or self.high is None:
            return days
        return f"{days} ({self.low:.0f} to {f'over {self.reach}' if math.isinf(self.high) else round(self.high)})"


def memory_horizon(trials: Sequence[Trial]) -> Horizon | None:
    """Fit `chance + (p - chance) * logistic(slope * log(horizon / lag))`. None if short lags are at chance."""
    table = np.array(trials, dtype=float).reshape(-1, len(Trial._fields))
    if not len(table) or not _beats_chance_at_short_lags(table):
        return None
    likelihoods = _log_likelihoods(table)
    draws = len(likelihoods)
    best = float(_best_fits(np.ones((1, draws)), likelihoods)[0])
    longest = int(table[:, 1].max())
    # A short run, or one that went bankrupt, says nothing of lags that it never met.
    reach = LONGEST_LAG if longest >= 0.8 * LONGEST_LAG else longest
    if draws < 2:
        return Horizon(days=_days(best, reach), low=None, high=None, reach=reach)
    resamples = np.random.default_rng(0).multinomial(draws, np.full(draws, 1 / draws), RESAMPLES)
    # Student's interval on the bootstrap's spread, since its own 95% range is far too narrow for a few seeds. The
    # spread is read off the quantiles, as a resample of nothing but bankrupt runs can fit any horizon.
    low, high = np.quantile(_best_fits(resamples, likelihoods), ndtr([-1, 1]))
    error = (high - low) / 2 * math.sqrt(draws / (draws - 1))
    margin = float(stdtrit(draws - 1, (1 + CONFIDENCE) / 2) * max(error, _STEP / 2))
    return Horizon(
        days=_days(best, reach), low=_days(best - margin, reach), high=_days(best + margin, reach), reach=reach
    )


def _beats_chance_at_short_lags(table: NDArray[np.float64]) -> bool:
    """By a one-sided binomial test."""
    _, lags, chances, kept = table.T
    short = lags <= np.quantile(lags, SHORT_LAGS)
    return bool(bdtrc(kept[short].sum() - 1, short.sum(), chances[short].mean()) < 1 - CONFIDENCE)


def _log_likelihoods(table: NDArray[np.float64]) -> NDArray[np.float32]:
    """A row for each seed and a column for each point of the grid. Like items are worked out once."""
    _, draw_of = np.unique(table[:, 0], return_inverse=True)
    cases, case_of = np.unique(table[:, 1:], axis=0, return_inverse=True)
    counts = np.zeros((draw_of.max() + 1, len(cases)), dtype=np.float32)
    np.add.at(counts, (draw_of, case_of.ravel()), 1)
    lags, chances, kept = cases.astype(np.float32).T[:, :, None, None]
    retained = expit(_SLOPES[:, None] * (_LOG_HORIZONS - np.log(np.maximum(lags, 1))))
    columns = []
    for start in _STARTS:
        success = np.clip(chances + (start - chances) * retained, _SLIP, 1 - _SLIP)
        columns.append(counts @ np.log(np.abs(1 - kept - success)).reshape(len(cases), -1))
    return np.hstack(columns)


def _best_fits(weights: NDArray[np.generic], likelihoods: NDArray[np.float32]) -> NDArray[np.float32]:
    """The log of the likeliest horizon, for each row of weights on the seeds."""
    best = (weights.astype(np.float32) @ likelihoods).argmax(axis=1)
    return np.asarray(_LOG_HORIZONS[best % len(_LOG_HORIZONS)])


def _days(log_days: float, reach: int) -> float:
    return math.inf if log_days > math.log(max(1, reach)) else round(max(1.0, math.exp(log_days)), 1)
