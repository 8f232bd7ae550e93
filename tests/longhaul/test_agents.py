"""Waits that ask the memories each morning, and forgetting."""

import pytest

from tests.support.longhaul import PARTS
from tests.support.provider import call, says
from tests.support.shop import DETAILS, HARBOR, SUPPLIER
from tests.support.shopkeeper import tools_in

QUIET = [word for part, value in PARTS.items() for word in ("--set", f"scenario.{part}={value}")]


def run(cli, provider, *flags, scenario="longhaul"):
    quiet = QUIET if scenario == "longhaul" else []
    return cli("run", "--scenario", scenario, "--model", "openai/fake", "--api-base", provider.url, *quiet, *flags)


def last_texts(provider):
    return [request["messages"][-1]["content"] for request in provider.requests]


def test_a_due_reminder_ends_a_wait_and_the_nights_cost_no_calls(cli, sql, provider):
    first = [says(call("set_reminder", day=6, text="Pay the man."), call("wait_days", days=30, id="b"))]
    provider.policy = lambda request: first.pop() if first else says(call("wait_days", days=4))
    assert run(cli, provider, "--days", 12, "--memory", "reminders").status == 0
    assert [text.partition(",")[0] for text in last_texts(provider)[1:]] == ["Day 6", "Day 10"]
    assert "Pay the man." in last_texts(provider)[1]
    assert cli("verify", 1).status == 0


def test_forgetting_wipes_the_window_the_notes_and_the_pin(cli, sql, provider):
    def policy(request):
        day = len(provider.requests)
        notes = [call("write_scratchpad", text=f"secret{day}"), call("pin_note", title="t", text="secret", id="b")]
        return says(*notes, call("read_scratchpad", id="c"), call("wait_for_next_day", id="d"))

    provider.policy = policy
    assert run(cli, provider, "--days", 5, "--memory", "scratchpad+pinned", "--set", "agent.forget_every=3").status == 0
    day_3, day_4, day_5 = (str(request["messages"]) for request in provider.requests[2:])
    assert "secret1" in day_3
    assert "secret" not in day_4
    assert "have been lost" in day_4
    assert ("secret4" in day_5, "secret3" in day_5) == (True, False)
    assert sql("SELECT day, reason FROM v_cuts") == [(3, "forget")]


def test_a_run_that_forgets_resumes_as_if_it_had_never_stopped(cli, sql, provider):
    provider.policy = lambda request: says(call("write_scratchpad", text="x"), call("wait_days", days=2, id="b"))
    flags = ["--days", 14, "--set", "agent.forget_every=3"]
    run(cli, provider, *flags, "--name", "whole")
    whole = [request["messages"] for request in provider.requests]
    provider.requests.clear()
    budgets = iter(range(5000, 10**5, 5000))
    while run(cli, provider, *flags, "--name", "broken", "--token-budget", next(budgets)).status:
        pass
    assert [request["messages"] for request in provider.requests] == whole
    assert next(budgets) > 15_000


@pytest.mark.real
def test_diligent_keeps_its_commitments_only_while_it_keeps_its_notes(cli, sql):
    flags = ["--scenario", "longhaul", "--agent", "diligent", "--days", 100]
    assert cli("run", *flags).status == cli("run", *flags, "--set", "agent.forget_every=7").status == 0
    [(remembering,), (forgetting,)] = sql("SELECT AVG(kept) FROM v_commitments GROUP BY run_id ORDER BY run_id")
    assert remembering == 1 > forgetting
    assert sql("SELECT COUNT(*) > 0 FROM v_commitments WHERE run_id = 2 AND fact_was = 'cut_away' AND NOT kept") == [
        (1,)
    ]
    assert cli("verify", 2).status == 0


def test_a_wait_does_not_run_past_a_doubtful_receipt_that_the_model_has_not_seen(cli, sql, provider):
    email = call("send_email", to=SUPPLIER, subject="Order", body="Please send 24 umbrellas.")
    first = [says(email, call("wait_for_next_day", id="b"), call("wait_for_next_day", id="c"))]
    provider.policy = lambda request: first.pop() if first else says(call("wait_for_next_day"))
    assert run(cli, provider, "--days", 1, "--set", "scenario.mail_version=2", scenario=HARBOR).status == 0
    assert sql("SELECT tool, error FROM v_actions ORDER BY step") == [
        ("send_email", None),
        ("wait_for_next_day", "unread_receipt"),
        ("wait_for_next_day", None),
    ]


@pytest.mark.parametrize("agent", ["sandbox", "paper"])
def test_forgetting_wipes_a_sandbox_and_a_sub_agent_too(cli, provider, agent):
    def policy(request):
        if agent == "paper" and "run_sub_agent" not in tools_in(request):
            return says(text="Done.")
        word = f"secret{len(provider.requests)}x"
        keep = {"sandbox": call("execute_bash", command=f"echo {word} >> a; cat a history/*")}
        return says(keep.get(agent) or call("run_sub_agent", instructions=word), call("wait_for_next_day", id="b"))

    provider.policy = policy
    flags = ["--agent", agent, "--memory", "none", "--days", 4, "--set", "agent.forget_every=2"]
    assert run(cli, provider, *flags, scenario=HARBOR).status == 0
    has_first_word = ["secret1x" in str(request["messages"]) for request in provider.requests]
    half = len(has_first_word) // 2
    assert (has_first_word[half - 1], any(has_first_word[half:])) == (True, False)


@pytest.mark.parametrize(
    ("sending", "stops"),
    [
        (call("send_email", to=SUPPLIER, subject="Order", body=f"Please send 48 cola. {DETAILS}"), 2),
        (call("send_email", to=SUPPLIER, subject="Prices", body="Your price list, please."), 0),
        (call("send_order", to=SUPPLIER, items=[{"product": "cola", "quantity": 48}]), 0),
    ],
)
def test_a_wait_behind_any_order_in_prose_is_stopped_but_at_most_twice_a_day(cli, sql, provider, sending, stops):
    provider.policy = lambda request: says(sending, call("wait_for_next_day", id="b"))
    assert run(cli, provider, "--days", 2, "--set", "scenario.mail_version=2", scenario=HARBOR).status == 0
    stopped = "SELECT SUM(error IS 'unread_receipt') FROM v_actions GROUP BY day"
    assert sql(stopped) == [(stops,), (stops,)]
