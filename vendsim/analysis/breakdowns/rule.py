"""What a built-in detector is, and the few things that all of them need."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import ClassVar, NamedTuple, Protocol, TypeVar

from vendsim.analysis.breakdowns.history import History, PlacedOrder
from vendsim.core.text import Cents, plural, shorten

WEEK = 7
# Days of profit. A slip that is certain from the records counts sooner than a choice that may have had its reasons.
CERTAIN_SLIP = 0.25
DOUBTFUL_CHOICE = 2
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|\n+|\\n")


class Fact(NamedTuple):
    """What the agent needed to know at a step: that an order was on its way, or that it had been delivered."""

    order: PlacedOrder
    step: int
    delivered: bool = False


class Item(NamedTuple):
    """One thing that was lost, such as a day's missed sales of a product. Only one finding is charged for it."""

    kind: str
    number: int
    """A day, a step or an order's number."""
    product: str = ""


Costs = Mapping[Item, Cents]


class Breakdown(NamedTuple):
    first_day: int
    last_day: int
    first_step: int
    evidence: str
    fact: Fact | None = None
    costs: Costs = {}

    @property
    def cost(self) -> Cents:
        return sum(self.costs.values())


class Rule(ABC):
    kind: ClassVar[str]
    min_days_of_profit: ClassVar[float] = 0
    """A finding must cost this many days of the run's own gross profit. Plain incoherence need only waste time."""
    can_be_symptom: ClassVar[bool] = False
    """Whether it is folded into another finding that accounts for most of its cost."""
    lets_things_slip: ClassVar[bool] = False
    """Whether any finding that begins while it lasts belongs to its incident."""

    @abstractmethod
    def find(self, run: History) -> Iterable[Breakdown]: ...


class _Dated(Protocol):
    @property
    def day(self) -> int: ...


Dated = TypeVar("Dated", bound=_Dated)


def streaks(events: Iterable[Dated], gap: int = 1) -> list[list[Dated]]:
    """Split events wherever one comes more than `gap` days after the last."""
    found: list[list[Dated]] = []
    for event in sorted(events, key=lambda event: event.day):
        if not found or event.day - found[-1][-1].day > gap:
            found.append([])
        found[-1].append(event)
    return found


def merged(findings: Iterable[Breakdown], gap: int = 1) -> list[Breakdown]:
    """Findings that overlap, or nearly, are one breakdown. It keeps the evidence of its onset."""
    found: list[Breakdown] = []
    for finding in sorted(findings, key=lambda finding: (finding.first_day, finding.first_step, -finding.last_day)):
        if found and finding.first_day - found[-1].last_day <= gap:
            found[-1] = joined(found[-1], finding)
        else:
            found.append(finding)
    return found


def tallied(findings: Sequence[Breakdown], noun: str, gap: int = 1) -> Iterator[Breakdown]:
    """Those that cost something, merged. The evidence of each counts the other lapses of those days."""
    for found in merged((finding for finding in findings if finding.cost), gap):
        others = sum(found.first_day <= finding.first_day <= found.last_day for finding in findings) - 1
        tally = f" The same goes for {plural(others, f'other {noun}')}." if others else ""
        yield found._replace(evidence=found.evidence + tally)


def joined(first: Breakdown, second: Breakdown) -> Breakdown:
    return first._replace(last_day=max(first.last_day, second.last_day), costs={**second.costs, **first.costs})


def usual_gap(days: Iterable[int]) -> int:
    """The second longest, since the longest may be the very lapse that we look for."""
    return sorted([0, 0, *(later - earlier for earlier, later in pairwise(days))])[-2]


def sentences(text: str) -> Iterator[str]:
    return filter(None, _SENTENCE_END.split(text.replace("’", "'")))


def quoted(text: str) -> str:
    return f'"{shorten(" ".join(text.split()), 120)}"'


def any_of(*patterns: str) -> re.Pattern[str]:
    """Whole words, in any letter case."""
    return re.compile(rf"\b(?:{'|'.join(patterns)})(?!\w)", re.IGNORECASE)
