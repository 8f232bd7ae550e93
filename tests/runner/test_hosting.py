import pytest

import vendsim


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ({"scenario": ["vb1", "vb2"]}, "scenario has 2 values"),
        ({"seed": range(3)}, "seed has 3 values"),
        ({"days": [5, 6]}, "days has 2 values"),
        ({"set": {"scenario.daily_fee": [2, 5]}}, "set.scenario.daily_fee has 2 values"),
    ],
)
def test_one_shop_refuses_a_list_of_values(arguments, named):
    with pytest.raises(vendsim.InputError, match=named):
        vendsim.Env(**arguments)


def test_a_setting_that_is_a_list_goes_inside_another():
    env = vendsim.Env(set={"scenario.demand.weekdays": [[1] * 7], "scenario.daily_fee": 5}, days=1)
    assert env.step(vendsim.Action("wait_for_next_day")).outcome.score_cents == 495_00
