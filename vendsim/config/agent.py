"""From an agent's name, and the settings laid over it, to a checked configuration."""

import hashlib
import logging
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from vendsim.agents.memory import BUILT_IN, MemoryChoice, memory_choices
from vendsim.agents.memory.computer import SANDBOX, Computer
from vendsim.agents.sizes import WINDOW_RULES
from vendsim.agents.spec import AgentSpec
from vendsim.config import presets
from vendsim.config.document import Document, Origin
from vendsim.core import plugins
from vendsim.core.agent import Agent
from vendsim.core.errors import InputError, did_you_mean
from vendsim.core.files import user_path
from vendsim.core.model_settings import ModelSettings
from vendsim.core.settings import fingerprint
from vendsim.core.tool import tools_of
from vendsim.store.database import Row

GUEST = "guest"
"""The `code` of an agent whose actions come from outside, such as from an MCP client."""
PROGRAM = "command"
"""The `code` of an agent that has a `command`."""
GUEST_LABELS = "guest_labels"
"""Where in `params` a guest keeps its model's name and window: in `model`, a name would have to be litellm's."""
_NOT_HASHED = {"prices", "code", "memory", "label", "command_folder"}
_WITHOUT_A_MODEL = {"code", "forget_every"}
_FOR_OUR_LOOP = ("system_prompt", "instructions", "memory", "context_tokens", "probe_every", "sandbox", "subagent")
_SCRIPT = re.compile(r".{1,250}\.(py|sh|js|mjs|ts|rb)")


@dataclass(frozen=True)
class AgentConfig:
    """An agent, with its name and memory as they were typed."""

    name: str
    memory: str | None
    spec: AgentSpec
    scripted: bool = False
    window_rules: int = WINDOW_RULES

    @cached_property
    def hash(self) -> str:
        """Of its settings and of the user's code that it runs. Prices change the bill, not the result."""
        spec = self.spec
        settings = spec.model_dump(mode="json", exclude_defaults=True, exclude=_NOT_HASHED)
        parts = [spec.code or "", *spec.memory]
        code = [plugins.source_hash(p) + plugins.split_arguments(p)[1] if plugins.is_plugin(p) else p for p in parts]
        return fingerprint([settings, [*code, *_script_hashes(spec)]])[:12]

    @cached_property
    def row(self) -> Row:
        spec = self.spec
        labels = {"agent": self.name, "model": spec.model, "memory": self.memory, "scripted": self.scripted}
        settings = spec.model_dump_json(exclude_defaults=True)
        context = None if spec.code else spec.context_tokens
        told: Any = spec.params.get(GUEST_LABELS, {}) if spec.code else {}
        window = {"context_tokens": context, "window_rules": self.window_rules}
        return labels | window | {"agent_hash": self.hash, "settings": settings} | dict(told)

    @property
    def has_user_code(self) -> bool:
        return bool(self.spec.command) or any(map(plugins.is_plugin, [self.spec.code or "", *self.spec.memory]))


def _script_hashes(spec: AgentSpec) -> list[str]:
    """Of the files that a command names, so that an edited script starts a new run."""
    named = (Path(spec.command_folder or "", word) for word in spec.command if _SCRIPT.fullmatch(word))
    scripts = filter(Path.is_file, named)
    return [hashlib.sha256(script.read_bytes().replace(b"\r\n", b"\n")).hexdigest() for script in scripts]


class ReservedNames(NamedTuple):
    """What an environment already has."""

    scripted_agents: Collection[str] = ()
    tools: Collection[str] = ()


def agent_config_for(
    name: str,
    origin: Origin,
    defaults: Document,
    overrides: Document,
    reserved: ReservedNames,
    lends_model: bool = False,
) -> AgentConfig:
    """A user's class gets the model in `overrides` only with `lends_model`, or if its own file names a model."""
    own = Document.of(("code",), name, origin) if plugins.is_plugin(name) else presets.read("agents", name, origin)
    document = overrides.over(own).over(defaults).over(Document({"memory": ["scratchpad"]}))
    config = checked_agent_config(name, document, origin, reserved)
    if not config.spec.code:
        return config
    for setting in filter(own.values.get, _FOR_OUR_LOOP):
        _warn_once(str(own.error((setting,), "is not used, since this agent has a loop of its own.")))
    if config.scripted or (config.spec.code != PROGRAM and not lends_model and not own.values.get("model")):
        config = replace(config, spec=AgentSpec(**config.spec.model_dump(include=_WITHOUT_A_MODEL)))
    unused = [setting for setting in ModelSettings.model_fields if own.values.get(setting)]
    if unused and not config.spec.model:
        cause = "a scripted agent calls no model" if config.scripted else "this agent has no model"
        raise own.error((unused[0],), f"would not be used, since {cause}.")
    return config


