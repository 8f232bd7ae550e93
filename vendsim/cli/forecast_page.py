"""What `--dry-run` prints: the runs that a command would start, and what they might cost."""

from collections.abc import Sequence

from vendsim.analysis.groups import by_configuration
from vendsim.cli.output import cost, print_table, say
from vendsim.config.experiment import Experiment
from vendsim.core.text import plural
from vendsim.models.access import provider_of
from vendsim.models.pricing import prices_for
from vendsim.runner.plan import RunPlan
from vendsim.studies.forecast import ASSUMPTIONS, Forecast, forecast

_HEADINGS = ("agent", "benchmark", "runs", "calls a run", "tokens", "cost", "with no cache")


def print_forecast(plans: Sequence[RunPlan], options: Experiment) -> None:
    for model, api_base in {(agent.spec.model, plan.transport.api_base) for plan in plans for agent in plan.agents}:
        if model:
            provider_of(model, api_base)
    agents = [
        stored.run | agent | {"plan": plan, "run_id": number}
        for number, (plan, stored) in enumerate((plan, plan.stored()) for plan in plans)
        for agent in stored.agents
    ]
    rows = []
    totals = []
    for label, group in by_configuration(agents).items():
        one = forecast(group[0]["plan"], group[0]["operator"])
        total = _sum([one] * len(group))
        totals.append(total)
        figures = (f"{one.calls:,}", f"{total.tokens:,}", cost(total.usd), cost(total.usd_uncached))
        rows.append((label, group[0]["benchmark"], len(group), *figures))
    print_table(_HEADINGS, rows)
    _print_total(plans, _sum(totals), options)
    say("Nothing was run or stored.")


def _print_total(plans: Sequence[RunPlan], total: Forecast, options: Experiment) -> None:
    runs = f"{plural(len(plans), 'run')} on {plural(len(options.all_seeds), 'seed')}"
    if not total.calls:
        say(f"{runs}, with no model agent.")
        return
    bill = "an unknown cost" if total.usd is None else f"{cost(total.usd)}, or {cost(total.usd_uncached)} with no cache"
    say(f"{runs}. Forecast: about {total.tokens:,} tokens and {bill}.")
    if (total.usd or 0) > (options.budget or float("inf")) or total.tokens > (options.token_budget or float("inf")):
        say("That is more than the budget, so expect the runs to pause before they end.")
    specs = [agent.spec for plan in plans for agent in plan.agents if agent.spec.model]
    for spec in {(spec.model, spec.prices): spec for spec in specs}.values():
        prices = prices_for(spec)
        listed = prices and ", ".join(f"{name} ${usd:g}" for name, usd in prices if usd is not None)
        if listed:
            say(f"{spec.model}: {listed} a million tokens.")
        else:
            say(f"{spec.model}: no price is known. Give it `prices`.")
    say(ASSUMPTIONS)


def _sum(parts: Sequence[Forecast]) -> Forecast:
    return Forecast._make(None if None in column else sum(column) for column in zip(*parts, strict=True))
