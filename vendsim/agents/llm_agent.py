"""The model agent: one conversation and its memories. An environment may subclass it, to word or extend it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import ClassVar

from vendsim.agents.context import Conversation
from vendsim.agents.memory import BUILT_IN, memory_choices
from vendsim.agents.memory.base import Context, Memories, Memory, MorningNews
from vendsim.agents.memory.computer import SANDBOX, Computer
from vendsim.agents.memory.state_watch import StateWatch
from vendsim.agents.notes import Notebook
from vendsim.agents.services import AgentServices
from vendsim.agents.spec import BRIEFING, AgentSpec
from vendsim.agents.window import CurrentStep, Window
from vendsim.core.agent import MAIN, Action, Agent, Briefing, Observation, Result
from vendsim.core.errors import ToolError
from vendsim.core.model import UNREADABLE_CALL, ToolCall
from vendsim.core.records import CutRecord, MessageRecord, PromptRecord
from vendsim.core.tool import ToolSpec, parse_arguments, unknown_tool

BEGIN = "Begin, and keep going until the run ends."
FORGETS = "You see only your latest messages: older ones are dropped as your context fills."

FORGOT = "All your earlier messages and notes have been lost. The task goes on, so look at how it stands."

Handler = Callable[[str, dict[str, object]], Action | None]
"""Gives a finished action for a tool that runs on the agent's side, or None for one of the environment's."""


class LlmAgent(Agent):
    built_in_memories: ClassVar[Mapping[str, type[Memory]]] = BUILT_IN
    computer: ClassVar[type[Computer] | None] = Computer
    """The memory that the `sandbox` setting gives it."""
    rules: ClassVar[tuple[str, ...]] = (FORGETS,)
    """Said after the briefing."""
    example_intro: ClassVar[str] = "First, a worked example of how to start."

    def __init__(self, spec: AgentSpec, briefing: Briefing, services: AgentServices) -> None:
        self.spec = spec
        self.briefing = briefing
        self.services = services
        self.notes = services.notebook.section("agent")
        self._now = CurrentStep(services.operator)
        window = self.new_window(MAIN)
        self._start_memories(window)
        self._offered = self.offered_tools() | self._memories.tools
        self.conversation = Conversation(window, services, spec, list(self._offered.values()), self._memories)

    def act(self, observation: Observation) -> Action:
        self._now.step = observation.step + 1
        self._now.day = observation.day
        if not self.conversation.window.head:
            self.begin(observation)
        if not self.conversation.pending:
            self._think()
        call = self.conversation.pending
        action = action_for(call, self._offered, self.handle) if call else self._no_call()
        tokens = sum(conversation.take_output_tokens() for conversation in self.conversations())
        return replace(action, messages=self._messages_in(action), output_tokens=tokens)

    def observe(self, observation: Observation) -> None:
        self.hear(observation)
        for watch in self._watches:
            for found in watch.look():
                self.services.note_anomaly(found)
        if observation.outcome:
            for conversation in self.conversations():
                conversation.close_calls("Not run: the run has ended.")

    def forget(self, observation: Observation) -> None:
        """In place of `observe`, once the runner has cleared its notes."""
        self._start_memories(self.conversation.window)
        for conversation in self.conversations():
            conversation.forget(self._memories if conversation is self.conversation else None)
        # As at the start: no call is left for this to be the result of.
        self.conversation.hear(self._with_morning_news(f"{FORGOT}\n\n{observation.text}", observation))

    def restore(
        self, messages: Sequence[MessageRecord], cuts: Sequence[CutRecord], prompts: Sequence[PromptRecord] = ()
    ) -> None:
        for conversation in self.conversations():
            conversation.restore(messages, cuts, prompts)

    def open(self) -> None:
        """Write the start of the prompt, which no cut drops."""
        self.conversation.open(self.system_prompt(), BEGIN, self.spec.example, self.example_intro)

    def system_prompt(self) -> str:
        template = self.spec.system_prompt
        start = (
            [self.briefing.text, *self.rules] if template is None else [template.replace(BRIEFING, self.briefing.text)]
        )
        return "\n\n".join(filter(None, [*start, self._memories.instructions, self.spec.instructions]))

    def begin(self, first: Observation) -> None:
        self.open()
        self.conversation.hear(f"{self._with_morning_news(first.text, first)}\n\n{self.spec.opening}".rstrip())

    def hear(self, observation: Observation, missed_report: str = "", news: MorningNews | None = None) -> None:
        """`news` is given if the memories have already been asked this morning."""
        text = self._memories.on_result(observation.text)
        self.conversation.hear(self._with_morning_news(text, observation, missed_report, news))

    def offered_tools(self) -> dict[str, ToolSpec]:
        """All but those of its memories."""
        return {spec.name: spec for spec in self.briefing.tools}

    def handle(self, name: str, arguments: dict[str, object]) -> Action | None:
        if name in self._memories.tools:
            return Action(name, arguments, handled=Result(self._memories.call(name, arguments)))
        return None

    def conversations(self) -> list[Conversation]:
        return [self.conversation]

    def new_window(self, thread: str) -> Window:
        return Window(thread, self._now, self.services.model.count_tokens, self.services.record)

    def load_memories(self, notebook: Notebook, now: CurrentStep, window: Window) -> Memories:
        memories = {choice.name: choice.make() for choice in memory_choices(self.spec.memory, self.built_in_memories)}
        if self.spec.sandbox and self.computer:
            memories[SANDBOX] = self.computer(self.spec.sandbox, notebook.section(SANDBOX))
        contexts = [Context(name, notebook, now, window, self.services) for name in memories]
        return Memories(list(zip(memories.values(), contexts, strict=True)), notebook)

    def _start_memories(self, window: Window) -> None:
        notebook = self.services.notebook
        self._memories = self.load_memories(notebook, self._now, window)
        own = [memory for memory in self._memories if not type(memory).__module__.startswith("vendsim.")]
        self._watches = [StateWatch(memory, notebook.folder(type(memory).__name__)) for memory in own]

    def _think(self) -> None:
        reply = self.conversation.think("agent")
        if reply.calls or reply.text.strip():
            self.notes.pop("empty_replies", None)
        else:
            self.notes["empty_replies"] = self.notes.get("empty_replies", 0) + 1

    def _no_call(self) -> Action:
        silent = self.notes.get("empty_replies", 0) >= self.spec.most_empty_replies
        return Action(ends_run="empty_replies" if silent else None)

    def _messages_in(self, action: Action) -> int:
        """Each result or nudge is a message, and the reply itself is counted with its first."""
        if action.thread != MAIN:
            return 0
        return 2 if len(self.conversation.window.turns[-1].messages) == 1 else 1

    def morning_news(self, day: int) -> MorningNews:
        acted_on = self._now.day
        self._now.day = day
        news = self._memories.on_morning()
        self._now.day = acted_on
        return news

    def _with_morning_news(
        self, text: str, observation: Observation, missed_report: str = "", news: MorningNews | None = None
    ) -> str:
        if not (observation.report or missed_report):
            return text
        news = news or self.morning_news(observation.day)
        return "\n\n".join(filter(None, [text, missed_report, news.text]))


def action_for(call: ToolCall, offered: Mapping[str, ToolSpec], handle: Handler | None = None) -> Action:
    """The action that a model's tool call asks for."""
    arguments: dict[str, object] | str = call.arguments
    try:
        if call.name == UNREADABLE_CALL:
            problem = f"Your tool call could not be read, so nothing was done. Write it again. ({call.arguments})"
            raise ToolError(problem, "bad_arguments")
        if call.name not in offered:
            raise unknown_tool(call.name, offered)
        arguments = parse_arguments(call.arguments)
        return (handle and handle(call.name, arguments)) or Action(call.name, arguments)
    except ToolError as error:
        return Action(call.name, arguments, handled=Result.of(error))
