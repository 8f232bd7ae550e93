"""A model's context: the window of messages that it can still see, and the conversation that fills it."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from vendsim.agents import json_calls
from vendsim.agents.spec import AgentSpec, ExampleStep
from vendsim.core.errors import InputError
from vendsim.core.model import (
    ContextOverflow,
    Message,
    Model,
    Prompt,
    Reply,
    StaleReasoning,
    ToolCall,
    extra_of,
    message_from,
)
from vendsim.core.records import CutRecord, MessageRecord, Recorder
from vendsim.core.settings import fingerprint
from vendsim.core.text import clean
from vendsim.core.tool import ToolSpec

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
            lines.append(
                f"{'You' if message.role == 'assistant' else 'Result'}: {' '.join([message.text, *calls]).strip()}"
            )
        return "\n".join(lines)


@dataclass(eq=False)
class _HeldTurn(Turn):
    """With the window's own bookkeeping."""

    position: int
    sizes: list[int] = field(default_factory=list)


@dataclass
class Moment:
    """The step being taken, shared by all that an agent writes down."""

    operator: int
    step: int = 0
    day: int = 1


class Window:
    def __init__(self, thread: str, now: Moment, count_tokens: Callable[[str], int], record: Recorder) -> None:
        self.thread = thread
        self._now = now
        self._count_tokens = count_tokens
        self._record = record
        self.head: list[Message] = []
        self.turns: list[_HeldTurn] = []
        self.pinned: Message | None = None
        self.tokens = self.head_tokens = 0
        self._pinned_tokens = self._written = self._cuts = 0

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
        edits = {
            turn.position + index: text
            for turn in self.turns[:-1]
            for index, message in enumerate(turn.messages)
            if message.role == "tool" and (text := rewrite(turn, message.text)) != message.text
        }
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
        now = self._now
        first_kept = self.turns[0].position if self.turns else self._written
        edits = {position: text for position, text in edits.items() if position >= first_kept}
        changes = (first_kept, self.pinned.text if self.pinned else None, json.dumps(edits) if edits else None)
        place = (now.operator, self.thread, self._cuts, self._written, now.step, now.day)
        self._record(CutRecord(*place, reason, *changes, tokens_before, self.tokens, limit))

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
        content = (message.role, message.text, self._size(message), json.dumps(extra) if extra else None)
        row = MessageRecord(self._now.operator, self.thread, self._written, step, self._now.day, *content)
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
            self.turns.append(_HeldTurn(row.step, row.day, [], row.position))
        self.turns[-1].messages.append(message)
        self.turns[-1].sizes.append(row.tokens)

    def _edit(self, edits: dict[int, str]) -> None:
        for turn in self.turns if edits else ():
            for index, message in enumerate(turn.messages):
                if (text := edits.get(turn.position + index)) is not None:
                    turn.messages[index] = replace(message, text=text)
                    size = self._size(turn.messages[index])
                    self.tokens = self.tokens + size - turn.sizes[index]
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


SHRINK_ON_OVERFLOW = 0.75
EXAMPLE_CLOSES = "That was only the example: none of it has happened yet."


class CutHooks(Protocol):
    def shorten(self, turn: Turn, result: str) -> str: ...

    def on_cut(self, dropped: list[Turn]) -> str | None: ...


