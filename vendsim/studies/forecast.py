"""What a run might cost: from a pilot in the store, or else from its settings and a few stated guesses."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from vendsim.agents.spec import AgentSpec
from vendsim.core.model import Usage
from vendsim.core.model_settings import Prices
from vendsim.envs.vending.scenario import Scenario
from vendsim.envs.vending.task import CALLS_A_DAY, scenario_of
from vendsim.models.pricing import cost, prices_for
from vendsim.models.tokens import count_tokens
from vendsim.runner.checks import offline_agent
from vendsim.runner.plan import RunPlan
from vendsim.studies.pilot import Pilot, PilotRun, Pilots, Spending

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
    "calls, probes and model suppliers."
)


class Forecast(NamedTuple):
    """Dollars are None where no price is known."""

    calls: float = 0
    tokens: float = 0
    usd: float | None = 0
    usd_uncached: float | None = 0

    def times(self, count: float) -> "Forecast":
        return Forecast._make(None if figure is None else figure * count for figure in self)


def total(parts: Sequence[Forecast]) -> Forecast:
    columns = zip(Forecast(), *parts, strict=True)
    return Forecast._make(None if None in column else sum(column) for column in columns)


def forecast(plan: RunPlan, operator: int = 0) -> Forecast:
    """For one run, by guesses."""
    spec = plan.agents[operator].spec
    if spec.code:
        return Forecast(tokens=0, usd=None, usd_uncached=None) if spec.model else Forecast()
    return guess(spec, _calls(scenario_of(plan)), _head(plan, operator))


def guess(spec: AgentSpec, calls: int, head: int) -> Forecast:
    sent, cached = _input(spec, calls, head, NEW_TOKENS_A_CALL)
    written = sent - cached if spec.keep_after_cut < 1 else 0
    usage = Usage(round(sent), round(cached), round(written), completion=calls * OUTPUT_TOKENS_A_CALL)
    return priced(calls, usage, prices_for(spec))


def forecast_from(pilots: Pilots, pilot: Pilot, plan: RunPlan, operator: int) -> Forecast | None:
    """For one run: the mean of what the pilot's runs would have taken with its window and length."""
    spec = plan.agents[operator].spec
    head = None if spec.code else _head(plan, operator)
    spent = [(run, pilots.spending(run)) for run in pilot.runs]
    parts = [_scaled(pilots, run, spending, spec, scenario_of(plan), head) for run, spending in spent if spending]
    return total(parts).times(1 / len(parts)) if parts else None


def priced(calls: float, usage: Usage, prices: Prices | None) -> Forecast:
    return Forecast(
        calls=calls,
        tokens=_tokens(usage),
        usd=cost(usage, prices),
        usd_uncached=cost(usage._replace(cached=0, cache_write=0), prices),
    )


def priced_like(pilot: Spending, pilot_prices: Prices | None, calls: float, usage: Usage, spec: AgentSpec) -> Forecast:
    """A real bill has what a price list lacks, such as a host's own rates, so the list is corrected by the pilot's."""
    listed = priced(calls, usage, prices_for(spec))
    if pilot.usd is None:
        return listed
    if listed.usd is None or listed.usd_uncached is None:
        return listed._replace(usd=pilot.usd * _tokens(usage) / _tokens(pilot.usage))
    expected = cost(pilot.usage, pilot_prices)
    correction = pilot.usd / expected if expected else 1
    return listed._replace(usd=listed.usd * correction, usd_uncached=listed.usd_uncached * correction)


def _scaled(
    pilots: Pilots, run: PilotRun, spent: Spending, spec: AgentSpec, scenario: Scenario, head: int | None
) -> Forecast:
    """Input grows faster than a run until its window is full, so both runs are put through the same simple window."""
    stretch = pilots.stretch(run, scenario)
    talk = pilots.conversation(run)
    sent, cached, written, output = (tokens or 0 for tokens in spent.usage)
    growth = stretch
    cached_share = cached / sent
    if head is not None and talk.replies:
        a_call = talk.tokens_added / talk.replies
        before, cached_before = _input(run.spec, talk.replies, head, a_call)
        after, cached_after = _input(spec, max(1, round(talk.replies * stretch)), head, a_call)
        growth = after / before
        if cached_before:
            cached_share = min(1, cached_share * (cached_after / after) / (cached_before / before))
    prompt = sent * growth
    usage = Usage(
        prompt=round(prompt),
        cached=round(prompt * cached_share),
        cache_write=round(prompt * (1 - cached_share) * written / max(1, sent - cached)),
        completion=round(output * stretch),
    )
    return priced_like(spent, prices_for(run.spec), talk.replies * stretch, usage, spec)


def _tokens(usage: Usage) -> int:
    return (usage.prompt or 0) + (usage.completion or 0)


def _head(plan: RunPlan, operator: int) -> int:
    agent = offline_agent(plan, operator, count_tokens)
    agent.open()
    return agent.conversation.prompt().tokens or 0


def _calls(scenario: Scenario) -> int:
    a_day = CALLS_A_DAY_WITH_TIME_SAVERS if scenario.time_savers else CALLS_A_DAY
    return math.ceil(min((scenario.max_days or math.inf) * a_day, (scenario.max_messages or math.inf) / 2))


def _input(spec: AgentSpec, calls: int, head: float, added_a_call: float) -> tuple[float, float]:
    """All the tokens sent, and those of them that repeat the start of the prompt before."""
    sent = 0.0
    cached = 0.0
    last = 0.0
    for _ in range(calls):
        size = (last or head) + added_a_call
        if size > spec.context_tokens:
            size = max(spec.context_tokens * spec.keep_after_cut, head + added_a_call)
            last = head
        sent += size
        cached += last
        last = size
    return sent, cached if spec.keep_after_cut < 1 else 0
