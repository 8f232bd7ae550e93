"""A question as a task for the harness: first the answer, then its score."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath
from typing import Any, Literal, Self

from vendsim.agents.services import AgentServices
from vendsim.agents.spec import AgentSpec
from vendsim.config.agent import AgentConfig
from vendsim.core import plugins
from vendsim.core.agent import Agent, Outcome
from vendsim.core.env import Env
from vendsim.core.model_settings import ModelSettings, Transport
from vendsim.core.records import ActionRecord, MessageRecord, ModelCallRecord, NoteRecord
from vendsim.core.settings import Settings, fingerprint
from vendsim.envs.questions.agents import REFUSED, PlainAgent, SandboxAgent
from vendsim.envs.questions.capabilities import used_by
from vendsim.envs.questions.env import PlainEnv, QuestionEnv
from vendsim.envs.questions.question import Question
from vendsim.envs.questions.scoring import SCORER, Score, score_answer, score_with
from vendsim.models.cache import CallCache
from vendsim.runner.plan import RunPlan
from vendsim.runner.task import ActiveRun, Task
from vendsim.sandbox.settings import SandboxSettings
from vendsim.store.database import Row
from vendsim.store.journal import Journal
from vendsim.store.records.questions import AnswerRecord, ScoreRecord
from vendsim.store.runs import StoredRun

# It covers the prompts, the tools' words and the built-in scorers.
BENCHMARK = "tasks-v1"
MAX_ANSWER_LENGTH = 200_000
Mode = Literal["plain", "sandbox"]


class Scoring(Settings):
    """With neither a scorer nor a judge, the domain's own rule."""

    scorer: str | None = None
    judge: str | None = None
    judge_api_base: str | None = None

    @cached_property
    def name(self) -> str:
        if self.scorer:
            return f"{PurePath(self.scorer).name} {plugins.source_hash(self.scorer)[:8]}"
        return self.judge or "built-in"


@dataclass(frozen=True)
class QuestionTask(Task):
    question: Question
    mode: Mode
    steps: int
    sandbox: SandboxSettings | None = None
    scoring: Scoring = Scoring()  # noqa: RUF009
    """It is no part of a run's identity, so a new judge or a fixed scorer never pays for a new answer."""
    left_out: int = 0
    """How many questions of its file and domain could not be scored, and so were not asked."""

    environment = "questions"

    def make_env(self, seed: int, agents: int, past: Journal | None = None) -> QuestionEnv | PlainEnv:
        env: QuestionEnv | PlainEnv
        if self.mode == "plain":
            env = PlainEnv(self.question)
        else:
            env = QuestionEnv(self.question, self.steps, self.sandbox, past.read(NoteRecord) if past else ())
        if past and (answers := past.read(AnswerRecord)):
            env.skip_to(answers[0].steps, Outcome(answers[0].ending, 0))
        elif past:
            env.skip_to(len(past.read(ActionRecord)))
        return env

    @property
    def title(self) -> str:
        return f"the question {self.question.id}"

    @cached_property
    def settings(self) -> str:
        return json.dumps(self.question.model_dump())

    @cached_property
    def hash(self) -> str:
        return fingerprint([BENCHMARK, self.settings])

    @property
    def columns(self) -> Row:
        options = {"mode": self.mode, "steps": self.steps, "scoring": self.scoring.model_dump(exclude_defaults=True)}
        if self.left_out:
            options["left_out"] = self.left_out
        return {
            "benchmark": BENCHMARK,
            "question": self.question.id,
            "scenario": self.question.domain,
            "options": json.dumps(options),
        }

    @classmethod
    def restore(cls, stored: StoredRun) -> Self:
        options = json.loads(stored.run["options"])
        return cls(
            question=Question.model_construct(**json.loads(stored.scenario)),  # As it was read then.
            mode=options["mode"],
            steps=options["steps"],
            sandbox=AgentSpec(**json.loads(stored.agents[0]["settings"])).sandbox,
            scoring=Scoring(**options["scoring"]),
            left_out=options.get("left_out", 0),
        )

    def agent_hash(self, config: AgentConfig) -> str:
        return fingerprint([config.hash, self.mode, self.steps])[:12]

    def model_agent(self, spec: AgentSpec, env: Env, services: AgentServices) -> Agent:
        if self.mode == "plain":
            return PlainAgent(spec, services.model)
        return SandboxAgent(spec, env.observe(), services)

    def own_models(self, plan: RunPlan) -> list[tuple[ModelSettings, Transport]]:
        """Its judge, if it has one."""
        judge = self.scoring.judge
        if not judge:
            return []
        spec = plan.agents[0].spec
        # A model that judges itself does so at its own prices.
        prices = spec.prices if judge == spec.model else None
        shared = plan.transport.beside(str(spec.model), judge).api_base
        transport = plan.transport.model_copy(update={"api_base": self.scoring.judge_api_base or shared})
        return [(ModelSettings(model=judge, prices=prices), transport)]

    def finish(self, run: ActiveRun) -> None:
        """The answer is stored first, so that a judge's trouble cannot lose it."""
        if not run.journal.read(AnswerRecord):
            run.journal.record(_answer_record(run))
            run.journal.commit()
        [answer] = run.journal.read(AnswerRecord)
        if answer.ending != REFUSED:
            number = len(run.journal.read(ScoreRecord)) + 1
            score, unjudged = self._score(run, answer, number)
            run.journal.record(
                ScoreRecord(operator=0, number=number, scorer=self.scoring.name, score=score, unjudged=unjudged)
            )
        super().finish(run)

    def _score(self, run: ActiveRun, answer: AnswerRecord, number: int) -> Score:
        if self.scoring.scorer:
            scorer = plugins.load_function(self.scoring.scorer, SCORER)
            return score_with(scorer, self.question, answer.answer)
        cache = CallCache(0, run.journal.save_now, run.journal.read(ModelCallRecord, after_step=answer.steps))
        cache.begin(answer.steps + number)
        judge = next((run.models.model(cache, *judge) for judge in self.own_models(run.plan)), None)
        return score_answer(self.question, answer.answer, judge)


TASK = QuestionTask


def _answer_record(run: ActiveRun) -> AnswerRecord:
    assert isinstance(run.env, QuestionEnv | PlainEnv)
    [agent] = run.agents
    actions: list[ActionRecord] = _records(run.journal, ActionRecord)
    if isinstance(agent, PlainAgent):
        input_tokens = agent.prompt_tokens
    else:
        assert isinstance(agent, SandboxAgent)
        messages = _records(run.journal, MessageRecord)
        input_tokens = agent.conversation.tool_tokens + sum(row.tokens for row in messages if row.role != "assistant")
    used = [used_by(action.tool, json.loads(action.arguments)) for action in actions]
    return AnswerRecord(
        operator=0,
        answer=run.env.answer[-MAX_ANSWER_LENGTH:],
        ending=run.env.outcomes[0].reason,
        steps=len(actions),
        tokens=input_tokens + sum(action.output_tokens for action in actions),
        external_steps=sum(step.external for step in used),
        file_steps=sum(step.files for step in used),
        computation_steps=sum(step.computation for step in used),
    )


def _records(journal: Journal, kind: type[Any]) -> list[Any]:
    return [*journal.read(kind), *journal.uncommitted(kind)]
