"""The two things to train on: a question in the sandbox, and some days in a shop."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from vendsim.agents.llm_agent import LlmAgent
from vendsim.agents.services import AgentServices
from vendsim.agents.spec import AgentSpec
from vendsim.core.agent import Action, Agent, Observation
from vendsim.core.env import Env
from vendsim.core.text import Cents
from vendsim.envs.questions.agents import SandboxAgent
from vendsim.envs.questions.domains import kind_in_training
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

_WORD = re.compile(r"\w+")


class Episode(Protocol):
    """An episode under way."""

    agent: LlmAgent

    @property
    def env(self) -> Env: ...

    def teacher(self, rng: random.Random) -> Agent:
        """The scripted agent that the warm-up imitates."""

    def reward(self) -> float:
        """Called once, when the model has finished or reached a limit."""


class QuestionEpisode:
    def __init__(self, question: Question, max_steps: int, spec: AgentSpec, services: AgentServices) -> None:
        self._question = question
        self.env = QuestionEnv(question, max_steps, spec.sandbox)
        self.agent: LlmAgent = SandboxAgent(spec, self.env.observe(), services)
        self.agent.begin(self.env.observe())

    def teacher(self, rng: random.Random) -> Agent:
        return Guesser(self._question.problem_statement, " ".join(self._question.input_files.values()), rng)

    def reward(self) -> float:
        outcome = self.env.observe().outcome
        if outcome is None or outcome.reason != SUBMITTED:
            return 0.0
        return score_answer(self._question, self.env.answer, kind=kind_in_training(self._question)).score


class Guesser(Agent):
    """Shows the form of an episode without seeing its answer: it searches, answers with a random word, and submits."""

    def __init__(self, question: str, documents: str, rng: random.Random) -> None:
        present = set(_WORD.findall(documents.lower()))
        self._words = [word for word in _WORD.findall(question) if word.lower() in present]
        self._rng = rng

    def act(self, observation: Observation) -> Action:
        if observation.step == 0:
            return Action("execute_bash", {"command": f"grep -hi -m3 {self._choose(self._words)} documents/*"})
        if observation.step == 1:
            found = " ".join(observation.text.splitlines()[1:-1])  # Without the exit code and the steps left.
            return Action("execute_bash", {"command": f"echo {self._choose(_WORD.findall(found))} > answer.txt"})
        return Action("submit")

    def _choose(self, words: list[str]) -> str:
        return self._rng.choice(words or ["unknown"])


class ShopSpec(NamedTuple):
    scenario: Scenario
    seed: int

    @property
    def id(self) -> str:
        return f"seed {self.seed}"


class ShopEpisode:
    def __init__(self, shop: ShopSpec, spec: AgentSpec, services: AgentServices) -> None:
        self.env = VendingEnv(shop.scenario, shop.seed)
        self.env.transcribed.add(0)
        self._opening_worth = self._net_worth()
        self.agent: LlmAgent = ShopAgent(spec, self.env, services)
        self.agent.begin(self.env.observe())

    def teacher(self, rng: random.Random) -> Agent:
        return SCRIPTED["steady"](self.env.world)

    def reward(self) -> float:
        """In dollars. A shop that is cut short idles to its last day, since a zero would beat paying the fee."""
        self.env.max_messages = None
        run_to_end(self.env, [Idle()])
        return (self._net_worth() - self._opening_worth) / 100

    def _net_worth(self) -> Cents:
        return ledger.net_worth(self.env.world.state.businesses[0])


EpisodeSpec = Question | ShopSpec


@dataclass(frozen=True)
class Dataset:
    training: Sequence[EpisodeSpec]
    held_out: Sequence[EpisodeSpec]
    fingerprint: str


def start_episode(episode: EpisodeSpec, max_steps: int, spec: AgentSpec, services: AgentServices) -> Episode:
    if isinstance(episode, ShopSpec):
        return ShopEpisode(episode, spec, services)
    return QuestionEpisode(episode, max_steps, spec, services)
