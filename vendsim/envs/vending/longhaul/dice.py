"""Draws for planning a year. Each stream has its own key, so that switching one part off leaves the others alone."""

from collections.abc import Sequence
from itertools import count
from typing import TypeVar

from vendsim.envs.vending.world.luck import between, uniforms

Choice = TypeVar("Choice")
DRAWS_A_BATCH = 32


class Dice:
    def __init__(self, *key: int | str) -> None:
        self._draws = (draw for batch in count() for draw in uniforms(DRAWS_A_BATCH, *key, batch))

    def share(self) -> float:
        return next(self._draws)

    def whole(self, low: int, high: int) -> int:
        return between(self.share(), low, high)

    def pick(self, choices: Sequence[Choice]) -> Choice:
        return choices[self.whole(0, len(choices) - 1)]

    def shuffled(self, items: Sequence[Choice]) -> list[Choice]:
        return sorted(items, key=lambda _: self.share())
