import json
import os
import signal
import time
from collections import Counter
from pathlib import Path

import pytest

import vendsim
from tests.support.night import contents, query, statuses
from tests.support.postgres import PASSWORD
from tests.support.provider import WAIT, call, says
from tests.support.questions import record, write_questions
from tests.support.shop import HARBOR

pytestmark = pytest.mark.real


@pytest.fixture
def scheduler():
    from distributed import LocalCluster

    no_dashboard = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    local = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, scheduler_kwargs=no_dashboard, **local) as cluster:
        yield cluster.scheduler_address


def test_every_command_says_the_same_on_both_stores(cli, postgres, provider):
    note = says(call("write_scratchpad", text="100% \x00 \ud83d :name"), text="It's 100%.")
    provider.policy = lambda request: WAIT if len(request["messages"]) > 3 else note
    players = f"--agent steady --agent default --model openai/fake --api-base {provider.url}"
    commands = [
        f"run --scenario {HARBOR} {players} --seeds 2 --days 12",
        *("runs", "runs --where scripted=true", "show 1", "show 2 --day 1", "verify", "resume", "plot --out a.svg"),
        *("export --format jsonl", "context 2 --step 2", "fork 2 --day 3", "delete 3", "runs --all"),
    ]
    commands += [
        *("compare --all --by agent", "breakdowns --all", "search COLA --all", "search 100% --all", "hindsight 1"),
        *("losses --all", "losses 1", "compare --all --by agent --table losses"),
        *("report --all --out report", "arena --player steady --player idle --days 9 --name duel", "verify --all"),
        f"tasks {write_questions(record())} --model openai/fake --api-base {provider.url} --mode plain --name exam",
        *("export --all --format csv", "export --experiment exam --view v_answers"),
    ]
    for command in commands:
        on_file, on_server = (cli(*command.split(), "--db", db) for db in ("file.db", postgres))
        assert (on_server.status, on_server.out) == (0, on_file.out), command
        assert PASSWORD not in on_server.err
    assert json.loads(cli("runs", "--json", "--db", postgres).out)
    assert contents(postgres) == contents("file.db")


@pytest.mark.parametrize(
    "mistake",
    [
        lambda url: url,
        lambda url: url + "_missing",
        lambda url: url.replace(PASSWORD, PASSWORD * 2),
        lambda url: url.replace(PASSWORD, f"a@{PASSWORD}"),
        lambda url: url.replace(f":{PASSWORD}", "") + f"?password={PASSWORD}",
        lambda url: url.replace("@", ""),
    ],
)
def test_no_message_holds_the_password(cli, postgres, mistake):
    result = cli("runs", "--db", mistake(postgres))
    assert (result.status, "postgresql://" in result.err, PASSWORD in result.err) == (2, True, False)
    assert not list(Path().iterdir())


def test_sums_come_back_as_they_do_from_sqlite(postgres):
    vendsim.run(agent="idle", days=2, db=postgres)
    assert json.dumps(query(postgres, "SELECT SUM(day), AVG(day) FROM v_days")) == "[[3, 1.5]]"


def test_a_server_that_goes_down_pauses_the_batch(held_night, cli, postgres, postgres_server):
    command = held_night.start(*held_night.run, "--db", postgres)
    held_night.held(1)
    postgres_server.stop()
    try:
        held_night.release()
        errors = command.communicate(timeout=60)[1]
    finally:
        postgres_server.start()
    assert (command.returncode, "Traceback" in errors, PASSWORD in errors) == (1, False, False)
    assert statuses(postgres) == ["paused"]
    assert cli("resume", "--db", postgres).status == 0


def test_a_cluster_that_loses_a_worker_finishes_every_run_once(held_night, postgres, scheduler):
    command = held_night.start(
        *held_night.run, "--seeds", 6, "--concurrency", 4, "--db", postgres, "--scheduler", scheduler
    )
    workers = held_night.held(4)
    assert sorted(Counter(workers).values()) == [2, 2]
    os.kill(workers[0], signal.SIGKILL)
    held_night.release()
    assert "6/6" in command.communicate(timeout=90)[0]
    assert Counter(day for _, day, _ in held_night.acts()) == {1: 6, 2: 6, 3: 6 + 2, 4: 6, 5: 6}
    vendsim.run(agent="sleeper.py", days=5, seeds=6, db="threads.db")
    assert contents(postgres) == contents("threads.db")


def test_an_interrupted_command_pauses_its_runs_on_the_cluster(held_night, postgres, scheduler):
    command = held_night.start(*held_night.run, "--seeds", 2, "--db", postgres, "--scheduler", scheduler)
    held_night.held(2)
    command.terminate()
    assert command.wait(timeout=60) == 130
    assert statuses(postgres) == ["paused", "paused"]
    held_night.release()


@pytest.mark.parametrize("workers", [1, 2])
def test_a_server_that_ends_idle_sessions_lets_a_batch_run_on(held_night, postgres, workers):
    on_server(postgres, f"ALTER DATABASE {postgres.rpartition('/')[2]} SET idle_session_timeout = '300ms'")
    command = held_night.start(*held_night.run, "--seeds", 2, "--workers", workers, "--db", postgres)
    held_night.held(2)
    time.sleep(1)
    assert statuses(postgres) == ["running", "running"]
    held_night.release()
    assert command.wait(timeout=60) == 0


def test_a_command_whose_connections_are_cut_says_so(held_night, postgres):
    command = held_night.start(*held_night.run, "--seeds", 2, "--workers", 2, "--db", postgres)
    held_night.held(2)
    others = "datname = current_database() AND pid <> pg_backend_pid()"
    on_server(postgres, f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE {others}")
    errors = command.communicate(timeout=60)[1]
    assert (command.returncode, "lost its lock" in errors, "Traceback" in errors) == (1, True, False)


def test_a_database_that_cannot_hold_all_text_is_refused_untouched(cli, postgres):
    on_server(postgres, "CREATE DATABASE latin ENCODING LATIN1 LOCALE 'C' TEMPLATE template0")
    latin = f"{postgres.rpartition('/')[0]}/latin"
    refusal = cli("run", "--agent", "idle", "--db", latin)
    assert (refusal.status, "has the encoding LATIN1" in refusal.err, PASSWORD in refusal.err) == (2, True, False)
    assert "is empty" in cli("runs", "--db", latin).err


def on_server(address, statement):
    import psycopg

    with psycopg.connect(address, autocommit=True) as connection:
        connection.execute(statement)
