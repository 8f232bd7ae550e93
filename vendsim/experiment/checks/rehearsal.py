"""A short run for trying out a memory, with a puppet in the model's place. Nothing is stored or paid for."""

import hashlib
import json
from collections.abc import Sequence
from itertools import cycle
from typing import Any

from vendsim.agent.llm_agent import Harness, LlmAgent
from vendsim.agent.notes import Notebook
from vendsim.agent.spec import AgentSpec
from vendsim.core.model import Message, Prompt, Reply, ToolCall
from vendsim.core.records import CutRecord, MessageRecord, NoteRecord
from vendsim.core.tool import ToolSpec, tools_of
from vendsim.env.env import SoloEnv
from vendsim.env.site import Site
from vendsim.experiment.planning.presets import load_scenario
from vendsim.experiment.planning.seats import memory_classes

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
        self._env = SoloEnv(Site(load_scenario("vb1").model_copy(update={"max_days": DAYS}), 0))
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
        agent = LlmAgent(self._spec, briefing, memories, Harness(0, self._model, notebook, self._records.append))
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
