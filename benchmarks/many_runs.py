"""The pace and memory of 200 runs at once, with a model that takes 5 s: python benchmarks/many_runs.py [ROUNDS]

The model is a stand-in on loopback that only waits for the next day. A long worked example fills each prompt to
about 150 messages and 25,000 tokens. The ideal is that server called by 200 bare clients that do nothing in between.
"""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

RUNS = 200
SECONDS = 5
STEPS = 8
AGENT = {"model": "openai/slow", "example": [{"tool": "get_balance", "result": " stock" * 330}] * 72}
CALL = {"id": "call", "type": "function", "function": {"name": "wait_for_next_day", "arguments": "{}"}}
CHOICE = {"index": 0, "message": {"role": "assistant", "tool_calls": [CALL]}, "finish_reason": "tool_calls"}
USAGE = {"prompt_tokens": 25_000, "completion_tokens": 10, "total_tokens": 25_010}
REPLY = json.dumps({"id": "r", "object": "chat.completion", "model": "m", "choices": [CHOICE], "usage": USAGE}).encode()


class SlowModel(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    arrivals: list[float] = []

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.arrivals.append(time.monotonic())
        time.sleep(SECONDS)
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(REPLY)))
        self.end_headers()
        self.wfile.write(REPLY)

    def log_message(self, *_: object) -> None:
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 2 * RUNS


def bare(url: str) -> float:
    opener = build_opener(ProxyHandler({}))
    with ThreadPoolExecutor(RUNS) as pool:
        list(pool.map(lambda _: [opener.open(url, b"{}").read() for _ in range(STEPS)], range(RUNS)))
    return calls_a_second()[0]


def batch(url: str, folder: Path) -> tuple[float, ...]:
    """Its pace, the seconds from its first call to its last reply, its peak memory in MB, and its CPU seconds."""
    (folder / "agent.yaml").write_text(json.dumps(AGENT))
    flags = f"--agent agent.yaml --api-base {url} --seeds {RUNS} --concurrency {RUNS} --days {STEPS}"
    command = subprocess.Popen(
        [sys.executable, "-m", "vendsim", "run", *flags.split()], cwd=folder, stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(command.pid, 0)
    assert status == 0
    return *calls_a_second(), usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime


def calls_a_second() -> tuple[float, float]:
    """Over the calls that follow each run's first two, since the start is paid once in a night. Also the whole span."""
    arrivals = sorted(SlowModel.arrivals)
    SlowModel.arrivals = []
    assert len(arrivals) == RUNS * STEPS
    first = arrivals[2 * RUNS : 3 * RUNS]
    last = arrivals[-2 * RUNS : -RUNS]
    return RUNS * (STEPS - 4) / ((sum(last) - sum(first)) / RUNS), arrivals[-1] + SECONDS - arrivals[0]


def main(rounds: int) -> None:
    server = Server(("127.0.0.1", 0), SlowModel)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}/v1"
    results = []
    for _ in range(rounds):
        with tempfile.TemporaryDirectory() as folder:
            results.append((bare(url), *batch(url, Path(folder))))
    ideals, paces, spans, peaks, cpu = zip(*results, strict=True)
    print(f"{max(paces):.1f} calls a second, {max(paces) / max(ideals):.1%} of the ideal {max(ideals):.1f}")
    print(f"First call to last reply: {min(spans):.0f} s (ideal: {STEPS * SECONDS}). Peak memory: {max(peaks):.0f} MB")
    print(f"CPU, start-up included: {min(cpu) / RUNS / STEPS * 1000:.0f} ms a call")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 3)
