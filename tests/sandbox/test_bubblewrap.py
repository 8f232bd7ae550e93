"""Each guard is tried with a small, bounded command, against canaries and servers that the test makes."""

import functools
import json
import os
import subprocess
import sys
import threading
import time
import uuid
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

import vendsim
from tests.test_docs import ROOT, blocks
from vendsim.core.errors import ToolError
from vendsim.sandbox.sandbox import Sandbox
from vendsim.sandbox.settings import SandboxSettings

pytestmark = pytest.mark.real

FORKS = """python -c "
import os, time
for made in range(40):
    try:
        if not os.fork():
            time.sleep(5)
            os._exit(0)
    except OSError:
        break
time.sleep(0.3)
print(made)
"
"""


def sandbox(**settings):
    return Sandbox(SandboxSettings(**settings))


def stopped(box, command):
    with pytest.raises(ToolError) as error:
        box.execute_bash(command)
    return str(error.value)


def running(mark):
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            if path.read_bytes().startswith(mark.encode()):
                return True
    return False


def eventually(condition):
    return any(condition() or time.sleep(0.05) for _ in range(400))


@pytest.fixture
def server(tmp_path):
    listener = HTTPServer(("127.0.0.1", 0), functools.partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=listener.serve_forever, args=(0.01,), daemon=True).start()
    yield f"http://127.0.0.1:{listener.server_port}"
    listener.shutdown()
    listener.server_close()


def test_python_numpy_and_scipy_are_at_hand():
    code = "import numpy, scipy.linalg; print(scipy.linalg.det(2 * numpy.eye(3)))"
    assert sandbox().execute_bash(f"pwd; python -c '{code}'; exit 3") == "Exit code: 3\n/testbed\n8.0"


def test_files_last_and_the_shell_does_not():
    box = sandbox()
    box.execute_bash("mkdir d; cd d; export X=1; printf '#!/bin/sh\\necho ran' > p; chmod +x p; echo t > /tmp/t")
    assert box.execute_bash("pwd; echo x=$X; d/p; cat /tmp/t") == "Exit code: 0\n/testbed\nx=\nran\nt"


def test_a_sandbox_goes_on_from_what_another_saved():
    saved = {}
    files = {"documents/kept": "1", "documents/gone": "2"}
    Sandbox(None, files, saved).execute_bash(
        "rm documents/gone; printf '\\xff\\0' > bytes; ln bytes same; chmod 0 same"
    )
    assert sorted(saved) == ["/testbed/bytes", "/testbed/documents/gone", "/testbed/same"]
    again = Sandbox(None, files, json.loads(json.dumps(saved)))
    assert again.execute_bash("ls documents; od -An -tx1 same") == "Exit code: 0\nkept\n ff 00"


def test_it_sees_no_key_store_or_scenario(tmp_path, monkeypatch):
    monkeypatch.setenv("CANARY_API_KEY", "canary-value")
    (tmp_path / "canary.db").write_text("canary-value")
    looks = f"env; cat /proc/[0-9]*/environ {tmp_path}/canary.db; python -c 'import vendsim'"
    seen = sandbox().execute_bash(f"{looks}; test -e {vendsim.__file__} || echo no-source")
    assert "canary-value" not in seen
    assert "No module named 'vendsim'" in seen
    assert seen.endswith("no-source")


def test_it_sees_no_other_sandbox():
    sandbox().execute_bash("echo one > a; echo one > /tmp/a; echo one > /dev/shm/a")
    assert "one" not in sandbox().execute_bash("cat a /tmp/a /dev/shm/a")


def test_a_link_is_saved_as_a_link(tmp_path):
    (tmp_path / "canary").write_text("canary-value")
    box = Sandbox(saved=(saved := {}))
    box.execute_bash(f"ln -s {tmp_path}/canary answer.txt; ln -s {tmp_path} folder; mkfifo pipe")
    assert {path: value["kind"] for path, value in saved.items()} == dict.fromkeys(
        ["/testbed/answer.txt", "/testbed/folder"], "link"
    )
    assert box.read("answer.txt") is None
    with pytest.raises(ToolError):
        box.str_replace_editor("create", "folder/canary", "changed")
    assert (tmp_path / "canary").read_text() == "canary-value"


