"""The answers that a model gave when it was probed."""

from typing import NamedTuple


class ProbeRecord(NamedTuple):
    operator: int
    step: int
    question: str
    day: int
    truth: str
    """JSON."""
    answer: str | None
    """JSON, or None where the model gave none that could be read."""
    score: float | None
    """From 0 to 1, or None where the provider would not take the prompt."""
