"""A planned run: all that decides its result, in a form that the store keeps and gives back."""

import json
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import PurePath
from typing import Any, Self

from vendsim.agents.spec import AgentSpec
from vendsim.config import presets
from vendsim.core import plugins
from vendsim.core.model_settings import Transport
from vendsim.core.settings import fingerprint
from vendsim.envs.vending.scenario import Scenario
from vendsim.store.database import Row
from vendsim.store.runs import StoredRun

GUEST_LABELS = "guest_labels"
"""Where in `params` a guest keeps its model's name and window: in `model`, a name would have to be litellm's."""


@dataclass(frozen=True)
class Setting:
    """A scenario, with the name that it was asked for by."""

    name: str
    scenario: Scenario

    @cached_property
    def row(self) -> Row:
        benchmark, digest = presets.benchmark_of(self.scenario), presets.scenario_hash(self.scenario)
        return {"scenario": self.name, "benchmark": benchmark, "scenario_hash": digest}

    @cached_property
    def settings(self) -> str:
        return self.scenario.model_dump_json(exclude_defaults=True)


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


@dataclass(frozen=True)
class RunPlan:
    experiment: str
    setting: Setting
    seats: tuple[AgentConfig, ...]
    seed: int
    repeat: int = 0
    variant: str | None = None
    """The values given by `set` and `days`, for labels."""
    transport: Transport = Transport()  # noqa: RUF009
    parent_run_id: int | None = None
    fork_day: int | None = None

    @property
    def identity(self) -> str:
        """Runs with the same identity are one run: asking again continues it, and any change starts another."""
        agents = [(PurePath(seat.name).name, seat.hash) for seat in self.seats]
        world = (self.setting.row["scenario_hash"], self.seed, self.repeat, self.parent_run_id, self.fork_day)
        return fingerprint([self.experiment, agents, world])

    def stored(self) -> StoredRun:
        own = ("experiment", "seed", "repeat", "variant", "parent_run_id", "fork_day", "identity")
        run = self.setting.row | {name: getattr(self, name) for name in own}
        seats = [seat.row | {"operator": operator} for operator, seat in enumerate(self.seats)]
        return StoredRun(run | {"transport": self.transport.model_dump_json()}, seats, self.setting.settings)

    @classmethod
    def restore(cls, stored: StoredRun) -> Self:
        run = stored.run
        seats = tuple(
            AgentConfig(
                row["agent"], row["memory"], AgentSpec.model_validate(json.loads(row["settings"])), row["scripted"]
            )
            for row in stored.seats
        )
        setting, transport = (
            Setting(run["scenario"], _scenario(stored.scenario)),
            Transport(**json.loads(run["transport"])),
        )
        rest = (run["seed"], run["repeat"], run["variant"], transport, run["parent_run_id"], run["fork_day"])
        return cls(run["experiment"], setting, seats, *rest)


@lru_cache(maxsize=16)
def _scenario(settings: str) -> Scenario:
    return Scenario.model_validate(json.loads(settings))
