"""How long `losses` takes and how much it leaves unexplained, and how long `hindsight` takes.

python benchmarks/losses.py [--hindsight]"""

import os
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import vendsim
from vendsim.envs.vending.losses.books import Books
from vendsim.envs.vending.losses.scan import weekly_losses
from vendsim.store.database import Store
from vendsim.studies.hindsight import hindsight

ROUNDS = 3
YEARS: dict[str, dict[str, Any]] = {
    "vb1-year, steady": {"scenario": "vb1-year", "agent": "steady"},
    "vb2-v2, oracle": {"scenario": "vb2-v2", "agent": "oracle"},
    "longhaul, diligent": {"scenario": "longhaul", "agent": "diligent"},
}
OTHERS: dict[str, dict[str, Any]] = {
    "arena-v2, one of three steady": {"scenario": "arena-v2", "player": ["steady"] * 3},
    "vb2-v2, oracle, 3,650 days": {"scenario": "vb2-v2", "agent": "oracle", "days": 3650},
    "longhaul, diligent, 1,460 days": {"scenario": "longhaul", "agent": "diligent", "days": 1460},
}


def measure_losses(store: Store) -> str:
    seconds = []
    for _ in range(ROUNDS):
        started = time.process_time()
        records = weekly_losses(Books(store, (1, 0)))
        seconds.append(time.process_time() - started)
    unexplained = sum(abs(record.cents) for record in records if record.cause == "unexplained")
    return f"{min(seconds):.2f} s of CPU, {unexplained / sum(record.cents for record in records):.2%} unexplained"


def measure_hindsight(store: Store) -> str:
    before = os.times()
    hindsight(store, 1)
    *cpu, elapsed = (now - then for now, then in zip(os.times(), before, strict=True))
    return f"{sum(cpu):.0f} s of CPU in all processes, and {elapsed:.0f} s on the clock"


def main(folder: Path, of_hindsight: bool) -> None:
    measure = measure_hindsight if of_hindsight else measure_losses
    for number, (name, settings) in enumerate((YEARS if of_hindsight else YEARS | OTHERS).items()):
        db = folder / f"{number}.db"
        runs = vendsim.run(db=db, seed=0, **settings).runs
        print(f"{name} ({runs.days[0]:,} days played): {measure(Store(db))}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name), of_hindsight="--hindsight" in sys.argv)
