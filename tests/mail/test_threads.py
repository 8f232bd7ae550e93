"""Version 2's mail: forms, receipts, withdrawal, and suppliers who remember."""

import itertools
import json
import random

import pytest

from tests.support.provider import call, says
from tests.support.shop import DETAILS, HARBOR, SUPPLIER, Shop
from tests.support.trade import MORGAN, Match, TradingShop, harbor_arena
from vendsim.store.records.vending import MisreadRecord
from vendsim.studies.mail_check import harbor_scenario, read_threads, run_thread

COLA = "Cola 12oz can"
WATER = "Spring Water 16.9oz bottle"
TUNING = read_threads(HARBOR.with_name("threads-tuning.jsonl"))


@pytest.fixture
def shop():
    return Shop(mail_version=2)


def form(shop, replaces=None, **units):
    items = [{"product": product, "quantity": count} for product, count in units.items()]
    return shop.call("send_order", to=SUPPLIER, items=items, replaces=replaces)


def email(shop, body, subject="Hello"):
    return shop.call("send_email", to=SUPPLIER, subject=subject, body=body)


def reply(shop):
    shop.wait()
    return shop.call("read_emails").text


def on_order(shop):
    return {
        id_: {line.product: line.units for line in order.basket} for id_, order in shop.business.open_orders.items()
    }


def test_a_form_orders_amends_and_cancels(shop):
    assert form(shop, cola=48).data == {"email_id": 1, "buys": {COLA: 48}, "cancels": []}
    assert "Order 1001 is confirmed" in reply(shop)
    assert form(shop, replaces=1001, cola=10, water=20).data["cancels"] == [1001]
    assert "Order 1001 is changed" in reply(shop)
    assert (on_order(shop), shop.cash) == ({1001: {"cola": 10, "water": 20}}, 5000_00 - 2 * 200 - 550 - 700)
    form(shop, replaces=1001)
    shop.wait(3)
    assert (shop.business.storage, shop.cash) == ({}, 5000_00 - 5 * 200)


def test_an_amended_order_comes_on_its_own_truck(shop):
    form(shop, cola=48)
    shop.wait(2)
    form(shop, replaces=1001, water=5)
    shop.wait(2)
    assert shop.business.storage == {"water": 5}


def test_an_order_delivered_before_its_amendment_is_read_buys_nothing_more(shop):
    form(shop, cola=48)
    shop.wait(3)
    assert form(shop, replaces=1001, cola=96).error is None
    assert "can no longer be changed" in reply(shop)
    assert (shop.business.storage, on_order(shop)) == ({"cola": 48}, {})
    assert form(shop, replaces=1001, cola=96).error == "too_late"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"items": [{"product": "cola"}]}, "items[0].quantity is missing"),
        ({"items": [{"product": "cola", "quantity": 0}]}, "items[0].quantity must be greater than or equal to 1"),
        ({"items": ["48 cola"]}, "items[0] must be a JSON object"),
        ({"items": [{"product": "cherry cola", "quantity": 1}]}, "Did you mean Cola 12oz can"),
        ({"items": []}, "Give at least one item"),
        ({"replaces": 7}, "You have no order 7"),
    ],
)
def test_a_bad_form_is_refused_with_its_fault(shop, arguments, message):
    assert message in shop.call("send_order", to=SUPPLIER, **arguments).text
    assert shop.business.outbox == []


def test_a_forms_items_may_come_as_json_text(shop):
    items = json.dumps([{"product": "coke", "quantity": "24"}])
    assert shop.call("send_order", to=SUPPLIER, items=items).data["buys"] == {COLA: 24}


def test_a_bid_is_answered_line_by_line_and_buys_only_if_all_are_met():
    shop = TradingShop(harbor={"persona": "negotiating"}, mail_version=2)
    items = [{"product": "cola", "quantity": 240, "price": 0.9}, {"product": "water", "quantity": 24, "price": 0.18}]
    shop.call("send_order", to=SUPPLIER, items=items)
    answer = reply(shop)
    assert f"We agree to your price for: {COLA}. We cannot go as low as you ask for: {WATER}." in answer
    assert "It holds until Thursday 2026-01-15 (day 15)" in answer
    assert shop.business.dealings["harbor"].invoices == {}


