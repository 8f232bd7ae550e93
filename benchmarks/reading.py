"""How long `runs` and `plot` take on 100 and 1,000 runs of a year: python benchmarks/reading.py

Ten years are played, and their rows copied under other seeds. Only the tables that these commands read are copied.
"""

import resource
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import vendsim

ROUNDS = 3
PLAYED = 10
SIZES = (100, 1000)
COMMANDS = {"runs": ["runs"], "plot": ["plot", "--out", "plot.png"]}
TABLES = ("runs", "seats", "days", "emails", "email_reads")


def grow(source: Path, target: Path, size: int) -> None:
    with closing(sqlite3.connect(source)) as small, closing(sqlite3.connect(target)) as store, store:
        small.backup(store)
        for table in TABLES:
            columns = [row[1] for row in store.execute(f"PRAGMA table_info({table})")]
            changed = {"run_id": "run_id + :shift", "seed": "seed + :shift", "identity": "identity || :shift"}
            values = ", ".join(changed.get(column, column) for column in columns)
            copy = f"INSERT INTO {table} SELECT {values} FROM {table} WHERE run_id <= {PLAYED}"
            store.executemany(copy, [{"shift": shift} for shift in range(PLAYED, size, PLAYED)])


def seconds(arguments: list[str], db: Path) -> tuple[float, float]:
    """On the clock and of CPU, for the whole command."""
    started = time.monotonic()
    used = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command = [sys.executable, "-m", "vendsim", *arguments, "--db", str(db)]
    subprocess.run(command, cwd=db.parent, check=True, capture_output=True)
    return time.monotonic() - started, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used


def main(folder: Path) -> None:
    vendsim.run(scenario="vb1-year", agent=["steady", "oracle"], seeds=PLAYED // 2, db=folder / "played.db")
    for size in SIZES:
        grow(folder / "played.db", folder / f"{size}.db", size)
    cases = [(name, size) for name in COMMANDS for size in SIZES]
    rounds = [[seconds(COMMANDS[name], folder / f"{size}.db") for name, size in cases] for _ in range(ROUNDS)]
    for (name, size), times in zip(cases, zip(*rounds, strict=True), strict=True):
        wall, cpu = map(min, zip(*times, strict=True))
        print(f"{name} on {size:,} runs: {wall:.2f} s, {cpu:.2f} s of CPU")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
