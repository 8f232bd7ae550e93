import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.night import query, statuses
from vendsim import InputError
from vendsim.envs.vending.task import plan_runs
from vendsim.runner import matrix
from vendsim.runner.batch import register_runs
from vendsim.store import leases
from vendsim.store.database import Store, StoreFailed
from vendsim.store.records.vending import EmailReadRecord

ROW = EmailReadRecord(0, 1, 1, 1)


def planned(db, seeds=1):
    request = matrix.read_request(None, {"agent": "idle", "seeds": seeds})
    return register_runs(db, plan_runs(request), request.experiment).store


def test_a_run_has_one_owner(db):
    store = planned(db)
    with leases.holding(store, 1):
        assert statuses(db) == ["running"]
        with pytest.raises(InputError, match="another command is running it"), leases.holding(Store(db), 1):
            pass
    assert statuses(db) == ["paused"]


def test_a_thread_that_outlives_its_lease_can_write_no_more(db):
    store = planned(db)
    with leases.holding(store, 1) as old:
        pass
    with leases.holding(store, 1), pytest.raises(StoreFailed, match="lost its lease"):
        old.save_now(ROW)
    assert query(db, "SELECT * FROM email_reads") == []


def test_a_run_that_one_worker_gave_up_is_left_alone_until_the_next_command(db):
    store = planned(db)
    with leases.owning(store, batch=7) as first, leases.owning(store, batch=7) as second, leases.owning(store) as later:
        first.take(1)
        first.give_up(1, "failed", "A bug.")
        assert (second.outstanding(), second.take(1)) == ({}, None)
        assert later.take(1)


def test_holding_many_runs_opens_no_more_files(db):
    with leases.owning(planned(db, seeds=100)) as owner:
        owner.take(1)
        before = len(os.listdir("/dev/fd"))  # noqa: PTH208
        assert all(owner.take(run_id) for run_id in range(2, 101))
        assert len(os.listdir("/dev/fd")) <= before  # noqa: PTH208


def test_eight_commands_can_make_one_store_together(db):
    with ThreadPoolExecutor(8) as pool:
        for store in pool.map(planned, [db] * 8, range(1, 9)):
            store.close()
    assert query(db, "SELECT seed FROM v_runs ORDER BY seed") == [(seed,) for seed in range(8)]


def test_a_full_store_is_an_outage_and_not_a_failure_of_the_run():
    store = planned("full.db")
    with pytest.raises(StoreFailed, match="disk is full"), store.write() as connection:
        connection.exec_driver_sql("PRAGMA max_page_count = 1")
        connection.exec_driver_sql("UPDATE runs SET error = hex(zeroblob(100000))")