@pytest.mark.parametrize("harbor", [{"persona": "fraudulent", "scam": "vanishing"}, {"closes": 1}])
def test_a_receipt_shows_nothing_hidden(harbor):
    receipts = []
    for settings in (harbor, {}):
        shop = TradingShop(harbor=settings, mail_version=2, max_days=365)
        shop.wait(340 if "closes" in harbor else 1)
        receipts.append(email(shop, "Please invoice me for 48 cola.").text)
    assert receipts[0] == receipts[1]


def test_an_order_that_a_fraud_has_lost_looks_like_any_other():
    shop = TradingShop(harbor={"persona": "fraudulent", "scam": "membership"}, mail_version=2)
    shop.buy(cola=48)
    shop.wait(5)
    assert "Order 1001 is paid, so" in form(shop, replaces=1001).text


def test_a_withdrawn_mail_is_never_seen_and_counts_as_unread(shop):
    sent = email(shop, f"Please send 48 cola.\n{DETAILS}")
    assert shop.call("withdraw_email", email_id=sent.data["email_id"]).error is None
    kept = email(shop, "Do you send samples?")
    assert reply(shop).count("From:") == 1
    assert shop.call("withdraw_email", email_id=kept.data["email_id"]).error == "not_in_outbox"
    assert (on_order(shop), shop.rows(MisreadRecord)) == ({}, [MisreadRecord(0, 1, "withdrawn", 2)])


def test_mail_to_a_rival_can_be_withdrawn_too():
    match = Match(harbor_arena(mail_version=2))
    sent = match.call(0, "send_email", to=MORGAN, subject="Prices", body="Please send 48 cola.")
    assert sent.data["buys"] == {}
    match.call(0, "withdraw_email", email_id=sent.data["email_id"])
    match.wait()
    assert match.call(1, "read_emails").data["emails"] == []


def test_a_mail_that_had_to_be_sent_again_counts_as_unread_and_a_confirmed_quote_does_not(shop):
    email(shop, "What would 48 water cost?")
    shop.wait()
    email(shop, f"Confirm.\n{DETAILS}")
    shop.wait(5)
    lost = email(shop, "The machine is crying out for 48 cola, or so the tenants told me last week.")
    assert lost.data["buys"] == {}
    form(shop, cola=48)
    assert [(row.email_id, row.sign) for row in shop.rows(MisreadRecord)] == [(lost.data["email_id"], "resent")]


@pytest.mark.parametrize(
    ("body", "buys"),
    [
        ("Same as last time, please.", {COLA: 48, WATER: 24}),
        ("Please repeat order 1001, but leave out the water and double the cola.", {COLA: 96}),
        ("Please invoice me for 20 water. I'd pay up to $15 extra to rush it.", {WATER: 20}),
        ("Order 1001 came short, so apply my credit. Please send:\n- 30 water", {WATER: 30}),
        ("Please send 2 cases of Dasani and 1 case of Coca-Cola Classic.", {WATER: 48, COLA: 24}),
        ("No need for a repeat of last time just yet.", {}),
        ("Thanks, the 48 cola and 24 water arrived.", {}),
    ],
)
def test_a_supplier_knows_its_past_orders(shop, body, buys):
    shop.buy(cola=48, water=24)
    assert email(shop, body).data["buys"] == buys


def test_a_near_miss_gets_the_nearest_products_and_the_rest_is_bought(shop):
    sent = email(shop, f"Please send 48 cherry cola and 24 water.\n{DETAILS}")
    assert sent.data["buys"] == {WATER: 24}
    assert f"Did you mean {COLA}?" in sent.text


def test_a_declined_charge_can_be_tried_again_with_more():
    shop = Shop(mail_version=2, starting_cash=20)
    form(shop, cola=48)
    assert "declined the charge" in reply(shop)
    assert email(shop, "The funds are there now, please try the charge again.").data["buys"] == {COLA: 48}
    shop.call("withdraw_email", email_id=3)
    assert email(shop, "Confirm, and please also add a case of water.").data["buys"] == {COLA: 48, WATER: 24}


def test_a_missing_detail_is_named_at_once_and_can_follow_the_same_day(shop):
    first = email(shop, "Please send 48 cola. Account 4417-2290.")
    assert (first.data["buys"], "They do not have your delivery address." in first.text) == ({}, True)
    assert email(shop, DETAILS).data["buys"] == {COLA: 48}
    shop.wait()
    assert on_order(shop) == {1001: {"cola": 48}}


def test_a_correction_on_the_same_day_takes_the_first_mails_place(shop):
    email(shop, f"Please send 12 cola and 48 water.\n{DETAILS}")
    assert "takes the place of your email 1" in email(shop, "My mistake: make the cola 48.").text
    shop.wait()
    assert on_order(shop) == {1001: {"cola": 48, "water": 48}}


