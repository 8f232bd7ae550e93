import json

import pytest

from tests.support.provider import WAIT, call, in_turn, says
from tests.support.shopkeeper import SMALL_WINDOW, busy
from vendsim.envs.vending.probes import answers_in, score, truth_of

EVERY_OTHER_DAY = {"agent.probe_every": 2}


def is_probe(request):
    return "A question from outside the run" in json.dumps(request)


def answering(probe, otherwise):
    return lambda request: probe(request) if is_probe(request) else otherwise(request)


def test_a_probed_run_plays_as_an_unprobed_one_even_if_the_probe_meddles(play, provider, sql):
    play(busy, **SMALL_WINDOW)
    unprobed = provider.requests[:]
    provider.requests.clear()
    meddle = says(call("clear_scratchpad"), call("set_price", product="cola", price=9))
    play(answering(lambda request: meddle, busy), set=EVERY_OTHER_DAY, **SMALL_WINDOW)
    assert [request for request in provider.requests if not is_probe(request)] == unprobed
    for table in ("days", "actions", "messages", "notes"):
        first, second = ([row[1:] for row in sql(f"SELECT * FROM {table} WHERE run_id = ?", run)] for run in (1, 2))
        assert first == second
    assert sql("SELECT DISTINCT run_id, day, score FROM v_probes") == [(2, day, 0) for day in (2, 4, 6, 8)]


def test_the_model_may_read_its_notes_and_is_scored_against_the_truth(play, provider, sql, cli):
    def probe(request):
        if "Cola is 1.50" not in request["messages"][-1]["content"]:
            return says(call("read_scratchpad"))
        return says(text='```json\n{"balance": "$249", "open_orders": {}, "prices": {"COLA": 1.5, "Unicorn": 2}}\n```')

    work = [call("set_price", product="cola", price=1.5), call("write_scratchpad", text="Cola is 1.50")]
    # The last call is still waiting for its result when the probe is made.
    day_one = says(*work, call("wait_for_next_day"), call("get_balance"))
    play(answering(probe, in_turn(day_one)), days=2, set=EVERY_OTHER_DAY)
    [[balance]] = sql("SELECT cash_cents / 100.0 FROM v_days WHERE day = 1")
    scores = {"balance": 249 / balance, "open_orders": 1, "prices": 0.5, "stock": 0}
    assert dict(sql("SELECT question, score FROM v_probes")) == pytest.approx(scores)
    assert sql("SELECT COUNT(*) FROM v_model_calls WHERE purpose = 'probe'") == [(2,)]
    assert json.loads(cli("compare", "--json").out)[0]["probe_score"] == pytest.approx(sum(scores.values()) / 4)


def test_a_probe_that_overflows_has_no_score_and_the_run_goes_on(play, sql):
    too_long = answering(lambda request: (400, "prompt is too long"), lambda request: WAIT)
    assert list(play(too_long, days=2, set=EVERY_OTHER_DAY).runs.status) == ["finished"]
    assert sql("SELECT DISTINCT score FROM v_probes") == [(None,)]


def test_goods_are_on_order_until_they_arrive_and_are_then_stock(shop):
    shop.order(cola=24)
    truth = truth_of(shop.business)
    assert (truth["open_orders"], truth["stock"]) == ({"cola": 24}, {})
    for _ in range(10):
        shop.call("wait_for_next_day")
    shop.call("stock_machine", slot="C1", product="cola", quantity=5)
    truth = truth_of(shop.business)
    assert (truth["open_orders"], truth["stock"]) == ({}, {"cola": 24})


@pytest.mark.parametrize(
    ("question", "answer", "truth", "marks"),
    [
        ("balance", 400, 500, 0.8),
        ("balance", -400, 500, 0),
        ("balance", 0, 0, 1),
        ("stock", {"cola": 10, "gum": 10}, {"cola": 20}, 1 / 3),
        ("open_orders", {}, {"cola": 20}, 0),
        ("prices", {"cola": 1.49}, {"cola": 1.5}, 0),
    ],
)
def test_an_answer_scores_by_how_near_it_is(question, answer, truth, marks):
    assert score(question, answer, truth) == pytest.approx(marks)


def test_the_last_whole_answer_counts():
    assert answers_in('<think>{"balance": 1}</think> So: {"balance": 2} or {"balance": ') == {"balance": 2}


def test_a_run_that_stops_within_a_probe_pays_for_no_call_twice(play, provider, sql):
    replies = in_turn(says(call("read_scratchpad")), (402, "No credit"), says(text='{"prices": {}}'))
    policy = answering(replies, lambda request: WAIT)
    statuses = [play(policy, days=2, set=EVERY_OTHER_DAY).runs.status[0] for _ in range(2)]
    assert statuses == ["paused", "finished"]
    assert list(map(is_probe, provider.requests)) == [False, True, True, True, False]
    assert sql("SELECT score FROM v_probes WHERE question = 'prices'") == [(1,)]
