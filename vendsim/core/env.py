"""The environment protocol. `Env` counts steps, enforces limits and records actions; a subclass supplies the world."""

import json
from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

from vendsim.core.agent import Action, Briefing, Observation, Outcome, Result
from vendsim.core.errors import ToolError
from vendsim.core.records import ActionRecord, Recorder, discard
from vendsim.core.text import clean, shorten
from vendsim.core.tool import Tool, ToolSpec, result_text, tools_of, unknown_tool

MAX_MESSAGES = "max_messages"
OUT_OF_STEPS = "out_of_steps"
LONGEST_OWN_RESULT = 20_000
MESSAGES_A_STEP = 2
"""A call and its result."""


class ToolExecutor:
    """Runs one agent's calls on the `@tool` methods of some objects."""

    def __init__(self, *owners: object, context: object = None) -> None:
        """`context` is handed to each tool that takes a `ctx`."""
        self.tools: dict[str, Tool] = {}
        self._owners: dict[str, object] = {}
        self._context = context
        for owner in owners:
            for name, tool in tools_of(type(owner)).items():
                self.tools[name] = tool
                self._owners[name] = owner

    @property
    def specs(self) -> tuple[ToolSpec, ...]:
        return tuple(tool.spec for tool in self.tools.values())

    def run(self, name: str, arguments: object) -> Result:
        try:
            if name not in self.tools:
                raise unknown_tool(name, self.tools)
            returned = self.tools[name].call(self._owners[name], arguments, self._context)
        except ToolError as error:
            return Result.of(error)
        return returned if isinstance(returned, Result) else Result(result_text(returned))


class Step(NamedTuple):
    """An action that has been carried out."""

    agent: int
    number: int
    day: int
    minute: int
    action: Action
    arguments: str
    """As JSON."""
    result: Result
    messages: int
    ending: str | None
    """Set if this step reached a limit, or asked to end the run."""


class Feedback(NamedTuple):
    """What an agent is told, at the start or after a step."""

    result: Result
    outcome: Outcome | None = None
    day: int = 1
    time: str = "00:00"
    report: Mapping[str, Any] | None = None


