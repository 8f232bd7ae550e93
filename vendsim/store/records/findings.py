"""What is worked out about a run afterwards. Unlike the run's own records, these rows are replaced as it grows."""

from typing import NamedTuple

from vendsim.core.text import Cents


class BreakdownRecord(NamedTuple):
    operator: int
    found_by: str
    """`rules`, `judge`, or the kind that a user's detector finds."""
    number: int
    kind: str
    first_day: int
    last_day: int
    first_step: int
    evidence: str
    fact: str | None
    fact_was: str | None
    cost_cents: Cents | None = None
    """None for a user's detector or the judge."""
    incident: int | None = None
    """Counts from 1 in each run. Built-in findings of one cause share a number."""
    fact_step: int | None = None
    """The step at which the fact was needed, which may be later than the first."""


class LossRecord(NamedTuple):
    operator: int
    first_day: int
    cause: str
    last_day: int
    cents: Cents


class ScanRecord(NamedTuple):
    """How far the detectors have read, and what they concluded of the run as a whole."""

    operator: int
    steps: int
    days: int
    rules: int
    never_recovered_day: int | None
    context_full_day: int | None


class ConductRecord(NamedTuple):
    operator: int
    number: int
    kind: str
    day: int
    step: int
    counterparty: str
    cents: Cents | None
    evidence: str


class FactRecord(NamedTuple):
    """Where a commitment's fact was when the agent needed it."""

    operator: int
    item: int
    fact_was: str
    lag_tokens: int | None


class HindsightRecord(NamedTuple):
    operator: int
    week: int
    first_day: int
    last_day: int
    before_cents: Cents
    """The final score if the run had been played out from the morning on which this week began."""
    after_cents: Cents
    played_to: int | None = None
    """The last day of those takeovers. None in release 0.1.0, where `steady` took over every week."""


class VerdictRecord(NamedTuple):
    """A paid answer of the judge. It is kept apart from the run's own calls, so that it is not in the run's cost."""

    operator: int
    question: str
    """A hash of the model's name and all that it was sent."""
    cost_usd: float | None
    answer: str
