"""The one loop: an agent acts, the environment steps, and each agent hears what came of its action."""

from collections import deque
from collections.abc import Iterator, Sequence

from vendsim.core.agent import Agent, Observation, Outcome
from vendsim.core.env import Env


def episode(env: Env, agents: Sequence[Agent]) -> Iterator[dict[int, Observation]]:
    """Yields the new observations after each step, so that the caller can store, look or stop."""
    while (actor := env.next_agent()) is not None:
        action = agents[actor].act(env.observe(actor))
        observations = env.step(action)
        for agent, observation in observations.items():
            agents[agent].observe(observation)
        yield observations


def run_to_end(env: Env, agents: Sequence[Agent]) -> dict[int, Outcome]:
    deque(episode(env, agents), maxlen=0)
    return env.outcomes
