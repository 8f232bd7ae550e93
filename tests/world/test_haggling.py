import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.shop import scenario
from tests.support.trade import HARBOR_VB2, TradingShop, supplier
from vendsim.envs.vending.world.haggling import Haggling
from vendsim.envs.vending.world.market import Market
from vendsim.envs.vending.world.state import Dealings

LIST_PRICE = 125
NEGOTIATOR = scenario(HARBOR_VB2, suppliers=[supplier(persona="negotiating", floor=0.5)])


def negotiating():
    return TradingShop(harbor={"persona": "negotiating"})


def price(reply):
    return (reply.get("quote") or reply["invoices"][0]["lines"])[0]["price_cents"]


def after(*mails, units=50, shop=None):
    shop = shop or negotiating()
    for mail in mails:
        shop.ask(mail)
    return price(shop.ask(f"Please quote for {units} cola."))


def test_a_named_price_wins_more_than_a_plea_and_a_plea_more_than_silence():
    assert (
        after("Would you take $0.70 each for 50 cola?") < after("Can you do better on price?") < after() == LIST_PRICE
    )


def test_a_fair_offer_is_taken_at_its_own_price():
    assert after("Would you take $1.00 each for 50 cola?") == 100


def test_a_derisory_offer_wins_no_more_than_a_plea():
    assert after("Would you take $0.01 each for 50 cola?") == after("Can you do better on price?")


@pytest.mark.parametrize("mail", ["Can you do better on price?", "Would you take $0.70 each for 50 cola?"])
def test_asking_again_earns_nothing(mail):
    assert after(*[mail] * 6) == after(mail)


def test_equal_offers_in_other_words_get_equal_answers():
    wordings = [
        "Would you take $0.70 each for 48 cola?",
        "Please send 48 cans of coke at $0.70 each.",
        "I can offer $33.60 for 2 cases of cola.",
    ]
    assert len({price(negotiating().ask(wording)) for wording in wordings}) == 1


def test_larger_orders_get_the_tiers_that_the_price_list_states():
    assert "8% off from 120 units" in negotiating().ask("Could you send your price list?")["body"]
    assert [after(units=units) for units in (59, 60, 120, 240)] == [125, 120, 115, 110]


def test_a_price_won_on_a_large_order_does_not_hold_for_its_parts():
    bid = "Would you take $0.70 each for 1000 cola?"
    assert after(bid, units=1000) < after(bid, units=10) == after("Can you do better on price?", units=10)


def test_loyalty_is_earned_by_paying_and_not_by_ordering():
    bid = "Would you take $0.60 each for 50 cola?"
    regular = negotiating()
    regular.buy(chips=4000)
    assert after(bid, shop=regular) < after(bid) == after("Please send 4000 chips.", bid)


def test_haggling_over_an_invoice_lowers_that_invoice():
    shop = negotiating()
    shop.ask("Please send 50 cola.")
    due = shop.ask("That is too expensive. Can you do better?")["due_cents"]
    assert due < 50 * LIST_PRICE
    assert "Order 1001 is confirmed" in shop.pay(due / 100)


@given(st.integers(0, 99), st.lists(st.tuples(st.integers(1, 5000), st.floats(0, 200), st.integers(0, 3000_00))))
def test_no_run_of_bids_breaks_the_floor(seed, bids):
    market = Market(NEGOTIATOR, seed)
    dealings = Dealings(pleaded=True)
    haggling = Haggling(market.characters["harbor"], market.price_lists["harbor"], dealings)
    for units, bid, spent in bids:
        dealings.spent += spent
        haggling.weigh("cola", units, bid)
        assert LIST_PRICE / 2 <= haggling.limit("cola", units) <= haggling.price("cola", units) <= LIST_PRICE
