"""A planned run: all that decides its result, in a form that the store keeps and gives back."""

import json
from dataclasses import dataclass
from typing import Self

from vendsim.agents.spec import AgentSpec
from vendsim.config.agent import AgentConfig
from vendsim.core.model_settings import Transport
from vendsim.runner.task import Task, task_class
from vendsim.store import runs
from vendsim.store.database import Row, Store
from vendsim.store.runs import StoredRun


@dataclass(frozen=True)
class RunPlan:
    experiment: str
    task: Task
    agents: tuple[AgentConfig, ...]
    seed: int
    repeat: int = 0
    variant: str | None = None
    """What sets it apart from the experiment's other runs of this task, for labels."""
    transport: Transport = Transport()  # noqa: RUF009
    parent_run_id: int | None = None
    fork_day: int | None = None

    @property
    def identity(self) -> str:
        """Runs with the same identity are one run: asking again resumes it, and any change starts another."""
        agents = [(config.name, self.task.agent_hash(config)) for config in self.agents]
        world = (self.task.hash, self.seed, self.repeat, self.parent_run_id, self.fork_day)
        return runs.identity_of(self.experiment, agents, world)

    @property
    def has_user_code(self) -> bool:
        return self.task.has_user_code or any(config.has_user_code for config in self.agents)

    def code_changed_since(self, stored: StoredRun) -> bool:
        """Whether a user's file is no longer what it was when this run was stored."""
        if self.task.has_user_code and self.task.hash != stored.run["scenario_hash"]:
            return True
        return any(
            config.has_user_code and self.task.agent_hash(config) != row["agent_hash"]
            for config, row in zip(self.agents, stored.agents, strict=True)
        )

    def stored(self) -> StoredRun:
        run = self.task.columns | {
            "identity": self.identity,
            "experiment": self.experiment,
            "environment": self.task.reference,
            "scenario_hash": self.task.hash,
            "seed": self.seed,
            "repeat": self.repeat,
            "variant": self.variant,
            "transport": self.transport.model_dump_json(),
            "parent_run_id": self.parent_run_id,
            "fork_day": self.fork_day,
        }
        agents = [
            config.row | {"operator": operator, "agent_hash": self.task.agent_hash(config)}
            for operator, config in enumerate(self.agents)
        ]
        return StoredRun(run, agents, self.task.settings)

    @classmethod
    def restore(cls, stored: StoredRun) -> Self:
        run = stored.run
        return cls(
            experiment=run["experiment"],
            task=task_class(run["environment"]).restore(stored),
            agents=tuple(map(_agent_config, stored.agents)),
            seed=run["seed"],
            repeat=run["repeat"],
            variant=run["variant"],
            transport=Transport(**json.loads(run["transport"])),
            parent_run_id=run["parent_run_id"],
            fork_day=run["fork_day"],
        )

    @classmethod
    def load(cls, store: Store, run_id: int) -> Self:
        return cls.restore(runs.load(store, run_id, or_question=True))


def _agent_config(row: Row) -> AgentConfig:
    spec = AgentSpec.model_validate(json.loads(row["settings"]))
    return AgentConfig(
        name=row["agent"], memory=row["memory"], spec=spec, scripted=row["scripted"], window_rules=row["window_rules"]
    )
