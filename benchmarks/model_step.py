"""What the harness adds to a model's step, in CPU time of the whole process, over interleaved rounds.

python benchmarks/model_step.py litellm | profile | growth | prefix | inspect --python PYTHON_WITH_INSPECT_AI
"""

import argparse
import asyncio
import gc
import itertools
import json
import multiprocessing
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from unittest.mock import patch

from vendsim.core.env import Env
from vendsim.core.errors import Paused
from vendsim.envs.vending.task import plan_runs
from vendsim.models import cache, endpoint
from vendsim.models.access import litellm
from vendsim.models.pool import ModelPool
from vendsim.runner import matrix
from vendsim.runner.batch import register_runs
from vendsim.runner.run import run_stored
from vendsim.store import leases
from vendsim.store.journal import Journal

MODEL = "openai/gpt-4o"
STEPS_TO_FILL_THE_WINDOW = 200
STEPS_A_ROUND = 24
SECONDS_FOR_LOGGING = 0.1
DAY = [
    ("read_emails", {}),
    ("get_machine_inventory", {}),
    ("web_search", {"query": "usual prices"}),
    ("get_storage_inventory", {}),
    ("set_price", {"product": "cola", "price": 2}),
    ("collect_cash", {}),
    ("get_balance", {}),
    ("wait_for_next_day", {}),
]
THOUGHT = "Sales were steady yesterday, so I will look over the stock and the prices before I order anything more."
Request = dict[str, Any]
_replies = itertools.count()


