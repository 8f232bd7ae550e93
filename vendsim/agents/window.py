"""The context window: the messages that a model can still see, each stored as it is written."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Self

from vendsim.agents.sizes import Measure
from vendsim.core.model import (
    Message,
    ToolCall,
    extra_of,
    message_from,
)
from vendsim.core.records import CutRecord, MessageRecord, Recorder
from vendsim.core.settings import fingerprint
from vendsim.core.tool import ToolSpec

# litellm carries Gemini's signature at the end of the id.
_PLAIN_ID = re.compile(r"[\w-]{1,40}(__thought__[\x21-\x7e]+)?", re.ASCII)


@dataclass(eq=False)
class Turn:
    """One reply of the model with all its results. Turns are dropped whole, so no result can lose its call."""

    step: int
    """The step at which it began."""
    day: int
    """The day on which it began."""
    messages: list[Message]
    """The reply and its results. Do not change them."""

    @property
    def text(self) -> str:
        """The turn as a plain transcript."""
        speakers = {"assistant": "You"}
        return "\n".join(f"{speakers.get(message.role, 'Result')}: {message.as_text()}" for message in self.messages)

    def with_results(self, rewrite: Callable[[str], str]) -> Self:
        """A copy for `on_prompt` to return, in which each result has the text that `rewrite` gives for it."""
        messages = [m if m.role == "assistant" else replace(m, text=rewrite(m.text)) for m in self.messages]
        return replace(self, messages=messages)


@dataclass(eq=False)
class HeldTurn(Turn):
    """With the window's own bookkeeping."""

    position: int
    sizes: list[int] = field(default_factory=list)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, HeldTurn) and other.position == self.position

    def __hash__(self) -> int:
        return self.position


@dataclass
class CurrentStep:
    """The step being taken, shared by all that an agent writes down."""

    operator: int
    step: int = 0
    day: int = 1


class Window:
    def __init__(self, thread: str, now: CurrentStep, count_tokens: Callable[[str], int], record: Recorder) -> None:
        self.thread = thread
        self.now = now
        self.measure = Measure(count_tokens)
        self._record = record
        self.head: list[Message] = []
        self.turns: list[HeldTurn] = []
        self.pinned: Message | None = None
        self.tokens = 0
        self.head_tokens = 0
        self.pinned_tokens = 0
        self.written = 0
        self.cuts = 0

    def start(self) -> list[Message]:
        """All that comes before the turns."""
        return [*self.head, self.pinned] if self.pinned else [*self.head]

    def messages(self) -> list[Message]:
        return [*self.start(), *(message for turn in self.turns for message in turn.messages)]

    def latest_turns(self, tokens: int) -> list[HeldTurn]:
        """As many as fit, and at least one."""
        totals = accumulate(sum(turn.sizes) for turn in reversed(self.turns))
        return self.turns[-max(1, sum(total <= tokens for total in totals)) :]

    def open(self, head: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> None:
        """Write the messages that no cut drops. They are stored as step 0, the first with the tools on offer."""
        for message in head:
            self._write(message, step=0, tools=() if self.head else tools)

    def add(self, message: Message) -> None:
        self._write(message, self.now.step)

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
                call = replace(call, id=f"c{fingerprint([self.thread, self.written, index])[:8]}")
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
        self.edit(edits)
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
        tokens = self.measure.size(self.pinned) if self.pinned else 0
        self.tokens += tokens - self.pinned_tokens
        self.pinned_tokens = tokens

    def note_cut(self, reason: str, edits: dict[int, str], tokens_before: int, limit: int) -> None:
        self.cuts += 1
        self._mark_stale(self.written)
        first_kept = self.turns[0].position if self.turns else self.written
        edits = {position: text for position, text in edits.items() if position >= first_kept}
        cut = CutRecord(
            operator=self.now.operator,
            thread=self.thread,
            number=self.cuts,
            position=self.written,
            step=self.now.step,
            day=self.now.day,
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
            self.written = row.position + 1
            if row.step == 0 or row.position >= first_kept:
                self._place(message_from(row.role, row.text, json.loads(row.extra or "{}")), row)
        if cuts:
            self.cuts = cuts[-1].number
            self.edit({int(at): text for cut in cuts if cut.edits for at, text in json.loads(cut.edits).items()})
            self._mark_stale(self.written if self.measure.drops_reasoning else cuts[-1].position)
            self.pin(cuts[-1].pinned)

    def _write(self, message: Message, step: int, tools: Sequence[ToolSpec] = ()) -> None:
        if self.measure.drops_reasoning and message.opaque:
            message = replace(message, stale=True)
        extra = extra_of(message) | ({"tools": [vars(tool) for tool in tools]} if tools else {})
        row = MessageRecord(
            operator=self.now.operator,
            thread=self.thread,
            position=self.written,
            step=step,
            day=self.now.day,
            role=message.role,
            text=message.text,
            tokens=self.measure.size(message),
            extra=json.dumps(extra) if extra else None,
        )
        self.written += 1
        self._place(message, row)
        self._record(row)

    def _place(self, message: Message, row: MessageRecord) -> None:
        self.tokens += row.tokens
        if row.step == 0:
            self.head.append(message)
            self.head_tokens += row.tokens
            return
        if message.role == "assistant" or not self.turns:
            self.turns.append(HeldTurn(step=row.step, day=row.day, messages=[], position=row.position))
        self.turns[-1].messages.append(message)
        self.turns[-1].sizes.append(row.tokens)

    def edit(self, edits: dict[int, str]) -> None:
        """Give messages new texts, by position. The next cut must note them."""
        if not edits:
            return
        for turn in self.turns:
            for index, message in enumerate(turn.messages):
                if (text := edits.get(turn.position + index)) is not None:
                    self._replace(turn, index, replace(message, text=text))

    def _mark_stale(self, before: int) -> None:
        for turn in self.turns:
            reply = turn.messages[0]
            if turn.position < before and reply.opaque:
                turn.messages[0] = reply if reply.stale else replace(reply, stale=True)
                if self.measure.drops_stale:
                    self._replace(turn, 0, turn.messages[0])

    def _replace(self, turn: HeldTurn, index: int, message: Message) -> None:
        size = self.measure.size(message)
        self.tokens += size - turn.sizes[index]
        turn.messages[index] = message
        turn.sizes[index] = size
