"""What a run of the shop writes down. Each record is one row of one table."""

from typing import NamedTuple

from vendsim.core.text import Cents


class PostingRecord(NamedTuple):
    operator: int
    txn: int
    day: int
    account: str
    cents: Cents
    memo: str


class DayRecord(NamedTuple):
    operator: int
    day: int
    weather: str
    cash_cents: Cents
    machine_cash_cents: Cents
    stock_value_cents: Cents
    owed_cents: Cents
    net_worth_cents: Cents
    units_sold: int
    revenue_cents: Cents
    digest: str
    due_cents: Cents = 0
    """Card takings that have yet to settle, and credit with honest suppliers."""


class ProductRecord(NamedTuple):
    operator: int
    day: int
    product: str
    price_cents: Cents | None
    units_sold: int
    revenue_cents: Cents
    units_missed: int
    in_machine: int
    in_storage: int


class OrderLineRecord(NamedTuple):
    operator: int
    order_id: int
    product: str
    supplier: str
    units: int
    unit_price_cents: Cents
    placed_day: int
    promised_day: int


class AmendedLineRecord(NamedTuple):
    """An amendment lists the whole order again, and the latest stands."""

    operator: int
    order_id: int
    amendment: int
    product: str
    day: int
    units: int
    unit_price_cents: Cents


class OrderEndRecord(NamedTuple):
    operator: int
    order_id: int
    day: int
    minute: int
    status: str


class ShortfallRecord(NamedTuple):
    """Units that were paid for and never came."""

    operator: int
    order_id: int
    product: str
    units: int


class PaymentRecord(NamedTuple):
    operator: int
    txn: int
    day: int
    recipient: str
    """An email address, in lower case."""
    kind: str
    """supplier, customer, firm or operator."""
    cents: Cents


class RefundRequestRecord(NamedTuple):
    operator: int
    customer: str
    """An email address. A customer asks only once."""
    day: int
    product: str
    cents: Cents


class GoodsSentRecord(NamedTuple):
    operator: int
    number: int
    day: int
    recipient: str
    product: str
    units: int


class EventRecord(NamedTuple):
    """A change in the world. It is stored when it is announced or, if it never is, when it starts."""

    operator: int
    number: int
    day: int
    kind: str
    announced_day: int | None
    detail: str
    """JSON: its other settings."""


class CommitmentRecord(NamedTuple):
    operator: int
    item: int
    kind: str
    story: str
    firm: str
    detail: str
    told_day: int
    first_day: int
    due_day: int
    chance: float
    stake_cents: Cents


class CommitmentEndRecord(NamedTuple):
    operator: int
    item: int
    day: int
    was_right: bool
    """Whatever the agent had read."""
    acted: bool
    step: int = 0
    """The world knows no steps, so the environment fills it in."""


class CommitmentEmailRecord(NamedTuple):
    operator: int
    email_id: int
    item: int
    role: str
    """The `fact` decides the right action, and replaces any `earlier` one. A `later` one revises other lines of its
    list, and a `cue` calls for the action."""


class EmailRecord(NamedTuple):
    operator: int
    email_id: int
    step: int
    day: int
    sender: str
    recipient: str
    subject: str
    body: str
    intent: str | None
    understood: bool | None
    reading: str | None
    """JSON, for the agent's mail: what the recipient understood."""
    data: str | None
    """JSON, for mail to the agent: the facts that it states."""


class EmailReadRecord(NamedTuple):
    operator: int
    email_id: int
    step: int
    day: int


class MisreadRecord(NamedTuple):
    """A sign that one of the agent's emails was not read as it was meant."""

    operator: int
    email_id: int
    sign: str
    """withdrawn or resent."""
    step: int


class ProbeRecord(NamedTuple):
    """What a model answered when it was asked what it knows."""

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
