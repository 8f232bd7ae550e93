"""The outlook on a morning of a run: the final score if it is played out from there with the same luck."""

import copy
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any

from vendsim.core.text import Cents
from vendsim.envs.vending.baselines.steady import Steady
from vendsim.envs.vending.env import VendingEnv
from vendsim.envs.vending.losses.scan import WEEK
from vendsim.envs.vending.world.world import World
from vendsim.runner.episode import run_to_end
from vendsim.runner.plan import RunPlan
from vendsim.runner.replay import Replay
from vendsim.store.database import Store
from vendsim.store.journal import Journal
from vendsim.store.records.vending import DayRecord
from vendsim.store.runs import StoredRun
from vendsim.studies.hindsight.caretaker import Caretaker

# Starting a process takes about as long as playing these.
DAYS_WORTH_A_PROCESS = 1000


def outlooks(store: Store, run: StoredRun, mornings: Sequence[int], horizon: int) -> Generator[Cents, None, None]:
    """For each of these days, in order."""
    days_to_play = sum(horizon + 1 - morning for morning in mornings)
    workers = min(os.cpu_count() or 1, days_to_play // DAYS_WORTH_A_PROCESS)
    if workers < 2:
        yield from map(_Takeovers(store, run, horizon).outlook, mornings)
        return
    # Not forked, since the viewer calls this from one of its threads.
    spawn = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(workers, spawn, initializer=_start_worker, initargs=(store.address, run, horizon))
    try:
        yield from pool.map(_outlook_in_worker, mornings)
    finally:
        pool.shutdown(cancel_futures=True)


class _Takeovers:
    """It replays the run once, so it must be asked about mornings in order."""

    def __init__(self, store: Store, run: StoredRun, horizon: int) -> None:
        replay = Replay(RunPlan.restore(run), Journal(store, run.run["run_id"]))
        assert isinstance(replay.env, VendingEnv)
        self._env = replay.env
        self._steps = replay.states()
        self._horizon = horizon
        self._slept_through: deque[World] = deque()
        self._check = self._env.record
        self._env.record = self._record

    def outlook(self, day: int) -> Cents:
        while self._env.world.state.day < day:
            self._slept_through.clear()
            next(self._steps)
        if _is_for_steady(self._env.world):
            return self._steady_opens_the_shop()
        world = next((world for world in self._slept_through if world.state.day == day), self._env.world)
        return Caretaker(self._until_the_horizon(copy.deepcopy(world))).play_out()

    def _record(self, record: Any) -> None:
        """An agent that waits for several days takes no step on the mornings between, so they are kept as they pass."""
        self._check(record)
        if isinstance(record, DayRecord) and record.day % WEEK == 0 and self._env.world.state.scenario.time_savers:
            self._slept_through.append(copy.deepcopy(self._env.world))

    def _steady_opens_the_shop(self) -> Cents:
        env = self._env.clone()
        self._until_the_horizon(env.world)
        env.max_messages = None
        env.brief_again(0)
        return run_to_end(env, [Steady()])[0].score_cents

    def _until_the_horizon(self, world: World) -> World:
        """Without the message limit, so that every takeover ends on the same day."""
        limits = {"max_days": self._horizon, "max_messages": None}
        world.state.scenario = world.state.scenario.model_copy(update=limits)
        return world


def _is_for_steady(world: World) -> bool:
    """Until the agent has bought something there is nothing to carry on with. But steady cannot play longhaul."""
    scenario = world.state.scenario
    [business] = world.state.businesses
    return not (business.holdings or business.open_orders or scenario.commitments or scenario.time_savers)


_in_this_worker: _Takeovers


def _start_worker(address: str, run: StoredRun, horizon: int) -> None:
    global _in_this_worker
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the command to answer.
    threading.Thread(target=_end_with_the_command, daemon=True).start()
    _in_this_worker = _Takeovers(Store(address), run, horizon)


def _outlook_in_worker(day: int) -> Cents:
    return _in_this_worker.outlook(day)


def _end_with_the_command() -> None:
    """A pool's workers would wait for ever for a command that has been killed."""
    command = multiprocessing.parent_process()
    assert command
    command.join()
    os._exit(0)
