"""Commands in processes of their own, and an agent that can be held in the middle of its run."""

import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from vendsim.store.database import Store
from vendsim.store.views import VIEWS

_SLEEPER = """
import os, threading, time
from pathlib import Path
from vendsim import Action, Agent

FOLDER = Path(__file__).parent

def hold():
    while (FOLDER / "hold").exists():
        time.sleep(0.02)

class Sleeper(Agent):
    def act(self, observation):
        with (FOLDER / "acts").open("a") as acts:
            acts.write(f"{self.seed} {observation.day} {os.getpid()}\\n")
        if observation.day == 3:
            # In a thread that Python would wait for before it exits.
            waiting = threading.Thread(target=hold, daemon=False)
            waiting.start()
            waiting.join()
        return Action("wait_for_next_day")
"""


class Night:
    """Its runs take five steps, and stay in the third until `release`."""

    def __init__(self):
        Path("sleeper.py").write_text(_SLEEPER)
        Path("acts").touch()
        Path("hold").touch()
        self.run = ("run", "--agent", "sleeper.py", "--days", 5)
        self.processes = []

    def start(self, *arguments, **options):
        command = [sys.executable, "-m", "vendsim", *map(str, arguments)]
        self.processes.append(subprocess.Popen(command, stdout=-1, stderr=-1, text=True, **options))
        return self.processes[-1]

    def acts(self):
        """Each as (the agent's seed, day, process id)."""
        return [tuple(map(int, line.split())) for line in Path("acts").read_text().splitlines()]

    def held(self, count):
        """Wait until this many third steps have begun. Returns the process of each."""
        until(lambda: sum(day == 3 for _, day, _ in self.acts()) >= count)
        return [process for _, day, process in self.acts() if day == 3]

    def release(self):
        Path("hold").unlink(missing_ok=True)


@pytest.fixture
def held_night():
    night = Night()
    yield night
    night.release()
    for process in night.processes:
        process.kill()
        process.communicate()


def until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)


def query(db, sql):
    with closing(Store(db)) as store:
        return store.table(sql)[1]


def statuses(db):
    return [status for (status,) in query(db, "SELECT status FROM v_runs ORDER BY run_id")]


def contents(db):
    """Every view, but for how long the calls took."""

    def comparable(row):
        return [round(v, 9) if isinstance(v, float) else v + 0 if isinstance(v, bool) else v for v in row.values()]

    with closing(Store(db)) as store:
        views = {view: store.rows(f"SELECT * FROM {view}") for view in VIEWS}
    return {view: sorted((comparable(row | {"seconds": 0}) for row in rows), key=repr) for view, rows in views.items()}
