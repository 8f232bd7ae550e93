"""Finding the mistakes in a memory that would otherwise show only in the night. Nothing is stored or paid for."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from itertools import cycle, zip_longest
from typing import Any, NamedTuple

from vendsim.agents.built_prompts import parts_in
from vendsim.agents.chunks import Chunks
from vendsim.agents.memory import memory_choices
from vendsim.agents.memory.base import Memory
from vendsim.agents.note_changes import whole_notes
from vendsim.agents.notes import Notebook
from vendsim.agents.services import AgentServices
from vendsim.agents.spec import AgentSpec
from vendsim.config.agent import checked_agent_config
from vendsim.config.document import Document, Origin
from vendsim.core import plugins
from vendsim.core.agent import Action, Agent, Observation
from vendsim.core.model import Message, Prompt, Reply, ToolCall
from vendsim.core.records import ChunkRecord, CutRecord, FileRecord, MessageRecord, NoteRecord, PromptRecord, discard
from vendsim.core.tool import ToolSpec, tools_of
from vendsim.envs.vending.agent import ShopAgent
from vendsim.envs.vending.env import VendingEnv
from vendsim.envs.vending.presets import load_scenario
from vendsim.envs.vending.task import RESERVED_NAMES
from vendsim.runner.episode import run_to_end

DAYS = 20
_SHOP_WORK = [("web_search", {"query": "wholesale supplier"}), ("get_machine_inventory", {}), ("wait_for_next_day", {})]


class MockModel:
    """Calls the memory's tools in turn, two a day, before some shop work. Every third side question gets no answer."""

    def __init__(self, tools: Sequence[ToolSpec]) -> None:
        self._tools = cycle(tools or [None])
        self._replies = 0
        self._questions = 0

    def reply(self, prompt: Prompt, purpose: str) -> Reply:
        if purpose != "agent":
            self._questions += 1
            answer = f"An answer to {prompt.key or _digest(prompt.messages[-1].text).hex()[:8]}."
            answer = "{}" if "response_format" in prompt.params else answer
            answer = answer if self._questions % 3 else ""
            return Reply(Message("assistant", answer))
        self._replies += 1
        own = [(tool.name, _arguments(tool, self._replies)) for tool in (next(self._tools), next(self._tools)) if tool]
        calls = tuple(ToolCall("", name, json.dumps(arguments)) for name, arguments in [*own, *_SHOP_WORK])
        return Reply(Message("assistant", "", calls))

    def embed(self, texts: Sequence[str], key: str | None = None) -> list[list[float]]:
        return [[0.25 if byte % 2 else -0.25 for byte in _digest(text)[:16]] for text in texts]

    def count_tokens(self, text: str) -> int:
        return len(text) // 4


class TrialRun(Agent):
    """Some days in the shop with these memories. With `resuming`, they are rebuilt from their records at every step."""

    def __init__(self, memory: tuple[str, ...], resuming: bool) -> None:
        self.tools = [tool.spec for choice in memory_choices(memory) for tool in tools_of(choice.kind).values()]
        self._resuming = resuming
        self._spec = AgentSpec(memory=memory, context_tokens=4000)
        self._model = MockModel(self.tools)
        self._env = VendingEnv(load_scenario("vb1").model_copy(update={"max_days": DAYS}), 0)
        self._records: list[tuple[object, ...]] = []
        self.anomalies: list[str] = []
        self._restore()
        try:
            run_to_end(self._env, [self])
        finally:
            self._services.close()

    def act(self, observation: Observation) -> Action:
        return self._agent.act(observation)

    def observe(self, observation: Observation) -> None:
        self._agent.observe(observation)
        self._services.notebook.save(observation.step, observation.day)
        if self._resuming:
            self._services.close()
            self._restore()

    def rows(self, *kinds: type) -> list[Any]:
        return [record for record in self._records if isinstance(record, kinds)]

    def _restore(self) -> None:
        record = self._records.append
        notebook = Notebook(0, record, self.rows(NoteRecord), self.rows(FileRecord), self.rows(ChunkRecord))
        self._services = AgentServices(
            operator=0, model=self._model, notebook=notebook, record=record, note_anomaly=self.anomalies.append
        )
        self._agent = ShopAgent(self._spec, self._env, self._services)
        self._agent.restore(self.rows(MessageRecord), self.rows(CutRecord), self.rows(PromptRecord))

    def history(self) -> list[tuple[int, str, object]]:
        """All that the model saw and the memory noted, each with its day. Files may differ by their time stamps."""
        chunks = Chunks(0, discard, self.rows(ChunkRecord))
        days = {row.step: row.day for row in self.rows(MessageRecord)}
        found: list[tuple[int, str, object]] = []
        for row in self.rows(MessageRecord, CutRecord, NoteRecord, PromptRecord):
            if isinstance(row, PromptRecord):
                found.append((days[row.step], "a prompt", parts_in(row, chunks)))
            elif isinstance(row, NoteRecord):
                found.append((row.day, "a note", (row.step, row.memory, row.key)))
            else:
                found.append((row.day, "a message" if isinstance(row, MessageRecord) else "a cut", row))
        return [*found, *((note.day, "a note", note) for note in whole_notes(self.rows(NoteRecord)))]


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
    document = Document.of(("memory",), typed, origin).over(Document({"model": "mock"}))
    memory = checked_agent_config("default", document, origin, RESERVED_NAMES).spec.memory
    completes = f"runs {DAYS} days, with cuts and empty answers"
    try:
        first = TrialRun(memory, resuming=False)
        again = TrialRun(memory, resuming=False)
        resumed = TrialRun(memory, resuming=True)
    except (Exception, SystemExit) as error:
        return [Check(completes, plugins.explained(error))]
    chance = _first_difference(
        first, again, "It may use a clock, unseeded random numbers, or state on its class or module."
    )
    return [
        Check(completes, None),
        Check("offers tools that any provider takes", next(_tool_problems(first), None)),
        Check("has no misspelt hook", next(_misspelt_hooks(memory), None)),
        Check("does the same when run again", chance),
        Check(
            "does the same after a resume or fork",
            _first_difference(first, resumed, "Keep all state in ctx.notes or ctx.folder."),
        ),
        Check("keeps no state on self", next((found for found in first.anomalies if "self." in found), None)),
    ]


def _tool_problems(trial: TrialRun) -> Iterator[str]:
    for tool in trial.tools:
        if tool.description == tool.name:
            yield f"{tool.name} has no docstring, which is all that the model is told about it."
        for name, schema in tool.parameters["properties"].items():
            if schema.get("type") not in _FLAT:
                yield f"{tool.name}: {name} must be text, a number, a bool, a Literal or a list of those."


def _misspelt_hooks(memory: tuple[str, ...]) -> Iterator[str]:
    for name, kind, _ in memory_choices(memory):
        for method in dir(kind):
            if method.startswith("on_") and method not in _HOOKS and method not in tools_of(kind):
                yield f"{name}.{method} is never called. The hooks are {', '.join(_HOOKS)}."


def _first_difference(first: TrialRun, second: TrialRun, advice: str) -> str | None:
    for ours, theirs in zip_longest(first.history(), second.history()):
        if ours != theirs:
            day, kind, _ = ours or theirs
            return f"On day {day}, {kind} differs. {advice}"
    return None
