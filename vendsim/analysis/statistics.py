"""Estimators: pure functions of scores."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtrit

CONFIDENCE = 0.95


def half_width(scores: ArrayLike) -> NDArray[np.float64]:
    """Of Student's interval for the mean along the first axis, which must hold at least two scores."""
    values = np.asarray(scores, dtype=float)
    count = len(values)
    return np.asarray(stdtrit(count - 1, (1 + CONFIDENCE) / 2) * values.std(axis=0, ddof=1) / np.sqrt(count))
