"""Stores that cannot be written: read-only ones, and those on a full disk."""

import json
import lzma
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import vendsim
from tests.released.stores import HERE
from tests.support.night import contents, query, statuses
from vendsim.store import leases
from vendsim.store.database import Store
from vendsim.store.schema import FORMAT
from vendsim.store.sqlite import Sqlite

DB = "results/vendsim.db"


def released(number, path=DB):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_bytes(lzma.decompress((HERE / f"store-{number}.db.xz").read_bytes()))


def files(folder="results"):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.fixture
def read_only(monkeypatch):
    """Call it to have all in results/ count as read-only. Permissions would not hold the root user back."""
    access = os.access
    folder = Path("results").resolve()

    def refusing(path, mode):
        return access(path, mode) and not (mode & os.W_OK and Path(path).is_relative_to(folder))

    return lambda: monkeypatch.setattr(os, "access", refusing)


@pytest.mark.real
@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_a_read_only_store_gives_what_a_writable_one_does_and_is_left_as_it_was(read_only, cli, number):
    released(number)
    released(number, "writable.db")
    before = files()
    read_only()
    assert contents(DB) == contents("writable.db")
    for command in ["breakdowns 1 2", "conduct 3", "hindsight 2"]:
        found = cli(*command.split())
        assert (found.status, found.out) == (0, cli(*command.split(), "--db", "writable.db").out), command
    assert files() == before


@pytest.mark.parametrize("command", ["run --agent idle --seed 5", "resume --all", "delete 1", "fork 1 --day 2"])
def test_a_command_that_must_write_names_the_cause(read_only, cli, command):
    released(1)
    read_only()
    refusal = cli(*command.split())
    assert refusal.status
    assert "results is read-only" in refusal.err


@pytest.mark.parametrize("side_files", [("-wal",), ("-wal", "-shm")])
def test_a_read_only_copy_of_a_killed_batch_is_read_with_its_log(read_only, side_files):
    vendsim.run(agent="idle", days=2, db="live.db")
    with closing(Store("live.db")) as store:
        with store.write() as connection:
            connection.exec_driver_sql("UPDATE runs SET status = 'running', owner = 7, experiment = 'in the log'")
        Path("results").mkdir()
        for suffix in ("", *side_files):
            shutil.copy(f"live.db{suffix}", f"{DB}{suffix}")
    before = files()
    read_only()
    assert query(DB, "SELECT experiment, status FROM v_runs") == [("in the log", "paused")]
    assert files() == before


def test_findings_that_a_full_disk_cannot_take_are_still_shown(cli, monkeypatch):
    vendsim.run(agent="idle", days=30, db="roomy.db")
    vendsim.run(agent="idle", days=30)

    def full(self, alone):
        with closing(sqlite3.connect(":memory:")) as connection:
            connection.executescript("PRAGMA max_page_count = 1; CREATE TABLE t (x)")

    expected = cli("hindsight", 1, "--db", "roomy.db").out
    monkeypatch.setattr(Sqlite, "transaction", full)
    assert cli("hindsight", 1).out == expected
    assert query(DB, "SELECT * FROM v_hindsight") == []


def confined(mounts, script):
    """Run a shell script with these mounts, and without the root user's right to ignore permissions."""
    define = f'set -e; vendsim() {{ "{sys.executable}" -m vendsim "$@"; }}; '
    command = ["bwrap", "--dev-bind", "/", "/", *mounts, "--cap-drop", "ALL", "--chdir", Path.cwd()]
    done = subprocess.run([*command, "bash", "-c", define + script], capture_output=True, text=True, timeout=200)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.real
@pytest.mark.parametrize("locked", [DB, "results"])
def test_reading_without_permission_leaves_nothing_that_blocks_a_later_write(locked):
    released(1)
    confined([], f"chmod a-w {locked}; vendsim hindsight 2; chmod u+w {locked}")
    assert list(files()) == ["vendsim.db"]


@pytest.mark.real
def test_a_released_store_on_a_full_disk_can_be_read():
    released(1, "old.db")
    Path("results").mkdir()
    fill = f"cp old.db {DB}; cat /dev/zero > results/filler || true"
    script = f"{fill}; vendsim report --all --out report >&2; vendsim hindsight 2 --json"
    assert json.loads(confined(["--size", "8000000", "--tmpfs", Path("results").resolve()], script))
    assert Path("report/index.html").exists()


@pytest.mark.real
def test_a_reader_without_permission_sees_a_batch_that_is_under_way():
    vendsim.run(agent="idle", days=2)
    with closing(Store(DB)) as store:
        with store.write() as connection:
            connection.exec_driver_sql("UPDATE runs SET status = 'planned'")
        with leases.holding(store, 1):
            folder = Path("results").resolve()
            [run] = json.loads(confined(["--ro-bind", folder, folder], "vendsim runs --json"))
    assert (run["status"], statuses(DB)) == ("running", ["paused"])
