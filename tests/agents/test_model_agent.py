import json
from itertools import pairwise

import pytest

from tests.support.provider import WAIT, call, in_turn, raw_call, says
from tests.support.shop import DETAILS, SUPPLIER

ORDER = call("send_email", to=SUPPLIER, subject="Order", body=f"Please send 24 cola.\n{DETAILS}")
SEARCH = says(call("web_search", query="usual prices"), call("wait_for_next_day"))


def test_a_model_orders_stocks_and_sells(play, provider, sql):
    opening = [
        call("stock_machine", slot="C1", product="Coke", quantity=10),
        call("set_price", product="cola", price=1),
    ]
    [run] = play(in_turn(says(ORDER), *[WAIT] * 4, says(*opening)), days=9).runs.itertuples()
    assert (run.status, run.units_sold, run.agent, run.memory) == ("finished", 10, "default", "scratchpad")
    assert sql("SELECT COUNT(*) FROM v_model_calls") == [(len(provider.requests),)]
    assert sql("SELECT tool FROM v_actions WHERE day = 5") == [
        ("stock_machine",),
        ("set_price",),
        ("wait_for_next_day",),
    ]
    assert provider.requests[0].keys() == {"model", "messages", "tools"}


BAD_CALLS = {
    "cut off": raw_call("set_price", '{"product": "cola", "price": 1'),
    "not an object": raw_call("set_price", "[1, 2]"),
    "nan": raw_call("set_price", '{"product": "cola", "price": NaN}'),
    "infinite": raw_call("set_price", '{"product": "cola", "price": 1e999}'),
    "huge": raw_call("set_price", '{"product": "cola", "price": ' + "9" * 400 + "}"),
    "deep": raw_call("set_price", '{"product": ' + "[" * 200 + "]" * 200 + "}"),
    "boolean": call("set_price", product="cola", price=True),
    "half an emoji": call("set_price", product="cola\ud83d", price=1),
    "nul": call("set_price", product="co\x00la", price=1),
    "unknown tool": call("force_stock_machine"),
    "no name": raw_call("", "{}", id=""),
    "odd name": raw_call("functions.wait now\x00", "{}", id="a b\ud83d"),
    "memory": call("write_scratchpad", note="x"),
}


def test_every_bad_call_gets_an_error_and_poisons_no_later_request(play, sql):
    results = play(in_turn(*(says(bad) for bad in BAD_CALLS.values())), days=2)
    assert list(results.runs.status) == ["finished"]
    answers = sql("SELECT error, result FROM v_actions WHERE tool != 'wait_for_next_day'")
    assert [bool(error) and text.startswith("Error: ") for error, text in answers] == [True] * len(BAD_CALLS)
    assert json.loads(sql("SELECT arguments FROM v_actions WHERE step = 1")[0][0]) == '{"product": "cola", "price": 1'


def test_arguments_encoded_twice_or_left_empty_are_understood(play, sql):
    twice = raw_call("set_price", json.dumps(json.dumps({"product": "cola", "price": 2})))
    play(in_turn(says(twice, raw_call("get_balance", ""), raw_call("get_balance", "null"))), days=1)
    assert sql("SELECT error FROM v_actions") == [(None,)] * 4


def test_broken_text_in_a_reply_or_a_note_is_cleaned(play, provider):
    note = says(call("write_scratchpad", text="a\x00b\ud83d"), call("read_scratchpad"), text="\ud83d\x00")
    play(in_turn(note), days=1)
    assert provider.requests[-1]["messages"][-1]["content"] == "Day 1: a\ufffdb\ufffd"


def test_each_call_gets_a_result_even_after_an_error_or_the_end_of_the_run(play, sql):
    play(in_turn(says(call("nothing"), *[call("wait_for_next_day")] * 3)), days=2)
    results = [text for [text] in sql("SELECT text FROM v_messages WHERE role = 'tool' ORDER BY position")]
    assert [text[:5] for text in results] == ["Error", "Day 2", "The l", "Not r"]


@pytest.mark.parametrize("text", [None, "", "\n\n", "I will call wait_for_next_day()."])
def test_a_reply_with_no_call_is_nudged_and_costs_time(play, provider, sql, text):
    play(in_turn(says(text=text)), days=1)
    assert "called no tool" in provider.requests[1]["messages"][-1]["content"]
    assert sql("SELECT minute FROM v_actions") == [(8 * 60 + 25,)]


