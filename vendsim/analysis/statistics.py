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


def half_width(scores: ArrayLike) -> NDArray[np.float64]:
    """Of Student's interval for the mean along the first axis, which must hold at least two scores."""
    values = np.asarray(scores, dtype=float)
    count = len(values)
    return np.asarray(stdtrit(count - 1, (1 + CONFIDENCE) / 2) * values.std(axis=0, ddof=1) / np.sqrt(count))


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


def unpaired_gap(first: Sequence[float], second: Sequence[float], comparisons: int = 1) -> Gap:
    """Welch's test, for groups that share no luck."""
    parts = [(variance(scores) / len(scores), len(scores) - 1) for scores in (first, second)]
    total = sum(part for part, _ in parts)
    freedom = 1 / sum((part / total) ** 2 / free for part, free in parts) if total else 1
    return _gap(fmean(first) - fmean(second), total, freedom, min(len(first), len(second)), comparisons)


def rate_interval(hits: float, count: int) -> tuple[float, float]:
    """Clopper and Pearson's, which stays honest when no run, or every run, is a hit."""
    tail = (1 - CONFIDENCE) / 2
    low = float(betaincinv(hits, count - hits + 1, tail)) if hits else 0.0
    high = float(betaincinv(hits + 1, count - hits, 1 - tail)) if hits < count else 1.0
    return low, high


def interquartile_mean(scores: Sequence[float]) -> float:
    trimmed = len(scores) // 4
    return fmean(sorted(scores)[trimmed : len(scores) - trimmed])


def _gap(mean: float, squared_error: float, freedom: float, draws: int, comparisons: int) -> Gap:
    error = math.sqrt(squared_error)
    if error < ROUNDING:
        return Gap(mean if abs(mean) > ROUNDING else 0.0)
    level = 1 - (1 - CONFIDENCE) / (2 * comparisons)
    margin = float(stdtrit(freedom, level)) * error
    p = min(1.0, 2 * comparisons * float(stdtr(freedom, -abs(mean) / error)))
    return Gap(
        mean=mean,
        low=mean - margin,
        high=mean + margin,
        p=p,
        draws_to_settle=_draws_to_settle(abs(mean) / error, freedom, draws, level),
    )


def _draws_to_settle(t: float, freedom: float, draws: int, level: float) -> int | None:
    def enough(count: int) -> bool:
        free = freedom * (count - 1) / (draws - 1)
        return bool(t * math.sqrt(count / draws) >= stdtrit(free, level) + stdtrit(free, POWER))

    count = bisect_left(range(MAX_DRAWS + 1), True, lo=draws + 1, key=enough)
    return count if count <= MAX_DRAWS else None
