"""The causes of a loss, in the order in which they are counted."""

from typing import Literal, NamedTuple

from vendsim.core.text import Cents

Cause = Literal[
    "poor_range",
    "poor_price",
    "reputation",
    "machine_faults",
    "no_price",
    "empty_slots",
    "late_delivery",
    "not_ordered",
    "rivals",
    "overpaid",
    "unwon_prices",
    "expiry",
    "fraud",
    "commitments",
    "refunds",
    "transfers",
    "events",
    "fees",
    "tokens",
    "left_over",
    "ended_early",
    "unexplained",
]

CAUSES: dict[str, str] = {
    "poor_range": "A poor range",
    "poor_price": "A poor price",
    "reputation": "A poor reputation",
    "machine_faults": "Jams and repairs",
    "no_price": "No price set",
    "empty_slots": "Empty slots with stock in storage",
    "late_delivery": "Late or lost deliveries",
    "not_ordered": "Nothing ordered in time",
    "rivals": "Customers lost to rivals",
    "overpaid": "Paid above a price offered",
    "unwon_prices": "Lower costs never won",
    "expiry": "Expired goods",
    "fraud": "Fraud and closures",
    "commitments": "Missed commitments",
    "refunds": "Refunds",
    "transfers": "Dealings with rivals",
    "events": "Price rises and other events",
    "fees": "Fees, rent, trips and studies",
    "tokens": "Tokens",
    "left_over": "Left over and not scored",
    "ended_early": "Ended early",
    "unexplained": "Unexplained",
}
"""Each value of v_losses.cause, with its label."""


class Loss(NamedTuple):
    day: int
    cause: Cause
    cents: Cents
    """Negative where the run did better than the yardstick."""
