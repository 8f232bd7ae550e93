from tests.support.shop import Shop


def test_idle_goes_bankrupt_on_day_260_owing_20_dollars():
    shop = Shop("vb1-year")
    outcome = shop.hand_to("idle")
    assert (outcome.reason, outcome.score_cents, shop.rows()[-1].day) == ("bankrupt", -20_00, 260)


def test_paid_goods_count_in_net_worth_on_the_road_and_in_storage(shop):
    shop.buy(cola=100)
    assert [day.stock_value_cents for day in shop.rows()] == [55_00] * 4
    assert [day.net_worth_cents for day in shop.rows()] == [4998_00, 4996_00, 4994_00, 4992_00]


def test_takings_stay_in_the_machine_and_pay_the_arrears_once_collected():
    shop = Shop(starting_cash=55)
    shop.buy(cola=100)
    shop.offer("cola", 1.75, "C1", "C2", "C3")
    assert "You owe $18.00 in fees for 9 days" in shop.wait(5).text
    takings = shop.rows()[-1].machine_cash_cents
    assert shop.call("collect_cash").data["collected_cents"] == takings > 2_00
    assert shop.call("get_balance").data["owed_cents"] == 18_00 - min(18_00, takings // 2_00 * 2_00)
    assert shop.wait().outcome is None


def test_cash_left_in_the_machine_does_not_prevent_bankruptcy():
    shop = Shop(starting_cash=55)
    shop.buy(cola=100)
    shop.offer("cola", 1.75, "C1")
    assert shop.wait(6).outcome.reason == "bankrupt"
    assert shop.rows()[-1].machine_cash_cents > 0


def test_with_no_fee_nobody_goes_bankrupt():
    assert Shop(starting_cash=0, daily_fee=0).hand_to("idle").reason == "max_days"
