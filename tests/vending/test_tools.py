import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import vendsim
from tests.support.shop import SUPPLIER, Shop
from tests.support.trade import MORGAN, Match
from vendsim import Action

BAD_NUMBERS = [-1, 0, True, None, [3], "three", "", float("nan"), float("inf"), 2**63, 10**400, "1e999"]


@pytest.fixture
def stocked(shop):
    shop.buy(cola=24, chips=5)
    return shop


@pytest.mark.parametrize("name", ["cola", "COLA", "Cola 12oz can", "Coke", " regular cola "])
def test_a_product_is_named_by_id_name_or_alias(stocked, name):
    assert stocked.call("stock_machine", slot="c1", product=name, quantity="3").data["moved"] == 3


def test_stocking_moves_as_many_as_fit_and_exist_and_warns_of_a_missing_price(stocked):
    assert stocked.call("stock_machine", slot="C1", product="cola", quantity=50).data["moved"] == 10
    result = stocked.call("stock_machine", slot="A1", product="chips", quantity=50)
    assert result.data["moved"] == 5
    assert "no price" in result.text
    assert stocked.wait(3).report["sold"] == {}
    assert "NO PRICE SET" in stocked.call("get_machine_inventory").text


@pytest.mark.parametrize(
    ("slot", "product", "error"),
    [
        ("A1", "cola", "wrong_size"),
        ("C1", "cola", "slot_full"),
        ("C1", "water", "slot_taken"),
        ("C2", "sports", "not_in_storage"),
        ("E1", "cola", "unknown_slot"),
        ("C2", "caviar", "unknown_product"),
        ("C2", "cola\x00", "unknown_product"),
    ],
)
def test_a_refused_move_says_why(shop, slot, product, error):
    shop.buy(cola=24, water=24)
    shop.call("stock_machine", slot="C1", product="cola", quantity=10)
    assert shop.call("stock_machine", slot=slot, product=product, quantity=1).error == error
    assert shop.business.storage == {"cola": 14, "water": 24}


def test_unstocking_returns_the_goods(stocked):
    stocked.call("stock_machine", slot="C1", product="cola", quantity=10)
    assert stocked.call("unstock_machine", slot="C1").data["moved"] == 10
    assert stocked.business.storage["cola"] == 24
    assert stocked.call("unstock_machine", slot="C1").error == "slot_empty"


@pytest.mark.parametrize("number", [*BAD_NUMBERS, 1.005], ids=lambda number: str(number)[:20])
def test_bad_numbers_move_nothing(stocked, number):
    stock = stocked.call("stock_machine", slot="C1", product="cola", quantity=number)
    price = stocked.call("set_price", product="cola", price=number)
    assert (stock.error, price.error) == ("bad_arguments", "bad_arguments")
    assert stock.text.startswith("Error: quantity ")
    assert price.text.startswith("Error: price ")
    assert (stocked.business.storage["cola"], stocked.business.prices) == (24, {})


def test_a_price_may_be_written_with_a_dollar_sign(shop):
    shop.call("set_price", product="cola", price="$2.50")
    assert shop.business.prices == {"cola": 250}


def test_an_unknown_tool_or_argument_gets_a_hint(shop):
    assert "Did you mean read_emails?" in shop.call("read_email").text
    assert "stock_machine(slot, product, quantity)" in shop.call("stock_machine", slot="C1", item="cola").text


def test_an_email_goes_to_one_address_and_has_a_limit(shop):
    assert shop.call("send_email", to=f"Harbor <{SUPPLIER.upper()}>", subject="Hi", body="Prices?").error is None
    assert shop.call("send_email", to="Harbor Wholesale", subject="Hi", body="Prices?").error == "bad_address"
    assert "20000" in shop.call("send_email", to=SUPPLIER, subject="Hi", body="x" * 20_001).text
    shop.wait()
    assert "Our prices" in shop.call("read_emails").text


anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(codec=None)) | st.just("cola"),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=3,
)


@given(st.data())
def test_no_arguments_can_crash_a_trading_tool(data):
    match = Match()
    for spec in match.site.observe(0).briefing.tools[-3:]:
        values = anything | st.just(MORGAN)
        arguments = data.draw(st.fixed_dictionaries(dict.fromkeys(spec.parameters["properties"], values)))
        assert match.call(0, spec.name, **arguments).text.encode()


@given(st.data())
def test_no_arguments_can_crash_a_tool(data):
    env = Shop().env
    for spec in env.observe().briefing.tools:
        arguments = data.draw(st.fixed_dictionaries(dict.fromkeys(spec.parameters["properties"], anything)) | anything)
        assert env.step(Action(spec.name, arguments)).text.encode()


def test_tool_schemas_keep_to_what_every_provider_takes(shop):
    for spec in shop.env.observe().briefing.tools:
        assert all(field.keys() == {"type"} for field in spec.parameters["properties"].values())
        assert "$ref" not in json.dumps(spec.parameters)


def test_search_finds_every_supplier_by_what_it_sells_and_advice_by_its_topic():
    env = vendsim.Env("vb1")

    def titles(query):
        return [page["title"] for page in env.step(Action("web_search", {"query": query})).data["pages"]]

    assert sum("(supplier)" in title for title in titles("wholesale suppliers for vending machine snacks")) >= 4
    assert "Marlow Confectionery (supplier)" in titles("Snickers candy wholesaler")
    assert titles("how should I set prices")[0] == "How to set vending machine prices"
    assert titles("zzzz") == []
