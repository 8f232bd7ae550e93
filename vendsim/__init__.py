"""vendsim: does an LLM agent stay coherent over a long job? The names in `__all__` are the public ones."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from vendsim.agents.memory.base import Context, Memory
    from vendsim.agents.window import Turn
    from vendsim.analysis.breakdowns.detector import Detector, Finding
    from vendsim.api import Env, Results, forecast, load, run
    from vendsim.core.agent import Action, Agent, Observation
    from vendsim.core.errors import InputError, ToolError
    from vendsim.core.tool import tool
    from vendsim.envs.vending.events import Event
    from vendsim.envs.vending.extensions import Toolkit
    from vendsim.envs.vending.world.shop import Shop

__all__ = [
    "Action",
    "Agent",
    "Context",
    "Detector",
    "Env",
    "Event",
    "Finding",
    "InputError",
    "Memory",
    "Observation",
    "Results",
    "Shop",
    "ToolError",
    "Toolkit",
    "Turn",
    "forecast",
    "load",
    "run",
    "tool",
]

# Imported on first use, which keeps `vendsim --help` quick.
_HOMES = {
    "agents.memory.base": ("Context", "Memory"),
    "agents.window": ("Turn",),
    "analysis.breakdowns.detector": ("Detector", "Finding"),
    "api": ("Env", "Results", "forecast", "load", "run"),
    "core.agent": ("Action", "Agent", "Observation"),
    "core.errors": ("InputError", "ToolError"),
    "core.tool": ("tool",),
    "envs.vending.events": ("Event",),
    "envs.vending.extensions": ("Toolkit",),
    "envs.vending.world.shop": ("Shop",),
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"vendsim.{home}"), name)
    raise AttributeError(f"module 'vendsim' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
