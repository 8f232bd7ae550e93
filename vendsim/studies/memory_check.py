"""Finding the mistakes in a memory that would otherwise show only in the night. Nothing is stored or paid for."""

import hashlib
import json
import traceback
from collections.abc import Iterator, Sequence
from itertools import cycle, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from vendsim.agents.llm_agent import AgentServices, LlmAgent
from vendsim.agents.memory.base import Memory
from vendsim.agents.notes import Notebook
from vendsim.agents.spec import AgentSpec
from vendsim.config.agent import checked_agent_config, memory_classes
from vendsim.config.document import Document, Origin
from vendsim.config.presets import load_scenario
from vendsim.core.model import Message, Prompt, Reply, ToolCall
from vendsim.core.records import CutRecord, MessageRecord, NoteRecord
from vendsim.core.tool import ToolSpec, tools_of
from vendsim.envs.vending.env import VendingEnv
from vendsim.envs.vending.solo import SoloEnv

DAYS = 20
_SHOP_WORK = [("web_search", {"query": "wholesale supplier"}), ("get_machine_inventory", {}), ("wait_for_next_day", {})]


class Puppet:
    """Calls the memory's tools in turn, two a day, before some shop work. Every third side question gets no answer."""

    def __init__(self, tools: Sequence[ToolSpec]) -> None:
        self._tools, self._replies, self._questions = cycle(tools or [None]), 0, 0

    def reply(self, prompt: Prompt, purpose: str) -> Reply:
        if purpose != "agent":
            self._questions += 1
            answer = f"An answer to {_digest(prompt.messages[-1].text).hex()[:8]}." if self._questions % 3 else ""
            return Reply(Message("assistant", answer))
        self._replies += 1
        own = [(tool.name, _arguments(tool, self._replies)) for tool in (next(self._tools), next(self._tools)) if tool]
        calls = tuple(ToolCall("", name, json.dumps(arguments)) for name, arguments in [*own, *_SHOP_WORK])
        return Reply(Message("assistant", "", calls))

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        return [[0.25 if byte % 2 else -0.25 for byte in _digest(text)[:16]] for text in texts]

    def count_tokens(self, text: str) -> int:
        return len(text) // 4


class Rehearsal:
    def __init__(self, memory: tuple[str, ...]) -> None:
        self._classes = memory_classes(memory)
        self.tools = [tool.spec for _, kind in self._classes for tool in tools_of(kind).values()]
        self._spec, self._model = AgentSpec(memory=memory, context_tokens=4000), Puppet(self.tools)
        self._env = SoloEnv(VendingEnv(load_scenario("vb1").model_copy(update={"max_days": DAYS}), 0))
        self._records: list[tuple[object, ...]] = []

    def play(self, resuming: bool = False) -> "Rehearsal":
        """With `resuming`, the agent and its memories are made anew from their records before every step."""
        observation = self._env.observe()
        agent, notebook = self._restored()
        while observation.outcome is None:
            observation = self._env.step(agent.act(observation))
            agent.observe(observation)
            notebook.save(observation.step, observation.day)
            agent, notebook = self._restored() if resuming else (agent, notebook)
        return self

    def rows(self, *kinds: type) -> list[Any]:
        return [record for record in self._records if isinstance(record, kinds)]

    def _restored(self) -> tuple[LlmAgent, Notebook]:
        notebook = Notebook(0, self._records.append, self.rows(NoteRecord))
        memories, briefing = {name: kind() for name, kind in self._classes}, self._env.observe().briefing
        agent = LlmAgent(self._spec, briefing, memories, AgentServices(0, self._model, notebook, self._records.append))
        agent.restore(self.rows(MessageRecord), self.rows(CutRecord))
        return agent, notebook


def _arguments(tool: ToolSpec, day: int) -> dict[str, Any]:
    return {name: _value(schema, day) for name, schema in tool.parameters["properties"].items()}


def _value(schema: dict[str, Any], day: int) -> Any:
    if "items" in schema:
        return [_value(schema["items"], day)]
    values = {"integer": day + 2, "number": day + 0.5, "boolean": day % 2 == 0, "object": {}}
    return schema["enum"][0] if "enum" in schema else values.get(schema.get("type", ""), f"cola is due, café {day % 3}")


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()


_FLAT = ("string", "integer", "number", "boolean", "array")
_HOOKS = [name for name, member in vars(Memory).items() if callable(member)]


class Check(NamedTuple):
    check: str
    problem: str | None


def check_memory(typed: str) -> list[Check]:
    """Raises `InputError` if it cannot even be loaded."""
    origin = Origin("check-memory")
    document = Document.of(("memory",), typed, origin).over(Document({"model": "puppet"}))
    memory = checked_agent_config("default", document, origin).spec.memory
    plays = f"plays {DAYS} days, with cuts and empty answers"
    try:
        first, again, resumed = (Rehearsal(memory).play(resuming) for resuming in (False, False, True))
    except (Exception, SystemExit) as error:
        return [Check(plays, _explained(error, memory))]
    chance = _departure(first, again, "It may use a clock, unseeded dice, or state on its class or module.")
    return [
        Check(plays, None),
        Check("offers tools that any provider takes", next(_tool_problems(first), None)),
        Check("has no misspelt hook", next(_misspelt_hooks(memory), None)),
        Check("does the same when played again", chance),
        Check("does the same after a resume or fork", _departure(first, resumed, "Keep all state in ctx.notes.")),
    ]


def _tool_problems(rehearsal: Rehearsal) -> Iterator[str]:
    for tool in rehearsal.tools:
        if tool.description == tool.name:
            yield f"{tool.name} has no docstring, which is all that the model is told about it."
        for name, schema in tool.parameters["properties"].items():
            if schema.get("type") not in _FLAT:
                yield f"{tool.name}: {name} must be text, a number, a bool, a Literal or a list of those."


def _misspelt_hooks(memory: tuple[str, ...]) -> Iterator[str]:
    for name, kind in memory_classes(memory):
        for method in dir(kind):
            if method.startswith("on_") and method not in _HOOKS and method not in tools_of(kind):
                yield f"{name}.{method} is never called. The hooks are {', '.join(_HOOKS)}."


def _departure(first: Rehearsal, second: Rehearsal, advice: str) -> str | None:
    kinds = {MessageRecord: "a message", CutRecord: "a cut", NoteRecord: "a note"}
    for ours, theirs in zip_longest(first.rows(*kinds), second.rows(*kinds)):
        if ours != theirs:
            row = ours or theirs
            return f"On day {row.day}, {kinds[type(row)]} differs. {advice}"
    return None


def _explained(error: BaseException, memory: tuple[str, ...]) -> str:
    """With the last line of the author's own that was reached."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if any(item.startswith(frame.filename) for item in memory)]
    place = f"{Path(own[-1].filename).name}:{own[-1].lineno}: " if own else ""
    return f"{place}{type(error).__name__}: {error}"
