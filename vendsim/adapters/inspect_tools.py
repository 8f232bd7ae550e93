"""The shop as Inspect's tools. All else that a solver does is read from its transcript, so any solver will do."""

import json
from typing import Any

from inspect_ai.event import ModelEvent, ToolEvent
from inspect_ai.log import transcript
from inspect_ai.solver import TaskState
from inspect_ai.tool import Tool, ToolDef, ToolError, ToolParams

from vendsim.adapters.inspect_conversation import SolverConversation
from vendsim.core.agent import Action, Observation, Result
from vendsim.core.tool import ToolSpec
from vendsim.envs.vending.hosting import StoredEnv

# About 60% of the window, as for our own agent. Inspect's default would cut a full inbox short, whatever the window.
RESULT_BYTES_PER_TOKEN = 2


class SolverRun:
    def __init__(self, env: StoredEnv, state: TaskState, context_tokens: int) -> None:
        self.env = env
        self._state = state
        self._context_tokens = context_tokens
        env.keep_transcript()
        self.conversation = SolverConversation(env, context_tokens)
        self._events_seen = transcript().history.event_count
        self._pending_text = ""

    def tools(self) -> list[Tool]:
        return [self._tool(spec) for spec in self.env.observe().briefing.tools]

    def read_events(self, may_step: bool = True) -> None:
        """Store each model call. Replies with no call, and calls that never reached the shop, take their time too."""
        for event in transcript().history.events_from(self._events_seen):
            if self.env.observe().outcome or (isinstance(event, ModelEvent) and event.pending):
                return
            self._events_seen += 1
            if isinstance(event, ModelEvent) and _was_answered(event):
                self.conversation.record_call(event)
                if may_step and self.conversation.is_agent_call(event):
                    self._replied(event)
            elif may_step and isinstance(event, ToolEvent) and not event.pending:
                self._step_without_tool(event.function, event.arguments, _result_of(event))

    def take_pending_text(self, called_nothing: bool) -> str:
        """What the model must be told that no tool's result has told it."""
        pending = self._pending_text
        self._pending_text = ""
        return self.env.observe().text if called_nothing else pending

    def _tool(self, spec: ToolSpec) -> Tool:
        async def execute(**kwargs: Any) -> str:
            return self._call(spec.name, kwargs)

        # Inspect demands a description of each argument.
        properties = {name: {"description": name} | field for name, field in spec.parameters["properties"].items()}
        parameters = ToolParams.model_validate(spec.parameters | {"properties": properties})
        max_bytes = RESULT_BYTES_PER_TOKEN * self._context_tokens
        return ToolDef(execute, spec.name, spec.description, parameters, parallel=False, max_output=max_bytes).as_tool()

    def _call(self, tool: str, arguments: dict[str, Any]) -> str:
        self.read_events()
        if self.env.observe().outcome:
            raise ToolError("The run has ended, and takes no more calls.")
        result = self._step(tool, arguments)
        self.conversation.trim(self._state.messages)
        text = "\n\n".join(filter(None, [self.take_pending_text(called_nothing=False), result.text]))
        if result.error:
            raise ToolError(text.removeprefix("Error: "))  # Inspect puts that back.
        return text

    def _replied(self, event: ModelEvent) -> None:
        self.conversation.add_reply(event)
        if not event.output.message.tool_calls:
            self._step_without_tool(None, {}, None)

    def _step_without_tool(self, tool: str | None, arguments: dict[str, Any], handled: Result | None) -> None:
        """The model has had its answer from Inspect, so if midnight comes, the morning report must follow later."""
        result = self._step(tool, arguments, handled)
        if result.report:
            self._pending_text = result.text.removeprefix(handled.text if handled else "").strip()

    def _step(self, tool: str | None, arguments: dict[str, Any], handled: Result | None = None) -> Observation:
        messages, output_tokens = self.conversation.take_usage()
        action = Action(tool, arguments, handled=handled, messages=messages, output_tokens=output_tokens)
        result = self.env.step(action, note=lambda result: self.conversation.add_result(result.text))
        if result.outcome:
            self._state.completed = True
        return result


def _was_answered(event: ModelEvent) -> bool:
    return not event.error and not event.output.empty and event.output.stop_reason != "model_length"


def _result_of(event: ToolEvent) -> Result:
    if not event.error:
        return Result(event.result if isinstance(event.result, str) else json.dumps(event.result, default=str))
    if event.error.message == f"Tool {event.function} not found":
        code = "unknown_tool"
    elif event.error.type == "parsing":
        code = "bad_arguments"
    else:
        code = "refused"
    return Result(f"Error: {event.error.message}", error=code)
