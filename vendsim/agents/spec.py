"""An agent's file."""

from typing import Any, Literal

from pydantic import Field, field_validator

from vendsim.core.model_settings import ModelSettings
from vendsim.core.settings import Name, Prose, Real, Settings, Whole
from vendsim.sandbox.settings import OptionalSandbox

NO_WINDOW = 10_000_000
"""A window so large that only the model's own limit counts."""


class ExampleStep(Settings):
    tool: Name | None = Field(None, description="Left out for the report that opens the example.")
    arguments: dict[str, Any] = {}
    result: Prose


class AgentSpec(ModelSettings):
    code: str | None = Field(None, description="A scripted agent's name, or FILE.py:Class. It replaces the model.")
    context_tokens: Whole = Field(30_000, ge=500, le=NO_WINDOW, description="The max tokens in one prompt.")
    keep_after_cut: Real = Field(0.7, ge=0.1, le=1, description="The share of the window left; 1 slides every step.")
    memory: tuple[str, ...] = Field((), max_length=20)
    subagent: bool = False
    sandbox: OptionalSandbox = None
    tool_mode: Literal["native", "json"] = "native"
    instructions: Prose = Field("", description="Added to the system prompt.")
    opening: Prose = Field("", description="Said after the first morning's report.")
    example: tuple[ExampleStep, ...] = Field((), max_length=100, description="Worked steps that open every prompt.")
    probe_every: Whole = Field(0, ge=0, description="Days between probes of what the model knows. 0 is never.")
    forget_every: Whole = Field(0, ge=0, description="Wipe all that the agent holds every so many days. 0 is never.")
    most_empty_replies: Whole = Field(50, ge=1, description="This many in a row end the run.")

    @field_validator("memory", mode="before")
    @classmethod
    def _split(cls, memory: object) -> object:
        names = memory.split("+") if isinstance(memory, str) else memory or ()
        if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
            raise ValueError("must be a list of names, such as [scratchpad, kv]")
        names = [name.strip() for name in names]
        if len(set(names)) < len(names):
            raise ValueError("names one memory twice")
        return tuple(name for name in names if name != "none")
