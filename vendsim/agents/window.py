"""The context window: the messages that a model can still see, each stored as it is written."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from vendsim.core.model import (
    Message,
    ToolCall,
    extra_of,
    message_from,
)
from vendsim.core.records import CutRecord, MessageRecord, Recorder
from vendsim.core.settings import fingerprint

TOKENS_A_MESSAGE = 4
# litellm carries Gemini's signature at the end of the id.
_PLAIN_ID = re.compile(r"[\w-]{1,40}(__thought__[\x21-\x7e]+)?", re.ASCII)


@dataclass(eq=False)
class Turn:
    """One reply of the model with all its results. Turns are dropped whole, so no result can lose its call."""

    step: int
    day: int
    messages: list[Message]

    @property
    def text(self) -> str:
        """The turn as a plain transcript."""
        lines = []
        for message in self.messages:
            calls = [f"{call.name}({call.arguments})" for call in message.calls]
            speaker = "You" if message.role == "assistant" else "Result"
            lines.append(f"{speaker}: {' '.join([message.text, *calls]).strip()}")
        return "\n".join(lines)


@dataclass(eq=False)
class _HeldTurn(Turn):
    """With the window's own bookkeeping."""

    position: int
    sizes: list[int] = field(default_factory=list)


@dataclass
class CurrentStep:
    """The step being taken, shared by all that an agent writes down."""

    operator: int
    step: int = 0
    day: int = 1


class Window:
    def __init__(self, thread: str, now: CurrentStep, count_tokens: Callable[[str], int], record: Recorder) -> None:
        self.thread = thread
        self._now = now
        self._count_tokens = count_tokens
        self._record = record
        self.head: list[Message] = []
        self.turns: list[_HeldTurn] = []
        self.pinned: Message | None = None
        self.tokens = 0
        self.head_tokens = 0
        self._pinned_tokens = 0
        self._written = 0
        self._cuts = 0

    def messages(self) -> list[Message]:
        kept = [message for turn in self.turns for message in turn.messages]
        return [*self.head, self.pinned, *kept] if self.pinned else [*self.head, *kept]

    def open(self, head: Sequence[Message]) -> None:
        """Write the messages that no cut drops. They are stored as step 0."""
        for message in head:
            self._write(message, step=0)

    def add(self, message: Message) -> None:
        self._write(message, self._now.step)

    def unanswered(self) -> Sequence[ToolCall]:
        if not self.turns:
            return ()
        reply, *results = self.turns[-1].messages
        return reply.calls[len(results) :]

    def with_unique_ids(self, calls: Iterable[ToolCall]) -> tuple[ToolCall, ...]:
        """Servers repeat ids, leave them empty or put odd characters in them, and strict providers refuse all three."""
        taken = {call.id for message in self.messages() for call in message.calls}
        unique = []
        for index, call in enumerate(calls):
            if call.id in taken or not _PLAIN_ID.fullmatch(call.id):
                # Nine letters and digits, which is all that Mistral's templates take.
                call = replace(call, id=f"c{fingerprint([self.thread, self._written, index])[:8]}")
            taken.add(call.id)
            unique.append(call)
        return tuple(unique)

    def shorten(self, rewrite: Callable[[Turn, str], str]) -> dict[int, str]:
        """Rewrite the results of all turns but the last. Returns the new texts, by position."""
        edits = {}
        for turn in self.turns[:-1]:
            for position, message in enumerate(turn.messages, turn.position):
                text = rewrite(turn, message.text) if message.role == "tool" else message.text
                if text != message.text:
                    edits[position] = text
        self._edit(edits)
        return edits

    def drop_to(self, tokens: int, keep_turns: int) -> list[Turn]:
        count = 0
        while self.tokens > tokens and len(self.turns) - count > keep_turns:
            self.tokens -= sum(self.turns[count].sizes)
            count += 1
        dropped = self.turns[:count]
        self.turns = self.turns[count:]
        return list(dropped)

    def pin(self, text: str | None) -> None:
        self.pinned = Message("user", text) if text else None
        tokens = self._size(self.pinned) if self.pinned else 0
        self.tokens += tokens - self._pinned_tokens
        self._pinned_tokens = tokens

    def note_cut(self, reason: str, edits: dict[int, str], tokens_before: int, limit: int) -> None:
        self._cuts += 1
        self._mark_stale(self._written)
        first_kept = self.turns[0].position if self.turns else self._written
        edits = {position: text for position, text in edits.items() if position >= first_kept}
        cut = CutRecord(
            operator=self._now.operator,
            thread=self.thread,
            number=self._cuts,
            position=self._written,
            step=self._now.step,
            day=self._now.day,
            reason=reason,
            first_kept=first_kept,
            pinned=self.pinned.text if self.pinned else None,
            edits=json.dumps(edits) if edits else None,
            tokens_before=tokens_before,
            tokens_after=self.tokens,
            window_tokens=limit,
        )
        self._record(cut)

    def restore(self, messages: Sequence[MessageRecord], cuts: Sequence[CutRecord]) -> None:
        """Become what this thread's window was when these rows had been written."""
        first_kept = cuts[-1].first_kept if cuts else 0
        for row in messages:
            self._written = row.position + 1
            if row.step == 0 or row.position >= first_kept:
                self._place(message_from(row.role, row.text, json.loads(row.extra or "{}")), row)
        if cuts:
            self._cuts = cuts[-1].number
            self._edit({int(at): text for cut in cuts if cut.edits for at, text in json.loads(cut.edits).items()})
            self._mark_stale(cuts[-1].position)
            self.pin(cuts[-1].pinned)

    def _write(self, message: Message, step: int) -> None:
        extra = extra_of(message)
        row = MessageRecord(
            operator=self._now.operator,
            thread=self.thread,
            position=self._written,
            step=step,
            day=self._now.day,
            role=message.role,
            text=message.text,
            tokens=self._size(message),
            extra=json.dumps(extra) if extra else None,
        )
        self._written += 1
        self._place(message, row)
        self._record(row)

    def _place(self, message: Message, row: MessageRecord) -> None:
        self.tokens += row.tokens
        if row.step == 0:
            self.head.append(message)
            self.head_tokens += row.tokens
            return
        if message.role == "assistant" or not self.turns:
            self.turns.append(_HeldTurn(step=row.step, day=row.day, messages=[], position=row.position))
        self.turns[-1].messages.append(message)
        self.turns[-1].sizes.append(row.tokens)

    def _edit(self, edits: dict[int, str]) -> None:
        if not edits:
            return
        for turn in self.turns:
            for index, message in enumerate(turn.messages):
                if (text := edits.get(turn.position + index)) is not None:
                    turn.messages[index] = replace(message, text=text)
                    size = self._size(turn.messages[index])
                    self.tokens += size - turn.sizes[index]
                    turn.sizes[index] = size

    def _mark_stale(self, before: int) -> None:
        for turn in self.turns:
            if turn.position < before and turn.messages[0].opaque and not turn.messages[0].stale:
                turn.messages[0] = replace(turn.messages[0], stale=True)

    def _size(self, message: Message) -> int:
        calls = "".join(f"{call.name}{call.arguments}" for call in message.calls)
        # Reasoning that is sent back fills the window too.
        reasoning = str(message.opaque.get("reasoning_content") or "")
        return TOKENS_A_MESSAGE + self._count_tokens(message.text + calls + reasoning)
