import os
import resource
import signal
import sqlite3
import threading
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

import vendsim
from tests.support.night import contents, query, statuses, until
from tests.support.provider import WAIT

pytestmark = pytest.mark.real

DB = "results/vendsim.db"
real = pytest.mark.real


def steps_taken_twice(night):
    return sorted(day for (_, day), count in Counter(act[:2] for act in night.acts()).items() if count > 1)


def state(process_id):
    status = Path(f"/proc/{process_id}/stat")
    return status.read_text().rpartition(")")[2].split()[0] if status.exists() else "Z"


def is_alive(process_id):
    return state(process_id) != "Z"


@pytest.mark.parametrize(
    ("ending", "workers"),
    [(signal.SIGTERM, 1), pytest.param(signal.SIGINT, 1, marks=real), pytest.param(signal.SIGINT, 2, marks=real)],
)
def test_a_signal_pauses_the_runs_though_their_agent_is_stuck(held_night, cli, sql, ending, workers):
    # A shell that starts the tests in the background has them ignore Ctrl-C.
    hearing = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    command = held_night.start(*held_night.run, "--seeds", 3, "--concurrency", 2, "--workers", workers, **hearing)
    held_night.held(2)
    command.send_signal(ending)
    assert "Traceback" not in command.communicate(timeout=60)[1]
    assert command.returncode == 130
    assert sql("SELECT status, days, score_cents FROM v_runs") == [("paused", 2, None)] * 2 + [("planned", 0, None)]
    held_night.release()
    assert cli("resume").status == 0
    assert steps_taken_twice(held_night) == [3, 3]
    assert not list(Path("results").glob("*lock*"))


def test_a_killed_run_shows_as_paused_and_goes_on_at_once(held_night, cli, db):
    command = held_night.start(*held_night.run, "--db", db)
    held_night.held(1)
    assert statuses(db) == ["running"]
    refusal = cli("delete", 1, "--db", db)
    assert (refusal.status, "is running" in refusal.err) == (2, True)
    command.kill()
    command.wait()
    until(lambda: statuses(db) == ["paused"], seconds=10)
    held_night.release()
    assert cli(*held_night.run, "--db", db).status == 0
    assert steps_taken_twice(held_night) == [3]


def test_a_second_command_takes_only_free_runs_and_waits_for_the_rest(held_night, db):
    tables = []

    def command():
        tables.append(list(vendsim.run(agent="sleeper.py", days=5, seeds=3, concurrency=2, db=db).runs.status))

    commands = [threading.Thread(target=command) for _ in range(2)]
    for thread in commands:
        thread.start()
    held_night.held(3)
    held_night.release()
    for thread in commands:
        thread.join()
    assert tables == [["finished"] * 3] * 2
    assert (len(held_night.acts()), steps_taken_twice(held_night)) == (15, [])


@real
def test_the_runs_of_a_killed_worker_are_finished_by_another(held_night):
    command = held_night.start(*held_night.run, "--seeds", 4, "--workers", 2)
    workers = held_night.held(4)
    assert sorted(Counter(workers).values()) == [2, 2]
    os.kill(workers[0], signal.SIGKILL)
    held_night.release()
    assert "4/4" in command.communicate(timeout=60)[0]
    assert steps_taken_twice(held_night) == [3, 3]
    vendsim.run(agent="sleeper.py", days=5, seeds=4, db="threads.db")
    assert contents(DB) == contents("threads.db")


@real
def test_workers_do_not_outlive_a_killed_command(held_night):
    command = held_night.start(*held_night.run, "--seeds", 2, "--workers", 2)
    workers = held_night.held(2)
    command.kill()
    until(lambda: not any(map(is_alive, workers)))
    assert statuses(DB) == ["paused", "paused"]


@real
def test_ctrl_z_suspends_the_workers_and_ctrl_c_then_stops_them_in_good_order(held_night):
    as_a_job = {"process_group": 0, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    command = held_night.start(*held_night.run, "--seeds", 2, "--workers", 2, **as_a_job)
    workers = held_night.held(2)
    os.killpg(command.pid, signal.SIGTSTP)
    until(lambda: set(map(state, workers)) == {"T"}, seconds=10)
    os.killpg(command.pid, signal.SIGCONT)
    until(lambda: "T" not in set(map(state, workers)), seconds=10)
    os.killpg(command.pid, signal.SIGINT)
    assert "Traceback" not in command.communicate(timeout=60)[1]
    assert (command.returncode, statuses(DB)) == (130, ["paused", "paused"])


@real
def test_a_full_disk_stops_the_paying_and_loses_only_the_calls_in_flight(held_night, provider, cli):
    run = ("run", "--model", "openai/fake", "--api-base", provider.url, "--days", 12, "--seeds", 4, "--concurrency", 2)

    def fill_the_disk(request):
        if len(provider.requests) == 9:
            resource.prlimit(command.pid, resource.RLIMIT_FSIZE, (1, 1))
        return WAIT

    provider.policy = fill_the_disk
    command = held_night.start(*run)
    errors = command.communicate(timeout=120)[1]
    assert (command.returncode, "is the disk full?" in errors, "Traceback" in errors) == (1, True, False)
    [(stored,)] = query(DB, "SELECT COUNT(*) FROM v_model_calls")
    lost = len(provider.requests) - stored
    assert 1 <= lost <= 2
    assert statuses(DB) == ["paused", "paused", "planned", "planned"]
    assert cli("resume").status == 0
    assert len(provider.requests) == 4 * 12 + lost


def test_an_open_reader_does_not_block_a_batch():
    vendsim.run(agent="idle", days=2)
    with closing(sqlite3.connect(DB, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        assert reader.execute("SELECT COUNT(*) FROM v_days").fetchall() == [(2,)]
        assert list(vendsim.run(agent="idle", days=2, seeds=3).runs.status) == ["finished"] * 3
        assert reader.execute("SELECT COUNT(*) FROM v_days").fetchall() == [(2,)]