@cache
def _warn_once(text: str) -> None:
    logging.getLogger("vendsim").warning("%s", text)


def checked_agent_config(name: str, document: Document, origin: Origin, reserved: ReservedNames) -> AgentConfig:
    spec = document.validate(AgentSpec, "agent")
    name = spec.label or name
    if spec.command:
        return AgentConfig(name=name, memory=None, spec=_program_spec(spec, document))
    if spec.code:
        return _coded_agent_config(name, spec, document, reserved)
    if not spec.model:
        raise InputError(f"{origin.label}: the agent {name} needs a model. Give --model, or `model:` in its file.")
    folder = document.origin("memory").folder
    memory = tuple(plugins.anchored(item, folder) if plugins.is_plugin(item) else item for item in spec.memory)
    _check_memories(memory, bool(spec.sandbox), document, reserved)
    label = "+".join([*spec.memory, *([SANDBOX] if spec.sandbox else [])]) or "none"
    return AgentConfig(name=name, memory=label, spec=spec.model_copy(update={"memory": memory}))


def _coded_agent_config(name: str, spec: AgentSpec, document: Document, reserved: ReservedNames) -> AgentConfig:
    """Such an agent has no memory or window of ours, so those settings are left out of its identity."""
    code = str(spec.code)
    scripted = code in reserved.scripted_agents
    if not scripted and not plugins.is_plugin(code):
        raise document.error(("code",), f"must be FILE.py:Class, or one of {', '.join(reserved.scripted_agents)}.")
    if not scripted:
        code = plugins.anchored(code, document.origin("code").folder)
        scripted = plugins.load_class(code, Agent).scripted  # type: ignore[type-abstract]
    kept = _model_settings(spec) | {"code": code, "forget_every": spec.forget_every}
    return AgentConfig(name=name, memory=None, spec=AgentSpec(**kept), scripted=scripted)


def _program_spec(spec: AgentSpec, document: Document) -> AgentSpec:
    if spec.code not in (None, PROGRAM):
        raise document.error(("command",), "cannot go with code. Give one of them.")
    if spec.forget_every:
        raise document.error(("forget_every",), "cannot wipe a command, which keeps its own memory.")
    folder = user_path(spec.command_folder or "", document.origin("command").folder).resolve()
    return AgentSpec(**_model_settings(spec), code=PROGRAM, command=spec.command, command_folder=str(folder))


def _model_settings(spec: AgentSpec) -> dict[str, Any]:
    return {name: getattr(spec, name) for name in ModelSettings.model_fields} if spec.model else {}


def _check_memories(references: tuple[str, ...], sandbox: bool, document: Document, reserved: ReservedNames) -> None:
    for name, _ in map(plugins.split_arguments, references):
        if name not in BUILT_IN and not plugins.is_plugin(name):
            known = f"The built-in ones are none, {', '.join(BUILT_IN)}; your own is FILE.py:Class."
            hint = did_you_mean(name, BUILT_IN)
            raise document.error(("memory",), f"has {name!r}, which is not a memory.{hint} {known}")
    choices = memory_choices(references)
    for choice in choices:
        if problem := choice.problem_with_arguments():
            raise document.error(("memory",), problem)
    choices += [MemoryChoice(SANDBOX, Computer, {})] if sandbox else []
    tools = [*reserved.tools, *(tool for choice in choices for tool in tools_of(choice.kind))]
    for noun, names in (("tools", tools), ("memories", [choice.name for choice in choices])):
        if clashes := [name for name, count in Counter(names).items() if count > 1]:
            raise document.error(("memory",), f"would give two {noun} named {clashes[0]}. Rename one.")
