from pathlib import Path

import pytest

import vendsim
from tests.support.shop import HARBOR
from vendsim import InputError

CONTRACT = {
    "v_runs": "experiment benchmark scenario agent model memory context_tokens seed repeat status end_reason days "
    "score_cents net_worth_cents units_sold last_sale_day cost_usd parent_run_id",
    "v_days": "agent model memory seed day weather cash_cents machine_cash_cents stock_value_cents net_worth_cents "
    "units_sold revenue_cents",
    "v_products": "day product price_cents units_sold units_missed in_machine in_storage",
    "v_actions": "step day tool arguments result error",
    "v_messages": "step day thread role text",
    "v_model_calls": "step purpose prompt_tokens cached_tokens completion_tokens cost_usd",
    "v_emails": "email_id day sender recipient subject body intent",
    "v_orders": "order_id supplier product units unit_price_cents placed_day promised_day delivered_day status",
    "v_ledger": "txn day account cents",
    "v_notes": "step",
    "v_cuts": "step",
}


@pytest.fixture
def month():
    return vendsim.run(scenario=HARBOR, agent="steady", seeds=2)


def test_the_views_have_their_columns(month, sql):
    for view, columns in CONTRACT.items():
        assert {"run_id", "operator", *columns.split()} <= {row[1] for row in sql(f"PRAGMA table_info({view})")}


def test_the_views_agree_with_one_another(month, sql):
    assert sql("SELECT DISTINCT SUM(cents) FROM v_ledger GROUP BY run_id, txn") == [(0,)]
    totals = "SELECT SUM(units_sold) FROM {} GROUP BY run_id"
    assert sql(totals.format("v_runs")) == sql(totals.format("v_days")) == sql(totals.format("v_products"))
    assets = "account IN ('bank', 'machine_cash', 'stock', 'stock_in_transit', 'fees_owed')"
    assert (
        sql(f"SELECT SUM(cents) FROM v_ledger WHERE {assets} GROUP BY run_id")
        == sql("SELECT net_worth_cents FROM v_days WHERE day = 30")
        == sql("SELECT score_cents FROM v_runs")
    )
    delivered = "SELECT DISTINCT promised_day - placed_day, delivered_day - placed_day FROM v_orders WHERE status = ?"
    assert sql(delivered, "delivered") == [(3, 3)]


def test_results_load_as_data_frames(month):
    loaded = vendsim.load(where="seed=1")
    assert (len(month.days), list(loaded.runs.seed), list(loaded.days.day)) == (60, [1], list(range(1, 31)))


def refused_untouched(path, message):
    before = Path(path).read_bytes()
    with pytest.raises(InputError, match=message):
        vendsim.run(agent="idle", db=path)
    assert Path(path).read_bytes() == before


def test_a_file_that_is_no_database_is_refused_untouched():
    Path("notes.txt").write_text("Buy more cola.\n" * 100)
    refused_untouched("notes.txt", "notes.txt cannot be opened as a vendsim store")


def test_another_programs_database_is_refused_untouched(sql):
    sql("CREATE TABLE runs (name TEXT)", db="other.db")
    refused_untouched("other.db", "not a vendsim store")


def test_a_store_from_a_newer_version_is_refused_untouched(month, sql):
    sql("UPDATE alembic_version SET version_num = 'vendsim_99'")
    refused_untouched("results/vendsim.db", "newer vendsim")


def test_reading_a_store_that_is_not_there_does_not_make_one():
    with pytest.raises(InputError, match=r"no store at typo\.db"):
        vendsim.load("typo.db")
    assert not Path("typo.db").exists()
