"""What a model's computer may use."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from vendsim.core.settings import Real, Settings, Whole


class SandboxSettings(Settings):
    seconds: Real = Field(120, gt=0, le=86_400, description="The time limit of one command.")
    memory_mb: Whole = Field(2048, ge=32, le=1_000_000, description="The memory that one command may use.")
    processes: Whole = Field(64, ge=8, le=10_000, description="The most processes and threads at once.")
    disk_mb: Whole = Field(64, ge=1, le=500, description="The size of all the files that the model may change.")
    network: bool = Field(False, description="Whether commands can reach the network.")


def _switched(value: object) -> object:
    if not isinstance(value, bool | dict | SandboxSettings | None):
        raise ValueError("must be true, false, or a group of settings such as {network: true}")
    if isinstance(value, bool):
        return {} if value else None
    return value


OptionalSandbox = Annotated[SandboxSettings | None, BeforeValidator(_switched)]
