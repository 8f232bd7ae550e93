"""A window must have room for more than the start of the prompt, which no cut drops."""

from collections.abc import Sequence
from contextlib import suppress

from vendsim.agent.llm_agent import LlmAgent
from vendsim.core.errors import InputError
from vendsim.experiment.planning.plan import RunPlan
from vendsim.experiment.playing.offline import offline_agent
from vendsim.llm.tokens import count_tokens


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
