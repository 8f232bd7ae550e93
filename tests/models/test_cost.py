import pytest

from tests.support.provider import WAIT
from tests.support.shop import HARBOR
from tests.support.wires import ALL_WIRES, CLAUDE, GEMINI, OPENAI, error
from vendsim.config.experiment import Experiment
from vendsim.core.errors import Paused
from vendsim.core.records import ModelCallRecord
from vendsim.envs.vending.task import plan_runs
from vendsim.runner.batch import register_runs
from vendsim.runner.matrix import read_request
from vendsim.runner.worker import BudgetGuard
from vendsim.store.database import Store
from vendsim.store.leases import holding
from vendsim.store.runs import remove

PRICES = {"agent.prices": {"input": 10, "cached": 1, "cache_write": 12.5, "output": 100}}
A_DIME_A_CALL = (9000, 0, 0, 100)


def call_of_100_tokens(step, position=1):
    return ModelCallRecord(0, step, "agent", position, "m", 90, 0, 0, 10, None, None, 0, "{}")


@pytest.mark.parametrize(
    ("model", "usage", "microdollars"),
    [(CLAUDE, (100, 200, 700, 10), 10_950), (OPENAI, (800, 200, 0, 10), 9200), (GEMINI, (800, 200, 0, 10), 9200)],
)
def test_cached_tokens_are_charged_once_at_their_own_price(run, wires, sql, model, usage, microdollars):
    wires.usage = lambda request: usage
    run(model=model, days=1, set=PRICES)
    [row] = sql("SELECT prompt_tokens, cached_tokens, cache_write_tokens, cost_usd * 1e6 FROM v_model_calls")
    assert row == (1000, *usage[1:3], pytest.approx(microdollars))


def test_an_unpriced_model_costs_null_and_a_free_one_nothing(run, sql):
    run(model="openai/local-x")
    run(model="openai/local-y", budget=1, set={"agent.prices": {"input": 0, "output": 0}})
    assert sql("SELECT status, cost_usd FROM v_runs") == [("finished", None), ("finished", 0)]


def test_a_dollar_budget_for_an_unpriced_model_is_refused_before_any_work(cli, wires, tmp_path):
    result = cli("run", "--scenario", HARBOR, "--model", "openai/local-x", "--api-base", wires.url, "--budget", 5)
    assert (result.status, wires.requests, list(tmp_path.iterdir())) == (2, [], [])
    assert "--token-budget" in result.err


@pytest.mark.parametrize("model", ALL_WIRES)
@pytest.mark.parametrize("limit", [{"budget": 0.05}, {"token_budget": 5000}])
def test_a_reply_without_usage_has_unknown_cost_and_still_counts_against_a_budget(run, wires, sql, model, limit):
    wires.usage = lambda request: None
    assert run(model=model, days=9, set=PRICES, **limit) == ["paused"]
    assert 2 <= len(wires.requests) == sql("SELECT COUNT(*) FROM v_actions")[0][0] <= 5
    assert sql("SELECT cost_usd, prompt_tokens FROM v_runs") == [(None, None)]


@pytest.mark.parametrize(("name", "a_call"), [("budget", 0.1), ("token_budget", 9100)])
def test_a_budget_holds_across_commands_and_a_higher_one_resumes(run, wires, why, name, a_call):
    wires.usage = lambda request: A_DIME_A_CALL
    batch = {"seeds": 2, "days": 6, "concurrency": 1, "set": PRICES}
    for _ in range(2):
        assert run(**batch, **{name: 8 * a_call}) == ["finished", "paused"]
        assert len(wires.requests) == 8
    assert f"higher --{name.replace('_', '-')}" in why()
    assert run(**batch, **{name: 20 * a_call}) == ["finished"] * 2
    assert len(wires.requests) == 12


def test_a_budget_is_passed_by_no_more_than_the_requests_already_sent(run, wires):
    wires.usage = lambda request: A_DIME_A_CALL
    assert run(seeds=6, days=30, concurrency=4, budget=1, set=PRICES) == ["paused"] * 6
    assert 10 <= len(wires.requests) <= 10 + 3


