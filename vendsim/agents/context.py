"""The conversation that fills a model's context: it builds each prompt, and cuts the window when that is full."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from vendsim.agents import json_calls
from vendsim.agents.spec import AgentSpec, ExampleStep
from vendsim.agents.window import Turn, Window
from vendsim.core.errors import InputError
from vendsim.core.model import (
    ContextOverflow,
    Message,
    Model,
    Prompt,
    Reply,
    StaleReasoning,
    ToolCall,
)
from vendsim.core.records import CutRecord, MessageRecord
from vendsim.core.text import clean
from vendsim.core.tool import ToolSpec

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
        if self._json:
            system = f"{system}\n\n{json_calls.describe(self._tools)}"
        shown = [message for number, step in enumerate(example) for message in self._worked(number, step)]
        if shown:
            shown.insert(0, Message("user", example_intro))
            opening = f"{EXAMPLE_CLOSES} {opening}"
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

    def forget(self, hooks: CutHooks | None = None) -> None:
        """Drop every turn and any pinned text. `hooks` take the place of the old ones."""
        self.close_calls("Not run.")
        self._hooks = hooks
        if self.window.head:
            before = self.window.tokens
            self.window.drop_to(0, keep_turns=0)
            self.window.pin(None)
            self.window.note_cut("forget", {}, before, self._limit)

    def take_output_tokens(self) -> int:
        tokens = self._output_tokens
        self._output_tokens = 0
        return tokens

    def prompt(self, may_call: bool = True) -> Prompt:
        # A window that slides changes its start at every step, so marking it for a cache would only add to the bill.
        reusable = self._spec.keep_after_cut < 1
        return Prompt(
            messages=self.window.messages(),
            tools=self._tools,
            json_calls=self._json,
            may_call=may_call,
            tokens=self._tokens(),
            reusable=reusable,
            drops_stale=self._drops_stale,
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
        max_tokens = max(400, int(share * (self._limit - self.window.head_tokens - self.tool_tokens)))
        if len(text) <= max_tokens:
            return text
        tokens = self._model.count_tokens(text)
        if tokens <= max_tokens:
            return text
        return f"{text[: len(text) * max_tokens // tokens]}\n[The rest was cut: it is too long for your context.]"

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
