"""Estimators: pure functions of scores."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from statistics import fmean, variance
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betaincinv, stdtr, stdtrit

CONFIDENCE = 0.95
POWER = 0.8
MAX_DRAWS = 1000
ROUNDING = 1e-9


def half_width(scores: ArrayLike, comparisons: int = 1) -> NDArray[np.float64]:
    """Of Student's interval for the mean along the first axis, which must hold at least two scores."""
    values = np.asarray(scores, dtype=float)
    count = len(values)
    return np.asarray(stdtrit(count - 1, 1 - _tail(comparisons)) * values.std(axis=0, ddof=1) / np.sqrt(count))


def robust_interval(
    values: Sequence[float], worst: float, best: float | None = None, comparisons: int = 1
) -> tuple[float, float]:
    """Student's interval, widened for a rare outcome as bad as `worst`, or as good as `best`, that no draw has shown.

    Each end is Gaffke's bound: a quantile of the Bayesian bootstrap of the values together with that outcome.
    """
    tail = _tail(comparisons)
    mean = fmean(values)
    margin = float(half_width(values, comparisons))
    low = _bootstrap_quantile([*values, min(worst, *values)], tail)
    high = _bootstrap_quantile([*values, max(values) if best is None else max(best, *values)], 1 - tail)
    return min(low, mean - margin), max(high, mean + margin)


class Gap(NamedTuple):
    """A difference of means. Where nothing varied there is no spread to judge it by, so no interval or p."""

    mean: float
    low: float | None = None
    high: float | None = None
    p: float | None = None
    draws_to_settle: int | None = None
    """In each group, for an 80% chance of detecting a true gap of this size. None if more than MAX_DRAWS."""


def paired_gap(differences: Sequence[float], comparisons: int = 1) -> Gap:
    """Student's test. The interval and p are widened for the number of comparisons made, by Bonferroni's rule."""
    count = len(differences)
    return _gap(fmean(differences), variance(differences) / count, count - 1, count, comparisons)


def unpaired_gap(added: Sequence[Sequence[float]], taken: Sequence[Sequence[float]], comparisons: int = 1) -> Gap:
    """Welch's test of the means of some groups less those of others, where no two groups share their luck."""
    groups = [*added, *taken]
    parts = [(variance(scores) / len(scores), len(scores) - 1) for scores in groups]
    total = sum(part for part, _ in parts)
    freedom = 1 / sum((part / total) ** 2 / free for part, free in parts) if total else 1
    mean = sum(map(fmean, added)) - sum(map(fmean, taken))
    return _gap(mean, total, freedom, min(map(len, groups)), comparisons)


def smallest_gap(spread: float, draws: int, comparisons: int = 1) -> float:
    """That a paired test detects four times in five, where `spread` is the standard deviation of one difference."""
    freedom = draws - 1
    return float(stdtrit(freedom, 1 - _tail(comparisons)) + stdtrit(freedom, POWER)) * spread / math.sqrt(draws)


def draws_to_detect(gap: float, spread: float, comparisons: int = 1) -> int | None:
    """The inverse of `smallest_gap`. None if more than MAX_DRAWS."""
    count = bisect_left(range(MAX_DRAWS + 1), True, lo=2, key=lambda n: smallest_gap(spread, n, comparisons) <= gap)
    return count if count <= MAX_DRAWS else None


def rate_interval(hits: float, count: int) -> tuple[float, float]:
    """Clopper and Pearson's, which stays honest when no run, or every run, is a hit."""
    low = float(betaincinv(hits, count - hits + 1, _tail())) if hits else 0.0
    high = float(betaincinv(hits + 1, count - hits, 1 - _tail())) if hits < count else 1.0
    return low, high


def interquartile_mean(scores: Sequence[float]) -> float:
    trimmed = len(scores) // 4
    return fmean(sorted(scores)[trimmed : len(scores) - trimmed])


def _tail(comparisons: int = 1) -> float:
    return (1 - CONFIDENCE) / (2 * comparisons)


def _bootstrap_quantile(values: Sequence[float], share: float) -> float:
    """From the beta distribution with the same range, mean and variance. That is exact for two distinct values."""
    least = min(values)
    span = max(values) - least
    if span < ROUNDING:
        return least
    scaled = (np.array(values) - least) / span
    mean = scaled.mean()
    size = mean * (1 - mean) * (len(values) + 1) / scaled.var() - 1
    return least + span * float(betaincinv(mean * size, (1 - mean) * size, share))


def _gap(mean: float, squared_error: float, freedom: float, draws: int, comparisons: int) -> Gap:
    error = math.sqrt(squared_error)
    if error < ROUNDING:
        return Gap(mean if abs(mean) > ROUNDING else 0.0)
    margin = float(stdtrit(freedom, 1 - _tail(comparisons))) * error
    p = min(1.0, 2 * comparisons * float(stdtr(freedom, -abs(mean) / error)))
    needed = draws_to_detect(abs(mean), error * math.sqrt(draws), comparisons)
    return Gap(mean=mean, low=mean - margin, high=mean + margin, p=p, draws_to_settle=needed and max(needed, draws + 1))
