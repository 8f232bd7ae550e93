"""A task: an environment with its settings. This is all that the runner knows of any environment."""

import inspect
import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar, Self

from vendsim.agents.llm_agent import LlmAgent
from vendsim.agents.services import AgentServices
from vendsim.agents.spec import AgentSpec
from vendsim.config.agent import AgentConfig, ReservedNames
from vendsim.core import plugins
from vendsim.core.agent import Agent
from vendsim.core.env import Env
from vendsim.core.errors import InputError
from vendsim.core.model_settings import ModelSettings, Transport
from vendsim.core.records import ActionRecord
from vendsim.core.settings import fingerprint
from vendsim.models.pool import ModelPool
from vendsim.store.database import Row
from vendsim.store.journal import Journal
from vendsim.store.runs import StoredRun

if TYPE_CHECKING:
    from vendsim.runner.plan import RunPlan


@dataclass(frozen=True)
class ActiveRun:
    plan: "RunPlan"
    env: Env
    agents: Sequence[Agent]
    journal: Journal
    models: ModelPool


@dataclass(frozen=True)
class Task(ABC):
    """Subclass it as a frozen dataclass of JSON values, and write `make_env`. All else has a default."""

    environment: ClassVar[str | None] = None
    """Its package in `vendsim.envs`, if it is built in."""
    checked_record: ClassVar[type[Any]] = ActionRecord
    """A replay must write these rows exactly as they were stored."""
    records_by_step: ClassVar[tuple[type[Any], ...]] = ()
    """The environment's rows that a fork copies from its parent. It gets all others from a replay."""

    @abstractmethod
    def make_env(self, seed: int, agents: int, past: Journal | None = None) -> Env:
        """With `past`, for a stored run. The runner replays those of its actions that the result has not counted."""

    @property
    def reference(self) -> str:
        """How `task_class` finds it again."""
        return self.environment or f"{inspect.getfile(type(self))}:{type(self).__name__}"

    @property
    def title(self) -> str:
        """For messages."""
        return type(self).__name__

    @cached_property
    def settings(self) -> str:
        """As JSON. The store keeps it once, however many runs share it."""
        return json.dumps(asdict(self))

    @cached_property
    def hash(self) -> str:
        """Of all in the task that can change a result."""
        return fingerprint([self.title, self.settings])

    @property
    def columns(self) -> Row:
        """Its labels in the table of runs."""
        return {"scenario": self.title, "benchmark": self.title}

    @property
    def has_user_code(self) -> bool:
        return False

    @property
    def reserved_names(self) -> ReservedNames:
        return ReservedNames(tools=self.make_env(0, 1).executor(0).tools)

    @classmethod
    def restore(cls, stored: StoredRun) -> Self:
        return cls(**json.loads(stored.scenario))

    def check_agents(self, agents: Sequence[AgentConfig]) -> None:  # noqa: B027
        """Raise `InputError` if it cannot be run by these."""

    def agent_hash(self, config: AgentConfig) -> str:
        return config.hash

    def model_agent(self, spec: AgentSpec, env: Env, services: AgentServices) -> Agent:
        return LlmAgent(spec, env.observe(services.operator).briefing, services)

    def scripted_agent(self, name: str, env: Env) -> Agent:
        raise InputError(f"{self.title} has no scripted agent named {name}.")

    def own_models(self, plan: "RunPlan") -> list[tuple[ModelSettings, Transport]]:
        """The models that it calls itself, so that they are checked before any run starts."""
        return []

    def usual_calls(self, day: int) -> int | None:
        """The model calls that an agent is forecast to have made by this day, for a task that does not limit them."""
        return None

    def advice(self, plan: "RunPlan") -> str | None:
        """One line for the user, before the run starts."""
        return None

    def start(self, run: ActiveRun) -> None:  # noqa: B027
        """Called once the run has been restored, before its next step."""

    def finish(self, run: ActiveRun) -> None:
        """Store the last step with the outcomes, which marks the run as finished."""
        run.journal.commit(run.env.outcomes)


def task_class(environment: str) -> type[Task]:
    """`environment` is FILE.py:Class, or a package in `vendsim.envs` whose module `task` has a `TASK`."""
    if plugins.is_plugin(environment):
        file, _, name = environment.rpartition(":")
        defined = {kind.__name__: kind for kind in plugins.load_subclasses(file, Task)}  # type: ignore[type-abstract]
        if name not in defined:
            raise InputError(f"{file} no longer defines the task {name}.")
        return defined[name]
    found: type[Task] = import_module(f"vendsim.envs.{environment}.task").TASK
    return found
