import os
import socket
import subprocess
import time
import urllib.request
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture
def smallest_model():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    address = f"http://127.0.0.1:{port}/v1"
    server = subprocess.Popen(["scripts/serve-local-model", "135M", str(port)], cwd=ROOT, env=os.environ)
    try:
        while not answers(address):
            assert server.poll() is None
            time.sleep(0.5)
        yield address
    finally:
        server.terminate()
        server.wait()


def answers(address):
    try:
        return urllib.request.urlopen(f"{address}/models", timeout=5).status == 200
    except OSError:
        return False


@pytest.mark.real
def test_the_smallest_real_model_takes_a_few_steps(smallest_model, cli, sql):
    flags = ["--agent", "small", "--model", "openai/smollm2-135m", "--set", "scenario.max_messages=10"]
    assert cli("run", *flags, "--api-base", smallest_model).status == 0
    assert sql("SELECT COUNT(*), MIN(prompt_tokens) > 1000 FROM v_model_calls") == [(5, 1)]
    assert sql("SELECT COUNT(*) > 0 FROM v_actions WHERE error IS NULL") == [(1,)]
