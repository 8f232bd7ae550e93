"""Registering planned runs in a store, and running many at once: in this process, in several, or on a cluster."""

import logging
from collections.abc import Callable, Sequence

from vendsim.config.experiment import Experiment
from vendsim.runner.checks import check_commands, check_models, check_sandbox, check_windows
from vendsim.runner.cluster import check_engine, run_on_cluster
from vendsim.runner.plan import RunPlan
from vendsim.runner.processes import run_in_processes
from vendsim.runner.resume import how_to_resume, unfinished_under_old_code, warn
from vendsim.runner.worker import Job, run_worker
from vendsim.store import budgets, runs, selection
from vendsim.store.database import Location, Store
from vendsim.store.selection import Selection


def register_runs(
    db: Location, plans: Sequence[RunPlan], options: Experiment, before_restart: Callable[[str], None] = warn
) -> Selection:
    """Check all that can be checked for free, and only then touch the store."""
    check_engine(db, options)
    check_models(plans, options)
    check_windows(plans)
    check_sandbox(plans)
    check_commands(plans)
    for advice in dict.fromkeys(filter(None, (plan.task.advice(plan) for plan in plans))):
        logging.getLogger("vendsim").warning(advice)
    store = Store(db, create=True)
    if earlier := unfinished_under_old_code(store, plans):
        before_restart(how_to_resume(store, earlier))
    return selection.of_runs(store, runs.plan(store, [plan.stored() for plan in plans]))


def run_batch(
    store: Store,
    run_ids: Sequence[int],
    options: Experiment,
    tick: Callable[[], None] = lambda: None,
    budgeted: Sequence[int] = (),
) -> None:
    """Run each of these runs that is unfinished. `tick` is called now and then, for a display of progress.

    The budget counts what these runs have ever spent, and also those in `budgeted`."""
    if not (unfinished := runs.unfinished(store, run_ids)):
        return
    budget = budgets.Budget(options.budget, options.token_budget, tuple(sorted({*run_ids, *budgeted})))
    budgets.keep(store, unfinished, budget)
    job = Job(
        address=store.address,
        run_ids=unfinished,
        budgeted=budget.run_ids,
        options=options,
        runs_at_once=min(options.concurrency, len(unfinished)),
    )
    if options.scheduler:
        run_on_cluster(store, job, tick)
    elif options.workers > 1:
        run_in_processes(store, job, tick)
    else:
        run_worker(store, job, tick)
