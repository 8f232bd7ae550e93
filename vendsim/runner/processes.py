"""A batch in several processes. Each takes its runs from the store, and stops when the command that it serves ends."""

import os
import pickle
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace

from vendsim.core.errors import InputError, Paused
from vendsim.core.secrets import redact
from vendsim.models.endpoint import GRACE_SECONDS
from vendsim.runner.worker import SECONDS_BETWEEN_TICKS, Job, run_worker
from vendsim.store.database import Store, StoreFailed

SECONDS_TO_STOP = GRACE_SECONDS + 2
# Ctrl-C and a hang-up are the command's to act on: its workers then stop in good order. This comes before the slow
# import. It is a handler because the programs that a worker starts would inherit SIG_IGN.
_WORKER_PROGRAM = f"""
import signal
for number in signal.Signals:
    if number.name in ("SIGINT", "SIGHUP") and signal.getsignal(number) != signal.SIG_IGN:
        signal.signal(number, lambda *_: None)
import {__name__} as workers
workers.main()
"""


class _BatchStopped(Exception):
    """The command has been interrupted or killed."""


def shares(job: Job, workers: int, batch: int) -> list[Job]:
    """The batch's concurrency, dealt out."""
    dealt = (len(range(worker, job.runs_at_once, workers)) for worker in range(workers))
    return [replace(job, runs_at_once=count, batch=batch) for count in dealt if count]


def serve(job: Job) -> str | None:
    """A worker's whole life. Returns what stopped it, if that is for the user to fix."""

    def check_wanted() -> None:
        if job.batch and not store.is_present(job.batch):
            raise _BatchStopped

    try:
        with suppress(_BatchStopped), closing(Store(job.address)) as store:
            check_wanted()
            run_worker(store, job, check_wanted)
    except (InputError, Paused) as problem:
        return redact(str(problem))
    return None


def wait_until(done: Callable[[], bool], tick: Callable[[], None] = lambda: None, seconds: float = 1e9) -> None:
    deadline = time.monotonic() + seconds
    while not done() and time.monotonic() < deadline:
        tick()
        time.sleep(SECONDS_BETWEEN_TICKS / 2)


def check_still_present(store: Store, batch: int) -> None:
    """Workers take the loss of the command's lock for an interruption, so only the command can name the cause."""
    if not store.is_present(batch):
        raise StoreFailed(f"This command lost its lock on {store.location}, so its workers stopped.")


def run_in_processes(store: Store, job: Job, tick: Callable[[], None]) -> None:
    workers: list[subprocess.Popen[bytes]] = []

    def all_ended() -> bool:
        return all(worker.poll() is not None for worker in workers)

    try:
        with store.presence() as batch:
            workers.extend(map(_start, shares(job, job.options.workers, batch)))
            wait_until(all_ended, tick)
            check_still_present(store, batch)
    except BaseException:
        wait_until(all_ended, seconds=SECONDS_TO_STOP)
        raise
    finally:
        for worker in workers:
            worker.kill()
            worker.wait()
        store.pause_abandoned()


def _start(job: Job) -> subprocess.Popen[bytes]:
    # Not multiprocessing, which would run the user's script again. The job is piped, as it may hold a password.
    command = [sys.executable, "-P", "-c", _WORKER_PROGRAM]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    # It stays in our process group, so that Ctrl-Z and `fg` reach it too.
    worker = subprocess.Popen(command, stdin=subprocess.PIPE, env=environment)
    assert worker.stdin
    with suppress(BrokenPipeError), worker.stdin:
        pickle.dump(job, worker.stdin)
    return worker


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        if problem := serve(pickle.load(sys.stdin.buffer)):
            print(problem, file=sys.stderr)
    exit_now(0)


def exit_now(status: int) -> None:
    """End the process without waiting for any thread that a user's code has started."""
    with suppress(OSError):
        sys.stdout.flush()
        sys.stderr.flush()
    os._exit(status)
