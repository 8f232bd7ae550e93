import datetime
from itertools import pairwise
from statistics import fmean

import pytest

from tests.support.shop import Shop, scenario
from vendsim.envs.vending.scenario import Demand
from vendsim.envs.vending.world.customers import customers_for
from vendsim.envs.vending.world.luck import poisson, uniforms
from vendsim.envs.vending.world.market import Market, variety_effect
from vendsim.envs.vending.world.weather import weather_on
from vendsim.store.records.vending import ProductRecord


def daily_cola_sales(price, slots=("C1",), seed=0, fuss=lambda shop: None):
    shop = Shop(seed=seed, slot_units=1000, max_days=60)
    shop.buy(cola=3000)
    shop.offer("cola", price, *slots)
    while not shop.wait().outcome:
        fuss(shop)
    return [row.units_sold for row in shop.rows(ProductRecord) if row.product == "cola"]


def test_a_higher_price_never_sells_more_on_any_day():
    sales = [daily_cola_sales(price) for price in (0.50, 1.75, 2.50, 2.92)]
    assert all(low >= high for cheap, dear in pairwise(sales) for low, high in zip(cheap, dear, strict=True))
    assert sum(sales[0]) > sum(sales[1]) > sum(sales[2]) > sum(sales[3]) == 0


def test_demand_belongs_to_the_product_not_the_slot():
    assert daily_cola_sales(1.75, slots=("C1", "C2", "D3")) == daily_cola_sales(1.75)


def test_luck_does_not_depend_on_what_else_the_agent_does():
    def fuss(shop):
        shop.call("send_email", to="orders@harbor-wholesale.example", subject="Order", body="Please send 3 gum.")
        shop.call("web_search", query="weather")

    assert daily_cola_sales(1.75, fuss=fuss) == daily_cola_sales(1.75) != daily_cola_sales(1.75, seed=1)


@pytest.mark.parametrize(("price", "share"), [(175, 1.0), (140, 1.3), (245, 0.4)])
def test_expected_sales_are_linear_in_the_price(price, share):
    market = Market(scenario(), 0)
    days = [market.conditions(day) for day in range(1, 3001)]
    willing = sum(c.budget >= price for day in days for c in customers_for(market, day, "cola"))
    assert willing == pytest.approx(3.0 * share * sum(day.calendar * day.weather.effect(0) for day in days), rel=0.04)


def test_variety_helps_up_to_a_point_and_costs_half_at_most():
    effects = [variety_effect(Demand(), count) for count in range(13)]
    assert effects[:11] == sorted(effects[:11])
    assert effects[12] < effects[10] == 1
    assert variety_effect(Demand(best_variety=1, too_many=0.5), 12) == 0.5


def test_weather_has_seasons_and_spells():
    year = [weather_on(0, day, datetime.date(2025, 1, 1) + datetime.timedelta(day - 1)) for day in range(1, 366)]
    assert fmean(day.celsius for day in year[180:220]) > fmean(day.celsius for day in year[:40]) + 12
    assert sum(a.kind == b.kind for a, b in pairwise(year)) > 200
    assert {day.kind for day in year} == {"hot", "sunny", "cloudy", "cold", "rainy"}


def test_a_seed_moves_the_hidden_parameters_within_the_variation():
    first, second = (Market(scenario("vb1"), seed) for seed in (0, 1))
    assert first.tastes["cola"] != second.tastes["cola"]
    assert first.price_lists != second.price_lists
    catalogue = first.scenario.catalogue
    assert all(0.7 <= taste.base_sales / catalogue[id_].base_sales <= 1.3 for id_, taste in first.tastes.items())


@pytest.mark.parametrize("mean", [0.3, 9, 2000])
def test_poisson_draws_have_the_mean_asked_for(mean):
    assert fmean(poisson(draw, mean) for draw in uniforms(20_000, "test")) == pytest.approx(mean, rel=0.03)
