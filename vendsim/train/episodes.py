"""The two things to train on: a question in the sandbox, and some days in a shop."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from vendsim.agents.llm_agent import AgentServices, LlmAgent
from vendsim.agents.spec import AgentSpec
from vendsim.config.agent import memories_of
from vendsim.core.agent import Action, Agent
from vendsim.envs.questions.env import SUBMITTED, QuestionEnv
from vendsim.envs.questions.question import Question
from vendsim.envs.questions.scoring import score_answer
from vendsim.envs.vending.baselines.registry import SCRIPTED
from vendsim.envs.vending.env import VendingEnv
from vendsim.envs.vending.scenario import Scenario
from vendsim.envs.vending.solo import SoloEnv
from vendsim.train.guesser import Guesser


class Game(Protocol):
    """An episode under way."""

    agent: LlmAgent

    @property
    def env(self) -> QuestionEnv | SoloEnv: ...

    def teacher(self, dice: random.Random) -> Agent:
        """Plays it for the warm-up."""

    def reward(self) -> float:
        """Asked once, when the model has finished or been cut short."""


class QuestionGame:
    def __init__(self, question: Question, most_actions: int, spec: AgentSpec, harness: AgentServices) -> None:
        self._question, self.env = question, QuestionEnv(question, most_actions, spec.sandbox)
        self.agent = LlmAgent(spec, self.env.observe().briefing, {}, harness)
        self.agent.pose(self.env.observe())

    def teacher(self, dice: random.Random) -> Agent:
        return Guesser(self._question.problem_statement, " ".join(self._question.input_files.values()), dice)

    def reward(self) -> float:
        outcome = self.env.observe().outcome
        return score_answer(self._question, self.env.answer).score if outcome and outcome.reason == SUBMITTED else 0.0


class Shop(NamedTuple):
    scenario: Scenario
    seed: int

    @property
    def id(self) -> str:
        return f"seed {self.seed}"


class ShopGame:
    def __init__(self, shop: Shop, spec: AgentSpec, harness: AgentServices) -> None:
        self._site = VendingEnv(shop.scenario, shop.seed)
        self.env = SoloEnv(self._site)
        self._opening_worth = self.env.net_worth_cents
        self.agent = LlmAgent(spec, self.env.observe().briefing, memories_of(spec, harness.notebook.section), harness)
        self.agent.begin(self.env.observe())

    def teacher(self, dice: random.Random) -> Agent:
        return SCRIPTED["steady"](self._site.world.market)

    def reward(self) -> float:
        """In dollars. A shop that is cut short stands untended to its last day: a zero would beat paying the fee."""
        observation = self.env.observe()
        while not observation.outcome:
            observation = self.env.step(Action("wait_for_next_day", messages=0))
        return (self.env.net_worth_cents - self._opening_worth) / 100


Episode = Question | Shop


@dataclass(frozen=True)
class Course:
    training: Sequence[Episode]
    held_out: Sequence[Episode]
    fingerprint: str


def start(episode: Episode, most_actions: int, spec: AgentSpec, harness: AgentServices) -> Game:
    if isinstance(episode, Shop):
        return ShopGame(episode, spec, harness)
    return QuestionGame(episode, most_actions, spec, harness)
