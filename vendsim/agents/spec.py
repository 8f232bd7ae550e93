"""An agent's file."""

import re
import shlex
from typing import Any, Literal

from pydantic import Field, field_validator

from vendsim.agents.memory import reference
from vendsim.core.errors import did_you_mean
from vendsim.core.model_settings import ModelSettings
from vendsim.core.secrets import redact
from vendsim.core.settings import Name, Prose, Real, Settings, Whole
from vendsim.sandbox.settings import OptionalSandbox

BRIEFING = "{briefing}"
NO_WINDOW = 10_000_000
"""A window so large that only the model's own limit counts."""
_KEY_NAME = re.compile(r"api.?key|secret|password|(^|_)token$", re.I)
_KEY_IN_COMMAND = re.compile(r"(--[\w-]*(api.?key|secret|password)($|=)|\w*(api_?key|secret|password)=)", re.I)
_IS_STORED = "but settings are stored with each run. Put keys in the environment"


class ExampleStep(Settings):
    tool: Name | None = Field(None, description="The tool that is called. Leave it out for the opening report.")
    arguments: dict[str, Any] = Field({}, description="The call's arguments.")
    result: Prose = Field(description="What the call returns.")


class AgentSpec(ModelSettings):
    code: str | None = Field(None, description="A scripted agent's name, or FILE.py:Class. It replaces the model.")
    command: tuple[Prose, ...] = Field((), description="A program that owns its loop, started once for each run.")
    command_folder: str | None = Field(None, description="Where the command runs. By default, beside the agent's file.")
    label: Name | None = Field(None, description="Its name in tables, in place of its file's.")
    context_tokens: Whole = Field(30_000, ge=500, le=NO_WINDOW, description="The most tokens in one prompt.")
    keep_after_cut: Real = Field(
        0.7, ge=0.1, le=1, description="The share of the window that a cut leaves. With 1, it slides at every step."
    )
    memory: tuple[str, ...] = Field(
        (), max_length=20, description="Its memories. By default, the scenario's or else scratchpad."
    )
    subagent: bool = Field(False, description="Whether a sub-agent does the physical work, as in the paper.")
    sandbox: OptionalSandbox = Field(None, description="Gives it a computer: true, or a group of limits.")
    tool_mode: Literal["native", "json"] = Field("native", description="Use json for a server with no tool calling.")
    system_prompt: Prose | None = Field(None, description="Replaces ours. {briefing} stands for the rules of the task.")
    instructions: Prose = Field("", description="Text that is added to the system prompt.")
    opening: Prose = Field("", description="Text that follows the first morning report.")
    example: tuple[ExampleStep, ...] = Field((), max_length=100, description="Worked steps that open every prompt.")
    probe_every: Whole = Field(0, ge=0, description="Days between probes of what the model knows. 0 is never.")
    forget_every: Whole = Field(0, ge=0, description="Wipe all that the agent holds every so many days. 0 is never.")
    most_empty_replies: Whole = Field(50, ge=1, description="This many empty replies in a row end the run.")

    @field_validator("memory", mode="before")
    @classmethod
    def _split(cls, memory: object) -> object:
        names = reference.split(memory) if isinstance(memory, str) else memory or ()
        if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
            raise ValueError("must be a list of names, such as [scratchpad, kv]")
        references = [reference.parse(name) for name in names]
        if len({found.name for found in references}) < len(references):
            raise ValueError("names one memory twice")
        if name := _key_in([found.arguments for found in references]):
            raise ValueError(f"has {name}, {_IS_STORED}")
        return tuple(str(found) for found in references if str(found) != "none")

    @field_validator("command", mode="before")
    @classmethod
    def _words(cls, command: object) -> object:
        """As a shell would split it. No shell runs it."""
        words = shlex.split(command) if isinstance(command, str) else command
        if isinstance(words, list) and not words:
            raise ValueError("must name a program")
        return (
            [str(word) if isinstance(word, int | float) else word for word in words]
            if isinstance(words, list)
            else words
        )

    @field_validator("command")
    @classmethod
    def _has_no_key(cls, command: tuple[str, ...]) -> tuple[str, ...]:
        if any(_KEY_IN_COMMAND.match(word) or redact(word) != word for word in command):
            raise ValueError(f"has a key, {_IS_STORED}")
        return command

    @field_validator("system_prompt")
    @classmethod
    def _fills_in(cls, template: str | None) -> str | None:
        """Other braces are text, as in an example of JSON."""
        for found in re.finditer(r"\{\s*(\w+)\s*\}", template or ""):
            if found[0] != BRIEFING and did_you_mean(found[1], ["briefing"]):
                raise ValueError(f"has {found[0]}, which would not be filled in. Did you mean {BRIEFING}?")
        return template


def _key_in(value: object, name: str = "") -> str | None:
    """The name under which a key stands, at any depth."""
    if isinstance(value, dict):
        found = [_key_in(item, str(inner)) for inner, item in value.items()]
    elif isinstance(value, list | tuple):
        found = [_key_in(item, name) for item in value]
    else:
        return name if isinstance(value, str) and (_KEY_NAME.search(name) or redact(value) != value) else None
    return next(filter(None, found), None)
