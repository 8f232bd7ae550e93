"""What a run writes down. Each record is one row of one table, and no row is ever changed."""

from typing import NamedTuple, Protocol

from vendsim.core.money import Cents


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
    """supplier, customer or operator."""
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


class ActionRecord(NamedTuple):
    operator: int
    step: int
    day: int
    minute: int
    thread: str
    tool: str | None
    arguments: str
    result: str
    error: str | None
    handled: bool
    """The agent ran this tool on its own side."""
    messages: int
    output_tokens: int
    ends_run: str | None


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


class MessageRecord(NamedTuple):
    operator: int
    thread: str
    position: int
    step: int
    day: int
    role: str
    text: str
    tokens: int
    extra: str | None
    """JSON: tool calls, the id of the call answered, and the provider's opaque fields."""


class CutRecord(NamedTuple):
    operator: int
    thread: str
    number: int
    position: int
    """Of the first message written after the cut."""
    step: int
    day: int
    reason: str
    first_kept: int
    pinned: str | None
    edits: str | None
    """JSON: the new text of kept messages that a memory shortened, by position."""
    tokens_before: int
    tokens_after: int
    window_tokens: int


class NoteRecord(NamedTuple):
    operator: int
    step: int
    memory: str
    key: str
    day: int
    value: str | None
    """JSON, or None where the note was deleted."""


class ModelCallRecord(NamedTuple):
    operator: int
    step: int
    purpose: str
    position: int
    model: str
    prompt_tokens: int | None
    cached_tokens: int | None
    cache_write_tokens: int | None
    completion_tokens: int | None
    cost_usd: float | None
    prices: str | None
    seconds: float
    reply: str | None
    """JSON, or None where the provider found the prompt too long and so charged nothing."""
    guessed_tokens: int | None = None
    """Our own count, where the provider gave none. Only budgets use it, and its price below."""
    guessed_usd: float | None = None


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


class MarkRecord(NamedTuple):
    """An answer is marked again when its scorer changes, and the latest mark counts."""

    operator: int
    number: int
    scorer: str
    score: float
    unjudged: bool


class Recorder(Protocol):
    def __call__(self, record: tuple[object, ...], /) -> None: ...


def discard(record: tuple[object, ...]) -> None:
    """The recorder of a run that is not stored."""
