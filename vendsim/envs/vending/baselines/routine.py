"""A scripted agent written as a generator: it yields each action and is sent what came of it."""

from abc import abstractmethod
from collections.abc import Generator
from typing import TypeVar

from vendsim.core.agent import Action, Agent, Observation

Returned = TypeVar("Returned")
Steps = Generator[Action, Observation, Returned]

SLEEP = Action("wait_for_next_day")


class Routine(Agent):
    scripted = True
    _script: Steps[None] | None = None

    @abstractmethod
    def script(self, first: Observation) -> Steps[None]:
        """Goes on for ever."""

    def act(self, observation: Observation) -> Action:
        if self._script is None:
            self._script = self.script(observation)
            return next(self._script)
        return self._script.send(observation)


class Idle(Agent):
    """Only waits."""

    scripted = True

    def act(self, observation: Observation) -> Action:
        return SLEEP
