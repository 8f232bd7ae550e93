"""A run's model agent with no model behind it, for working out what its prompts hold."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from vendsim.agents.llm_agent import AgentServices, LlmAgent
from vendsim.agents.notes import Notebook
from vendsim.config.agent import memories_of
from vendsim.core.errors import InputError
from vendsim.core.model import Prompt, Reply
from vendsim.core.records import Recorder, discard
from vendsim.envs.vending.agent import with_example_filled
from vendsim.envs.vending.env import VendingEnv
from vendsim.models.tokens import count_tokens
from vendsim.runner.plan import RunPlan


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
    briefing = VendingEnv(scenario, plan.seed, len(plan.seats)).desks[operator].observation.briefing
    memories = memories_of(spec, lambda name: {})
    return LlmAgent(
        spec, briefing, memories, AgentServices(operator, NoModel(count), Notebook(operator, discard), record)
    )


def check_windows(plans: Sequence[RunPlan]) -> None:
    kinds = {(plan.setting.row["scenario_hash"], *(seat.hash for seat in plan.seats)): plan for plan in plans}
    for plan in kinds.values():
        for operator, seat in enumerate(plan.seats):
            if seat.spec.model and (agent := _opened(plan, operator)):
                whose = f"the agent {seat.name} with memory {seat.memory}, in {plan.setting.name}"
                check_room(agent, seat.spec.context_tokens, whose)


def check_room(opened: LlmAgent, window: int, whose: str) -> None:
    if (fixed := opened.conversation.prompt().tokens or 0) >= window:
        raise InputError(
            f"--context: a window of {window:,} tokens cannot hold the fixed prompt of {whose}, which takes "
            f"{fixed:,} with its tools. Give a larger --context, or context_tokens in the agent's file."
        )


def _opened(plan: RunPlan, operator: int) -> LlmAgent | None:
    # A user's memory that cannot be made fails its own runs, before any call and with its traceback stored.
    with suppress(Exception, SystemExit):
        agent = offline_agent(plan, operator, count_tokens)
        agent.open()
        return agent
    return None
