"""There is no Docker engine to test with, so a stand-in client records what it is asked and runs nothing."""

import json
import sys

import pytest

from vendsim.core.errors import InputError, Paused, ToolError
from vendsim.sandbox.archive import pack
from vendsim.sandbox.sandbox import Sandbox
from vendsim.sandbox.settings import SandboxSettings
from vendsim.sandbox.workspace import File

CLIENT = """#!{python} -IS
import json, pathlib, sys, time
here = pathlib.Path(__file__).parent
with open(here / "calls", "a") as calls:
    print(json.dumps(sys.argv[1:]), file=calls)
given = sys.stdin.buffer.read()
if sys.argv[1] == "image":
    sys.exit(1)
if sys.argv[1] == "run":
    if b"engine down" in given:
        sys.exit("Cannot connect")
    time.sleep(20 * (b"sleep" in given))
    sys.stdout.buffer.write(b"started\\n" + (here / "archive").read_bytes())
    print("printed", file=sys.stderr)
"""


@pytest.fixture
def nothing_installed(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("VENDSIM_SANDBOX")


@pytest.fixture
def docker(tmp_path, nothing_installed):
    (tmp_path / "docker").write_text(CLIENT.format(python=sys.executable))
    (tmp_path / "docker").chmod(0o755)
    (tmp_path / "archive").write_bytes(pack({"/testbed/made": File(b"by the command")}))
    return lambda: [json.loads(line) for line in (tmp_path / "calls").read_text().splitlines()]


def test_with_no_engine_nothing_is_run(nothing_installed, tmp_path):
    with pytest.raises(InputError, match=r"apt install bubblewrap.*Docker"):
        Sandbox().execute_bash(f"echo ran > {tmp_path}/ran")
    assert not (tmp_path / "ran").exists()


def test_a_run_that_needs_an_engine_is_refused_before_any_call(nothing_installed, cli, provider, tmp_path):
    ending = cli("run", "--agent", "sandbox", "--model", "openai/fake", "--api-base", provider.url)
    assert (ending.status, provider.requests) == (2, [])
    assert "There is no sandbox" in ending.err


def test_docker_is_asked_for_every_cap_and_given_nothing_of_the_host(docker, monkeypatch):
    monkeypatch.setenv("CANARY_API_KEY", "canary-value")
    sandbox = Sandbox(SandboxSettings(memory_mb=300, processes=20, disk_mb=3))
    assert sandbox.execute_bash("true") == "Exit code: 0\nprinted"
    assert sandbox.read("made") == "by the command"
    assert [call[0] for call in docker()] == ["version", "image", "build", "run", "run"]
    asked = docker()[-1]
    assert {"--network=none", "--memory=300m", "--memory-swap=300m", "--pids-limit=20", "--read-only"} <= set(asked)
    assert f"--tmpfs=/testbed:exec,size={4 * 2**20},uid=1000,gid=1000" in asked
    assert not [word for word in asked if word.startswith(("-v", "--volume", "--mount")) or "canary" in word.lower()]


def test_a_container_that_overruns_is_removed_by_its_name(docker):
    with pytest.raises(ToolError, match="time limit"):
        Sandbox(SandboxSettings(seconds=0.5)).execute_bash("sleep 20")
    run, removal = docker()[-2:]
    assert removal[:2] == ["rm", "--force"]
    assert f"--name={removal[2]}" in run


def test_an_engine_that_fails_pauses_the_run_and_blames_no_model(docker):
    with pytest.raises(Paused, match="Cannot connect"):
        Sandbox().execute_bash("engine down")