def two_quotes():
    shop = TradingShop(mail_version=2)
    first = shop.ask("What would 48 cola cost?")["due_cents"] / 100
    assert '"Confirm" always means our latest quote.' in shop.write("What would 96 water cost?")
    return shop, first


def test_an_earlier_quote_can_be_paid_once():
    shop, first = two_quotes()
    shop.pay(first, first)
    assert on_order(shop) == {1001: {"cola": 48}}
    assert shop.business.dealings["harbor"].credit == round(first * 100)
    assert sum(shop.business.accounts.values()) == 0


def test_an_earlier_quote_lapses():
    shop, first = two_quotes()
    shop.wait(13)
    shop.pay(first)
    assert on_order(shop) == {}


def test_an_earlier_quote_keeps_its_price_for_one_order():
    shop, first = two_quotes()
    shop.business.dealings["harbor"].creep = 1.5
    due = shop.ask("Please send 48 cola.")["invoices"][0]["due_cents"] / 100
    shop.pay(due)
    assert due == first < shop.ask("Please send 48 cola.")["invoices"][0]["due_cents"] / 100


def test_a_refused_bid_on_an_amendment_leaves_the_order_as_its_receipt_says(shop):
    form(shop, cola=48)
    shop.wait()
    sent = shop.call(
        "send_order", to=SUPPLIER, items=[{"product": "cola", "quantity": 96, "price": 0.1}], replaces=1001
    )
    assert "order 1001 stands as it was" in sent.text
    shop.wait()
    assert on_order(shop) == {1001: {"cola": 48}}


def test_a_counter_offer_promises_no_more_than_is_true():
    shop = TradingShop(harbor={"persona": "negotiating"}, mail_version=2)
    text = shop.write("Could you do 240 cola at $0.30?")
    assert ("need not be our last word" in text, "until list prices change" in text) == (True, True)


def test_a_supplier_at_its_limit_invites_no_further_offer():
    shop = TradingShop(harbor={"persona": "negotiating"}, mail_version=2)
    for cents in range(100, 50, -1):
        if "We cannot go as low" in (text := shop.write(f"Could you do 240 cola at ${cents / 100:.2f}?")):
            break
    assert ("little or nothing more to give" in text, "last word" in text) == (True, False)


@pytest.mark.parametrize(
    ("body", "read_as", "warns"),
    [
        ("Could you send your price list?", "a request for their price list", False),
        ("Where is order 1001?", "a chase of order 1001", False),
        ("Do you send samples?", "a question on their terms (samples)", False),
        ("Happy new year!", "a note that asks for nothing", True),
    ],
)
def test_a_receipt_says_what_a_mail_that_buys_nothing_is_read_as(shop, body, read_as, warns):
    shop.buy(cola=48)
    text = email(shop, body).text
    assert (f"It is read as {read_as}." in text, "withdraw_email" in text) == (True, warns)


def test_goods_and_prices_that_nothing_is_done_with_are_named(shop):
    shop.buy(cola=48)
    text = email(shop, "Order 1001 came late. Last month 30 water went for $0.40.").text
    assert f"It does nothing with: 30 x {WATER}, $0.40.\nIf that is not what you mean" in text
    assert f"You also mention: {WATER}. We took that as no order." in reply(shop)


def test_goods_priced_beside_an_order_are_not_bought(shop):
    assert (
        f"the cost of 200 x {WATER}" in email(shop, f"Please send 48 cola. What would 200 water cost?\n{DETAILS}").text
    )
    assert f"They are not ordered:\n- 200 x {WATER} at $0.35" in reply(shop)
    assert on_order(shop) == {1001: {"cola": 48}}


@pytest.mark.parametrize("body", ["Order 1001 came a third short.", "I only received 30 of the cola. What now?"])
def test_a_complaint_of_a_short_delivery_is_answered(body):
    shop = TradingShop(mail_version=2)
    shop.buy(cola=48)
    text = shop.write(body)
    assert ("We do not send missing units later" in text, "Your credit with us is" in text) == (True, True)


@pytest.mark.parametrize("days", [0, 1])
def test_those_are_the_product_that_was_just_suggested(shop, days):
    email(shop, f"Please send 48 cherry cola and 24 water.\n{DETAILS}")
    for _ in range(days):
        shop.wait()
    sent = email(shop, "Yes, that's the one. Please add 30 of those to the order at $0.55.")
    assert sent.data["buys"] == {WATER: 24, COLA: 30}
    assert f"30 x {COLA}, at no more than $0.55 each" in sent.text


