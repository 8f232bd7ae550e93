"""The model agent: one conversation, its memories, and perhaps a sub-agent."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from vendsim.agents.calls import action_for
from vendsim.agents.context import Conversation, CutHooks, Moment, Window
from vendsim.agents.memory.base import Context, Memories, Memory
from vendsim.agents.notes import Notebook
from vendsim.agents.spec import AgentSpec
from vendsim.core.agent import MAIN, Action, Agent, Briefing, Observation, Result
from vendsim.core.model import Model
from vendsim.core.records import CutRecord, MessageRecord, Recorder
from vendsim.core.tool import ToolSpec
from vendsim.envs.vending import subagent
from vendsim.envs.vending.tool_names import PHYSICAL_TOOLS

BEGIN = "Begin, and keep going until the run ends."
FORGETS = "You see only your latest messages: older ones are dropped as your context fills."
DELEGATES = "You cannot work at the machine yourself: your sub-agent does that on your instructions."


@dataclass(frozen=True)
class AgentServices:
    """What the runner lends to a model agent."""

    operator: int
    model: Model
    notebook: Notebook
    record: Recorder


class LlmAgent(Agent):
    def __init__(
        self, spec: AgentSpec, briefing: Briefing, memories: Mapping[str, Memory], harness: AgentServices
    ) -> None:
        self._spec, self._harness, self._now = spec, harness, Moment(harness.operator)
        self._briefing = briefing
        self.notes = harness.notebook.section("agent")
        window = self._window(MAIN)
        self._memories = Memories([(memory, self._context(name, window)) for name, memory in memories.items()])
        self._sub = self._hire(briefing) if spec.subagent else None
        self._offered = self._tools(briefing)
        self.conversation = self._talk(window, spec, list(self._offered.values()), self._memories)
        self._acting_thread = MAIN

    def restore(self, messages: Sequence[MessageRecord], cuts: Sequence[CutRecord]) -> None:
        for conversation in self.conversations():
            conversation.restore(messages, cuts)

    def act(self, observation: Observation) -> Action:
        self._now.step, self._now.day = observation.step + 1, observation.day
        if not self.conversation.window.head:
            self.begin(observation)
        if not self.conversation.pending:
            self._think()
        call = self.conversation.pending
        action = action_for(call, self._offered, self._handle) if call else self._no_call()
        self._acting_thread = action.thread
        tokens = sum(conversation.take_output_tokens() for conversation in self.conversations())
        return replace(action, messages=self._messages_in(action), output_tokens=tokens)

    def observe(self, observation: Observation) -> None:
        if self._sub and self._acting_thread != MAIN:
            self._sub.observe(observation)
        else:
            seen = observation._replace(text=self._memories.on_result(observation.text))
            self.conversation.hear(self._with_morning_news(seen))
        if observation.outcome:
            for conversation in self.conversations():
                conversation.close_calls("Not run: the run has ended.")

    def begin(self, first: Observation) -> None:
        self.open()
        self.conversation.hear(f"{self._with_morning_news(first)}\n\n{self._spec.opening}".rstrip())

    def pose(self, question: Observation) -> None:
        """Begin on a question instead. It goes in the part of the prompt that no cut drops."""
        self.conversation.open(f"{question.briefing.text}\n\n{self._spec.instructions}".strip(), question.text)

    def open(self) -> None:
        """Write the start of the prompt, which no cut drops."""
        parts = [self._briefing.text, DELEGATES if self._sub else "", FORGETS, self._memories.instructions]
        system = "\n\n".join(filter(None, [*parts, self._spec.instructions]))
        self.conversation.open(system, BEGIN, self._spec.example)

    def _think(self) -> None:
        reply = self.conversation.think("agent")
        if reply.calls or reply.text.strip():
            self.notes.pop("empty_replies", None)
        else:
            self.notes["empty_replies"] = self.notes.get("empty_replies", 0) + 1

    def _no_call(self) -> Action:
        silent = self.notes.get("empty_replies", 0) >= self._spec.most_empty_replies
        return Action(ends_run="empty_replies" if silent else None)

    def _handle(self, name: str, arguments: dict[str, object]) -> Action | None:
        if name in self._memories.tools:
            return Action(name, arguments, handled=Result(self._memories.call(name, arguments)))
        return self._sub.call(name, arguments) if self._sub and name in subagent.TOOLS else None

    def _messages_in(self, action: Action) -> int:
        """Each result or nudge is a message, and the reply itself is counted with its first."""
        if action.thread != MAIN:
            return 0
        return 2 if len(self.conversation.window.turns[-1].messages) == 1 else 1

    def _with_morning_news(self, observation: Observation) -> str:
        missed = self._sub.take_report() if self._sub else ""
        if not (observation.report or missed):
            return observation.text
        acted_on, self._now.day = self._now.day, observation.day
        news = self._memories.on_morning()
        self._now.day = acted_on
        return "\n\n".join(filter(None, [observation.text, missed, news]))

    def _tools(self, briefing: Briefing) -> dict[str, ToolSpec]:
        own = {spec.name: spec for spec in briefing.tools if not (self._sub and spec.name in PHYSICAL_TOOLS)}
        delegation = {name: tool.spec for name, tool in subagent.TOOLS.items()} if self._sub else {}
        return own | delegation | self._memories.tools

    def _hire(self, briefing: Briefing) -> subagent.SubAgent:
        spec = self._spec.model_copy(update={"context_tokens": subagent.WINDOW_TOKENS})
        notes, window = self._harness.notebook.section("sub_agent"), self._window(subagent.THREAD)
        return subagent.SubAgent(briefing, notes, lambda tools: self._talk(window, spec, tools, None))

    def conversations(self) -> list[Conversation]:
        return [self.conversation, self._sub.conversation] if self._sub else [self.conversation]

    def _talk(self, window: Window, spec: AgentSpec, tools: Sequence[ToolSpec], hooks: CutHooks | None) -> Conversation:
        return Conversation(window, self._harness.model, spec, tools, hooks)

    def _window(self, thread: str) -> Window:
        return Window(thread, self._now, self._harness.model.count_tokens, self._harness.record)

    def _context(self, name: str, window: Window) -> Context:
        return Context(name, self._harness.notebook.section(name), self._now, window, self._harness.model)
