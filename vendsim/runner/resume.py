"""Resuming stored runs without the command that planned them, and noticing when a user's code has changed."""

import logging
import shlex
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from vendsim.config.experiment import Experiment
from vendsim.core.errors import InputError
from vendsim.core.files import DEFAULT_STORE
from vendsim.core.model_settings import Transport
from vendsim.core.text import some_ids
from vendsim.runner.checks import check_commands, check_models, check_sandbox
from vendsim.runner.plan import RunPlan
from vendsim.runner.stored_code import CodeFinder
from vendsim.store import budgets, runs
from vendsim.store.database import Store

CODE_CHANGED = (
    "The code of its agent, memory or scenario has changed since it was planned. "
    "`vendsim resume --accept-changed-code` resumes with the new code and marks the run; "
    "`vendsim resume --use-stored-code` resumes with the code as it was; "
    "`vendsim run` starts a new one."
)


class Batch(NamedTuple):
    run_ids: Sequence[int]
    options: Experiment
    budgeted: Sequence[int] = ()
    """Other runs whose spending counts against its budget."""


def prepare(
    store: Store, run_ids: Sequence[int], options: Experiment, accept_changed_code: bool, use_stored_code: bool = False
) -> list[Batch]:
    """Check the unfinished runs among these, store any new address, and group them by the budget that they keep to."""
    finder = CodeFinder(store, use_stored_code)
    stored = {run_id: finder.runnable(run_id) for run_id in runs.unfinished(store, run_ids)}
    plans = {run_id: with_transport(RunPlan.restore(run), options) for run_id, run in stored.items()}
    changed = [run_id for run_id, plan in plans.items() if plan.code_changed_since(stored[run_id])]
    if changed and not accept_changed_code:
        raise InputError(f"Run {some_ids(changed)}: {CODE_CHANGED}")
    check_models(list(plans.values()), options)
    check_sandbox(list(plans.values()))
    check_commands(list(plans.values()))
    finder.remember_places()
    runs.amend(store, {run_id: plan.stored() for run_id, plan in plans.items()}, changed)
    return batches_within(budgets.by_budget(store, list(plans)), run_ids, options)


def with_transport(plan: RunPlan, options: Experiment) -> RunPlan:
    given = {name: getattr(options, name) for name in options.model_fields_set & Transport.model_fields.keys()}
    return replace(plan, transport=plan.transport.model_copy(update=given))


def batches_within(groups: dict[budgets.Budget, list[int]], chosen: Sequence[int], options: Experiment) -> list[Batch]:
    if not (options.budget or options.token_budget):
        return [Batch(run_ids, _within([budget], options), budget.run_ids) for budget, run_ids in groups.items()]
    # A new limit is one limit for all of them. What was spent under the old ones still counts.
    budgeted = [run_id for budget in groups for run_id in budget.run_ids]
    return [Batch(chosen, _within(list(groups), options), budgeted)]


def _within(stored: Sequence[budgets.Budget], options: Experiment) -> Experiment:
    usd = options.budget or min((budget.usd for budget in stored if budget.usd), default=None)
    tokens = options.token_budget or min((budget.tokens for budget in stored if budget.tokens), default=None)
    return options.model_copy(update={"budget": usd, "token_budget": tokens})


def unfinished_under_old_code(store: Store, plans: Sequence[RunPlan]) -> list[int]:
    """Where several versions of the code left a seed unfinished, only the latest: no more could take its identity."""
    if not (coded := [plan for plan in plans if plan.has_user_code]):
        return []
    stored = runs.identities(store, coded[0].experiment)
    new = {plan.identity for plan in coded} - set(stored.values())
    if not new:
        return []
    found = {}
    for run_id in runs.unfinished(store, stored):
        with suppress(InputError):  # Its file is gone.
            found[RunPlan.load(store, run_id).identity] = run_id  # As it would be with today's code.
    return sorted(run_id for identity, run_id in found.items() if identity in new)


def how_to_resume(store: Store, run_ids: Sequence[int]) -> str:
    db = "" if store.location == DEFAULT_STORE else f" --db {shlex.quote(store.location)}"
    return (
        f"Unfinished under an earlier version of your code: run {some_ids(run_ids)}. "
        "This command starts those seeds again as new runs, and pays for their calls again. "
        "To resume from where they stopped instead:\n"
        f"  vendsim resume {' '.join(map(str, run_ids))} --accept-changed-code{db}"
    )


def warn(advice: str) -> None:
    logging.getLogger("vendsim").warning("%s\nFirst press Ctrl-C, and `vendsim delete` their new runs.", advice)
