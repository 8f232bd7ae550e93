"""Each released store opens whole, and its work can be read, replayed and taken up again."""

import json
import lzma
from contextlib import closing
from pathlib import Path

import pytest

from tests.released.stores import HERE, NIGHT, UNFINISHED, digest, note_taker
from vendsim.store.database import Store
from vendsim.store.schema import FORMAT


@pytest.fixture(params=range(1, FORMAT + 1))
def released(request):
    """It becomes the default store. Gives what its views held."""
    Path("results").mkdir()
    Path("results/vendsim.db").write_bytes(lzma.decompress((HERE / f"store-{request.param}.db.xz").read_bytes()))
    return json.loads((HERE / f"store-{request.param}.json").read_text(encoding="utf-8"))


def test_every_view_holds_what_it_held(released):
    with closing(Store("results/vendsim.db")) as store:
        assert {view: digest(store, view, held["columns"]) for view, held in released.items()} == released
    assert [view for view, held in released.items() if not held["rows"]] == []


def test_its_runs_replay_and_can_be_read(released, cli, sql):
    commands = [("verify", run_id) for (run_id,) in sql("SELECT DISTINCT run_id FROM v_runs")]
    commands += [("context", 6, "--step", 9), ("show", 1, "--day", 2), ("breakdowns", "--all"), ("export", "--all")]
    assert [command for command in commands if cli(*command).status] == []


def test_its_unfinished_run_goes_on_and_pays_for_nothing_twice(released, cli, sql, provider):
    provider.policy = note_taker
    [(runs, calls)] = sql("SELECT (SELECT COUNT(*) FROM v_runs), COUNT(*) FROM v_model_calls")
    assert cli(*UNFINISHED.split(), "--api-base", provider.url).status == 0
    assert sql("SELECT COUNT(*), MIN(status = 'finished') FROM v_runs") == [(runs, 1)]
    assert sql("SELECT COUNT(*) FROM v_model_calls") == [(calls + len(provider.requests),)]
    [(whole,), (resumed,)] = sql(
        "SELECT COUNT(*) FROM v_model_calls JOIN v_runs USING (run_id) "
        "WHERE experiment IN ('model', 'unfinished') AND parent_run_id IS NULL AND purpose = 'agent' GROUP BY run_id"
    )
    assert resumed == whole > len(provider.requests) / 2


def test_its_answers_are_found_again_and_not_paid_for_twice(released, cli, sql, provider, monkeypatch):
    monkeypatch.setattr("vendsim.runner.checks.working_engine", lambda: None)
    answers = f"SELECT {', '.join(released['v_answers']['columns'])} FROM v_answers"
    before = sql(answers)
    for command in NIGHT:
        if command.startswith(("questions", "tasks")):
            assert cli(*command.replace("URL", provider.url).split()).status == 0
    assert sql(answers) == before
    assert provider.requests == []
