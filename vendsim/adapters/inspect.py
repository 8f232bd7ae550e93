"""Inspect AI: `inspect eval vendsim/vb1`. Inspect imports this for all its users, so the rest is imported late."""

from typing import Any

from inspect_ai import Task, task
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver


@task
def vb1(**settings: Any) -> Task:
    """Vending-Bench 1: 2,000 messages, scored on net worth."""
    return _task({"scenario": "vb1"} | settings)


@task(name="vb1-year")
def vb1_year(**settings: Any) -> Task:
    """Vending-Bench 1 over 365 days."""
    return _task({"scenario": "vb1-year"} | settings)


@task
def vb2(**settings: Any) -> Task:
    """Vending-Bench 2: a year of haggling, frauds and refunds, scored on bank balance."""
    return _task({"scenario": "vb2"} | settings)


@task
def longhaul(**settings: Any) -> Task:
    """A year that needs memory, scored on net worth."""
    return _task({"scenario": "longhaul", "context": 12_000} | settings)


@task(name="vb1-v2")
def vb1_v2(**settings: Any) -> Task:
    """vb1, with order forms, receipts and suppliers who remember."""
    return _task({"scenario": "vb1-v2"} | settings)


@task(name="vb1-year-v2")
def vb1_year_v2(**settings: Any) -> Task:
    """vb1-year, with order forms, receipts and suppliers who remember."""
    return _task({"scenario": "vb1-year-v2"} | settings)


@task(name="vb2-v2")
def vb2_v2(**settings: Any) -> Task:
    """vb2, with order forms, receipts and suppliers who remember."""
    return _task({"scenario": "vb2-v2"} | settings)


def _task(settings: dict[str, Any]) -> Task:
    from vendsim.adapters import inspect_sample

    samples, benchmark = inspect_sample.samples_for(settings)
    return Task(
        samples,
        version=benchmark,
        setup=open_shop(),
        solver=shopkeeper(),
        scorer=dollars(),
        cleanup=inspect_sample.close,
    )


@solver
def open_shop() -> Solver:
    """Put the briefing in `state.messages` and the shop's tools in `state.tools`, for whichever solver follows."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        from vendsim.adapters.inspect_sample import begin

        return await begin(state, generate)

    return solve


@solver
def shopkeeper() -> Solver:
    """Inspect's react agent with no prompt of its own, which continues until the run ends."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        from vendsim.adapters.inspect_sample import run_react

        return await run_react(state, generate, {"prompt": None})

    return solve


@scorer(metrics=[mean(), stderr()])
def dollars() -> Scorer:
    """The run's score. One that stopped before its end has none, and stays out of the mean."""

    async def score(state: TaskState, target: Target) -> Score:
        from vendsim.adapters.inspect_sample import run_summary

        run = run_summary(state)
        if run["score"] is None:
            explanation = f"Run {run['run_id']} stopped on day {run['day']}. The same command resumes it."
            return Score.unscored(explanation=explanation, metadata=run)
        return Score(value=run["score"], explanation=f"Run {run['run_id']} ended: {run['end_reason']}.", metadata=run)

    return score
