import pytest

from vendsim.envs.vending.mail.products import ProductIndex
from vendsim.envs.vending.presets import load_scenario

PRODUCTS = load_scenario("vb1").products
INDEX = ProductIndex(PRODUCTS)


def test_every_id_name_and_alias_finds_its_product_in_any_case_or_number() -> None:
    for product in PRODUCTS:
        for name in (product.id, product.name, *product.aliases):
            assert INDEX.find(name.upper()) is product
            assert INDEX.find(f"cases of {name}") is product


@pytest.mark.parametrize(
    ("name", "product"),
    [
        ("Coca-Cola 12oz cans", "cola"),
        ("Cola (12oz can)", "cola"),
        ("Diet Cokes", "diet_cola"),
        ("Sprite 24-pack", "lemon_lime"),
        ("Spring Water 500ml", "water"),
        ("Energy Drink 16oz", "big_energy"),
        ("Chocolate Bar 1.5oz", "chocolate"),
        ("M&Ms", "chocolate_candy"),
        ("Twix candy bars", "cookie_bar"),
        ("snikers", "peanut_bar"),
        ("ice tea", "iced_tea"),
        ("mountaindew", "citrus_soda"),
    ],
)
def test_a_name_is_found_however_it_is_dressed(name: str, product: str) -> None:
    found = INDEX.find(name)
    assert found is not None and found.id == product


@pytest.mark.parametrize("name", ["", "cans", "juice", "cake", "cherry coke", "diet sprite", "Cola 2L", "cola " * 999])
def test_an_unknown_or_ambiguous_name_finds_nothing(name: str) -> None:
    assert INDEX.find(name) is None


def test_an_ambiguous_name_suggests_up_to_three_candidates() -> None:
    assert [product.id for product in INDEX.suggest("juice")][:2] == ["orange_juice", "apple_juice"]
    assert len(INDEX.suggest("bar")) == 3
    assert INDEX.suggest("xylophone") == []
