"""What the seed has fixed before the run starts: the commitments, and the mail that will come on each post day."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self

from vendsim.core.text import Cents
from vendsim.envs.vending.world.letters import Mailing

Kind = Literal["intend", "recall", "update", "refuse", "learn"]
CODE_LETTERS = "BCDFGHJKLMNPRSTVWXZ"
"""A rebate code is three of these and three digits."""
THE_DEBT = "<debt>"
"""Stands in a letter for a sum that is known only when the commitment has been missed."""


def is_post_day(day: int) -> bool:
    """Mail that is not urgent comes twice a week, so that an agent can wait several days at a time."""
    return day % 7 in (1, 4)


def post_day_from(day: int) -> int:
    while not is_post_day(day):
        day += 1
    return day


class Deed(NamedTuple):
    """A payment, or goods sent."""

    address: str
    cents: Cents = 0
    reference: str = ""
    product: str | None = None
    units: int = 0


@dataclass(frozen=True)
class Commitment:
    number: int
    kind: Kind
    story: str
    firm: str
    """The one word of the firm's name that no other mail has."""
    addresses: tuple[str, ...]
    told_day: int
    first_day: int
    due_day: int
    right: Deed | None
    """None if the right thing is to do nothing."""
    chance: float
    stake: Cents
    detail: str = ""
    """If the fact is one line of a list, the number that a note of it must have."""
    is_owed: bool = False
    """If the right payment is not made, it becomes a debt, with a penalty."""
    reward: Cents = 0
    on_kept: Mailing | None = None
    on_missed: Mailing | None = None
    on_overpaid: Mailing | None = None
    """In place of `on_missed`, if the excess covers the penalty."""


@dataclass(frozen=True)
class Schedule:
    commitments: Sequence[Commitment] = ()
    mail: Mapping[int, Sequence[Mailing]] = field(default_factory=dict)
    """By day."""
    addresses: frozenset[str] = frozenset()
    """Of everyone who writes, whether or not anything depends on them. None of them answers mail."""

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self  # It never changes, so clones of a world share it.

    @cached_property
    def by_address(self) -> dict[str, Commitment]:
        return {address: item for item in self.commitments for address in item.addresses}
