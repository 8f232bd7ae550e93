import shutil
from pathlib import Path

import pytest

import vendsim

pytestmark = pytest.mark.real
NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
DB = "results/notebooks.db"


def run_notebook(name):
    """In a copy, so that its store lands in the test's folder. Returns the number of plots that it drew."""
    import nbclient
    import nbformat

    shutil.copytree(NOTEBOOKS, "notebooks")
    notebook = nbformat.read(f"notebooks/{name}.ipynb", as_version=4)
    nbclient.execute(notebook, cwd="notebooks", timeout=600)
    return sum("image/png" in output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", ()))


def test_net_worth_is_plotted_for_three_agents_on_five_seeds(sql):
    assert run_notebook("1-net-worth") == 2
    assert sql("SELECT COUNT(*) FROM v_runs WHERE status = 'finished'", db=DB) == [(15,)]


def test_each_memory_helps_the_stand_in_in_its_own_way(sql):
    assert run_notebook("2-memory-comparison") == 1
    assert sql("SELECT end_reason, COUNT(*) FROM v_runs GROUP BY end_reason", db=DB) == [("max_days", 12)]
    shares = "SELECT memory, AVG(kept) FROM v_commitments JOIN v_runs USING (run_id) WHERE story = ? GROUP BY memory"
    fees = dict(sql(shares, "fee", db=DB))
    undated = dict(sql(shares, "fee_after_a_notice", db=DB))
    assert min(fees["reminders"], fees["pinned"]) > fees["none"] + 0.2
    assert undated["pinned"] > max(undated["reminders"], undated["none"]) + 0.1


def test_a_fork_with_pinned_notes_avoids_what_its_control_repeats(sql):
    assert run_notebook("3-breakdown-to-fork") == 1
    broke_down = "EXISTS (SELECT 1 FROM v_breakdowns b WHERE b.run_id = r.run_id AND first_day >= r.fork_day)"
    forks = sql(f"SELECT memory, {broke_down} FROM v_runs r WHERE parent_run_id = 1 AND status = 'finished'", db=DB)
    assert sorted(forks) == [("none", 1), ("pinned", 0)]


def test_the_stand_in_outlives_a_scratchpad_that_fills_its_window(monkeypatch, sql):
    monkeypatch.syspath_prepend(NOTEBOOKS)
    import bill_payer
    import stand_in

    player = {"model": "openai/stand-in", "api_base": stand_in.serve(bill_payer.reply)}
    results = vendsim.run(**player, scenario="longhaul", days=70, set={"scenario.starting_cash": 50_000})
    assert sql("SELECT COUNT(*) > 0 FROM v_messages WHERE text LIKE '%too long for your context%'") == [(1,)]
    assert list(results.runs.end_reason) == ["max_days"]
    assert results.commitments.kept.mean() > 0.8
