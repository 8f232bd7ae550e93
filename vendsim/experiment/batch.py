"""Many runs at once. One run's trouble never touches another."""

import traceback
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait

from vendsim.core.errors import InputError, Paused
from vendsim.experiment.episode import play_run
from vendsim.experiment.models import Models
from vendsim.experiment.plan import RunPlan
from vendsim.experiment.replay import ReplayDiffers
from vendsim.experiment.spec import Experiment
from vendsim.store import runs
from vendsim.store.database import Store
from vendsim.store.journal import Journal

SECONDS_BETWEEN_TICKS = 0.5


def play_batch(
    store: Store, run_ids: Sequence[int], options: Experiment, tick: Callable[[], None] = lambda: None
) -> None:
    """Play each of these runs that is unfinished. `tick` is called now and then, for a display of progress."""
    models = Models(store, run_ids, options)
    with ThreadPoolExecutor(options.concurrency) as pool:
        waiting = {pool.submit(attempt, store, run_id, models) for run_id in run_ids}
        try:
            while waiting:
                done, waiting = wait(waiting, SECONDS_BETWEEN_TICKS)
                for future in done:
                    future.result()
                tick()
        finally:
            models.stop.set()


def attempt(store: Store, run_id: int, models: Models) -> None:
    if models.stop.is_set() or (stored := runs.load(store, run_id)).run["status"] == "finished":
        return
    runs.set_status(store, run_id, "running")
    try:
        play_run(RunPlan.restore(stored), Journal(store, run_id), models)
    except Paused as pause:
        runs.set_status(store, run_id, "paused", str(pause))
    except (InputError, ReplayDiffers) as problem:
        runs.set_status(store, run_id, "failed", str(problem))
    except (Exception, SystemExit):
        runs.set_status(store, run_id, "failed", traceback.format_exc())
