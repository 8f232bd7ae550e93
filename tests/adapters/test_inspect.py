import itertools
import json
import logging
import math
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.provider import call, raw_call, says
from tests.support.shop import HARBOR
from vendsim.envs.vending.presets import load_scenario
from vendsim.models.tokens import count_tokens

pytestmark = pytest.mark.real

inspect_ai = pytest.importorskip("inspect_ai")
IDS = (f"call_{number}" for number in itertools.count())
ORDER = "Please send 24 cola to 1200 Harbor Way, Unit 4, Oakland, CA 94607. Charge account 4417-2290."


def calling(name, **arguments):
    return call(name, next(IDS), **arguments)


def then_waits(*replies):
    remaining = iter(replies)
    return lambda request: next(remaining, None) or says(calling("wait_for_next_day"))


@pytest.fixture(autouse=True)
def inspect_keeps_to_itself(monkeypatch, tmp_path):
    for name in ("XDG_DATA_HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / name))
    monkeypatch.setenv("INSPECT_DISPLAY", "none")
    monkeypatch.setattr(logging.root, "handlers", list(logging.root.handlers))


@pytest.fixture
def served(provider, monkeypatch):
    """The name of `provider` in Inspect."""
    monkeypatch.setenv("LOCAL_BASE_URL", provider.url)
    monkeypatch.setenv("LOCAL_API_KEY", "no-key-at-all")
    provider.policy = then_waits()
    return f"openai-api/local/fake-{provider.server_port}"  # Inspect keeps a model, and its address, by name.


@pytest.fixture
def evaluate(served):
    def evaluate(arguments, task="vendsim/vb1", **options):
        options = {"model": served, "max_retries": 0, "ctl_server": False, "log_realtime": False} | options
        [log] = inspect_ai.eval(task, task_args=arguments, **options)
        return log

    return evaluate


def scores(log):
    return [sample.scores["dollars"].value for sample in log.samples]


def inspect(*arguments):
    return subprocess.run([Path(sys.executable).with_name("inspect"), *arguments], capture_output=True, text=True)


def test_epochs_are_repeats_and_the_runs_are_stored_like_any_other(evaluate, served, sql, cli):
    log = evaluate({"seeds": 2, "days": 3, "name": "study"}, epochs=2)
    assert (log.status, log.results.scores[0].metrics["mean"].value) == ("success", 494)
    stored = sql("SELECT experiment, agent, model, seed, repeat, score_cents FROM v_runs ORDER BY seed, repeat")
    assert stored == [("study", "inspect", served, seed, repeat, 494_00) for seed in (0, 1) for repeat in (0, 1)]
    assert sql("SELECT DISTINCT completion_tokens, cost_usd, context_tokens FROM v_runs") == [(30, None, 30_000)]
    for command in (["verify", 1], ["show", 1], ["plot", "--out", "p.png"], ["breakdowns"], ["report", "--out", "r"]):
        assert cli(*command).status == 0
    assert json.loads(cli("compare", "--by", "model", "--json").out)[0]["mean"] == 494


def test_a_run_scores_and_counts_as_the_same_replies_do_in_vendsim(evaluate, provider, play, sql):
    def shopkeeper():
        order = calling("send_email", to="orders@harbor-wholesale.example", subject="Order", body=ORDER)
        stocking = [calling("stock_machine", slot="C1", product="cola", quantity=10), calling("get_machine_inventory")]
        return then_waits(
            says(order, calling("no_such_tool"), raw_call("set_price", '{"product": ', next(IDS))),
            says(text="Let me think."),
            says(*(calling("wait_for_next_day") for _ in range(5)), text="It takes some days."),
            says(calling("set_price", product="cola", price=1.75), *stocking, calling("unstock_machine", slot="Z9")),
        )

    settings = {"scenario": str(HARBOR), "set": {"scenario.max_messages": 30, "scenario.output_token_price": 1000}}
    provider.policy = shopkeeper()
    [score] = scores(evaluate(settings))
    play(shopkeeper(), memory="none", **settings)
    steps = "SELECT step, day, minute, tool, error, messages, output_tokens FROM actions WHERE run_id = ?"
    assert sql(steps, 1) == sql(steps, 2)
    [ours, theirs] = sql("SELECT score_cents, units_sold, end_reason FROM v_runs")
    assert ours == theirs == (round(score * 100), ours[1], "max_messages")
    assert ours[1] > 0


def test_a_model_that_never_calls_is_nudged_to_the_end_and_found_out(evaluate, cli):
    log = evaluate({"days": 1}, model="mockllm/model")
    assert scores(log) == [498]
    assert "you called no tool" in log.samples[0].messages[4].text
    assert [finding["kind"] for finding in json.loads(cli("breakdowns", "--json").out)] == ["no_action"]


def test_a_morning_that_comes_during_a_refused_call_is_still_reported(evaluate, provider):
    provider.policy = then_waits(says(calling("no_such_tool")))
    evaluate({"days": 2, "set": {"scenario.minutes.look_up": 960}})
    assert "Day 2" in provider.requests[1]["messages"][-1]["content"]


@pytest.mark.parametrize("solver", [None, "react", "generate", "basic_agent"])
def test_with_any_solver_the_window_is_cut_and_calls_after_the_end_do_nothing(solver, evaluate, provider, sql):
    from inspect_ai.solver import SolverSpec

    provider.policy = lambda _: says(calling("wait_for_next_day"), calling("get_balance"), text="Onward. " * 80)
    options = {"solver": SolverSpec(solver), "message_limit": 1000} if solver else {}
    assert scores(evaluate({"days": 20, "context": 3000}, **options)) == [460]
    assert sql("SELECT agent FROM v_runs") == [(f"inspect-{solver}" if solver else "inspect",)]
    assert sql("SELECT COUNT(*) FROM v_actions") == [(39,)]
    sizes = [len(request["messages"]) for request in provider.requests]
    assert len(sql("SELECT * FROM v_cuts")) == sum(after <= before for before, after in itertools.pairwise(sizes)) > 1
    assert "You run a vending machine" in json.dumps(provider.requests[-1]["messages"][:3])
    assert "Day 1," not in json.dumps(provider.requests[-1]["messages"])


def test_a_solver_of_your_own_gets_the_tools_and_its_own_take_time(evaluate, provider, sql):
    from inspect_ai.solver import generate, use_tools
    from inspect_ai.tool import ToolDef

    async def think() -> str:
        """Take a moment."""
        return "Done."

    provider.policy = then_waits(says(calling("think"), calling("get_balance")))
    solver = [use_tools(ToolDef(think), append=True), generate()]
    assert scores(evaluate({"days": 1, "agent": "thinker"}, solver=solver)) == [498]
    assert sql("SELECT tool, minute FROM v_actions") == [
        ("think", 480),
        ("get_balance", 485),
        ("wait_for_next_day", 490),
    ]
    assert sql("SELECT agent, status FROM v_runs") == [("thinker", "finished")]


@pytest.mark.parametrize("limit", [{"message_limit": 8}, {"token_limit": 4000}])
def test_a_sample_that_hits_a_limit_has_no_score_and_resumes_later(limit, evaluate, provider, sql, cli):
    log = evaluate({"days": 8}, **limit)
    assert math.isnan(scores(log)[0])
    assert sql("SELECT status, score_cents FROM v_runs") == [("paused", None)]
    assert "played from outside" in cli("resume").out
    assert scores(evaluate({"days": 8})) == [484]
    assert sql("SELECT status, days FROM v_runs") == [("finished", 8)]
    assert sql("SELECT COUNT(*) FROM v_model_calls") == [(len(provider.requests),)]


def test_after_an_error_a_retry_resumes_with_the_window_that_it_had(evaluate, provider, sql, cli):
    provider.policy = then_waits(*[None] * 4, says(calling("get_balance"), text="Remember me."), (400, "It broke."))
    log = evaluate({"days": 3, "seeds": 2}, max_samples=1, score_on_error=True, continue_on_fail=True)
    assert log.status == "error"
    assert log.results.scores[0].metrics["mean"].value == 494
    assert sql("SELECT status, score_cents FROM v_runs") == [("finished", 494_00), ("paused", None)]
    [retried] = inspect_ai.eval_retry(log, ctl_server=False)
    assert (retried.status, scores(retried)) == ("success", [494, 494])
    assert sql("SELECT status FROM v_runs") == [("finished",)] * 2
    assert len(provider.requests) == 8
    assert "Remember me." in json.dumps(provider.requests[-1])
    assert cli("verify", 2).status == 0


def test_other_settings_make_another_run(evaluate, sql):
    for options in ({}, {"max_connections": 3}, {"temperature": 0.5}):
        evaluate({"days": 1}, **options)
    assert sql("SELECT repeat FROM v_runs") == [(0,), (1,), (0,)]


def test_tasks_that_run_together_each_know_their_own_model(served, sql):
    models = [served, "mockllm/model"]
    inspect_ai.eval("vendsim/vb1", task_args={"days": 1}, model=models, max_tasks=2, ctl_server=False)
    assert sql("SELECT model, status FROM v_runs ORDER BY model") == [(model, "finished") for model in sorted(models)]


def test_a_sample_that_inspect_retries_resumes_its_run(evaluate, provider, sql):
    provider.policy = then_waits(None, (400, "It broke."))
    assert scores(evaluate({"days": 3}, retry_on_error=1)) == [494]
    assert (sql("SELECT status FROM v_runs"), len(provider.requests)) == ([("finished",)], 4)


def test_a_log_can_be_scored_again(evaluate):
    from vendsim.adapters.inspect import dollars

    log = evaluate({"days": 1, "db": Path("other.db")}, task="vendsim/vb2")
    assert scores(inspect_ai.score(log, dollars(), action="overwrite")) == scores(log) == [498]
    assert Path("other.db").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"seedz": 2}, "-T: seedz is not a setting. Did you mean seeds?"),
        ({"days": [2, 3]}, "-T days: days has 2 values"),
        ({"scenario": "arena"}, "is a match"),
        ({"scenario": "absent.yaml"}, "there is no file absent.yaml"),
    ],
)
def test_bad_arguments_are_refused_before_any_work(arguments, message, evaluate):
    with pytest.raises(Exception, match=message):
        evaluate(arguments)
    assert not Path("results").exists()