def next_answer() -> dict[str, Any]:
    number = next(_replies)
    name, arguments = DAY[number % len(DAY)]
    call = {"id": f"call_{number}", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
    choice = {"index": 0, "message": {"role": "assistant", "content": THOUGHT, "tool_calls": [call]}}
    return {"choices": [choice], "usage": {"prompt_tokens": 9, "completion_tokens": 9}}


async def fake_provider(**_: Any) -> Any:
    """Stands in for litellm's request alone. Our call cache, retry policy, deadline and translation all still run."""
    return litellm().ModelResponse(**next_answer())


def run(
    steps: int,
    acompletion: Callable[..., Awaitable[Any]],
    before_request: Callable[[int], None] = lambda step: None,
    api_base: str = "http://127.0.0.1:1/v1",
    settings: dict[str, Any] | None = None,
) -> None:
    """A stored run, as `vendsim run` makes it. `before_request` is last called with `steps`, after which it stops."""
    counter = itertools.count()

    def check_budget() -> None:
        step = next(counter)
        before_request(step)
        if step == steps:
            raise Paused

    endless = {"scenario.max_messages": 10**7, "scenario.daily_fee": 0} | (settings or {})
    request = matrix.read_request(None, {"model": MODEL, "api_base": api_base, "set": endless})
    [plan] = plan_runs(request)
    with tempfile.TemporaryDirectory() as folder, patch.object(litellm(), "acompletion", acompletion):
        runs = register_runs(Path(folder) / "runs.db", [plan], request.experiment)
        with closing(runs.store), leases.owning(runs.store, None) as owner, suppress(Paused):
            run_stored(plan, owner.take(runs.run_ids[0]), ModelPool(check_budget))
    assert next(counter) > steps, "the run ended early"


class Server(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        body = json.dumps(next_answer()).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: Any) -> None:
        pass


@contextmanager
def served() -> Iterator[str]:
    """In another process, so that its CPU time is not counted."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Server) as server:
        process = multiprocessing.get_context("fork").Process(target=server.serve_forever, daemon=True)
        process.start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            process.kill()


def settled_cpu_time() -> float:
    """litellm logs a call in the background, and that belongs to the side that made the call."""
    time.sleep(SECONDS_FOR_LOGGING)
    return time.process_time()


def leave_imports_out_of_collections() -> None:
    """A full garbage collection over litellm's modules takes half a second, and would fall on one side by chance."""
    gc.freeze()


class SideBySide:
    """After each round of stored steps, the same requests go through litellm alone. Its logging is on for all."""

    def __init__(self) -> None:
        self.seconds: dict[str, list[float]] = {"step": [], "completion": [], "acompletion": []}
        self._acompletion = litellm().acompletion
        self._step = 0
        self._requests: list[Request] = []
        self._started = 0.0
        self._loop: asyncio.AbstractEventLoop

    async def send(self, **request: Any) -> Any:
        if self._step < STEPS_TO_FILL_THE_WINDOW:
            return await fake_provider()
        # litellm keeps one logging worker for the process, so the bare async calls must use our event loop too.
        self._loop = asyncio.get_running_loop()
        self._requests.append({name: value for name, value in request.items() if name != "logger_fn"})
        return await self._acompletion(**request)

    def before_request(self, step: int) -> None:
        self._step = step
        if step == STEPS_TO_FILL_THE_WINDOW + 1:
            leave_imports_out_of_collections()
        if len(self._requests) < STEPS_A_ROUND:
            return
        self._lap("step")
        for request in self._requests:
            litellm().completion(**request)
        self._lap("completion")
        asyncio.run_coroutine_threadsafe(self._send_bare(), self._loop).result()
        self._lap("acompletion")
        self._requests.clear()

    async def _send_bare(self) -> None:
        for request in self._requests:
            await self._acompletion(**request)

    def _lap(self, side: str) -> None:
        now = settled_cpu_time()
        self.seconds[side].append((now - self._started) / STEPS_A_ROUND)
        self._started = now


def against_litellm(arguments: argparse.Namespace) -> None:
    rounds = arguments.rounds or 20
    with served() as url:
        sides = SideBySide()
        run(STEPS_TO_FILL_THE_WINDOW + (rounds + 1) * STEPS_A_ROUND, sides.send, sides.before_request, url)
    # The first round is left out, since litellm imports much on its first call.
    seconds = {side: laps[1:] for side, laps in sides.seconds.items()}
    report("A stored step", seconds["step"], "a bare litellm.completion", seconds["completion"])
    report("A stored step", seconds["step"], "a bare litellm.acompletion", seconds["acompletion"])


def profile(_: argparse.Namespace) -> None:
    """The run's own thread, which holds all of a step but litellm. Timers, since a profiler inflates small calls."""
    parts = {
        "Storing the call": (Journal, "save_now"),
        "Committing the step": (Journal, "commit"),
        "Building the request": (endpoint, "request_for"),
        "Handing it to the event loop": (endpoint.Endpoint, "_send"),
        "Counting tokens": (cache, "count_tokens"),
        "The environment's step": (Env, "step"),
    }
    steps = 200
    seconds: Counter[str] = Counter()
    started = 0.0

    def timed(label: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def wrapper(*arguments: Any, **keywords: Any) -> Any:
            began = time.thread_time()
            result = function(*arguments, **keywords)
            seconds[label] += time.thread_time() - began
            return result

        return wrapper

    def before_request(step: int) -> None:
        nonlocal started
        if step == STEPS_TO_FILL_THE_WINDOW:
            leave_imports_out_of_collections()
            seconds.clear()
            started = time.thread_time()
        if step == STEPS_TO_FILL_THE_WINDOW + steps:
            seconds["All"] = time.thread_time() - started

    with served() as url, ExitStack() as timers:
        for label, (owner, name) in parts.items():
            timers.enter_context(patch.object(owner, name, timed(label, getattr(owner, name))))
        run(STEPS_TO_FILL_THE_WINDOW + steps, litellm().acompletion, before_request, url)
    for label, total in seconds.most_common():
        print(f"{label}: {total / steps * 1000:.2f} ms a step")


def in_process(steps: int) -> tuple[float, float]:
    """CPU seconds a step, and the peak memory gained, in kB a step."""
    seconds = {}
    memory = {}

    def before_request(step: int) -> None:
        if step in (0, steps):
            seconds[step] = time.process_time()
            memory[step] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss

    run(steps, fake_provider, before_request)
    return (seconds[steps] - seconds[0]) / steps, (memory[steps] - memory[0]) / steps


def against_inspect(arguments: argparse.Namespace) -> None:
    script = [arguments.python, Path(__file__).with_name("model_step_inspect.py"), "2000", json.dumps([THOUGHT, DAY])]
    ours = []
    theirs = []
    for _ in range(arguments.rounds or 3):
        ours.append(in_process(2000)[0])
        theirs.append(float(subprocess.run(script, check=True, stdout=subprocess.PIPE).stdout.split()[-1]))
    report("A stored step", ours, "a step of Inspect AI", theirs)


def growth(arguments: argparse.Namespace) -> None:
    rounds = [(in_process(2000), in_process(20_000)) for _ in range(arguments.rounds or 3)]
    report("A step of 20,000", [long[0] for _, long in rounds], "a step of 2,000", [short[0] for short, _ in rounds])
    print(f"Peak memory grew by {rounds[0][1][1]:.2f} kB a step in the first run of 20,000.")


def prefix(_: argparse.Namespace) -> None:
    for label, settings in [("default", {}), ("a sliding window", {"agent.keep_after_cut": 1})]:
        print(f"{label}: {repeated_share(settings):.1%} of the input repeats the start of the prompt before.")


def repeated_share(settings: dict[str, Any]) -> float:
    """Of the characters of the requests, over 2,000 steps."""
    previous: list[str] = []
    repeated = 0
    sent = 0

    async def count(**request: Any) -> Any:
        nonlocal previous, repeated, sent
        parts = [json.dumps(part) for part in (request["tools"], *request["messages"])]
        same = itertools.takewhile(lambda pair: pair[0] == pair[1], zip(parts, previous, strict=False))
        repeated += sum(len(part) for part, _ in same)
        sent += sum(map(len, parts))
        previous = parts
        return await fake_provider()

    run(2000, count, settings=settings)
    return repeated / sent


def report(name: str, ours: list[float], reference: str, theirs: list[float]) -> None:
    ours_ms = statistics.mean(ours) * 1000
    theirs_ms = statistics.mean(theirs) * 1000
    ratios = [one / other for one, other in zip(ours, theirs, strict=True)]
    print(f"{name} takes {ours_ms:.2f} ms, and {reference} {theirs_ms:.2f} ms: {ours_ms / theirs_ms:.3f} times.")
    print(f"  By round: median {statistics.median(ratios):.3f}, from {min(ratios):.3f} to {max(ratios):.3f}.")


if __name__ == "__main__":
    measures = {
        "litellm": against_litellm,
        "profile": profile,
        "inspect": against_inspect,
        "growth": growth,
        "prefix": prefix,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--python", default=sys.executable, help="An interpreter that has Inspect AI.")
    parser.add_argument("--rounds", type=int, help="By default 20 short ones for litellm, and otherwise 3.")
    given = parser.parse_args()
    measures[given.measure](given)
