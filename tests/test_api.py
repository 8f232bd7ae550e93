import pytest

import vendsim
from vendsim.store.views import ALL_VIEWS


def test_every_view_is_a_dataframe_of_the_chosen_runs(play):
    results = play(days=2, seeds=2).where("seed=1")
    frames = {view: results.view(view) for view in ALL_VIEWS}
    assert all(set(frame.run_id) <= {2} for frame in frames.values() if "run_id" in frame)
    assert list(results.view("model_calls").step) == [1, 2]
    with pytest.raises(vendsim.InputError, match="Did you mean v_probes"):
        results.view("probe")


@pytest.mark.parametrize("query", ["DELETE FROM days", "DROP VIEW v_days", "SELECT nothing FROM v_days"])
def test_sql_reads_and_never_writes(query):
    results = vendsim.run(agent="idle", days=2)
    with pytest.raises(vendsim.InputError):
        results.sql(query)
    assert list(results.sql("SELECT day FROM v_days WHERE agent = :name", name="idle").day) == [1, 2]


def test_forks_are_marked_and_can_be_left_out(play):
    forks = play(days=3).fork(1, day=2, memory="kv", repeats=2)
    assert list(forks.compare("fork").planned) == [2, 2]
    assert sorted(vendsim.load().runs.fork.dropna()) == ["control", "control", "memory kv", "memory kv"]
    assert len(vendsim.load(forks=False).runs) == vendsim.load().compare().planned.sum() == 1
    with pytest.raises(vendsim.InputError, match="seeds is not a setting of a fork"):
        forks.fork(1, day=2, seeds=3)


def test_a_study_is_compared_queried_and_forecast_on_each_kind_of_store(db, provider):
    study = {"model": "openai/gpt-5-mini", "api_base": provider.url, "set": {"scenario.daily_fee": [2, 5]}, "db": db}
    results = vendsim.run(**study, days=1)
    assert list(results.compare("daily_fee")["mean"]) == [498, 495]
    assert results.sql("SELECT COUNT(*) AS calls FROM v_model_calls WHERE step = :step", step=1).calls[0] == 2
    assert list(vendsim.forecast(**study, days=3).calls) == [3, 3]
