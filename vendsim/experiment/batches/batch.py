"""Many runs at once: in this process, in several, or on a cluster."""

from collections.abc import Callable, Sequence

from vendsim.experiment.batches.cluster import play_on_cluster
from vendsim.experiment.batches.shift import Job, play_shift
from vendsim.experiment.batches.workers import play_in_processes
from vendsim.experiment.planning.spec import Experiment
from vendsim.store import budgets, runs
from vendsim.store.database import Store


def play_batch(
    store: Store,
    run_ids: Sequence[int],
    options: Experiment,
    tick: Callable[[], None] = lambda: None,
    budgeted: Sequence[int] = (),
) -> None:
    """Play each of these runs that is unfinished. `tick` is called now and then, for a display of progress.

    The budget counts what these runs have ever spent, and also those in `budgeted`."""
    if not (unfinished := runs.unfinished(store, run_ids)):
        return
    budget = budgets.Budget(options.budget, options.token_budget, tuple(sorted({*run_ids, *budgeted})))
    budgets.keep(store, unfinished, budget)
    job = Job(store.address, unfinished, budget.run_ids, options, min(options.concurrency, len(unfinished)))
    if options.scheduler:
        play_on_cluster(store, job, tick)
    elif options.workers > 1:
        play_in_processes(store, job, tick)
    else:
        play_shift(store, job, tick)