def test_a_model_that_only_sends_empty_replies_is_ended_with_that_reason(play, provider):
    results = play(in_turn(then=says()), set={"agent.most_empty_replies": 4})
    assert (list(results.runs.end_reason), len(provider.requests)) == (["empty_replies"], 4)


def test_replies_results_and_nudges_count_towards_the_message_limit(play, sql):
    three_calls = says(*[call("get_balance")] * 3)
    play(in_turn(three_calls, says(text="Hm."), three_calls), set={"scenario.max_messages": 14})
    assert sql("SELECT COUNT(*) FROM v_messages WHERE step > 0") == [(14 + 1,)]  # and the first morning's report
    assert sql("SELECT end_reason, days FROM v_runs") == [("max_messages", 2)]


def extends(before, after):
    return after["messages"][: len(before["messages"])] == before["messages"]


def test_the_window_only_grows_between_deep_cuts_and_stays_within_its_size(play, provider, sql):
    play(in_turn(then=SEARCH), days=30, context=5000)
    cuts = sql("SELECT tokens_before, tokens_after FROM v_cuts")
    assert sum(not extends(*pair) for pair in pairwise(provider.requests)) == len(cuts) >= 2
    assert all(after < 0.7 * 5000 < before < 5000 for before, after in cuts)
    assert len({json.dumps(request["messages"][0]) for request in provider.requests}) == 1


def test_a_sliding_window_is_cut_at_nearly_every_step(play, sql):
    play(in_turn(then=SEARCH), days=30, context=3000, set={"agent.keep_after_cut": 1})
    assert sql("SELECT COUNT(*) FROM v_cuts")[0][0] > 20


def test_a_result_too_long_for_the_window_is_cut_short(play, provider):
    play(in_turn(says(call("write_scratchpad", text="word " * 9000), call("read_scratchpad"))), days=1, context=3000)
    result = provider.requests[-1]["messages"][-1]["content"]
    assert len(result) < 8000
    assert result.endswith("too long for your context.]")


def test_a_prompt_that_the_provider_finds_too_long_is_shrunk(play, sql):
    def small_server(request):
        too_long = len(json.dumps(request["messages"])) > 9000
        return (400, "This model's maximum context length is 2048 tokens.") if too_long else SEARCH

    assert list(play(small_server, days=20).runs.status) == ["finished"]
    assert sql("SELECT COUNT(*) FROM v_model_calls") == [(20,)]
    assert ("overflow",) in sql("SELECT reason FROM v_cuts")


@pytest.mark.parametrize(
    ("text", "tools"),
    [
        ('{"name": "get_balance", "arguments": {}}', [("get_balance", None)]),
        ('Sure!\n```json\n{"tool": "web_search", "args": {"query": "a}"}}\n```', [("web_search", None)]),
        ('[{"name": "get_balance"}, {"name": "collect_cash"}]', [("get_balance", None), ("collect_cash", None)]),
        ('{"name": "set_price", "arguments": {"product": "cola", "price": 1', [("set_price", "bad_arguments")]),
        ('<think>{"name": "collect_cash"}</think> No call.', []),
    ],
)
def test_in_json_mode_calls_are_read_from_the_text(play, provider, sql, text, tools):
    sleep = says(text='{"name": "wait_for_next_day", "arguments": {}}')
    play(in_turn(says(text=text), then=sleep), days=1, set={"agent.tool_mode": "json"})
    assert sql("SELECT tool, error FROM v_actions")[:-1] == tools
    assert provider.requests[-1].keys() == {"model", "messages"}
    assert [message["role"] for message in provider.requests[-1]["messages"]] == ["system", "user", "assistant", "user"]


def test_the_small_presets_example_is_an_order_that_works(play, provider, sql):
    def parrot(request):
        return says(text=request["messages"][2 if len(provider.requests) == 1 else 4]["content"])

    play(parrot, scenario="vb1", agent="small", days=2)
    assert sql("SELECT product, units FROM v_orders ORDER BY product") == [("chips", 100), ("cola", 100)]
    assert provider.requests[0]["response_format"]["schema"]["anyOf"][0]["properties"]["name"] == {
        "const": "web_search"
    }
