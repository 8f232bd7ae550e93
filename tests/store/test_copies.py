"""A copy of a store's own file, without the -wal file beside it."""

import sqlite3
import subprocess
from contextlib import closing, suppress
from itertools import count

import pytest

import vendsim
from tests.store.test_leases import ROW, planned
from tests.support.night import query, statuses, until
from vendsim.store import checkpoints, leases

DB = "results/vendsim.db"
_numbers = count()


def copied():
    """By another process: if this one closed the file, the system would drop SQLite's locks on it."""
    name = f"copy{next(_numbers)}.db"
    subprocess.run(["cp", DB, name], check=True)
    return name


def rows_in_a_copy(table):
    # A copy that is taken during a checkpoint can be damaged.
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(copied())) as connection:
        return connection.execute(f"SELECT COUNT(*) FROM {table}").fetchone()[0]


def test_the_file_catches_up_while_a_batch_waits_for_its_model(monkeypatch):
    monkeypatch.setattr(checkpoints, "SECONDS_BETWEEN_CHECKPOINTS", 0.05)
    with leases.holding(planned(DB), 1) as journal:
        assert rows_in_a_copy("runs") == 1
        journal.save_now(ROW)
        until(lambda: rows_in_a_copy("email_reads") == 1, seconds=20)


def test_the_file_catches_up_once_a_long_read_ends(monkeypatch):
    monkeypatch.setattr(checkpoints, "SECONDS_BETWEEN_CHECKPOINTS", 0.05)
    store = planned(DB)
    with leases.holding(store, 1) as journal:
        with store.snapshot() as frozen:
            frozen.table("SELECT * FROM runs")
            journal.save_now(ROW)
            assert not checkpoints.Checkpoints(store._backend._path).make()
        until(lambda: rows_in_a_copy("email_reads") == 1, seconds=20)


def test_the_file_is_whole_after_each_command_though_a_notebook_has_it_open(cli):
    notebook = vendsim.run(agent="idle", days=14)
    assert statuses(copied()) == ["finished"]
    assert cli("hindsight", 1).status == 0
    assert query(copied(), "SELECT COUNT(*) FROM v_hindsight") == [(2,)]
    assert len(notebook.runs) == 1


def test_a_copy_made_as_the_docs_say_gets_its_log_back_when_a_batch_uses_it(sql):
    planned(DB)
    sql("VACUUM INTO 'copy.db'")
    vendsim.run(agent="idle", days=2, db="copy.db")
    assert sql("PRAGMA journal_mode", db="copy.db") == [("wal",)]


@pytest.mark.real
def test_after_a_kill_any_command_makes_the_file_whole(held_night):
    command = held_night.start(*held_night.run)
    held_night.held(1)
    command.kill()
    command.wait()
    assert held_night.start("runs").wait() == 0
    assert query(copied(), "SELECT status, days FROM v_runs") == [("paused", 2)]
