"""What the harness adds to a model's step. Each ratio is of CPU times, the best of three interleaved rounds.

python benchmarks/model_step.py litellm | growth | prefix | inspect --python PYTHON_WITH_INSPECT_AI
"""

import argparse
import itertools
import json
import multiprocessing
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from vendsim.core.errors import Paused
from vendsim.core.model import Message, Prompt, Reply, ToolCall, Usage
from vendsim.core.model_settings import ModelSettings, Transport
from vendsim.envs.vending.task import plan_runs
from vendsim.models.client import Client
from vendsim.models.history import request_for
from vendsim.models.library import litellm
from vendsim.models.pool import ModelPool
from vendsim.runner import matrix
from vendsim.runner.batch import register_runs
from vendsim.runner.run import run_stored
from vendsim.store import leases

MODEL = "openai/gpt-4o"
STEPS_TO_FILL_THE_WINDOW = 200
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
Hook = Callable[[int, Client, Prompt], Reply]


def fake_reply(step: int, *_: object) -> Reply:
    name, arguments = DAY[step % len(DAY)]
    return Reply(
        Message("assistant", THOUGHT, (ToolCall(f"call_{step}", name, json.dumps(arguments)),)), Usage(9, 0, 0, 9)
    )


def play(steps: int, hook: Hook, api_base: str = "http://127.0.0.1:1/v1", **more: Any) -> None:
    """A stored run, as `vendsim run` plays it, but with each call to the model passing through `hook`."""
    counter = itertools.count()

    class Hooked(ModelPool):
        def client(self, settings: ModelSettings, transport: Transport) -> Client:
            hooked = super().client(settings, transport)
            real = super().client(settings, transport)
            hooked.complete = lambda prompt: complete(real, prompt)  # type: ignore[method-assign]
            return hooked

    def complete(client: Client, prompt: Prompt) -> Reply:
        if (step := next(counter)) > steps:
            raise Paused
        return hook(step, client, prompt)

    endless = {"scenario.max_messages": 10**7, "scenario.daily_fee": 0} | more
    request = matrix.read_request(None, {"model": MODEL, "api_base": api_base, "set": endless})
    [plan] = plan_runs(request)
    with tempfile.TemporaryDirectory() as folder:
        runs = register_runs(Path(folder) / "runs.db", [plan], request.experiment)
        with closing(runs.store), leases.owning(runs.store, None) as owner, suppress(Paused):
            run_stored(plan, owner.take(runs.run_ids[0]), Hooked())
    assert next(counter) > steps, "the run ended early"


class Server(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    steps = itertools.count(10**6)

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        [call] = fake_reply(next(self.steps)).message.calls
        made = {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}
        choice = {"index": 0, "message": {"role": "assistant", "content": THOUGHT, "tool_calls": [made]}}
        body = json.dumps({"choices": [choice], "usage": {"prompt_tokens": 9, "completion_tokens": 9}}).encode()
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


def through_litellm(url: str, steps: int) -> tuple[float, list[Prompt]]:
    prompts: list[Prompt] = []
    clock = []

    def hook(step: int, client: Client, prompt: Prompt) -> Reply:
        if step < STEPS_TO_FILL_THE_WINDOW:
            return fake_reply(step)
        clock.append(time.process_time())
        prompts.append(prompt)
        return client.complete(prompt)

    play(STEPS_TO_FILL_THE_WINDOW + steps, hook, url)
    return (clock[-1] - clock[0]) / steps, prompts[:steps]


def bare_litellm(url: str, prompts: list[Prompt]) -> float:
    requests = [request_for(prompt, ModelSettings(model=MODEL)) for prompt in prompts]
    started = time.process_time()
    for request in requests:
        litellm().completion(model=MODEL, api_base=url, api_key="none", max_retries=0, **request)
    return (time.process_time() - started) / len(requests)


def against_litellm(arguments: argparse.Namespace) -> None:
    ours = []
    bare = []
    with served() as url:
        bare_litellm(url, through_litellm(url, 3)[1])  # litellm imports much on its first call.
        for _round in range(arguments.rounds):
            seconds, prompts = through_litellm(url, 120)
            ours.append(seconds)
            bare.append(bare_litellm(url, prompts))
    sizes = [prompt.tokens or 0 for prompt in prompts]
    print(f"Prompts of {min(sizes):,} to {max(sizes):,} tokens.")
    report("a stored step", ours, "a bare litellm call", bare)


def in_process(steps: int) -> tuple[float, float]:
    """CPU seconds a step, and the peak memory gained, in kB a step."""
    marks = {}

    def hook(step: int, *_: object) -> Reply:
        if step in (0, steps):
            marks[step] = time.process_time(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        return fake_reply(step)

    play(steps, hook)
    return (marks[steps][0] - marks[0][0]) / steps, (marks[steps][1] - marks[0][1]) / steps


def against_inspect(arguments: argparse.Namespace) -> None:
    script = [arguments.python, Path(__file__).with_name("model_step_inspect.py"), "2000", json.dumps([THOUGHT, DAY])]
    ours = []
    theirs = []
    for _ in range(arguments.rounds):
        ours.append(in_process(2000)[0])
        theirs.append(float(subprocess.run(script, check=True, stdout=subprocess.PIPE).stdout.split()[-1]))
    report("a stored step", ours, "a step of Inspect AI", theirs)


def growth(arguments: argparse.Namespace) -> None:
    rounds = [(in_process(2000), in_process(20_000)) for _ in range(arguments.rounds)]
    report("a step of 20,000", [long[0] for _, long in rounds], "a step of 2,000", [short[0] for short, _ in rounds])
    print(f"Peak memory grew by {rounds[0][1][1]:.2f} kB a step in the first run of 20,000.")


def prefix(_: argparse.Namespace) -> None:
    for label, settings in [("default", {}), ("a sliding window", {"agent.keep_after_cut": 1})]:
        print(f"{label}: {repeated_share(settings):.1%} of the input repeats the start of the prompt before.")


def repeated_share(settings: dict[str, Any]) -> float:
    """Of the characters of the requests, over 2,000 steps."""
    last = [""]
    totals = [0, 0]

    def hook(step: int, _: Client, prompt: Prompt) -> Reply:
        request = request_for(prompt, ModelSettings(model=MODEL))
        parts = [json.dumps(part) for part in (request["tools"], *request["messages"])]
        same = itertools.takewhile(lambda pair: pair[0] == pair[1], zip(parts, last, strict=False))
        totals[:] = totals[0] + sum(len(part) for part, _ in same), totals[1] + sum(map(len, parts))
        last[:] = parts
        return fake_reply(step)

    play(2000, hook, **settings)
    return totals[0] / totals[1]


def report(name: str, ours: list[float], reference: str, theirs: list[float]) -> None:
    for label, rounds in [(name, ours), (reference, theirs)]:
        print(f"{label}: {min(rounds) * 1000:.2f} ms (rounds: {', '.join(f'{one * 1000:.2f}' for one in rounds)})")
    print(f"Ratio: {min(ours) / min(theirs):.3f}")


if __name__ == "__main__":
    measures = {"litellm": against_litellm, "inspect": against_inspect, "growth": growth, "prefix": prefix}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--python", default=sys.executable, help="An interpreter that has Inspect AI.")
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    measures[given.measure](given)
