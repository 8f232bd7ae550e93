"""From an agent's name and the settings laid over it to a checked seat."""

from collections import Counter
from collections.abc import Callable, MutableMapping
from typing import Any

from vendsim.agents.memory import BUILT_IN
from vendsim.agents.memory.base import Memory
from vendsim.agents.memory.computer import SANDBOX, Computer
from vendsim.agents.spec import AgentSpec
from vendsim.config import presets
from vendsim.config.document import Document, Origin
from vendsim.core import plugins
from vendsim.core.agent import Agent
from vendsim.core.errors import InputError, did_you_mean
from vendsim.core.tool import tools_of
from vendsim.envs.vending.baselines.registry import SCRIPTED
from vendsim.envs.vending.subagent import TOOLS as SUB_AGENT_TOOLS
from vendsim.envs.vending.tools import RivalTools
from vendsim.runner.plan import AgentConfig


def agent_config_for(name: str, origin: Origin, defaults: Document, overrides: Document) -> AgentConfig:
    own = Document.of(("code",), name, origin) if plugins.is_plugin(name) else presets.read("agents", name, origin)
    return checked_agent_config(
        name, overrides.over(own).over(defaults).over(Document({"memory": ["scratchpad"]})), origin
    )


def checked_agent_config(name: str, document: Document, origin: Origin) -> AgentConfig:
    spec = document.validate(AgentSpec, "agent")
    if spec.code:
        return _coded_agent_config(name, spec.code, document)
    if not spec.model:
        raise InputError(f"{origin.label}: the agent {name} needs a model. Give --model, or `model:` in its file.")
    typed = document.values.get("memory")
    folder = document.origin("memory").folder
    memory = tuple(plugins.anchored(item, folder) if plugins.is_plugin(item) else item for item in spec.memory)
    _check_memories(memory, bool(spec.sandbox), document)
    label = typed if isinstance(typed, str) else "+".join(spec.memory) or "none"
    if spec.sandbox:
        label = f"{label}+{SANDBOX}" if spec.memory else SANDBOX
    return AgentConfig(name, label, spec.model_copy(update={"memory": memory}))


def memories_of(spec: AgentSpec, notes_of: Callable[[str], MutableMapping[str, Any]]) -> dict[str, Memory]:
    memories = {name: kind() for name, kind in memory_classes(spec.memory)}
    return memories | ({SANDBOX: Computer(spec.sandbox, notes_of(SANDBOX))} if spec.sandbox else {})


def memory_classes(references: tuple[str, ...]) -> list[tuple[str, type[Memory]]]:
    """Each with the name that its notes are kept under."""
    classes = [(item, BUILT_IN.get(item) or plugins.load_class(item, Memory)) for item in references]
    return [(item if item in BUILT_IN else kind.__name__, kind) for item, kind in classes]


def _coded_agent_config(name: str, code: str, document: Document) -> AgentConfig:
    """Such an agent has no model, memory or window, so those settings are left out of its identity."""
    if code in SCRIPTED:
        return AgentConfig(name, None, AgentSpec(code=code), scripted=True)
    if not plugins.is_plugin(code):
        raise document.error(("code",), f"must be FILE.py:Class, or one of {', '.join(SCRIPTED)}.")
    code = plugins.anchored(code, document.origin("code").folder)
    return AgentConfig(name, None, AgentSpec(code=code), plugins.load_class(code, Agent).scripted)  # type: ignore[type-abstract]


def _check_memories(references: tuple[str, ...], sandbox: bool, document: Document) -> None:
    for item in references:
        if item not in BUILT_IN and not plugins.is_plugin(item):
            known = f"The built-in ones are none, {', '.join(BUILT_IN)}; your own is FILE.py:Class."
            raise document.error(
                ("memory",), f"has {item!r}, which is not a memory.{did_you_mean(item, BUILT_IN)} {known}"
            )
    classes = memory_classes(references) + ([(SANDBOX, Computer)] if sandbox else [])
    tools = [*tools_of(RivalTools), *SUB_AGENT_TOOLS, *(tool for _, kind in classes for tool in tools_of(kind))]
    for noun, names in (("tools", tools), ("memories", [name for name, _ in classes])):
        if clashes := [name for name, count in Counter(names).items() if count > 1]:
            raise document.error(("memory",), f"would give two {noun} named {clashes[0]}. Rename one.")
