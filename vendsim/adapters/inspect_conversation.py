"""A solver's conversation as vendsim's messages, cuts and model calls, and back again when a run resumes."""

import copy
import json

from inspect_ai import model, tool
from inspect_ai.event import ModelEvent

from vendsim.agents.llm_agent import BEGIN, FORGETS
from vendsim.agents.spec import AgentSpec
from vendsim.agents.window import CurrentStep, Window
from vendsim.core.agent import MAIN
from vendsim.core.model import Message, ToolCall, Usage
from vendsim.core.model_settings import ModelSettings
from vendsim.core.records import CutRecord, MessageRecord, ModelCallRecord
from vendsim.core.text import clean
from vendsim.envs.vending.hosting import StoredEnv
from vendsim.models.finish_reasons import finish_reason_of
from vendsim.models.pricing import cost, prices_for
from vendsim.models.tokens import count_tokens

KEEP_AFTER_CUT = AgentSpec().keep_after_cut
RESUMED = "The run was interrupted, and now goes on. No time has passed."
_DROPPABLE = {"vendsim": "news"}
"""Marks a user's message that a cut may drop."""


class SolverConversation:
    def __init__(self, env: StoredEnv, context_tokens: int) -> None:
        self._env = env
        self._limit = context_tokens
        self._now = CurrentStep(0)
        self._window = Window(MAIN, self._now, count_tokens, env.journal.record)
        self._window.restore(env.journal.read(MessageRecord), env.journal.read(CutRecord))
        self._calls = len(env.journal.read(ModelCallRecord))
        self._tools = env.observe().briefing.tools
        self._tool_tokens = count_tokens(json.dumps([vars(spec) for spec in self._tools]))
        self._uncounted_output: int | None = None

    def opening(self, as_system: bool) -> list[model.ChatMessage]:
        """The briefing and the first morning's report, or the window as an earlier attempt left it."""
        now = self._env.observe()
        resumed = bool(self._window.head)
        self._next_step()
        if not resumed:
            self._window.open([Message("system", f"{now.briefing.text}\n\n{FORGETS}"), Message("user", BEGIN)])
        self._close_calls()
        self.add_result(RESUMED if resumed else now.text)
        system, begin, *turns = self._window.messages()
        names = {call.id: call.name for message in turns for call in message.calls}
        return [*_head(system.text, begin.text, as_system), *(_for_inspect(message, names) for message in turns)]

    def is_agent_call(self, event: ModelEvent) -> bool:
        """Whether it offers the shop's tools. Any other call is the solver's own, such as for a summary."""
        return not {spec.name for spec in self._tools}.isdisjoint(offered.name for offered in event.tools)

    def record_call(self, event: ModelEvent) -> None:
        if event.cache == "read":
            return
        self._calls += 1
        used = event.output.usage
        usage = _usage(used)
        prices = prices_for(ModelSettings(model=event.model))
        record = ModelCallRecord(
            operator=0,
            step=self._env.observe().step + 1,
            purpose="agent" if self.is_agent_call(event) else "solver",
            position=self._calls,
            model=event.model,
            prompt_tokens=usage.prompt,
            cached_tokens=usage.cached,
            cache_write_tokens=usage.cache_write,
            completion_tokens=usage.completion,
            cost_usd=used.total_cost if used and used.total_cost is not None else cost(usage, prices),
            prices=None,
            seconds=event.working_time or 0,
            reply=json.dumps({"text": event.output.completion}),
            finish_reason=finish_reason_of(bool(event.output.message.tool_calls), event.output.stop_reason),
        )
        self._env.journal.save_now(record)

    def add_reply(self, event: ModelEvent) -> None:
        self._next_step()
        self._close_calls()
        self._record_cut(event.input)
        reply = event.output.message
        calls = (ToolCall(call.id, clean(call.function), json.dumps(call.arguments)) for call in reply.tool_calls or ())
        self._window.add(Message("assistant", clean(reply.text), self._window.with_unique_ids(calls)))
        self._uncounted_output = _usage(event.output.usage).completion or self._window.turns[-1].sizes[0]

    def take_usage(self) -> tuple[int, int]:
        """The messages and output tokens of the next step. A reply is counted with its first result."""
        self._next_step()
        tokens = self._uncounted_output
        self._uncounted_output = None
        return (1, 0) if tokens is None else (2, tokens)

    def add_result(self, text: str) -> None:
        call = next(iter(self._window.unanswered()), None)
        if call:
            self._window.add(Message("tool", clean(text), answers=call.id))
        else:
            self._window.add(Message("user", clean(text)))

    def trim(self, messages: list[model.ChatMessage]) -> None:
        """Once the window is full, drop whole turns from the start of a solver's messages."""
        if self._window.tokens + self._tool_tokens <= self._limit:
            return
        trial = copy.copy(self._window)
        trial.drop_to(int(self._limit * KEEP_AFTER_CUT) - self._tool_tokens, keep_turns=1)
        replies = [index for index, message in enumerate(messages) if message.role == "assistant"]
        if replies:
            first = next((index for index in range(replies[0]) if messages[index].metadata == _DROPPABLE), replies[0])
            del messages[first : replies[-len(trial.turns) :][0]]

    def _record_cut(self, sent: list[model.ChatMessage]) -> None:
        """From what was really sent, since a solver may keep its own messages, and cut them its own way."""
        window = self._window
        before = window.tokens
        kept = sum(message.role == "assistant" for message in sent)
        if kept < sum(turn.messages[0].role == "assistant" for turn in window.turns):
            window.drop_to(0, keep_turns=kept)
            window.note_cut("full", {}, before, self._limit)

    def _close_calls(self) -> None:
        while self._window.unanswered():
            self.add_result("Not run.")

    def _next_step(self) -> None:
        now = self._env.observe()
        self._now.step = now.step + 1
        self._now.day = now.day


def _usage(used: model.ModelUsage | None) -> Usage:
    if used is None:
        return Usage()
    cached = used.input_tokens_cache_read or 0
    written = used.input_tokens_cache_write or 0
    return Usage(
        prompt=used.input_tokens + cached + written, cached=cached, cache_write=written, completion=used.output_tokens
    )


def _head(briefing: str, begin: str, as_system: bool) -> list[model.ChatMessage]:
    if as_system:
        return [model.ChatMessageSystem(content=briefing), model.ChatMessageUser(content=begin, source="input")]
    # The solver may add a system message of its own, and many chat templates refuse a second.
    return [model.ChatMessageUser(content=f"{briefing}\n\n{begin}", source="input")]


def _for_inspect(message: Message, names: dict[str, str]) -> model.ChatMessage:
    if message.role == "assistant":
        calls = [tool.ToolCall(call.id, call.name, json.loads(call.arguments)) for call in message.calls]
        return model.ChatMessageAssistant(content=message.text, tool_calls=calls or None)
    if message.answers:
        return model.ChatMessageTool(
            content=message.text, tool_call_id=message.answers, function=names[message.answers]
        )
    return model.ChatMessageUser(content=message.text, metadata=_DROPPABLE)
