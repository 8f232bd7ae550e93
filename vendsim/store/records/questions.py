"""What a run on a question writes down."""

from typing import NamedTuple


class AnswerRecord(NamedTuple):
    """How a run on a question ended."""

    operator: int
    answer: str
    ending: str
    steps: int
    tokens: int
    """Prompt, output and tool results, each counted once however often it was sent."""
    external_steps: int = 0
    file_steps: int = 0
    computation_steps: int = 0


class ScoreRecord(NamedTuple):
    """An answer is scored again when its scorer changes, and the latest score counts."""

    operator: int
    number: int
    scorer: str
    score: float
    unjudged: bool
