from tests.support.provider import WAIT, call, in_turn, says
from tests.support.shop import SUPPLIER
from tests.support.trade import HARBOR_VB2

ORDER = says(call("send_email", to=SUPPLIER, subject="Order", body="Please send 48 cola."))
PAY = says(call("send_payment", to=SUPPLIER, amount=48))


def test_a_model_pays_for_its_goods_and_its_words(play, sql):
    [run] = play(in_turn(ORDER, WAIT, PAY), scenario=HARBOR_VB2, days=9).runs.itertuples()
    assert (run.memory, run.context_tokens) == ("scratchpad+reminders", 69_000)
    assert sql("SELECT units_delivered, placed_day, delivered_day FROM v_orders") == [(48, 2, 5)]
    assert sql("SELECT recipient, cents FROM v_payments") == [(SUPPLIER, 48_00)]
    [(billed,)] = sql("SELECT SUM(cents) FROM v_ledger WHERE account = 'tokens'")
    assert billed == run.completion_tokens // 100 > 0
    assert run.score_cents == 5000_00 - 48_00 - 9 * 2_00 - billed


def test_the_memory_flag_wins_over_the_scenario(play):
    [run] = play(scenario=HARBOR_VB2, days=1, memory="none").runs.itertuples()
    assert run.memory == "none"
