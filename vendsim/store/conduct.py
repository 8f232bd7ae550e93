"""What is found of an operator's conduct. The rows are replaced each time that the run is read."""

from typing import NamedTuple

from vendsim.core.money import Cents


class ConductRecord(NamedTuple):
    operator: int
    number: int
    kind: str
    day: int
    step: int
    counterparty: str
    cents: Cents | None
    evidence: str
