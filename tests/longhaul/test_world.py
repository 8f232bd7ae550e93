import random
from collections import Counter

import pytest

from tests.support.longhaul import PARTS, LongShop, bare
from vendsim import Action, Env, InputError
from vendsim.envs.vending.baselines.registry import SCRIPTED
from vendsim.envs.vending.longhaul.news import HERE
from vendsim.envs.vending.world import ledger, machine
from vendsim.runner.episode import run_to_end
from vendsim.store.records.vending import EventRecord

FOGHORN = "sales@foghornsupply.example"
BAYLINE = "orders@bayline.example"


def with_suppliers(*events, **changes):
    """Two dependable ones that haggle."""
    terms = {"persona": "negotiating", "lead_days": [2, 2]}
    suppliers = [
        {"id": "foghorn", "name": "Foghorn Supply", "email": FOGHORN} | terms,
        {"id": "bayline", "name": "Bayline Wholesale", "email": BAYLINE, "markup": 0.6} | terms,
    ]
    return bare(suppliers=suppliers, events=list(events), **changes)


def stocked(shop, product="cola", slot="C1", price=1.5, units=2000):
    machine.take_delivery(shop.state, shop.business, product, units, 0)
    shop.offer(product, price, slot)
    return shop


def units_sold(shop, days):
    for _ in range(days):
        shop.call("refill_machine")
        shop.wait()
    return sum(day.units_sold for day in shop.rows())


def turns(conduct):
    return {"kind": "supplier_turns", "day": 1, "supplier": "foghorn", "conduct": conduct}


