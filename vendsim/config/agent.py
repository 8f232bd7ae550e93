"""From an agent's name, and the settings laid over it, to a checked configuration."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from vendsim.agents.memory import BUILT_IN, memory_classes
from vendsim.agents.memory.computer import SANDBOX, Computer
from vendsim.agents.spec import AgentSpec
from vendsim.config import presets
from vendsim.config.document import Document, Origin
from vendsim.core import plugins
from vendsim.core.agent import Agent
from vendsim.core.errors import InputError, did_you_mean
from vendsim.core.settings import fingerprint
from vendsim.core.tool import tools_of
from vendsim.store.database import Row

GUEST = "guest"
"""The `code` of an agent whose actions come from outside, such as from an MCP client."""
GUEST_LABELS = "guest_labels"
"""Where in `params` a guest keeps its model's name and window: in `model`, a name would have to be litellm's."""


@dataclass(frozen=True)
class AgentConfig:
    """An agent, with its name and memory as they were typed."""

    name: str
    memory: str | None
    spec: AgentSpec
    scripted: bool = False

    @cached_property
    def hash(self) -> str:
        """Of its settings and of the user's code that it runs. Prices change the bill, not the result."""
        settings = self.spec.model_dump(mode="json", exclude_defaults=True, exclude={"prices", "code", "memory"})
        parts = [self.spec.code or "", *self.spec.memory]
        return fingerprint([settings, [plugins.source_hash(p) if plugins.is_plugin(p) else p for p in parts]])[:12]

    @cached_property
    def row(self) -> Row:
        spec = self.spec
        labels = {"agent": self.name, "model": spec.model, "memory": self.memory, "scripted": self.scripted}
        settings = spec.model_dump_json(exclude_defaults=True)
        context = None if spec.code else spec.context_tokens
        told: Any = spec.params.get(GUEST_LABELS, {}) if spec.code else {}
        return labels | {"context_tokens": context, "agent_hash": self.hash, "settings": settings} | dict(told)

    @property
    def has_user_code(self) -> bool:
        return any(map(plugins.is_plugin, [self.spec.code or "", *self.spec.memory]))


class ReservedNames(NamedTuple):
    """What an environment already has."""

    scripted_agents: Collection[str] = ()
    tools: Collection[str] = ()


def agent_config_for(
    name: str, origin: Origin, defaults: Document, overrides: Document, reserved: ReservedNames
) -> AgentConfig:
    own = Document.of(("code",), name, origin) if plugins.is_plugin(name) else presets.read("agents", name, origin)
    document = overrides.over(own).over(defaults).over(Document({"memory": ["scratchpad"]}))
    return checked_agent_config(name, document, origin, reserved)


def checked_agent_config(name: str, document: Document, origin: Origin, reserved: ReservedNames) -> AgentConfig:
    spec = document.validate(AgentSpec, "agent")
    if spec.code:
        return _coded_agent_config(name, spec.code, spec.forget_every, document, reserved)
    if not spec.model:
        raise InputError(f"{origin.label}: the agent {name} needs a model. Give --model, or `model:` in its file.")
    typed = document.values.get("memory")
    folder = document.origin("memory").folder
    memory = tuple(plugins.anchored(item, folder) if plugins.is_plugin(item) else item for item in spec.memory)
    _check_memories(memory, bool(spec.sandbox), document, reserved)
    label = typed if isinstance(typed, str) else "+".join(spec.memory) or "none"
    if spec.sandbox:
        label = f"{label}+{SANDBOX}" if spec.memory else SANDBOX
    return AgentConfig(name=name, memory=label, spec=spec.model_copy(update={"memory": memory}))


def _coded_agent_config(
    name: str, code: str, forget_every: int, document: Document, reserved: ReservedNames
) -> AgentConfig:
    """Such an agent has no model, memory or window, so those settings are left out of its identity."""
    if code in reserved.scripted_agents:
        return AgentConfig(name=name, memory=None, spec=AgentSpec(code=code, forget_every=forget_every), scripted=True)
    if not plugins.is_plugin(code):
        raise document.error(("code",), f"must be FILE.py:Class, or one of {', '.join(reserved.scripted_agents)}.")
    code = plugins.anchored(code, document.origin("code").folder)
    agent_class = plugins.load_class(code, Agent)  # type: ignore[type-abstract]
    return AgentConfig(
        name=name, memory=None, spec=AgentSpec(code=code, forget_every=forget_every), scripted=agent_class.scripted
    )


def _check_memories(references: tuple[str, ...], sandbox: bool, document: Document, reserved: ReservedNames) -> None:
    for item in references:
        if item not in BUILT_IN and not plugins.is_plugin(item):
            known = f"The built-in ones are none, {', '.join(BUILT_IN)}; your own is FILE.py:Class."
            hint = did_you_mean(item, BUILT_IN)
            raise document.error(("memory",), f"has {item!r}, which is not a memory.{hint} {known}")
    classes = memory_classes(references) + ([(SANDBOX, Computer)] if sandbox else [])
    tools = [*reserved.tools, *(tool for _, kind in classes for tool in tools_of(kind))]
    for noun, names in (("tools", tools), ("memories", [name for name, _ in classes])):
        if clashes := [name for name, count in Counter(names).items() if count > 1]:
            raise document.error(("memory",), f"would give two {noun} named {clashes[0]}. Rename one.")
