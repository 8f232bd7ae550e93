"""The CPU that a year of `steady` takes, counted in bare SimPy timeouts: python benchmarks/year.py [--profile]"""

import cProfile
import itertools
import pstats
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import simpy

import vendsim
from vendsim.envs.vending.baselines.steady import Steady
from vendsim.envs.vending.env import VendingEnv
from vendsim.envs.vending.presets import load_scenario
from vendsim.envs.vending.task import plan_runs
from vendsim.runner import matrix
from vendsim.runner.batch import register_runs, run_batch
from vendsim.runner.episode import run_to_end

ROUNDS = 3
TIMEOUTS = 500_000
YEARS = 3
SCENARIO = "vb1-year"


def timeouts() -> None:
    def tick(clock: simpy.Environment) -> Iterator[simpy.Timeout]:
        for _ in range(TIMEOUTS):
            yield clock.timeout(1)

    clock = simpy.Environment()
    clock.process(tick(clock))
    clock.run()


def unstored() -> Callable[[], None]:
    scenario = load_scenario(SCENARIO)

    def play() -> None:
        for seed in range(YEARS):
            outcomes = run_to_end(VendingEnv(scenario, seed), [Steady()])
            assert outcomes[0].reason == "max_days"

    return play


def stored(db: Path) -> Callable[[], None]:
    """Making the store and planning the runs is done once for a whole batch, so it is left out."""
    request = matrix.read_request(None, {"scenario": SCENARIO, "agent": "steady", "seeds": YEARS})
    runs = register_runs(db, plan_runs(request), request.experiment)
    return lambda: run_batch(runs.store, runs.run_ids, request.experiment)


def cpu_seconds(work: Callable[[], None]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def main(folder: Path) -> None:
    stores = (folder / f"{number}.db" for number in itertools.count())
    rounds = [[cpu_seconds(work) for work in (timeouts, unstored(), stored(next(stores)))] for _ in range(ROUNDS)]
    assert list(vendsim.load(folder / "0.db").runs.days) == [365] * YEARS
    bare, *years = map(min, zip(*rounds, strict=True))
    print(f"A million timeouts: {bare / TIMEOUTS * 1e6:.2f} s")
    for name, seconds in zip(("unstored", "all stored"), years, strict=True):
        print(f"A year, {name}: {seconds / YEARS:.3f} s, or {seconds / YEARS / bare * TIMEOUTS:,.0f} timeouts")


if __name__ == "__main__":
    if "--profile" in sys.argv:
        with cProfile.Profile() as profile:
            unstored()()
        pstats.Stats(profile).sort_stats("cumulative").print_stats("vendsim", 40)
    else:
        with tempfile.TemporaryDirectory() as name:
            main(Path(name))
