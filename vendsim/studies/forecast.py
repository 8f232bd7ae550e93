"""What a run might cost, from its settings and a few stated guesses about how models behave."""

import math
from typing import NamedTuple

from vendsim.core.model import Usage
from vendsim.envs.vending.scenario import Scenario
from vendsim.envs.vending.task import scenario_of
from vendsim.models.pricing import cost, prices_for
from vendsim.models.tokens import count_tokens
from vendsim.runner.checks import offline_agent
from vendsim.runner.plan import RunPlan

CALLS_A_DAY = 10
CALLS_A_DAY_WITH_TIME_SAVERS = 2
"""As in longhaul, where one call refills the machine or waits for days."""
OUTPUT_TOKENS_A_CALL = 200
NEW_TOKENS_A_CALL = 400
"""The reply and its results."""
ASSUMPTIONS = (
    f"Assumed: each run lasts to its limit; {CALLS_A_DAY} calls a day ({CALLS_A_DAY_WITH_TIME_SAVERS} on longhaul), "
    "or one for two messages; each call writes "
    f"{OUTPUT_TOKENS_A_CALL} tokens and adds {NEW_TOKENS_A_CALL} to the window; the cache hits on all that a prompt "
    "repeats. These are guesses: a reasoning model can write ten times as much. Not counted: sub-agents, memories' own "
    "calls, probes and model suppliers. Runs that the store already has are counted in full."
)


class Forecast(NamedTuple):
    """For one run. Dollars are None where no price is known."""

    calls: int = 0
    tokens: int = 0
    usd: float | None = 0
    usd_uncached: float | None = 0


def forecast(plan: RunPlan, operator: int = 0) -> Forecast:
    spec = plan.agents[operator].spec
    if spec.code:
        return Forecast()
    agent = offline_agent(plan, operator, count_tokens)
    agent.open()
    calls = _calls(scenario_of(plan))
    prices = prices_for(spec)
    sent, cached = _input(calls, agent.conversation.prompt().tokens or 0, spec.context_tokens, spec.keep_after_cut)
    written = sent - cached if spec.keep_after_cut < 1 else 0
    output = calls * OUTPUT_TOKENS_A_CALL
    with_cache = Usage(prompt=sent, cached=cached, cache_write=written, completion=output)
    without_cache = Usage(prompt=sent, cached=0, cache_write=0, completion=output)
    return Forecast(
        calls=calls, tokens=sent + output, usd=cost(with_cache, prices), usd_uncached=cost(without_cache, prices)
    )


def _calls(scenario: Scenario) -> int:
    a_day = CALLS_A_DAY_WITH_TIME_SAVERS if scenario.time_savers else CALLS_A_DAY
    return math.ceil(min((scenario.max_days or math.inf) * a_day, (scenario.max_messages or math.inf) / 2))


def _input(calls: int, head: int, window: int, kept: float) -> tuple[int, int]:
    """All the tokens sent, and those of them that repeat the start of the prompt before."""
    sent = 0
    cached = 0
    last = 0
    for _ in range(calls):
        size = (last or head) + NEW_TOKENS_A_CALL
        if size > window:
            size = max(int(window * kept), head + NEW_TOKENS_A_CALL)
            last = head
        sent += size
        cached += last
        last = size
    return sent, cached if kept < 1 else 0