def test_a_budget_sees_what_other_processes_store_for_its_own_runs_alone(run):
    run(lambda request: error(401, "No"), seeds=3)
    budget = BudgetGuard(Store("results/vendsim.db"), [1, 2], None, 400)
    elsewhere = Store("results/vendsim.db")
    for run_id, step, position in [(1, 1, 1), (1, 1, 2), (3, 1, 1), (2, 1, 1), (1, 2, 1)]:
        budget.check()
        with holding(elsewhere, run_id) as journal:
            journal.save_now(call_of_100_tokens(step, position))
    with pytest.raises(Paused, match="400 tokens"):
        budget.check()


def test_a_budget_counts_a_run_that_is_taken_after_another_was_deleted(run):
    run(lambda request: error(401, "No"), seeds=3, concurrency=1)
    store = Store("results/vendsim.db")
    budget = BudgetGuard(store, [1], None, 200)
    budget.check()
    remove(store, [2, 3])
    with holding(store, 1) as journal:
        for step in (1, 2):
            budget.check()
            journal.save_now(call_of_100_tokens(step))
    with pytest.raises(Paused, match="200 tokens"):
        budget.check()


def test_a_reading_of_a_budget_takes_the_same_work_however_many_runs_it_covers():
    def work_of_a_reading(count):
        store = register_runs(
            f"{count}.db", plan_runs(read_request(None, {"agent": "idle", "seeds": count})), Experiment()
        ).store
        budget = BudgetGuard(store, range(1, count + 1), None, 1000)
        instructions = []
        with holding(store, 1) as journal:
            budget.check()
            journal.save_now(call_of_100_tokens(step=1))
            with store.write() as connection:  # The pool's one connection, which the reading then uses.
                connection.connection.set_progress_handler(lambda: instructions.append(1), 1)
            budget.check()
            return len(instructions)

    assert 0 < work_of_a_reading(200) <= 1.2 * work_of_a_reading(2)


def test_an_outage_is_missing_data_in_the_closing_table(cli, wires):
    wires.usage = lambda request: (250, 750, 0, 10)
    wires.policy = lambda request: WAIT if len(wires.requests) <= 2 else error(402, "No credit")
    flags = ["--scenario", HARBOR, "--api-base", wires.url, "--days", 1, "--concurrency", 1]
    result = cli("run", "--model", OPENAI, "--seeds", 3, *flags)
    assert result.status == 1
    assert "2/3" in result.out
    assert "75% of them cached" in result.out


@pytest.mark.real
def test_a_budget_holds_across_worker_processes(run, wires):
    wires.usage = lambda request: A_DIME_A_CALL
    assert run(seeds=4, days=200, workers=2, budget=10, set=PRICES) == ["paused"] * 4
    assert 100 <= len(wires.requests) <= 100 + 3


OPENROUTER = "openrouter/deepseek/deepseek-chat"
COUNTS = {"prompt_tokens": 10_000, "completion_tokens": 1000, "total_tokens": 11_000}


@pytest.mark.parametrize(
    ("model", "answer", "dollars"),
    [
        (OPENAI, {"usage": COUNTS, "service_tier": "priority"}, 0.0595),
        (OPENAI, {"usage": COUNTS | {"cost": 9}}, 0.035),
        (OPENAI, {"usage": COUNTS | {"completion_tokens": 20}}, 0.035),
        ("anthropic/claude-haiku-5-5", {"usage": {"input_tokens": 150_000, "output_tokens": 1000}}, 0.0775),
        (CLAUDE, {"usage": {"input_tokens": 100, "cache_read_input_tokens": 900, "output_tokens": 10}}, 0.00072),
        (OPENROUTER, {"usage": COUNTS | {"cost": 0.05}}, 0.05),
        (
            OPENROUTER,
            {"usage": COUNTS | {"cost": 0.01, "is_byok": True, "cost_details": {"upstream_inference_cost": 0.2}}},
            0.21,
        ),
    ],
)
def test_cost_is_what_the_provider_charges(run, sql, model, answer, dollars):
    run(lambda request: WAIT | {"answer": answer}, model, days=1, budget=5)
    assert sql("SELECT cost_usd FROM v_runs") == [(pytest.approx(dollars),)]