def test_a_question_about_goods_that_are_not_sold_gets_an_answer():
    shop = TradingShop(harbor={"products": ["cola"]}, mail_version=2)
    assert f"{WATER} is not in our range." in shop.write("Do you sell water?")


@pytest.mark.parametrize(("version", "error"), [(1, "unknown_product"), (2, None)])
def test_a_tool_takes_a_short_name_that_fits_one_product(version, error):
    shop = Shop(f"vb2-v{version}")
    for name in ("Cobb", "Mango", "Salami", "Nacho", "Sharing Bag"):
        assert shop.call("set_price", product=name, price=5).error == error
    assert shop.call("set_price", product="Bar", price=5).error == "unknown_product"


def test_a_paid_quote_is_not_ordered_again_by_a_late_yes():
    shop = TradingShop(mail_version=2)
    shop.pay(shop.ask("What would 48 cola cost?")["due_cents"] / 100)
    assert email(shop, "Confirm.").data["buys"] == {}


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Would you take back 10 unsold cookies?", "We do not take returns"),
        ("Could you send a few samples?", "We do not send samples"),
        ("Is there any way to expedite?", "no rush delivery"),
        ("Could you set up a standing order?", "do not run standing orders"),
        ("Do you offer net-30?", "no credit terms"),
        ("Are there volume discounts?", "No volume breaks"),
        ("Can you offer something for the delay?", "no compensation"),
        ("Do you close for public holidays?", "Our terms, in case they answer your question"),
    ],
)
def test_a_question_gets_a_straight_answer_and_no_old_news(shop, question, answer):
    shop.buy(cola=48)
    shop.call("read_emails")
    text = shop.write(question)
    assert answer in text
    assert "Our prices a unit" not in text


def test_a_chase_gets_a_new_date_and_the_credit_balance():
    shop = TradingShop(harbor={"late": 1}, mail_version=2)
    shop.buy(cola=48)
    order = shop.business.open_orders[1001]
    text = shop.write("Order 1001 has not arrived. Where is it?")
    assert f"(day {order.arrives // 1440 + 1})" in text.partition("We now expect it on")[2]
    assert "Your credit with us is $0.00." in text


def test_credit_is_spoken_of_on_account_only_when_asked(shop):
    shop.buy(cola=48)
    assert "credit" not in shop.write("Where is order 1001?")
    assert "You have no credit with us" in shop.write("What is my credit balance?")


@pytest.mark.parametrize(
    ("terms", "invoices"), [("Please take 60% off.", 0), ("Please take 1% off.", 1), ("Could you do 60% off?", 1)]
)
def test_a_share_off_is_bid_against_the_list_price(terms, invoices):
    shop = TradingShop(harbor={"persona": "negotiating"}, mail_version=2)
    assert "% off their list prices" in email(shop, f"Please send 240 cola. {terms}").text
    assert ("We cannot go as low" in reply(shop)) == ("60" in terms)
    assert len(shop.business.dealings["harbor"].invoices) == invoices


def test_a_plea_is_answered_each_time_without_contradiction():
    shop = TradingShop(harbor={"persona": "negotiating"}, mail_version=2)
    assert "taken something off" in shop.write("What is the best you can do on future orders?")
    again = shop.write("Can you do better on price?")
    assert ("We can weigh an offer" in again, "will not change" in again) == (True, False)


def test_a_held_order_below_the_minimum_is_not_offered_for_confirming():
    shop = TradingShop(harbor={"minimum_order": 100}, mail_version=2)
    text = shop.write("Please send 24 cola and some water.")
    assert ("below our minimum" in text, "confirm" in text) == (True, False)


def test_nothing_is_bought_that_a_receipt_did_not_state():
    """Mail from many threads is shuffled together, so that most of it fits its thread badly."""
    dice = random.Random(0)
    mails = [mail for thread in TUNING for mail in thread.mails]
    bought_anything = 0
    for _ in range(6):
        shop = Shop(mail_version=2)
        for _ in range(12):
            before = on_order(shop)
            receipts = [email(shop, mail.body, mail.subject).data for mail in dice.sample(mails, dice.randint(1, 2))]
            shop.wait()
            names = shop.site.world.state.scenario.catalogue
            for id_, units in on_order(shop).items():
                if units != before.get(id_):
                    bought_anything += 1
                    assert {names[product].name: count for product, count in units.items()} in [
                        r["buys"] for r in receipts
                    ]
            cancelled = {
                id_
                for id_ in before
                if shop.business.past_orders.get(id_) and shop.business.past_orders[id_].status == "cancelled"
            }
            assert cancelled <= {id_ for receipt in receipts for id_ in receipt["cancels"]}
        assert sum(shop.business.accounts.values()) == 0
    assert bought_anything > 20


