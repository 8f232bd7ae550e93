"""How soon a command starts in the sandbox, and how soon its result is back. Run: python benchmarks/sandbox.py"""

import subprocess
import time
from collections.abc import Callable
from statistics import median

from vendsim.sandbox.sandbox import Sandbox

ROUNDS = 3
COMMANDS = 11
CLOCK = "echo $EPOCHREALTIME"


def timings(run: Callable[[str], str]) -> tuple[float, float]:
    """Medians in milliseconds: until the command reads the clock, and until its result is in hand."""
    starts = []
    ends = []
    for _ in range(COMMANDS):
        asked = time.time()
        started = float(run(CLOCK).split()[-1].replace(",", "."))
        starts.append(started - asked)
        ends.append(time.time() - asked)
    return median(starts) * 1000, median(ends) * 1000


def holding(files: int, size: int) -> Callable[[str], str]:
    return Sandbox(files={f"file{number}": "x" * size for number in range(files)}).execute_bash


def main() -> None:
    cases = {
        "bash on the host": lambda command: subprocess.check_output(["bash", "-c", command], text=True),
        "empty sandbox": holding(0, 0),
        "10 files, 1 MB": holding(10, 100_000),
        "100 files, 10 MB": holding(100, 100_000),
    }
    rounds = [{name: timings(run) for name, run in cases.items()} for _ in range(ROUNDS)]
    for name in cases:
        start, end = min(one[name] for one in rounds)
        print(f"{name:18} starts in {start:5.1f} ms, returns in {end:5.1f} ms")


if __name__ == "__main__":
    main()
