"""One process's part of a batch: a thread for each run at once. One run's trouble never touches another."""

import threading
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from vendsim.config.experiment import Experiment
from vendsim.core import plugins
from vendsim.core.errors import InputError, Paused
from vendsim.models.endpoint import GRACE_SECONDS
from vendsim.models.pool import ModelPool
from vendsim.runner.plan import RunPlan
from vendsim.runner.replay import ReplayDiffers
from vendsim.runner.resume import CODE_CHANGED
from vendsim.runner.run import run_stored
from vendsim.store import leases, runs
from vendsim.store.budgets import BudgetGuard
from vendsim.store.database import Store, StoreFailed
from vendsim.store.journal import Journal

SECONDS_BETWEEN_TICKS = 0.25
THREAD_NAME = "vendsim-run"


@dataclass(frozen=True)
class Job:
    """All that a process needs to join a batch."""

    address: str = field(repr=False)
    run_ids: Sequence[int]
    budgeted: Sequence[int]
    """The runs whose spending counts against the budget."""
    options: Experiment
    runs_at_once: int
    batch: int | None = None
    """The token of the command, where that is another process."""


def run_worker(store: Store, job: Job, tick: Callable[[], None]) -> None:
    """Return once each run has been run, here or elsewhere, or the batch has been stopped."""
    guard = BudgetGuard(store, job.budgeted, job.options.budget, job.options.token_budget)
    models = ModelPool(guard.check, job.options.budget_kind)
    # Python computes in one thread at a time, so for such runs more threads would only add switching.
    threads = 1 if runs.only_compute(store, job.run_ids) else job.runs_at_once
    with leases.owning(store, job.batch) as owner:
        _Worker(owner, job.run_ids, threads, models).run(tick)


def has_stragglers() -> bool:
    """Whether any run's thread is still in a model call, or stuck in a user's code."""
    return any(thread.name == THREAD_NAME for thread in threading.enumerate())


class _Worker:
    def __init__(self, owner: leases.Owner, run_ids: Sequence[int], threads: int, models: ModelPool) -> None:
        self._owner = owner
        self._models = models
        self._journals = self._take(run_ids)
        self._taking = threading.Lock()
        self._failures: list[BaseException] = []
        # Daemons, so that a stuck agent cannot hold the process.
        self._threads = [threading.Thread(target=self._work, name=THREAD_NAME, daemon=True) for _ in range(threads)]
        self._ended = threading.Semaphore(0)

    def run(self, tick: Callable[[], None]) -> None:
        try:
            for thread in self._threads:
                thread.start()
            for _ in self._threads:
                while not self._ended.acquire(timeout=SECONDS_BETWEEN_TICKS):
                    tick()
        finally:
            self._wind_down()
        if self._failures:
            raise self._failures[0]

    def _wind_down(self) -> None:
        """A reply that arrives in these few seconds is stored, and so not paid for again."""
        self._models.stop.set()
        deadline = time.monotonic() + GRACE_SECONDS
        for thread in filter(threading.Thread.is_alive, self._threads):
            thread.join(max(0, deadline - time.monotonic()))

    def _take(self, run_ids: Sequence[int]) -> Iterator[Journal]:
        """Runs that another process holds are waited for, since it may die or be interrupted."""
        stop = self._models.stop
        waiting = dict.fromkeys(run_ids)
        while True:
            free = self._owner.outstanding()
            waiting = dict.fromkeys(run_id for run_id in waiting if run_id in free)
            for run_id in [run_id for run_id in waiting if free[run_id]]:
                if not stop.is_set() and (journal := self._owner.take(run_id)):
                    del waiting[run_id]
                    yield journal
            if not waiting or stop.wait(SECONDS_BETWEEN_TICKS):
                return

    def _next(self) -> Journal | None:
        with self._taking:
            return next(self._journals, None)

    def _work(self) -> None:
        try:
            while journal := self._next():
                self._attempt(journal)
        except BaseException as failure:
            self._failures.append(failure)
            self._models.stop.set()
        finally:
            self._ended.release()

    def _attempt(self, journal: Journal) -> None:
        try:
            _run(journal, self._models)
        except StoreFailed:
            raise
        except Paused as pause:
            self._owner.give_up(journal.run_id, "paused", str(pause))
        except (InputError, ReplayDiffers) as problem:
            self._owner.give_up(journal.run_id, "failed", str(problem))
        except BaseException as error:  # Signals never reach this thread, so even an exit is the agent's own doing.
            self._owner.give_up(journal.run_id, "failed", f"{traceback.format_exc()}\n{plugins.explained(error)}")


def _run(journal: Journal, models: ModelPool) -> None:
    stored = runs.load(journal.store, journal.run_id, or_question=True)
    plan = RunPlan.restore(stored)
    if plan.code_changed_since(stored):  # A file edited in the evening must not alter the runs that start at night.
        raise Paused(CODE_CHANGED)
    run_stored(plan, journal, models)
