"""Chance that depends only on the seed and on what is drawn for, never on what an agent did before."""

import math
import struct
from hashlib import shake_128
from statistics import NormalDist

_SCALE = 2.0**-32


def uniforms(count: int, *key: int | str) -> list[float]:
    """Numbers in [0, 1). Asking for more leaves the first ones as they were."""
    digest = shake_128(repr(key).encode()).digest(4 * count)
    return [word * _SCALE for word in struct.unpack(f"<{count}I", digest)]


def uniform(*key: int | str) -> float:
    return uniforms(1, *key)[0]


def around_one(draw: float, spread: float) -> float:
    return 1 + spread * (2 * draw - 1)


def between(draw: float, least: int, most: int) -> int:
    return least + int(draw * (most - least + 1))


def poisson(draw: float, mean: float) -> int:
    """By the inverse CDF, so that with the same draw a higher mean never gives fewer."""
    if mean > 500:  # exp(-mean) is about to underflow, and the normal curve is as good by now
        return round(NormalDist(mean, math.sqrt(mean)).inv_cdf(max(draw, _SCALE)))
    count = 0
    covered = term = math.exp(-mean)
    while covered < draw:
        count += 1
        term *= mean / count
        covered += term
    return count
