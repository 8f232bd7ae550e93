"""A planned run on a question: one question, one agent, one mode and one repeat."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath
from typing import Literal, Self

from vendsim.agents.spec import AgentSpec
from vendsim.core import plugins
from vendsim.core.model_settings import ModelSettings, Transport
from vendsim.core.settings import Settings, fingerprint
from vendsim.envs.questions.question import Question
from vendsim.runner.plan import AgentConfig
from vendsim.store.runs import StoredRun

# It covers the prompts, the tools' words and the built-in scorers.
BENCHMARK = "tasks-v1"
Mode = Literal["plain", "sandbox"]


class Marking(Settings):
    """With neither a scorer nor a judge, the domain's own rule."""

    scorer: str | None = None
    judge: str | None = None
    judge_api_base: str | None = None

    @cached_property
    def name(self) -> str:
        if self.scorer:
            return f"{PurePath(self.scorer).name} {plugins.source_hash(self.scorer)[:8]}"
        return self.judge or "built-in"


class Sitting(Settings):
    agent: AgentSpec
    mode: Mode
    steps: int
    marking: Marking = Marking()

    @property
    def judge(self) -> ModelSettings | None:
        """A model that judges itself does so at its own prices."""
        judge = self.marking.judge
        prices = self.agent.prices if judge == self.agent.model else None
        return ModelSettings(model=judge, prices=prices) if judge else None


@dataclass(frozen=True)
class Paper:
    """A question as the store keeps it: once, however many runs it is set in."""

    question: Question

    @cached_property
    def text(self) -> str:
        return json.dumps(self.question.model_dump())

    @cached_property
    def hash(self) -> str:
        return fingerprint([BENCHMARK, self.text])


@dataclass(frozen=True)
class QuestionPlan:
    experiment: str
    paper: Paper
    agent: str
    sitting: Sitting
    repeat: int
    transport: Transport

    @property
    def judge_transport(self) -> Transport:
        """Unless it has its own address, a judge is at the model's if their names start with the same provider."""
        marking, model = self.sitting.marking, str(self.sitting.agent.model)
        shared = self.transport.api_base if str(marking.judge).split("/")[0] == model.split("/")[0] else None
        return self.transport.model_copy(update={"api_base": marking.judge_api_base or shared})

    def stored(self) -> StoredRun:
        """The marking is no part of the identity, so a new judge or a mended scorer never pays for a new answer."""
        sitting, question = self.sitting, self.paper.question
        seat = AgentConfig(self.agent, None, sitting.agent).row
        agent_hash = fingerprint([seat["agent_hash"], sitting.mode, sitting.steps])[:12]
        seat |= {"operator": 0, "agent_hash": agent_hash, "settings": sitting.model_dump_json(exclude_defaults=True)}
        identity = fingerprint([self.experiment, PurePath(self.agent).name, agent_hash, self.paper.hash, self.repeat])
        run = {"identity": identity, "experiment": self.experiment, "benchmark": BENCHMARK, "seed": 0}
        run |= {"question": question.id, "scenario": question.domain, "scenario_hash": self.paper.hash}
        run |= {"variant": sitting.mode, "repeat": self.repeat, "transport": self.transport.model_dump_json()}
        return StoredRun(run, [seat], self.paper.text)

    @classmethod
    def restore(cls, stored: StoredRun) -> Self:
        run, [seat] = stored.run, stored.seats
        paper, sitting = Paper(Question(**json.loads(stored.scenario))), Sitting(**json.loads(seat["settings"]))
        transport = Transport(**json.loads(run["transport"]))
        return cls(run["experiment"], paper, seat["agent"], sitting, run["repeat"], transport)
