"""What a run writes down. Each record is one row of one table, and no row is ever changed."""

from typing import NamedTuple, Protocol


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
    base_step: int | None = None
    """If set, `value` is only what changed. It goes between the first `head` and the last `tail` characters of the
    note as it was at this step."""
    head: int | None = None
    tail: int | None = None


class ChunkRecord(NamedTuple):
    """A piece of a file or of a prompt, stored once however often it recurs."""

    operator: int
    number: int
    step: int
    data: str
    """Compressed with zlib, in base 64."""


class FileRecord(NamedTuple):
    operator: int
    step: int
    memory: str
    path: str
    """Within the memory's folder, quoted as in a URL. That of a folder ends with a slash."""
    chunks: str | None
    """JSON, or None where the file was deleted."""


class PromptRecord(NamedTuple):
    """What a memory chose to show in one request."""

    operator: int
    position: int
    """Of the reply to it."""
    step: int
    layout: str
    """JSON: ranges of the positions of messages, and the chunks of any new text."""
    stale_before: int
    """Replies before this position were written after another start."""


class OutputRecord(NamedTuple):
    """What an agent's own program printed, from one start to its end."""

    operator: int
    number: int
    step: int
    exit_status: int
    text: str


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
    finish_reason: str | None = None
    request_key: str | None = None
    question: str | None = None
    """With the answer below, the text of a side call, which no conversation holds."""
    answer: str | None = None


class Recorder(Protocol):
    def __call__(self, record: tuple[object, ...], /) -> None: ...


def discard(record: tuple[object, ...]) -> None:
    """The recorder of a run that is not stored."""