class Env(ABC):
    """One agent or several, who act in turn. The caller owns the loop, and time passes only inside `step`."""

    no_call_text = "Nothing happened, because you called no tool. Carry on by using your tools."

    def __init__(
        self,
        agents: int = 1,
        *,
        record: Recorder = discard,
        max_steps: int | None = None,
        max_messages: int | None = None,
    ) -> None:
        self.record = record
        self.max_steps = max_steps
        self.max_messages = max_messages
        self.steps = [0] * agents
        self.messages = [0] * agents
        self.transcribed: set[int] = set()
        """The agents whose conversation the harness keeps, so that it knows how many messages each step took."""
        self._awaiting_feedback: dict[int, Step] = {}

    @abstractmethod
    def executor(self, agent: int) -> ToolExecutor: ...

    @abstractmethod
    def briefing(self, agent: int) -> Briefing: ...

    @abstractmethod
    def opening(self, agent: int) -> Feedback:
        """What the agent sees before its first step."""

    @abstractmethod
    def feedback(self, step: Step) -> Feedback | None:
        """None until the result is known. If the step has an `ending`, its feedback must have an outcome."""

    def clock(self, agent: int) -> tuple[int, int]:
        """The day, and the minute of that day, at which the agent's next action starts."""
        return 1, 0

    def pass_time(self, step: Step) -> None:  # noqa: B027
        """Let the world run on until the next agent's turn."""

    def next_agent(self) -> int | None:
        """Whose turn it is, or None once the run has ended for all. By default, whoever has taken the fewest steps."""
        return min(filter(self.can_act, range(len(self.steps))), key=self.steps.__getitem__, default=None)

    def can_act(self, agent: int) -> bool:
        return agent not in self._awaiting_feedback and self._observations[agent].outcome is None

    @property
    def is_settled(self) -> bool:
        """Whether every step taken has been recorded."""
        return not self._awaiting_feedback

    @property
    def outcomes(self) -> dict[int, Outcome]:
        return {agent: seen.outcome for agent, seen in enumerate(self._observations) if seen.outcome}

    def observe(self, agent: int = 0) -> Observation:
        """The agent's latest observation again."""
        return self._observations[agent]

    def brief_again(self, agent: int) -> None:
        """For an agent that takes over after the rules have been changed."""
        self._observations[agent] = self._observations[agent]._replace(briefing=self.briefing(agent))

    def skip_to(self, steps: int, outcome: Outcome | None = None) -> None:
        """For a lone agent's environment that restores its own state, because its steps cannot be replayed."""
        self.steps[0] = steps
        self._observations[0] = self._observations[0]._replace(step=steps, outcome=outcome)

    def step(self, action: Action) -> dict[int, Observation]:
        """Act for `next_agent`. Returns the observations that have become known, by agent."""
        if not isinstance(action, Action) or not isinstance(action.tool, str | None):
            raise TypeError(f"step takes an Action, such as Action('tool_name'), not {action!r}")
        agent = self.next_agent()
        if agent is None or not self.can_act(agent):
            raise RuntimeError("The run has ended, so it takes no more steps.")
        step = self._awaiting_feedback[agent] = self._carry_out(agent, action)
        self.pass_time(step)
        return self._collect_feedback()

    @cached_property
    def _observations(self) -> list[Observation]:
        """All the openings are made at once, so that no agent's shows another's first step."""
        agents = range(len(self.steps))
        return [self._observation(agent, self.opening(agent), self.briefing(agent)) for agent in agents]

    def _carry_out(self, agent: int, action: Action) -> Step:
        day, minute = self.clock(agent)
        messages = action.messages if agent in self.transcribed else MESSAGES_A_STEP
        self.steps[agent] += 1
        self.messages[agent] += messages
        arguments = _ENCODER.encode(action.arguments)
        if action.handled:
            result = action.handled
        elif action.tool is None:
            result = Result(self.no_call_text)
        else:
            # The tool gets what the store gets, so that a replay sees the same arguments.
            result = self.executor(agent).run(action.tool, {} if arguments == "{}" else json.loads(arguments))
        return Step(
            agent=agent,
            number=self.steps[agent],
            day=day,
            minute=minute,
            action=action,
            arguments=arguments,
            result=result,
            messages=messages,
            ending=self._ending(agent, action),
        )

    def _ending(self, agent: int, action: Action) -> str | None:
        if self.max_messages is not None and self.messages[agent] >= self.max_messages:
            return MAX_MESSAGES
        if self.max_steps is not None and self.steps[agent] >= self.max_steps:
            return action.ends_run or OUT_OF_STEPS
        return action.ends_run

    def _collect_feedback(self) -> dict[int, Observation]:
        news = {}
        for agent, step in sorted(self._awaiting_feedback.items()):
            if feedback := self.feedback(step):
                del self._awaiting_feedback[agent]
                self.record(_action_record(step, feedback.result))
                news[agent] = self._observation(agent, feedback, self._observations[agent].briefing)
                self._observations[agent] = news[agent]
        return news

    def _observation(self, agent: int, feedback: Feedback, briefing: Briefing) -> Observation:
        return Observation(
            step=self.steps[agent],
            day=feedback.day,
            time=feedback.time,
            text=feedback.result.text,
            data=feedback.result.data,
            error=feedback.result.error,
            report=feedback.report,
            outcome=feedback.outcome,
            briefing=briefing,
        )


def _action_record(step: Step, result: Result) -> ActionRecord:
    action = step.action
    return ActionRecord(
        operator=step.agent,
        step=step.number,
        day=step.day,
        minute=step.minute,
        thread=action.thread,
        tool=None if action.tool is None else clean(shorten(action.tool, 200)),
        arguments=step.arguments,
        # An agent's notes can grow without end. What it was shown of them is in its messages.
        result=clean(shorten(result.text, LONGEST_OWN_RESULT) if action.handled and action.tool else result.text),
        error=result.error,
        handled=action.handled is not None,
        messages=step.messages,
        output_tokens=action.output_tokens,
        ends_run=action.ends_run,
    )


def _as_json(value: object) -> object:
    return dict(value) if isinstance(value, Mapping) else str(value)


_ENCODER = json.JSONEncoder(default=_as_json, skipkeys=True)
