import json

import pytest

import vendsim
from tests.support.shop import HARBOR
from tests.support.shopkeeper import SMALL_WINDOW, busy, tools_in
from vendsim.analysis.caveats import emails_not_understood
from vendsim.cli.progress import shop_lines
from vendsim.runner.batch import register_runs
from vendsim.runner.matrix import read_request
from vendsim.store.database import Store
from vendsim.store.selection import of_runs
from vendsim.store.tables import TABLE_OF
from vendsim.studies.fork import plan_forks


@pytest.fixture
def rows_of(sql):
    def rows_of(run_id):
        names = [table.name for table in TABLE_OF.values() if table.name not in ("model_calls", "scans", "breakdowns")]
        return {
            name: sorted((r[1:] for r in sql(f"SELECT * FROM {name} WHERE run_id = ?", run_id)), key=repr)
            for name in names
        }

    return rows_of


@pytest.mark.parametrize("agent", ["steady", pytest.param("random", marks=pytest.mark.real)])
def test_a_scripted_control_is_its_parent_row_for_row_from_any_morning(cli, rows_of, agent):
    vendsim.run(agent=agent, days=9, seed=3)
    parent = rows_of(1)
    for fork, day in enumerate([1, 2, 4, 5, 6, 9], 2):
        assert cli("fork", 1, "--day", day).status == 0
        assert rows_of(fork) == parent


def test_every_repeat_of_a_scripted_fork_throws_its_parents_dice(cli, sql):
    vendsim.run(agent="random", days=12, repeats=2)
    assert cli("fork", 2, "--day", 9, "--repeats", 2).status == 0
    assert cli("fork", 4, "--day", 11).status == 0
    first, parent, *forks = sql("SELECT COUNT(*), group_concat(arguments) FROM v_actions GROUP BY run_id")
    assert first != parent
    assert forks == [parent] * 3


def test_a_control_is_sent_what_its_parent_was_and_pays_only_for_its_own_days(play, provider, cli, sql, rows_of):
    play(busy, memory="scratchpad+summary", set={"agent.subagent": True}, **SMALL_WINDOW)
    parent = rows_of(1)
    requests = provider.requests[:]
    provider.requests.clear()
    cli("fork", 1, "--day", 6)
    assert rows_of(2) == rows_of(1) == parent
    assert provider.requests == requests[-len(provider.requests) :]
    assert sql("SELECT COUNT(*) FROM v_model_calls") == [(len(requests) + len(provider.requests),)]
    assert sql("SELECT COUNT(*) FROM v_model_calls WHERE run_id = 2 AND purpose = 'agent'") == [(3,)]


def test_repeats_give_variants_and_controls_and_asking_again_repeats_nothing(play, provider, cli, sql):
    play(busy, days=3)
    command = ("fork", 1, "--day", 3, "--memory", "kv", "--repeats", 2)
    printed = cli(*command).out
    paid = len(provider.requests)
    assert "memory kv - control" in printed
    assert sql("SELECT memory, COUNT(*) FROM v_runs WHERE parent_run_id = 1 GROUP BY 1") == [
        ("kv", 2),
        ("scratchpad", 2),
    ]
    assert (cli(*command).out, len(provider.requests)) == (printed, paid)
    [ordinary] = json.loads(cli("compare", "--by", "memory", "--json").out)
    assert ordinary["planned"] == 1
    forks = json.loads(cli("compare", "--by", "memory", "--where", "parent_run_id=1", "--json").out)
    assert [group["draws"] for group in forks] == [2, 2]


def test_another_memory_changes_the_system_prompt_the_tools_and_the_pin(play, provider, cli):
    play(busy, memory="scratchpad+summary", **SMALL_WINDOW)
    cli("fork", 1, "--day", 8, "--memory", "kv", "--concurrency", 1)
    control, variant = [request for request in provider.requests if "tools" in request][-2:]
    assert "Your summary" in control["messages"][1]["content"]
    assert "Your summary" not in variant["messages"][1]["content"]
    assert variant["messages"][0]["content"].endswith("Your key-value store lasts for the whole run.")
    assert {"set_value", "write_scratchpad"} & set(tools_in(variant)) == {"set_value"}


def test_another_model_gets_neither_the_old_ones_reasoning_nor_its_prices(play, provider, cli, sql):
    play(busy, days=3, set={"agent.prices": {"input": 1, "output": 1}})
    cli("fork", 1, "--day", 3, "--model", "openai/other", "--concurrency", 1)
    control, variant = provider.requests[-2:]
    assert variant["model"] == "other"
    assert ["Thinking on day" in json.dumps(request) for request in (control, variant)] == [True, False]
    assert sql("SELECT cost_usd IS NULL FROM v_runs WHERE parent_run_id = 1 ORDER BY run_id") == [(0,), (1,)]


def test_a_model_can_take_over_from_a_scripted_parent(provider, cli, sql):
    vendsim.run(scenario=HARBOR, agent="steady", days=8)
    assert cli("fork", 1, "--day", 7, "--model", "openai/fake", "--api-base", provider.url).status == 0
    system, opening = provider.requests[0]["messages"]
    assert "taking over" in system["content"]
    assert "Day 7," in opening["content"]
    assert sql("SELECT COUNT(*), COUNT(DISTINCT net_worth_cents) FROM v_days WHERE day = 6") == [(3, 1)]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--day", 0), "day 1 to day 3"),
        (("--day", 4), "day 1 to day 3"),
        (("--day", 2, "--memory", "kv"), "Give --model too"),
        (("--day", 2, "--model", "openai/fake", "--memory", "sumary"), "Did you mean summary?"),
        (("--day", 2, "--repeats", 0), "--repeats"),
    ],
)
def test_a_bad_fork_is_refused_and_stores_nothing(cli, sql, flags, cause):
    vendsim.run(scenario=HARBOR, agent="idle", days=3)
    refusal = cli("fork", 1, *flags)
    assert (refusal.status, cause in refusal.err) == (2, True)
    assert sql("SELECT COUNT(*) FROM v_runs") == [(1,)]


def test_a_fork_counts_only_the_mail_that_it_wrote_itself(cli, sql):
    vendsim.run(agent="steady", days=20)
    cli("fork", 1, "--day", 2)
    sent = [day for (day,) in sql("SELECT day FROM v_emails WHERE run_id = 2 AND understood IS NOT NULL")]
    assert min(sent) < 2 <= max(sent)
    counts = emails_not_understood(of_runs(Store("results/vendsim.db"), [2]))
    assert counts == {"steady": (0, sum(day >= 2 for day in sent))}


def test_progress_shows_a_fork_on_its_own_day_and_no_cost_before_any_is_known(play, cli, sql):
    play(days=3)
    store = Store("results/vendsim.db")
    request = read_request(None, {})
    forks = register_runs("results/vendsim.db", plan_forks(store, 1, 3, request), request.experiment)
    sql("UPDATE runs SET status = 'running' WHERE run_id = 2")
    assert shop_lines(forks)[1:] == ["run 2 (openai/fake, seed 0): day 3"]
