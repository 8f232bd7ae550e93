import lzma
from contextlib import closing
from pathlib import Path

import pytest

import vendsim
from tests.released.stores import HERE
from tests.support.night import contents, query
from tests.support.provider import call, says
from tests.support.shop import HARBOR
from vendsim.store import leases, portable
from vendsim.store.database import Store


def saying(words):
    return lambda request: says(call("wait_for_next_day"), text=words)


def files(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.mark.real
def test_a_released_store_is_merged_whole_and_left_untouched(cli, db):
    Path("old").mkdir()
    for path in ("old/store.db", "upgraded.db"):
        Path(path).write_bytes(lzma.decompress((HERE / "store-1.db.xz").read_bytes()))
    before = files("old")
    assert cli("merge", "old/store.db", "--db", db).status == 0
    assert "0 runs added" in cli("merge", "old/store.db", "--db", db).out
    assert files("old") == before
    assert contents(db) == contents("upgraded.db")
    assert cli("merge", db, "--db", "back.db").status == 0
    assert contents("back.db") == contents("upgraded.db")


def test_merged_runs_get_new_ids_keep_their_forks_and_are_not_run_again(cli, sql):
    vendsim.run(scenario=HARBOR, agent="idle", days=4, seeds=2)
    vendsim.run(scenario=HARBOR, agent="steady", days=4, seeds=2, db="theirs.db").fork(2, 3).fork(1, 2)
    cli("delete", 1, "--db", "theirs.db")
    assert "3 runs added" in cli("merge", "theirs.db").out
    assert "0 runs added" in cli("merge", "theirs.db").out
    lineage = "SELECT run_id, seed, parent_run_id FROM v_runs WHERE agent = 'steady'"
    assert sql(lineage) == [(3, 1, None), (4, 1, 3), (5, 0, -1)]
    vendsim.run(scenario=HARBOR, agent="steady", days=4, seed=1).fork(3, 3)
    assert len(sql(lineage)) == 3
    assert cli("verify").out.count("days checked") == 5


def test_an_interrupted_merge_leaves_whole_runs_and_can_be_repeated(cli, monkeypatch):
    vendsim.run(scenario=HARBOR, agent="steady", days=4, seeds=3, db="theirs.db")
    insert = portable._insert

    def interrupted(connection, batch, run_id):
        if (batch.table.name, run_id) == ("actions", 2):
            raise KeyboardInterrupt
        insert(connection, batch, run_id)

    with monkeypatch.context() as patch:
        patch.setattr(portable, "_insert", interrupted)
        assert cli("merge", "theirs.db").status == 130
    assert query("results/vendsim.db", "SELECT DISTINCT run_id FROM v_days") == [(1,)]
    assert "2 runs added, 1 already" in cli("merge", "theirs.db").out
    assert contents("results/vendsim.db") == contents("theirs.db")


def test_two_plays_of_one_seed_are_both_kept_however_often_the_stores_are_merged(cli, play):
    play(saying("Ours."), days=2, db="a.db")
    play(saying("Theirs."), days=2, repeats=2, db="b.db")
    assert "new repeat" in cli("merge", "b.db", "--db", "a.db").out
    for source, target in [("a.db", "b.db"), ("b.db", "a.db"), ("a.db", "b.db")]:
        cli("merge", source, "--db", target)
    said = "SELECT DISTINCT repeat, text FROM v_runs JOIN v_messages USING (run_id) WHERE role = 'assistant' ORDER BY 1"
    assert query("a.db", said) == [(0, "Ours."), (1, "Theirs."), (2, "Theirs.")]
    assert query("b.db", said) == [(0, "Theirs."), (1, "Theirs."), (2, "Ours.")]


@pytest.mark.real
def test_a_run_that_has_gone_further_takes_the_place_of_its_earlier_copy(cli, play, provider, sql):
    play(days=4, token_budget=1, db="theirs.db")
    assert "Unfinished: run 1" in cli("merge", "theirs.db").out
    cli("bundle", "--db", "theirs.db", "--out", "early.zip")
    play(days=4, db="theirs.db")
    with closing(Store("results/vendsim.db")) as store, leases.holding(store, 1):
        assert "up to date" not in cli("merge", "theirs.db").out
    assert "Brought up to date" in cli("merge", "theirs.db", "early.zip").out
    assert contents("results/vendsim.db") == contents("theirs.db")
    assert sql("SELECT status, days FROM v_runs") == [("finished", 4)]


@pytest.mark.real
def test_a_run_under_way_is_merged_as_paused_and_resumes_without_paying_again(cli, play, provider, sql):
    play(days=4, token_budget=1, db="theirs.db")
    with closing(Store("theirs.db")) as store, leases.holding(store, 1):
        cli("merge", "theirs.db")
    assert sql("SELECT status, owner, transport LIKE '%127.0.0.1%' FROM runs") == [("paused", None, 0)]
    assert cli("resume", "--api-base", provider.url).status == 0
    assert len(provider.requests) == 4


@pytest.mark.parametrize("source", ["missing.db", "notes.txt", "."])
def test_what_is_neither_a_bundle_nor_a_store_is_refused_by_name(cli, source):
    Path("notes.txt").write_text("Buy more cola.\n" * 100)
    refusal = cli("merge", source)
    assert (refusal.status, source in refusal.err, Path("results").exists()) == (2, True, False)
