from vendsim.agent.scripted.routine import SLEEP
from vendsim.core.agent import Action, Agent, Observation


class Idle(Agent):
    """Only waits."""

    scripted = True

    def act(self, observation: Observation) -> Action:
        return SLEEP