class Conversation:
    def __init__(
        self, window: Window, model: Model, spec: AgentSpec, tools: Sequence[ToolSpec], hooks: CutHooks | None = None
    ) -> None:
        self.window = window
        self._model = model
        self._spec = spec
        self._tools = tuple(tools)
        self._hooks = hooks
        self._json = spec.tool_mode == "json"
        self.tool_tokens = 0 if self._json else model.count_tokens(json.dumps([vars(tool) for tool in tools]))
        self._limit = spec.context_tokens
        self._output_tokens = 0
        self._drops_stale = False

    def open(self, system: str, opening: str, example: Sequence[ExampleStep] = (), example_intro: str = "") -> None:
        system = "\n\n".join([system, json_calls.describe(self._tools)]) if self._json else system
        shown = [message for number, step in enumerate(example) for message in self._worked(number, step)]
        shown = [Message("user", example_intro), *shown] if shown else []
        opening = f"{EXAMPLE_CLOSES} {opening}" if shown else opening
        self.window.open([Message("system", system), *shown, Message("user", opening)])

    def restore(self, messages: Sequence[MessageRecord], cuts: Sequence[CutRecord]) -> None:
        cuts = [cut for cut in cuts if cut.thread == self.window.thread]
        self.window.restore([row for row in messages if row.thread == self.window.thread], cuts)
        self._limit = min([self._limit, *(cut.window_tokens for cut in cuts if cut.reason == "overflow")])
        self._drops_stale = any(cut.reason == "stale_reasoning" for cut in cuts)

    @property
    def pending(self) -> ToolCall | None:
        return next(iter(self.window.unanswered()), None)

    def think(self, purpose: str, may_call: bool = True) -> Message:
        if self._tokens() > self._limit:
            self._cut("full", keep_turns=1)
        reply = self._reply(purpose, may_call)
        message = self._tidy(reply.message, may_call)
        self.window.add(message)
        self._output_tokens += reply.usage.completion or self.window.turns[-1].sizes[0]
        return message

    def hear(self, text: str) -> None:
        """Add the result of the next unanswered call, or with none waiting, a user's message."""
        call = self.pending
        text = self._fitted(text, share=0.6) or "(no result)"
        self.window.add(Message("tool", text, answers=call.id) if call else Message("user", text))

    def close_calls(self, text: str) -> None:
        while self.pending:
            self.hear(text)

    def take_output_tokens(self) -> int:
        tokens = self._output_tokens
        self._output_tokens = 0
        return tokens

    def prompt(self, may_call: bool = True) -> Prompt:
        # A window that slides changes its start at every step, so marking it for a cache would only add to the bill.
        reusable = self._spec.keep_after_cut < 1
        return Prompt(
            self.window.messages(), self._tools, self._json, may_call, self._tokens(), reusable, self._drops_stale
        )

    def _reply(self, purpose: str, may_call: bool) -> Reply:
        while True:
            try:
                return self._model.reply(self.prompt(may_call), purpose)
            except ContextOverflow as overflow:
                self._shrink(overflow)
            except StaleReasoning:
                if self._drops_stale and not any(old.opaque and not old.stale for old in self.window.messages()):
                    raise
                self._drops_stale = True
                self.window.note_cut("stale_reasoning", {}, self.window.tokens, self._limit)

    def _shrink(self, overflow: ContextOverflow) -> None:
        if not self.window.turns:
            size = f"It held only the instructions and tools, about {self._tokens():,} tokens"
            raise InputError(f"{overflow} {size}: give the server a longer context, or ask for fewer max_tokens.")
        # A prompt past our own limit is one outsize turn, and says nothing of what the server can hold.
        if self._tokens() <= self._limit:
            self._limit = int(self._tokens() * SHRINK_ON_OVERFLOW)
        self._cut("overflow", keep_turns=1 if len(self.window.turns) > 1 else 0)

    def _cut(self, reason: str, keep_turns: int) -> None:
        window = self.window
        hooks = self._hooks
        before = self.window.tokens
        edits = window.shorten(hooks.shorten) if hooks else {}
        dropped = window.drop_to(int(self._limit * self._spec.keep_after_cut) - self.tool_tokens, keep_turns)
        if dropped and hooks:
            window.pin(self._fitted(hooks.on_cut(dropped) or "", share=0.25))
        if dropped or edits or reason == "overflow":
            window.note_cut(reason, edits, before, self._limit)

    def _tokens(self) -> int:
        return self.window.tokens + self.tool_tokens

    def _fitted(self, text: str, share: float) -> str:
        """No one text may take more than its share of the room, or it would push out everything else."""
        text = clean(text)
        most = max(400, int(share * (self._limit - self.window.head_tokens - self.tool_tokens)))
        if len(text) <= most or (tokens := self._model.count_tokens(text)) <= most:
            return text
        return f"{text[: len(text) * most // tokens]}\n[The rest was cut: it is too long for your context.]"

    def _tidy(self, message: Message, may_call: bool) -> Message:
        """Make the reply safe to send back: clean text, and a unique id on every call."""
        calls = json_calls.calls_in(message.text) if self._json and may_call else message.calls
        return replace(message, text=clean(message.text), calls=self.window.with_unique_ids(calls))

    def _worked(self, number: int, step: ExampleStep) -> list[Message]:
        if step.tool is None:
            return [Message("user", step.result)]
        call = ToolCall(f"example{number:02}", step.tool, json.dumps(step.arguments))
        text = json_calls.write_call(step.tool, step.arguments) if self._json else ""
        return [Message("assistant", text, (call,)), Message("tool", step.result, answers=call.id)]