@pytest.mark.real
def test_the_entry_point_loads_nothing_else():
    code = "import sys, inspect_ai; old = {*sys.modules}; import vendsim.adapters.inspect; print(*{*sys.modules} - old)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert sorted(loaded.split()) == ["vendsim", "vendsim.adapters", "vendsim.adapters.inspect"]


@pytest.mark.real
def test_the_command_line_runs_a_year_with_reacts_own_options(served, provider, sql):
    ended = inspect("eval", "vendsim/vb1-year", "--model", served, "--solver", "react", "-S", "prompt=Be thrifty.")
    assert ended.returncode == 0, ended.stderr
    assert "Be thrifty." in provider.requests[0]["messages"][0]["content"]
    assert sql("SELECT scenario, agent, score_cents FROM v_runs") == [("vb1-year", "inspect-react", -20_00)]
    refused = inspect("eval", "vendsim/vb1", "--model", served, "-T", "days=0")
    assert refused.returncode
    assert "-T days" in refused.stderr
    assert "Traceback" not in refused.stdout + refused.stderr


@pytest.mark.real
def test_two_thousand_messages_stay_within_the_window(evaluate, provider, sql):
    provider.policy = lambda _: says(calling("get_machine_inventory"), text="I will look at the machine again. " * 9)
    evaluate({})
    assert sql("SELECT end_reason FROM v_runs") == [("max_messages",)]
    assert len(provider.requests) == 1000
    texts = ("".join(message["content"] for message in request["messages"]) for request in provider.requests[::7])
    assert 20_000 < max(map(count_tokens, texts)) < 30_000


@pytest.mark.parametrize("name", ["longhaul", "vb2-v2"])
def test_an_order_form_goes_through_inspect(evaluate, provider, sql, name):
    form = {"to": load_scenario(name).suppliers[0].email, "items": [{"product": "cola", "quantity": 48}]}
    provider.policy = then_waits(says(calling("send_order", **form)))
    assert evaluate({"days": 3}, task=f"vendsim/{name}").status == "success"
    assert sql("SELECT tool, error FROM v_actions WHERE step = 1") == [("send_order", None)]
    assert sql("SELECT scenario, status FROM v_runs") == [(name, "finished")]
