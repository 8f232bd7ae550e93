from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import typer

from vendsim.cli import CHECK_FAILED, options
from vendsim.core.errors import InputError
from vendsim.core.files import DEFAULT_STORE

if TYPE_CHECKING:
    from vendsim.core.records import ModelCallRecord
    from vendsim.runner.plan import RunPlan


@options.with_flags("model", "agent", "scenario", "context", "overrides", "api_base", "timeout")
def command(
    *,
    db: options.UnusedDb = DEFAULT_STORE,
    **flags: Any,
) -> None:
    """Try a model on two tool steps and a cut, and say what to fix. It makes three paid calls, and stores nothing."""
    from vendsim.envs.vending.task import plan_runs
    from vendsim.runner.checks import check_models, check_windows

    if not flags["model"] and not flags["agent"]:
        raise InputError("Say which model to check, as in --model anthropic/claude-sonnet-4-5.")
    request = options.request_from(**flags)
    plans = [plan for plan in plan_runs(request) if plan.agents[0].spec.model]
    if not plans:
        raise InputError("--agent: this agent calls no model, so there is nothing to check.")
    check_models(plans, request.experiment)
    check_windows(plans)
    if sum(map(_passes, plans)) < len(plans):
        raise typer.Exit(CHECK_FAILED)


def _passes(plan: "RunPlan") -> bool:
    from vendsim.cli.output import say
    from vendsim.studies.model_check import CheckFailed, ModelCheck

    say(f"{plan.agents[0].spec.model}, as the agent {plan.agents[0].name}:")
    check = ModelCheck(plan)
    try:
        for passed in check.steps():
            say(f"  ok      {passed}")
    except CheckFailed as failure:
        say(f"  FAILED  {failure}")
        return False
    say(f"  {_bill(check.calls)}")
    return True


def _bill(calls: Sequence["ModelCallRecord"]) -> str:
    from vendsim.cli.output import cost

    if any(call.prompt_tokens is None for call in calls):
        return "note    The server reports no usage: cost will be unknown, and budgets will use our own count."
    sent = sum(call.prompt_tokens or 0 for call in calls)
    cached = sum(call.cached_tokens or 0 for call in calls)
    used = f"{sent:,} input tokens, {cached / sent:.0%} of them cached"
    if any(call.cost_usd is None for call in calls):
        return f"note    {used}. No price is known: give `prices` in the agent's file to see costs and use --budget."
    return f"ok      {used}, for {cost(sum(call.cost_usd or 0 for call in calls))}."
