"""A run's model agent with no model behind it, for working out what its prompts hold."""

from collections.abc import Callable, Sequence

from vendsim.agent.example import with_example_filled
from vendsim.agent.llm_agent import Harness, LlmAgent
from vendsim.agent.notes import Notebook
from vendsim.core.model import Prompt, Reply
from vendsim.core.records import Recorder, discard
from vendsim.env.site import Site
from vendsim.experiment.planning.plan import RunPlan
from vendsim.experiment.planning.seats import memories_of


class NoModel:
    def __init__(self, count: Callable[[str], int]) -> None:
        self._count = count

    def reply(self, prompt: Prompt, purpose: str) -> Reply:
        raise RuntimeError("An offline agent has no model to call.")

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        raise RuntimeError("An offline agent has no model to call.")

    def count_tokens(self, text: str) -> int:
        return self._count(text)


def offline_agent(plan: RunPlan, operator: int, count: Callable[[str], int], record: Recorder = discard) -> LlmAgent:
    scenario = plan.setting.scenario
    spec = with_example_filled(plan.seats[operator].spec, scenario)
    briefing = Site(scenario, plan.seed, len(plan.seats)).desks[operator].observation.briefing
    memories = memories_of(spec, lambda name: {})
    return LlmAgent(spec, briefing, memories, Harness(operator, NoModel(count), Notebook(operator, discard), record))
