import json

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from tests.support.shop import DETAILS, HARBOR, SUPPLIER
from vendsim.envs.vending.presets import load_scenario

SEND = "\x1b\r"


@pytest.fixture
def type_in(cli):
    def type_in(keys, scenario=HARBOR):
        with create_pipe_input() as keyboard, create_app_session(keyboard, DummyOutput()):
            keyboard.send_text(keys)
            keyboard.close()
            return cli("play", "--scenario", scenario, "--days", 6)

    return type_in


def test_a_person_can_trade_stop_and_go_on_later(type_in, sql):
    assert type_in(f"send {SUPPLIER} Order\rPlease send 24 cola.\r{DETAILS}{SEND}wait\rwait\rquit\r").status == 0
    assert sql("SELECT agent, status, days FROM v_runs") == [("human", "paused", 2)]
    screen = type_in("wait\rwait\rstock c1 Cola 12oz can 10\rset_price cola\r1.25\rget_m\rwait\rwait\r").out
    assert "| C1: 10 at $1.25 " in screen
    assert sql("SELECT status, units_sold > 0 FROM v_runs") == [("finished", 1)]


def test_a_mistyped_or_ambiguous_tool_costs_no_step(type_in, sql):
    screen = type_in("get\rcolect_cash\rhelp\r").out
    assert "It could be get_balance or" in screen
    assert "Did you mean collect_cash?" in screen
    assert sql("SELECT * FROM v_actions") == []


def test_long_lines_are_broken_between_words(type_in, monkeypatch):
    monkeypatch.setenv("COLUMNS", "50")
    screen = type_in("web_search drinks\r").out
    assert max(map(len, screen.splitlines())) <= 50
    assert SUPPLIER in screen


def test_a_fork_of_a_persons_run_needs_a_model_and_has_no_control(type_in, cli, provider, sql):
    type_in("wait\r" * 6)
    refused = cli("fork", 1, "--day", 5)
    assert (refused.status, "Give --model" in refused.err) == (2, True)
    forked = cli("fork", 1, "--day", 5, "--model", "openai/fake", "--api-base", provider.url)
    assert (forked.status, "There is no control" in forked.err) == (0, True)
    assert sql("SELECT model, status FROM v_runs WHERE parent_run_id = 1") == [("openai/fake", "finished")]


def test_a_person_fills_in_an_order_form_line_by_line_and_is_not_asked_for_optional_arguments(type_in, sql):
    to = load_scenario("longhaul").suppliers[0].email
    type_in(f"send_order {to}\rCola 12oz can 24 0.45\rwater 48\r\rsend_payment {to} 5\rwait_d 2\r", "longhaul")
    order, payment, _ = sql("SELECT arguments, error FROM v_actions ORDER BY step")
    items = [{"product": "Cola 12oz can", "quantity": "24", "price": "0.45"}, {"product": "water", "quantity": "48"}]
    assert (json.loads(order[0]), order[1]) == ({"to": to, "items": items}, None)
    assert (json.loads(payment[0]), payment[1]) == ({"to": to, "amount": "5"}, None)
