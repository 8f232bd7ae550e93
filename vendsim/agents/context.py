"""The conversation that fills a model's context: it builds each prompt, and gets a reply that can be sent back."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from vendsim.agents import json_calls
from vendsim.agents.built_prompts import Built, PromptBuilder
from vendsim.agents.cuts import Cutter
from vendsim.agents.memory.base import Memories
from vendsim.agents.services import AgentServices
from vendsim.agents.sizes import Measure
from vendsim.agents.spec import AgentSpec, ExampleStep
from vendsim.agents.window import Window
from vendsim.core.model import (
    UNREADABLE_CALL,
    ContextOverflow,
    Message,
    Prompt,
    RefusedReasoning,
    Reply,
    StaleReasoning,
    ToolCall,
    Withheld,
)
from vendsim.core.records import CutRecord, MessageRecord, PromptRecord
from vendsim.core.text import clean
from vendsim.core.tool import ToolSpec
from vendsim.models.dialects import binds_reasoning

EXAMPLE_CLOSES = "That was only the example: none of it has happened yet."
WAS_CUT_OFF = "Your reply was cut off at the limit on its length, so write less."
NOT_NOW = "Not run: answer the question first."
BUILT_TOO_LONG = "A memory built a prompt longer than the window, and it was shortened."


class Conversation:
    def __init__(
        self,
        window: Window,
        services: AgentServices,
        spec: AgentSpec,
        tools: Sequence[ToolSpec],
        memories: Memories | None = None,
    ) -> None:
        self.window = window
        self._services = services
        self._spec = spec
        self._tools = tuple(tools)
        self._memories = memories
        self._json = spec.tool_mode == "json"
        count_tokens = services.model.count_tokens
        self.tool_tokens = 0 if self._json else count_tokens(json.dumps([vars(tool) for tool in tools]))
        if memories and memories.builds_prompts:  # Most of what it builds is the same from step to step.
            count_tokens = lru_cache(maxsize=1024)(count_tokens)
        window.measure = Measure(count_tokens, services.window_rules, drops_stale=binds_reasoning(spec.model or ""))
        self._cutter = Cutter(window, spec, self.tool_tokens, memories)
        self._builder = PromptBuilder(window, services.notebook.chunks, services.record)
        self._output_tokens = 0

    def open(self, system: str, opening: str, example: Sequence[ExampleStep] = (), example_intro: str = "") -> None:
        if self._json:
            system = f"{system}\n\n{json_calls.describe(self._tools)}"
        shown = [message for number, step in enumerate(example) for message in self._worked(number, step)]
        if shown:
            shown.insert(0, Message("user", example_intro))
            opening = f"{EXAMPLE_CLOSES} {opening}"
        self.window.open([Message("system", system), *shown, Message("user", opening)], self._tools)

    def restore(
        self, messages: Sequence[MessageRecord], cuts: Sequence[CutRecord], prompts: Sequence[PromptRecord] = ()
    ) -> None:
        cuts = [cut for cut in cuts if cut.thread == self.window.thread]
        for cut in cuts:
            self._drop_reasoning(cut.reason)
        self.window.restore([row for row in messages if row.thread == self.window.thread], cuts)
        self._cutter.restore(cuts)
        if prompts and self._memories:
            self._builder.restore(prompts[-1])

    @property
    def pending(self) -> ToolCall | None:
        return next(iter(self.window.unanswered()), None)

    def think(self, purpose: str, may_call: bool = True) -> Message:
        prompt, reply = self._reply(purpose, may_call)
        message = self.window.measure.with_sealed_size(
            self._tidy(reply.message, may_call), reply.usage, prompt.messages
        )
        if reply.finish_reason == "length":
            message = replace(message, opaque=message.opaque | {"cut_off": True})
        self.window.add(message)
        self._output_tokens += reply.usage.completion or self.window.turns[-1].sizes[0]
        return message

    def hear(self, text: str) -> None:
        """Add the result of the next unanswered call, or with none waiting, a user's message."""
        call = self.pending
        text = self._cutter.fitted(text, share=0.6) or "(no result)"
        turn = self.window.turns[-1].messages if self.window.turns else []
        if turn and "cut_off" in turn[0].opaque and len(turn) == max(1, len(turn[0].calls)):
            text = f"{WAS_CUT_OFF}\n\n{text}"
        self.window.add(Message("tool", text, answers=call.id) if call else Message("user", text))

    def close_calls(self, text: str) -> None:
        while self.pending:
            self.hear(text)

    def forget(self, memories: Memories | None = None) -> None:
        """Drop every turn and any pinned text. `memories` take the place of the old ones."""
        self.close_calls("Not run.")
        self._memories = memories
        self._cutter.hooks = memories
        if self.window.head:
            before = self.window.tokens
            self.window.drop_to(0, keep_turns=0)
            self.window.pin(None)
            self.window.note_cut("forget", {}, before, self._cutter.limit)

    def take_output_tokens(self) -> int:
        tokens = self._output_tokens
        self._output_tokens = 0
        return tokens

    def prompt(self, may_call: bool = True, built: Built | None = None) -> Prompt:
        """The window as it stands, or with `built` in place of its turns."""
        window = self.window
        # A prompt whose start changes at every step gains nothing from a cache, and marking it only adds to the bill.
        reusable = self._spec.keep_after_cut < 1 and (built is None or built.stale_before < window.written)
        return Prompt(
            messages=[*window.start(), *built.messages] if built else window.messages(),
            tools=self._tools,
            json_calls=self._json,
            may_call=may_call,
            tokens=self._cutter.fixed_tokens + sum(built.sizes) if built else self._cutter.tokens,
            reusable=reusable,
            drops_stale=window.measure.drops_stale,
            needs_output=True,
        )

    def stored_prompt(self, may_call: bool, record: PromptRecord | None) -> Prompt:
        return self.prompt(may_call, self._builder.stored(record) if record else None)

    def prompt_with(self, aside: Sequence[Message], memories: Memories, may_call: bool) -> Prompt:
        """For a question that the agent will not remember: it fits the window, and nothing is cut or stored."""
        window = self.window
        added = sum(map(window.measure.size, [*aside, *[Message("tool", NOT_NOW)] * len(window.unanswered())]))
        room = self._cutter.limit - self._cutter.fixed_tokens - added
        if memories.builds_prompts:
            built = self._builder.fitted(self._builder.build(memories.on_prompt(window.turns)), room)
        elif self._cutter.tokens + added > self._cutter.limit and window.measure.rules > 1:
            built = self._builder.fitted(self._builder.build(window.latest_turns(room)), room)
        else:
            built = None
        prompt = self.prompt(may_call, built)
        return replace(prompt, messages=_with_every_result([*prompt.messages, *aside]), tokens=None)

    def _reply(self, purpose: str, may_call: bool) -> tuple[Prompt, Reply]:
        limit = self._cutter.limit
        while True:
            built = self._make_room(limit)
            prompt = self.prompt(may_call, built)
            try:
                reply = self._services.model.reply(prompt, purpose)
            except ContextOverflow as overflow:
                limit = self._cutter.shrink(overflow, prompt.tokens or 0)
            except StaleReasoning as refusal:
                self._answer(refusal, prompt)
            except Withheld as withheld:
                if not withheld.was_stored:
                    raise
            else:
                if built:
                    self._builder.keep(built)
                return prompt, reply

    def _make_room(self, limit: int) -> Built | None:
        memories = self._memories
        if memories:
            self._cut_if_asked(memories)
        if not memories or not memories.builds_prompts:
            self._cutter.make_room()
            return None
        built = self._builder.build(memories.on_prompt(self.window.turns))
        cuts = self.window.cuts
        if not self._cut_if_asked(memories) and self._cutter.fixed_tokens + sum(built.sizes) > limit:
            self._cutter.make_room_for_built(sum(built.sizes))
        if self.window.cuts > cuts:
            built = self._builder.build(memories.on_prompt(self.window.turns))
        fitted = self._builder.fitted(built, limit - self._cutter.fixed_tokens)
        if fitted is not built:
            self._services.note_anomaly(BUILT_TOO_LONG)
        return fitted

    def _cut_if_asked(self, memories: Memories) -> bool:
        cuts = self.window.cuts
        if keep_turns := memories.take_cut_request():
            self._cutter.cut("memory", keep_turns, limit=0)
        return self.window.cuts > cuts

    def _answer(self, refusal: StaleReasoning, prompt: Prompt) -> None:
        if prompt.drops_stale and not any(old.opaque and not old.stale for old in prompt.messages):
            raise refusal
        reason = "refused_reasoning" if isinstance(refusal, RefusedReasoning) else "stale_reasoning"
        self._drop_reasoning(reason)
        self.window.note_cut(reason, {}, self.window.tokens, self._cutter.limit)

    def _drop_reasoning(self, cut_reason: str) -> None:
        measure = self.window.measure
        measure.drops_reasoning |= cut_reason == "refused_reasoning"
        measure.drops_stale |= cut_reason in ("refused_reasoning", "stale_reasoning")

    def _tidy(self, message: Message, may_call: bool) -> Message:
        """Make the reply safe to send back: clean text, and a unique id on every call."""
        is_unreadable = any(call.name == UNREADABLE_CALL for call in message.calls)
        calls = json_calls.calls_in(message.text) if self._json and may_call and not is_unreadable else message.calls
        return replace(message, text=clean(message.text), calls=self.window.with_unique_ids(calls))

    def _worked(self, number: int, step: ExampleStep) -> list[Message]:
        if step.tool is None:
            return [Message("user", step.result)]
        call = ToolCall(f"example{number:02}", step.tool, json.dumps(step.arguments))
        text = json_calls.write_call(step.tool, step.arguments) if self._json else ""
        return [Message("assistant", text, (call,)), Message("tool", step.result, answers=call.id)]


def _with_every_result(messages: Sequence[Message]) -> list[Message]:
    """A probe may come in the middle of a turn, before some of its calls have been run."""
    whole: list[Message] = []
    waiting: list[ToolCall] = []
    for message in messages:
        if message.role == "tool":
            waiting.pop(0)
        else:
            whole += [Message("tool", NOT_NOW, answers=call.id) for call in waiting]
            waiting = list(message.calls)
        whole.append(message)
    return whole
