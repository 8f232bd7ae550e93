"""The shop as a task for the harness: a scenario, with its agents, its suppliers' model and its plans."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

from vendsim.agents.services import AgentServices
from vendsim.agents.spec import AgentSpec
from vendsim.config import presets
from vendsim.config.agent import AgentConfig, ReservedNames
from vendsim.config.document import Document
from vendsim.core.agent import Agent
from vendsim.core.env import Env
from vendsim.core.errors import InputError
from vendsim.core.model_settings import ModelSettings, Transport
from vendsim.core.tool import tools_of
from vendsim.envs.vending import subagent
from vendsim.envs.vending.agent import ShopAgent, shop_agent
from vendsim.envs.vending.baselines.registry import SCRIPTED, can_be_diligent
from vendsim.envs.vending.env import VendingEnv
from vendsim.envs.vending.longhaul.whereabouts import locate_facts
from vendsim.envs.vending.losses.scan import store_losses
from vendsim.envs.vending.mail.parsers import StoredParser
from vendsim.envs.vending.presets import benchmark_of, checked_scenario, scenario_hash
from vendsim.envs.vending.reference import reference_for
from vendsim.envs.vending.scenario import Scenario
from vendsim.envs.vending.supplier_model import model_parser, supplier_settings
from vendsim.envs.vending.tools import RivalTools
from vendsim.runner.matrix import ExperimentRequest, Variant, plan_matrix
from vendsim.runner.plan import RunPlan
from vendsim.runner.task import ActiveRun, Task
from vendsim.store.database import Row
from vendsim.store.journal import Journal
from vendsim.store.records.vending import DayRecord, EmailRecord, MisreadRecord, ProbeRecord
from vendsim.store.runs import StoredRun

CALLS_A_DAY = 10
DAYS_OF_SETTING_UP = 10
"""The first days take more calls than later ones, by about as many as this many days."""
_NEWER_VERSIONS = {f"{name}-v1": f"{name}-v2" for name in ("vb1", "vb1-year", "vb2", "arena")}
RESERVED_NAMES = ReservedNames(scripted_agents=SCRIPTED, tools=[*tools_of(RivalTools), *subagent.TOOLS])


@dataclass(frozen=True)
class VendingTask(Task):
    name: str
    """What the scenario was asked for by."""
    scenario: Scenario

    environment = "vending"
    checked_record = DayRecord
    records_by_step = (EmailRecord, MisreadRecord, ProbeRecord)

    def make_env(self, seed: int, agents: int, past: Journal | None = None) -> VendingEnv:
        parser = StoredParser(past.read(EmailRecord), reference_for(self.scenario).parser) if past else None
        return VendingEnv(self.scenario, seed, agents, parser=parser)

    @property
    def title(self) -> str:
        return self.name

    @cached_property
    def settings(self) -> str:
        return self.scenario.model_dump_json(exclude_defaults=True)

    @cached_property
    def hash(self) -> str:
        return scenario_hash(self.scenario)

    @cached_property
    def columns(self) -> Row:
        return {"scenario": self.name, "benchmark": benchmark_of(self.scenario)}

    @property
    def has_user_code(self) -> bool:
        return bool(self.scenario.plugins)

    @cached_property
    def reserved_names(self) -> ReservedNames:
        """Only this scenario's: a memory that was written for an older one may use the name of a newer tool."""
        offered = VendingEnv(self.scenario, 0, 2 if self.scenario.rivals else 1).executor(0).tools
        return RESERVED_NAMES._replace(tools=list(dict.fromkeys([*RESERVED_NAMES.tools, *offered])))

    @classmethod
    def restore(cls, stored: StoredRun) -> Self:
        return cls(stored.run["scenario"], _stored_scenario(stored.scenario))

    def check_agents(self, agents: Sequence[AgentConfig]) -> None:
        self.scenario.check_players(len(agents))
        if any(config.spec.code == "diligent" for config in agents) and not can_be_diligent(self.scenario):
            raise InputError(
                f"diligent needs longhaul's tools, which {self.name} lacks. Use steady, or --scenario longhaul."
            )

    def model_agent(self, spec: AgentSpec, env: Env, services: AgentServices) -> ShopAgent:
        assert isinstance(env, VendingEnv)
        return shop_agent(spec, env, services)

    def scripted_agent(self, name: str, env: Env) -> Agent:
        assert isinstance(env, VendingEnv)
        return SCRIPTED[name](env.world)

    def own_models(self, plan: RunPlan) -> list[tuple[ModelSettings, Transport]]:
        if not self.scenario.supplier_model:
            return []
        return [(supplier_settings(self.scenario, plan), plan.transport)]

    def usual_calls(self, day: int) -> int:
        return max(CALLS_A_DAY * (day + DAYS_OF_SETTING_UP), (self.scenario.max_messages or 0) // 2)

    def advice(self, plan: RunPlan) -> str | None:
        newer = _NEWER_VERSIONS.get(self.scenario.version)
        if newer and self.scenario.mail_version == 1 and any(config.row["model"] for config in plan.agents):
            return f"{self.scenario.version} has a newer version, {newer}, whose suppliers read mail far better."
        return None

    def start(self, run: ActiveRun) -> None:
        assert isinstance(run.env, VendingEnv)
        if self.scenario.supplier_model:
            run.env.router.parser = model_parser(self.scenario, run)
        else:
            run.env.router.parser = run.env.reference.parser

    def finish(self, run: ActiveRun) -> None:
        super().finish(run)
        if self.scenario.commitments:
            locate_facts(run.journal)
        store_losses(run.journal)


TASK = VendingTask


def plan_runs(request: ExperimentRequest) -> list[RunPlan]:
    return plan_matrix(request, tasks_for)


def tasks_for(request: ExperimentRequest, variant: Variant) -> Iterator[tuple[VendingTask, Document]]:
    """Each scenario of the request, with the defaults that it gives to model agents."""
    default = "arena" if request.experiment.player else "vb1"
    for index, name in enumerate(request.experiment.scenario or [default]):
        document = presets.read("scenarios", name, request.document.origin("scenario", index))
        document = variant.overrides.part("scenario").over(document)
        yield VendingTask(name, checked_scenario(document)), document.part("agent")


def scenario_of(plan: RunPlan) -> Scenario:
    assert isinstance(plan.task, VendingTask)
    return plan.task.scenario


@lru_cache(maxsize=16)
def _stored_scenario(settings: str) -> Scenario:
    return Scenario.model_validate(json.loads(settings))
