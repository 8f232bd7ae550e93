"""Gymnasium: `gymnasium.make("vendsim.adapters.gym:VendSim-v1", scenario="vb1")`."""

import string
from contextlib import ExitStack
from os import PathLike
from typing import TYPE_CHECKING, Any

from vendsim.agents import json_calls
from vendsim.agents.llm_agent import action_for
from vendsim.core.agent import Action, Observation
from vendsim.core.errors import require
from vendsim.core.text import shorten
from vendsim.envs.vending.env import VendingEnv
from vendsim.envs.vending.hosting import BEGUN, SoloEnv, guest_task, hosting
from vendsim.runner.matrix import read_request
from vendsim.store.database import Location

if TYPE_CHECKING:
    import gymnasium
else:
    gymnasium = require("gymnasium", "gym")

MAX_OBSERVATION_LENGTH = 200_000
MAX_ACTION_LENGTH = 25_000


class VendSim(gymnasium.Env[str, str]):
    """An action is one call as JSON text, and an observation is its result. A reward is the change in score."""

    def __init__(
        self, scenario: str | PathLike[str] = "vb1", db: Location | None = None, agent: str = "gym", **settings: Any
    ) -> None:
        """`settings` are keys of an experiment file, such as `days`, `set` and `name`. With `db`, runs are stored."""
        self._settings = settings | {"scenario": scenario}
        self._db = db
        self._agent = agent
        self._scenario = guest_task(read_request(None, self._settings)).scenario
        self._episode = ExitStack()
        self.observation_space = gymnasium.spaces.Text(MAX_OBSERVATION_LENGTH, charset=string.printable)
        self.action_space = gymnasium.spaces.Text(MAX_ACTION_LENGTH, min_length=0, charset=string.printable)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[str, dict[str, Any]]:
        super().reset(seed=seed)
        self._episode.close()
        self._env = self._open(int(self.np_random.integers(2**31)) if seed is None else seed)
        first = self._env.observe()
        self._tools = {tool.name: tool for tool in first.briefing.tools}
        return self._text_and_info(first, first.briefing.text, json_calls.describe(first.briefing.tools))

    def step(self, action: str) -> tuple[str, float, bool, bool, dict[str, Any]]:
        call = next(json_calls.calls_in(action), None)
        before = self._env.score_cents
        observation = self._env.step(action_for(call, self._tools) if call else Action())
        terminated = observation.outcome is not None and observation.outcome.reason == "bankrupt"
        truncated = observation.outcome is not None and not terminated
        text, info = self._text_and_info(observation)
        return text, (self._env.score_cents - before) / 100, terminated, truncated, info

    def close(self) -> None:
        self._episode.close()

    def _open(self, seed: int) -> SoloEnv:
        if self._db is None:
            return SoloEnv(VendingEnv(self._scenario, seed))
        request = read_request(None, self._settings | {"seed": seed})
        return self._episode.enter_context(hosting(self._db, request, self._agent, passes_over=BEGUN))

    def _text_and_info(self, observation: Observation, *preamble: str) -> tuple[str, dict[str, Any]]:
        # A Text space must list its characters, so all others are written as escapes.
        text = "\n\n".join([*preamble, observation.text])
        text = "".join(c if c in string.printable else ascii(c)[1:-1] for c in text)
        info = {"day": observation.day, "error": observation.error or "", "score": self._env.score_cents / 100}
        return shorten(text, MAX_OBSERVATION_LENGTH), info


gymnasium.register("VendSim-v1", f"{__name__}:VendSim")