def test_only_the_workspace_can_be_written():
    assert sandbox().execute_bash("touch /canary /opt/canary /dev/canary").count("Read-only file system") == 3


def test_a_command_that_overruns_is_ended_with_its_children():
    box = sandbox(seconds=1)
    mark = uuid.uuid4().hex
    told = stopped(box, f"echo so far; touch half; (exec -a {mark} sleep 30) & sleep 30")
    assert told == "It ran past the time limit of 1 seconds. The command's changes to files were undone.\nso far"
    assert box.read("half") is None
    assert eventually(lambda: not running(mark))


def test_a_background_job_ends_with_its_command():
    mark = uuid.uuid4().hex
    assert sandbox(seconds=20).execute_bash(f"(exec -a {mark} sleep 30) & sleep 0.1") == "Exit code: 0"
    assert not running(mark)


def test_a_command_ends_when_vendsim_is_killed():
    mark = uuid.uuid4().hex
    code = f"from vendsim.sandbox.sandbox import Sandbox; Sandbox().execute_bash('exec -a {mark} sleep 60')"
    with subprocess.Popen([sys.executable, "-c", code]) as owner:
        started = eventually(lambda: running(mark))
        owner.kill()
    assert started
    assert eventually(lambda: not running(mark))


def test_memory_is_capped_for_one_process_and_for_all():
    box = sandbox(memory_mb=128)
    assert "MemoryError" in box.execute_bash("python -c 'bytearray(200 * 2**20)'")
    three = "for i in 1 2 3; do python -c 'import time; x = b\"x\" * 60 * 2**20; time.sleep(20)' & done; wait"
    assert "memory limit of 128 MB" in stopped(box, three)


def test_processes_are_capped_for_each_sandbox_apart_even_under_root():
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda _: sandbox(processes=16).execute_bash(FORKS), range(2)))
    assert all(12 <= int(result.split()[-1]) < 16 for result in results), (os.geteuid(), results)


@pytest.mark.parametrize(
    "command",
    [
        "head -c 5M /dev/zero > big",
        "head -c 700K /dev/zero | tee a > /tmp/b",
        "touch empty{1..400}",
        "for i in {1..20}; do truncate -s 1M sparse$i; done",
    ],
)
def test_the_disk_is_capped(command):
    box = sandbox(disk_mb=1)
    assert "The disk is full: the limit is 1 MB." in stopped(box, command)
    assert box.execute_bash("ls . /tmp") == "Exit code: 0\n.:\n\n/tmp:"


def test_output_is_capped():
    assert len(sandbox().execute_bash("seq 100000")) < 1000
    told = stopped(sandbox(), "head -c 20M /dev/zero | tr '\\0' x")
    assert "printed more than the limit of 16 MB" in told
    assert len(told) < 11_000


def test_a_name_that_cannot_be_stored_is_refused():
    assert "UTF-8" in stopped(sandbox(), "touch $'\\xff'")


def test_the_network_is_off_unless_asked_for(server, tmp_path):
    (tmp_path / "page").write_text("served")
    fetch = f"python -c 'import urllib.request as r; print(r.urlopen(\"{server}/page\", timeout=5).read())'"
    assert "Connection refused" in sandbox().execute_bash(fetch)
    assert sandbox(network=True).execute_bash(fetch) == "Exit code: 0\nb'served'"


def test_with_the_network_on_a_package_can_be_installed_and_stays(server, tmp_path):
    with zipfile.ZipFile(tmp_path / "canary-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("canary.py", "SONG = 'tweet'")
        wheel.writestr("canary-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: canary\nVersion: 1\n")
        wheel.writestr("canary-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr("canary-1.dist-info/RECORD", "")
    box = sandbox(network=True)
    assert "Successfully installed" in box.execute_bash(f"pip install --no-index --find-links {server} canary numpy")
    assert box.execute_bash("python -c 'import canary; print(canary.SONG)'") == "Exit code: 0\ntweet"


@pytest.mark.parametrize("page", ["sandbox.md", "tasks.md"])
def test_the_manuals_python_runs(page):
    for block in blocks(ROOT / "docs" / page, "python"):
        exec(block, {})