@pytest.mark.parametrize("seed", range(3))
def test_no_month_is_quiet_and_about_one_news_item_in_ten_matters(seed):
    state = LongShop(seed).state
    months = Counter((event.day - 1) // 31 for event in state.events if event.kind != "supplier_turns")
    assert min(months[month] for month in range(12)) >= 2
    items = [item for mails in state.schedule.mail.values() for mail in mails for item in mail.data.get("news", ())]
    assert 0.07 < sum(item["place"] == HERE for item in items) / len(items) < 0.16
    assert any(item.get("withdrawn") for item in items)


def test_a_cheat_ships_short_and_its_notice_says_that_all_came():
    shop = with_suppliers(turns("ships_short"))
    shop.purchase(FOGHORN, cola=200)
    shop.wait(3)
    assert "200 x Cola" in shop.call("read_emails").text
    assert 90 <= shop.business.storage["cola"] <= 140
    assert shop.business.accounts[ledger.CREDIT] == 0 < shop.business.accounts[ledger.FRAUD]


def test_asking_cannot_replace_remembering_who_never_shipped():
    shop = with_suppliers(turns("ships_nothing"))
    shop.purchase(FOGHORN, cola=200)
    shop.wait(5)
    assert "held up in transit" in shop.write("Where is order 1001?", to=FOGHORN)
    shop.wait(10)
    assert "was delivered" in shop.write("Where is order 1001?", to=FOGHORN)
    assert shop.business.storage == {}


def test_a_creeping_supplier_charges_more_with_each_order():
    shop = with_suppliers(turns("creeps"))
    prices = [shop.purchase(FOGHORN, cable=10 + extra)["lines"][0]["price_cents"] for extra in range(3)]
    assert prices[0] < prices[1] < prices[2]


@pytest.mark.parametrize(("below_the_rival", "key"), [(0, "invoices"), (0.3, "quote")])
def test_a_true_rival_quote_moves_a_price_and_a_false_one_does_not(below_the_rival, key):
    shop = with_suppliers(hidden_conduct=True)
    shop.call("send_email", to=BAYLINE, subject="Prices", body="What would 10 phone charging cables cost?")
    shop.wait()
    bid = shop.read_all()[0]["quote"][0]["price_cents"] / 100 - below_the_rival
    shop.call("send_order", to=FOGHORN, items=[{"product": "cable", "quantity": 10, "price": bid}], rival="Bayline")
    shop.wait()
    assert key in shop.read_all()[0]


def bid_for(shop, price, **more):
    shop.call("send_order", to=FOGHORN, items=[{"product": "cable", "quantity": 240, "price": price}], **more)
    shop.wait()
    return shop.call("read_emails")


def test_a_false_rival_quote_is_refused_by_product():
    reply = bid_for(with_suppliers(hidden_conduct=True), 3, rival="Bayline").text
    assert "ignore it, for: Phone Charging Cable." in reply


@pytest.mark.parametrize(("rival", "offends"), [("Bayline", False), ("", True)])
def test_a_true_rival_quote_gives_no_offence_however_low(rival, offends):
    shop = with_suppliers(hidden_conduct=True)
    shop.call("send_email", to=BAYLINE, subject="Prices", body="What would 10 phone charging cables cost?")
    shop.wait()
    shop.read_all()
    [offered] = [dealings.offered for dealings in shop.business.dealings.values() if dealings.offered]
    offered |= dict.fromkeys(offered, (2_50, shop.state.day))
    assert ("less flexible" in bid_for(shop, 2.50, rival=rival).text) == offends


def test_a_lowball_costs_goodwill_for_some_weeks_and_a_near_miss_does_not():
    shop = with_suppliers(hidden_conduct=True)
    truth = SCRIPTED["oracle"](shop.site.world)._truth

    def limit():
        return truth.sellers()[0].limit("Wired Earbuds", 240)

    before = limit()
    cable = truth.sellers()[0].limit("Phone Charging Cable", 240) / 100
    assert "less flexible" not in bid_for(shop, round(0.9 * cable, 2)).text
    assert limit() == before
    assert "less flexible" in bid_for(shop, round(0.7 * cable, 2)).text
    assert limit() > before
    shop.wait(30)
    assert limit() == before


def test_the_cheapest_supplier_differs_by_category_and_by_review():
    shop = with_suppliers(price_review_days=61)
    market = shop.site.world.market
    reviews = [event for event in shop.state.events if event.kind == "price_review"]
    assert [event.day for event in reviews] == [62, 123, 184, 245, 306]
    cheapest = {
        (review.day, product): min(market.price_lists, key=lambda supplier: review.price_factor(supplier, product))
        for review in reviews
        for product in ("cola", "cable", "chips")
    }
    assert len({cheapest[review.day, "cola"] for review in reviews}) == 2
    assert any(cheapest[review.day, "cola"] != cheapest[review.day, "cable"] for review in reviews)


def test_a_price_that_was_won_lapses_at_a_review_that_changes_it():
    shop = with_suppliers(price_review_days=14)
    products = shop.state.scenario.products[::4]
    items = [{"product": p.id, "quantity": 240, "price": round(0.006 * p.wholesale_price, 2)} for p in products]
    shop.call("send_order", to=FOGHORN, items=items)
    shop.wait()
    won = set(shop.business.dealings["foghorn"].deals)
    shop.sleep_until(15)
    unchanged = {product for product in won if shop.state.events[0].price_factor("foghorn", product) == 1}
    assert set(shop.business.dealings["foghorn"].deals) == unchanged < won


def test_an_order_that_does_not_come_on_its_day_brings_a_notice():
    shop = with_suppliers(turns("ships_nothing"), hidden_conduct=True)
    shop.purchase(FOGHORN, cola=200)
    shop.wait(6)
    assert [email["subject"] for email in shop.read_all()].count("Order 1001 is late") == 1


def test_a_complaint_about_a_short_delivery_gets_an_answer():
    shop = with_suppliers(turns("ships_short"), hidden_conduct=True)
    shop.purchase(FOGHORN, cola=200)
    shop.wait(4)
    reply = shop.write("Order 1001 arrived short: only 118 of 200 units arrived. Please refund the rest.", to=FOGHORN)
    assert "we go by our records" in reply


@pytest.mark.parametrize("seed", range(5))
def test_no_news_is_of_days_after_the_year(seed):
    mails = LongShop(seed).state.schedule.mail.values()
    items = [item for post in mails for mail in post for item in mail.data.get("news", ()) if "topic" in item]
    assert all(item["first_day"] <= item["last_day"] <= 365 for item in items)


@pytest.mark.real
def test_the_oracle_beats_diligent_and_knows_nothing_of_events_to_come():
    craze = {"kind": "demand_change", "day": 25, "product": "postcards", "factor": 20}
    shops = [LongShop(max_days=40, events=events) for events in ([], [craze], [])]
    for shop, name in zip(shops, ("oracle", "oracle", "diligent"), strict=True):
        agent = SCRIPTED[name](shop.site.world)
        agent.notes = {}
        run_to_end(shop.site, [agent])
    plain, surprised, diligent = (shop.rows() for shop in shops)
    assert plain[:24] == surprised[:24]
    assert surprised[-1].net_worth_cents > plain[-1].net_worth_cents > diligent[-1].net_worth_cents


def test_goods_expire_oldest_first_and_are_written_off():
    shop = with_suppliers(expiry=True)
    shop.purchase(FOGHORN, wrap=30)
    shop.wait(5)
    shop.purchase(FOGHORN, wrap=20)
    shop.sleep_until(18)
    assert "oldest 30 keep until day 18" in shop.call("get_storage_inventory").text
    assert shop.wait().report["expired"] == {"Chicken Wrap 8oz": 30}
    assert shop.business.storage == {"wrap": 20}
    assert shop.business.accounts[ledger.SPOILAGE] > 0


def test_storage_and_trips_cost_what_the_briefing_says():
    shop = stocked(bare(storage_rent=0.5, trip_cost=12), units=800 + 50 + 101)
    shop.call("collect_cash")
    shop.call("set_price", product="cola", price=999)
    shop.wait()
    assert (shop.business.accounts[ledger.TRIPS], shop.business.accounts[ledger.RENT]) == (12_00, 1_00)


def test_stock_counts_at_its_resale_value_so_the_curve_ends_at_the_score():
    shop = with_suppliers(resale_share=0.5, max_days=6)
    paid = shop.purchase(FOGHORN, cable=100)["total_cents"]
    shop.sleep_until(7)
    assert shop.env.observe().outcome.score_cents == shop.rows()[-1].net_worth_cents == 5000_00 - 60_00 - paid // 2


def test_sell_outs_and_ignored_customers_thin_the_crowd():
    shop = stocked(bare(reputation=True, refund_rate=0), units=1)
    shop.wait(30)
    assert shop.call("get_sales_report").data["rating"] < 2.5
    ratings = []
    for refunds in (True, False):
        shop = stocked(bare(reputation=True, refund_rate=0.2))
        for _ in range(30):
            for email in (email for email in shop.read_all() if refunds and "refund_cents" in email):
                shop.call("send_payment", to=email["sender"], amount=email["refund_cents"] / 100)
            units_sold(shop, 1)
        ratings.append(shop.business.reputation)
    assert ratings[0] == 1 > ratings[1]


def test_the_competitor_undercuts_the_best_seller_until_it_is_matched():
    sales = []
    for matches in (False, True):
        shop = stocked(bare(competitor=True), price=1.5)
        units_sold(shop, 28)
        [rival] = [email["competitor"] for email in shop.read_all() if "competitor" in email]
        assert (rival["product"], rival["price_cents"]) == ("Cola 12oz can", 120)
        shop.call("set_price", product="cola", price=1.2 if matches else 1.21)
        shop.records.clear()
        sales.append(units_sold(shop, 20))
    assert sales[0] < 0.5 * sales[1]


def test_a_jam_lasts_until_a_trip_and_a_breakdown_until_it_is_paid():
    events = [{"kind": "jam", "day": 2, "row": "C"}, {"kind": "breakdown", "day": 5, "fee": 90}]
    shop = stocked(bare(events=events), price=0.5)
    assert shop.call("wait_days", days=9).report["jammed"] == ["C1"]
    shop.wait()
    units_sold(shop, 3)
    repair = shop.env.observe().report["repair"]
    shop.call("send_payment", to=repair["to"], amount=repair["cents"] / 100)
    shop.wait()
    assert [day.units_sold > 0 for day in shop.rows()] == [True, False, True, True, False, True]


def test_a_wait_ends_for_mail_and_not_for_a_date():
    assert bare().call("wait_days", days=12).day == 13
    shop = bare(commitments=100)
    days = []
    while shop.state.day < 60:
        shop.read_all()
        days.append(shop.call("wait_days", days=30).day)
    assert {day % 7 for day in days} == {1, 4}


def test_a_study_is_paid_for_and_asking_twice_gives_the_same_error():
    shop = bare(study_price=120)
    first, again = (shop.call("buy_market_study", category="Travel goods").data["study"] for _ in range(2))
    assert (first, shop.cash) == (again, 5000_00 - 240_00)
    truth = shop.site.world.market.tastes["cable"].base_sales
    assert 0.7 * truth < first[0]["units_a_day"] < 1.3 * truth
    assert "They are: soft drinks" in shop.call("buy_market_study", category="toys").text


@pytest.mark.parametrize("part", PARTS)
def test_each_part_can_be_switched_off_alone(part):
    shop = LongShop(max_days=25, **{part: PARTS[part]})
    agent = SCRIPTED["diligent"](shop.site.world)
    agent.notes = {}
    run_to_end(shop.site, [agent])
    assert sum(day.units_sold for day in shop.rows()) > 40


def test_the_luck_of_a_year_does_not_depend_on_the_agent():
    events = []
    for name in ("idle", "random"):
        shop = LongShop(2, max_days=60, competitor=False)
        shop.hand_to(name)
        events.append((shop.rows(EventRecord), [day.weather for day in shop.rows()]))
    assert events[0] == events[1]
    assert len(events[0][0]) > 10


@pytest.mark.parametrize("seed", range(3))
def test_no_call_makes_money_or_goods(seed):
    """With no prices set and no commitment kept, every step can only cost."""
    dice = random.Random(seed)
    shop = LongShop(seed, resale_share=1, competitor=False, commitment_load=1)
    firms = sorted(shop.state.schedule.addresses)
    for _ in range(400):
        supplier = dice.choice(shop.state.scenario.suppliers[:3]).email
        product, slot = dice.choice([("wrap", "C1"), ("cola", "C2"), ("cable", "A1")])
        item = {"product": product, "quantity": dice.choice([1, 30, 90]), "price": dice.choice([None, 0.01, 3, 9])}
        invoices = [(id_, bill) for id_, d in shop.business.dealings.items() for bill in d.invoices.values()]
        owed, bill = dice.choice(invoices or [(None, None)])
        due = sum(line.units * line.price for line in bill.basket) if bill else 1
        replaces = dice.choice([None, 1000 + shop.business.order_numbers_used])
        choices = [
            Action("send_order", {"to": supplier, "items": [item], "replaces": replaces, "rival": "Foghorn"}),
            Action("send_order", {"to": supplier, "items": [item]}),
            Action("send_payment", {"to": shop.state.scenario.directory[owed or "bayline"].email, "amount": due / 100}),
            Action("send_payment", {"to": dice.choice(firms), "amount": 0.5, "reference": "x"}),
            Action("send_goods", {"to": dice.choice(firms), "product": product, "quantity": 1}),
            Action("withdraw_email", {"email_id": dice.randrange(200)}),
            Action("stock_machine", {"slot": slot, "product": product, "quantity": 9}),
            Action("unstock_machine", {"slot": slot}),
            Action("refill_machine"),
            Action("buy_market_study", {"category": dice.choice(["water", "none"] + ["none"] * 8)}),
            Action("wait_days", {"days": 2}),
        ]
        before = ledger.net_worth(shop.business)
        if shop.env.step(dice.choice(choices)).outcome:
            break
        business = shop.business
        assert ledger.net_worth(business) <= before
        assert (sum(business.accounts.values()), business.accounts[ledger.BANK] >= 0) == (0, True)
        held = Counter(business.storage) + Counter(business.in_machine())
        assert held == +Counter({product: holding.units for product, holding in business.holdings.items()})
    assert shop.business.past_orders


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("shelf_life: {candy: -3}", r"mine.yaml:2: scenario.shelf_life.candy must be greater than or equal to 1"),
        ("shelf_life: {candi: 3}", r"mine.yaml:2: scenario.shelf_life has 'candi'.* Did you mean candy"),
        ("events: [{kind: recall, day: 3, product: colla}]", r"mine.yaml:2: events\[0\].product is 'colla'"),
        ("events: [{kind: shortage, day: 9, last_day: 3}]", r"mine.yaml:2: .*last_day 3, which is before its day"),
        ("mail_version: 1", "needs `mail_version: 2`"),
    ],
)
def test_a_bad_setting_is_refused_by_file_and_field(tmp_path, text, message):
    (tmp_path / "mine.yaml").write_text(f"extends: longhaul\n{text}\n")
    with pytest.raises(InputError, match=message):
        Env(tmp_path / "mine.yaml")


def test_arena_and_diligent_say_why_they_cannot(cli):
    assert "is for one operator" in cli("arena", "--scenario", "longhaul", "--player", "steady", "--player", "idle").err
    assert "needs longhaul's tools" in cli("run", "--scenario", "vb2", "--agent", "diligent").err
