"""CPU, memory and store size at one year and at ten, for each built-in memory: python benchmarks/growth.py [NAME ...]

The model and its embeddings are instant stand-ins, so the figures are vendsim's own. Each run has a process to itself.
"""

import hashlib
import json
import resource
import subprocess
import sys
import tempfile
import time
from itertools import count
from pathlib import Path
from unittest.mock import patch

import numpy as np

import vendsim
from vendsim import Action, Agent, Observation
from vendsim.agents.memory import BUILT_IN
from vendsim.core.model import Message, Prompt, Reply, ToolCall, Usage
from vendsim.models.endpoint import Endpoint

YEAR = 365
NOTES = "growing notes"
DAYS = count(1)


def note(day: int) -> str:
    return f"On day {day} I sold {day * 37 % 90} cans. " + "The supplier was slow, so order earlier next time. " * 8


class GrowingNotes(Agent):
    def act(self, observation: Observation) -> Action:
        self.notes.setdefault("log", []).append(note(observation.day))
        return Action("wait_for_next_day")


def reply(_: Endpoint, prompt: Prompt) -> Reply:
    """Each day it writes to every memory that it has, and each week it reads them."""
    usage = Usage(prompt=prompt.tokens or 1000, cached=0, cache_write=0, completion=100)
    if not prompt.tools:
        return Reply(Message("assistant", note(len(prompt.messages[0].text))), usage)
    day = next(DAYS)
    wanted: dict[str, dict[str, object]] = {
        "write_scratchpad": {"text": note(day)},
        "set_value": {"key": f"day {day}", "value": note(day)},
        "add_memory": {"text": note(day)},
        "search_memory": {"query": note(day)},
        "pin_note": {"title": f"note {day % 5}", "text": note(day)},
        "set_reminder": {"day": min(day + 20, 10 * YEAR), "text": note(day)},
    }
    if day % 7 == 0:
        wanted |= {"read_scratchpad": {}, "list_keys": {}, "list_reminders": {}}
    wanted |= {"get_machine_inventory": {}, "wait_for_next_day": {}}
    offered = {tool.name for tool in prompt.tools}
    calls = (ToolCall(f"{name}{day}", name, json.dumps(given)) for name, given in wanted.items() if name in offered)
    return Reply(Message("assistant", note(day), tuple(calls)), usage, "tool_calls")


def embed(texts: list[str]) -> list[list[float]]:
    return [(np.frombuffer(hashlib.shake_128(text.encode()).digest(384), np.int8) / 128).tolist() for text in texts]


def play(name: str, days: int, db: Path) -> None:
    model = {"model": "openai/stand-in", "api_base": "http://127.0.0.1:9/never-called", "memory": name}
    agent = {"agent": f"{__file__}:GrowingNotes"} if name == NOTES else model
    with patch.object(Endpoint, "complete", reply), patch("vendsim.models.cache.embed_locally", embed):
        results = vendsim.run(scenario="vb1-year-v2", days=days, set={"scenario.daily_fee": 0}, db=db, **agent)
    assert list(results.runs.days) == [days], results.runs.error[0]


def measure(name: str, days: int) -> list[float]:
    """Imports and the making of a store are done once for a whole batch, so a first short run takes them away."""
    global DAYS
    with tempfile.TemporaryDirectory() as folder:
        play(name, 2, Path(folder, "first.db"))
        DAYS = count(1)
        started = time.process_time()
        play(name, days, Path(folder, "runs.db"))
        seconds = time.process_time() - started
        stored = Path(folder, "runs.db").stat().st_size
    return [seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, stored / 2**20]


def in_own_process(name: str, days: int) -> list[float]:
    command = [sys.executable, __file__, "--measure", name, str(days)]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines()[-1])


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        print(json.dumps(measure(sys.argv[2], int(sys.argv[3]))))
    else:
        print("| Memory | CPU, seconds | Peak memory, MB | Store, MB |\n|---|---|---|---|")
        for name in sys.argv[1:] or ["none", *BUILT_IN, NOTES]:
            pairs = zip(in_own_process(name, YEAR), in_own_process(name, 10 * YEAR), strict=True)
            print(f"| {name} |", *(f"{one:.1f} to {ten:.1f}: {ten / one:.1f}x |" for one, ten in pairs), flush=True)
