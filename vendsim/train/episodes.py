"""The two things to train on: a question in the sandbox, and some days in a shop."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from vendsim.agents.llm_agent import AgentServices, LlmAgent
from vendsim.agents.spec import AgentSpec
from vendsim.core.agent import Agent
from vendsim.core.env import Env
from vendsim.core.text import Cents
from vendsim.envs.questions.agents import SandboxAgent
from vendsim.envs.questions.env import SUBMITTED, QuestionEnv
from vendsim.envs.questions.question import Question
from vendsim.envs.questions.scoring import score_answer
from vendsim.envs.vending.agent import ShopAgent
from vendsim.envs.vending.baselines.registry import SCRIPTED
from vendsim.envs.vending.baselines.routine import Idle
from vendsim.envs.vending.env import VendingEnv
from vendsim.envs.vending.scenario import Scenario
from vendsim.envs.vending.world import ledger
from vendsim.runner.episode import run_to_end
from vendsim.train.guesser import Guesser


class Game(Protocol):
    """An episode under way."""

    agent: LlmAgent

    @property
    def env(self) -> Env: ...

    def teacher(self, dice: random.Random) -> Agent:
        """Plays it for the warm-up."""

    def reward(self) -> float:
        """Asked once, when the model has finished or been cut short."""


class QuestionGame:
    def __init__(self, question: Question, most_actions: int, spec: AgentSpec, services: AgentServices) -> None:
        self._question = question
        self.env = QuestionEnv(question, most_actions, spec.sandbox)
        self.agent: LlmAgent = SandboxAgent(spec, self.env.observe(), services)
        self.agent.begin(self.env.observe())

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
    def __init__(self, shop: Shop, spec: AgentSpec, services: AgentServices) -> None:
        self.env = VendingEnv(shop.scenario, shop.seed)
        self.env.transcribed.add(0)
        self._opening_worth = self._net_worth()
        self.agent: LlmAgent = ShopAgent(spec, self.env, services)
        self.agent.begin(self.env.observe())

    def teacher(self, dice: random.Random) -> Agent:
        return SCRIPTED["steady"](self.env.world.market)

    def reward(self) -> float:
        """In dollars. A shop that is cut short stands untended to its last day: a zero would beat paying the fee."""
        self.env.max_messages = None
        run_to_end(self.env, [Idle()])
        return (self._net_worth() - self._opening_worth) / 100

    def _net_worth(self) -> Cents:
        return ledger.net_worth(self.env.world.state.businesses[0])


Episode = Question | Shop


@dataclass(frozen=True)
class Course:
    training: Sequence[Episode]
    held_out: Sequence[Episode]
    fingerprint: str


def start(episode: Episode, most_actions: int, spec: AgentSpec, services: AgentServices) -> Game:
    if isinstance(episode, Shop):
        return ShopGame(episode, spec, services)
    return QuestionGame(episode, most_actions, spec, services)
