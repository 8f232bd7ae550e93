"""A batch on a Dask cluster: one long task on each worker, which takes its runs from the store."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from vendsim.config.experiment import Experiment
from vendsim.core.errors import InputError, Paused, require
from vendsim.runner.processes import SECONDS_TO_STOP, check_still_present, serve, shares, wait_until
from vendsim.runner.worker import Job
from vendsim.store import runs
from vendsim.store.database import Location, Store, is_server

SECONDS_TO_CONNECT = 10
SECONDS_FOR_A_WORKER = 600


def check_engine(db: Location, options: Experiment) -> None:
    if not options.scheduler:
        return
    if not is_server(db):
        raise InputError(
            "--scheduler needs --db postgresql://...: SQLite's locks and log work within one machine, so remote "
            "workers would corrupt the file. For several processes on this machine, use --workers."
        )
    if options.workers > 1:
        raise InputError("Give --workers or --scheduler, not both: a cluster has workers of its own.")
    require("distributed", "cluster")


def run_on_cluster(store: Store, job: Job, tick: Callable[[], None]) -> None:
    check_engine(store.address, job.options)
    tasks: list[Any] = []

    def all_ended() -> bool:
        return all(task.done() for task in tasks)

    with _connected(str(job.options.scheduler)) as client:
        try:
            with store.presence() as batch:
                workers = _workers(client, tick)
                for worker, share in zip(workers, shares(job, len(workers), batch), strict=False):
                    tasks.append(client.submit(serve, share, workers=worker, allow_other_workers=True, pure=False))
                wait_until(all_ended, tick)
                check_still_present(store, batch)
        finally:
            wait_until(all_ended, seconds=SECONDS_TO_STOP)
            store.pause_abandoned()
        problems = {problem for task in tasks if (problem := _problem(task))}
        if problems and runs.unfinished(store, job.run_ids):
            raise Paused(f"A worker stopped: {' '.join(sorted(problems))}")


@contextmanager
def _connected(scheduler: str) -> Iterator[Any]:
    try:
        client = require("distributed", "cluster").Client(scheduler, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"--scheduler: no Dask scheduler answers at {scheduler}: {error}") from None
    try:
        yield client
    finally:
        client.close()


def _workers(client: Any, tick: Callable[[], None]) -> list[str]:
    wait_until(lambda: bool(client.nthreads()), tick, SECONDS_FOR_A_WORKER)
    if not (workers := list(client.nthreads())):
        raise Paused(f"The cluster has had no worker for {SECONDS_FOR_A_WORKER // 60} minutes.")
    return workers


def _problem(task: Any) -> str | None:
    try:
        problem: str | None = task.result()
    except Exception as error:  # Such as a scheduler that has gone, or a worker that lacks vendsim.
        return f"{type(error).__name__}: {error}"
    return problem