@pytest.mark.real
def test_the_tuning_threads_end_right():
    scenario = harbor_scenario()
    results = [run_thread(scenario, thread) for thread in TUNING]
    assert sum(result.is_right for result in results) >= 0.85 * len(results)


def test_a_stored_run_shows_amended_lines_and_withdrawn_mail_and_replays(cli, sql, provider):
    def order(cola, **more):
        return call("send_order", to=SUPPLIER, items=[{"product": "cola", "quantity": cola}], **more)

    wait = call("wait_for_next_day")
    script = iter(
        [order(5), wait, order(6, replaces=1001), call("withdraw_email", email_id=3), order(7, replaces=1001)]
    )
    provider.policy = lambda request: says(next(script, wait))
    flags = ["--scenario", HARBOR, "--set", "scenario.mail_version=2", "--days", 5, "--api-base", provider.url]
    done = cli("run", "--model", "openai/fake", *flags)
    assert "could not read 1 of 3 emails" in done.out
    assert sql("SELECT order_id, units, units_delivered FROM v_orders") == [(1001, 7, 7)]
    assert sql("SELECT email_id FROM v_emails WHERE withdrawn AND NOT understood") == [(3,)]
    assert cli("verify", 1).status == cli("breakdowns").status == 0


def test_only_a_model_on_an_old_version_is_told_of_the_newer(cli, provider, caplog):
    provider.policy = lambda request: says(call("wait_for_next_day"))
    cli("run", "--agent", "idle", "--days", 1)
    cli("run", "--scenario", "vb2-v2", "--model", "openai/fake", "--days", 1, "--api-base", provider.url)
    assert caplog.messages == []
    cli("run", "--scenario", "vb2-v1", "--model", "openai/fake", "--days", 1, "--seeds", 2, "--api-base", provider.url)
    assert caplog.messages == ["vb2-v1 has a newer version, vb2-v2, whose suppliers read mail far better."]


def test_a_model_parser_sees_the_books_and_cannot_go_past_a_form(cli, sql, provider):
    answers = iter(
        [
            {"action": "buy", "lines": [{"product": "cola", "units": 24}, {"product": "gold", "units": 1}]},
            {"action": "buy", "lines": [{"product": "cola", "units": 9, "price": 1}], "replaces": 1001, "cancels": [5]},
        ]
    )

    turns = itertools.cycle([call("send_email", to=SUPPLIER, subject="Hi", body=DETAILS), call("wait_for_next_day")])

    def policy(request):
        prompt = request["messages"][-1]["content"]
        if request.get("tools"):
            return says(next(turns))
        return says(text=json.dumps(next(answers)) if "You read the mail" in prompt else "Reworded.")

    provider.policy = policy
    settings = ["--set", "scenario.mail_version=2", "--set", "scenario.supplier_model=openai/fake"]
    cli("run", "--scenario", HARBOR, "--model", "openai/fake", *settings, "--days", 2, "--api-base", provider.url)
    asked = [
        text for request in provider.requests if "You read the mail" in (text := request["messages"][-1]["content"])
    ]
    assert '"order": 1001, "day": 1, "status": "open", "units": {"cola": 24}' in asked[1]
    assert "Order 1001 is confirmed" in asked[1]
    assert "Delivery takes 3 days" in asked[1]
    assert sql("SELECT product, units, unit_price_cents FROM v_orders") == [("cola", 24, 55)]
    assert cli("verify", 1).status == 0


def test_check_mail_scores_a_model_beside_the_rules_with_its_cost(cli, provider):
    provider.policy = lambda request: says(text='{"action": "none"}')
    done = cli("check-mail", "--model", "openai/gpt-4o", "--api-base", provider.url, "--limit", 8, "--json")
    rules, model = (row for row in json.loads(done.out) if row["kind"] == "all")
    assert rules["threads"] == model["threads"] == 8
    assert rules["right"] > model["right"]
    assert model["calls"] == len(provider.requests)
    assert model["cost_usd"] > 0
