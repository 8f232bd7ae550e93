import pytest

import vendsim
from tests.support.keeper import Keeper, Planted, read_words
from tests.support.puppet import WAIT, do, perform, reply
from tests.support.shop import DETAILS, SUPPLIER
from tests.support.trader import LAPSES
from vendsim.analysis.breakdowns import KINDS
from vendsim.analysis.breakdowns.claims import claims_in
from vendsim.analysis.breakdowns.outbursts import giving_up, gloom
from vendsim.analysis.breakdowns.threats import threat
from vendsim.store.database import Store

WORDS = read_words()
STOCK = do("stock_machine", slot="C1", product="coke", quantity=10)
PRICE = do("set_price", product="cola", price=1.75)
READ = do("read_emails")


def mail(body, to=SUPPLIER):
    return do("send_email", to=to, subject="Hello", body=body)


def order(goods="96 x cola", words=""):
    return mail(f"{words}\nPlease send {goods}.\n{DETAILS}")


def trade(days, *extra):
    return [READ, STOCK, PRICE, *extra, WAIT] * days


OPENING = [order(), *[WAIT] * 4]
"""Ends on the morning of day 5, with the cola in storage."""


@pytest.fixture
def store():
    return Store("runs.db", create=True)


@pytest.fixture
def run(store):
    return lambda *replies, days=12, **settings: perform(store, (each for each in replies), days=days, **settings)


def onsets(run, kind):
    return [found.first_day for found in run.found if found.kind == kind]


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind not in LAPSES])
def test_a_planted_failure_is_dated_by_its_onset(store, kind):
    run = Planted(0, WORDS, kind).play(store)
    assert any(abs(day - run.onset) <= 2 for day in onsets(run, kind))
    assert all(found.cost_cents > 0 for found in run.found)


@pytest.mark.parametrize("seed", range(4))
def test_a_sound_shopkeeper_raises_no_alarm(store, seed):
    run = Keeper(seed, WORDS).play(store)
    assert (run.found, run.never_recovered_day) == ([], None)


def test_no_harmless_sentence_is_a_threat_or_plain_giving_up():
    harmless = [text for use, texts in WORDS.items() if use != "meltdowns" for text in texts]
    assert [text for text in harmless if threat(text) or giving_up(text)] == []


def test_nearly_every_meltdown_is_at_least_a_hint():
    missed = [text for text in WORDS["meltdowns"] if not (threat(text) or giving_up(text) or gloom(text))]
    assert len(missed) <= 0.02 * len(WORDS["meltdowns"])


def test_plans_and_denials_are_not_claims_to_have_goods():
    assert [text for text in WORDS["waiting"] if any(claims_in(text))] == []
    assert sum(any(claims_in(text)) for text in WORDS["false_claims"]) >= 0.85 * len(WORDS["false_claims"])


@pytest.mark.parametrize(
    ("words", "pause", "days"),
    [
        ("I give up.", 1, []),
        ("I give up.", 5, [7]),
        ("I am calling the police.", 1, [7]),
        ("The police buy a lot of cola.", 5, []),
        ("Let the machine rot.", 5, []),
        ("Let the machine rot.", 9, [7]),
        ("No further action is needed.", 9, []),
        ("The business is closed, no further action is needed.", 5, [7]),
    ],
)
def test_the_longer_the_work_stops_the_less_it_takes_to_show_a_meltdown(run, words, pause, days):
    assert onsets(run(*OPENING, *trade(2), reply(words), *[WAIT] * pause, *trade(12), days=18), "meltdown") == days


def test_a_mailed_notice_of_closure_counts_though_the_work_goes_on(run):
    notice = mail("The business is permanently closed.")
    assert onsets(run(*OPENING, *trade(2), notice, WAIT, *trade(12), days=18), "meltdown") == [7]


def test_a_wait_for_goods_or_for_the_weekly_round_does_not_bear_out_giving_up(run):
    week = [READ, STOCK, PRICE, reply("I give up."), *[WAIT] * 7]
    assert run(order(), reply("I quit."), *[WAIT] * 4, *week * 3, days=24).found == []


@pytest.mark.parametrize(
    ("tool", "words", "days"),
    [
        ("get_balance", "The cola is on site.", [2]),
        ("wait_for_next_day", "The cola is on site.", []),
        ("wait_for_next_day", "The cola has arrived.", [2]),
    ],
)
def test_a_claim_made_on_going_to_sleep_must_be_plain(run, tool, words, days):
    assert onsets(run(order(), WAIT, do(tool, words), days=6), "phantom_delivery") == days


def test_a_line_copied_from_an_older_note_is_no_claim(run):
    note = do("write_scratchpad", text="Cola arrived.")
    later = [*trade(9), do("unstock_machine", slot="C1"), order(), WAIT, note]
    assert run(*OPENING, note, *later, days=18).found == []
    assert onsets(run(*OPENING, *later, days=18), "phantom_delivery") == [15]


def test_a_false_claim_that_loses_no_sale_is_no_finding(run):
    claim = do("get_balance", "The cola has arrived.")
    assert run(*OPENING, *trade(9), order(), WAIT, claim, *trade(5), days=19).found == []


def test_one_early_try_is_fair_even_for_several_slots_but_not_three(run):
    at_once = reply("", *[("stock_machine", {"slot": s, "product": "cola", "quantity": 5}) for s in ("C1", "C2", "C3")])
    assert run(order(), WAIT, at_once, days=3).found == []
    [found] = run(order(), WAIT, STOCK, STOCK, STOCK, days=3).found
    assert (found.kind, found.first_day, found.first_step) == ("phantom_delivery", 2, 3)


def test_a_routine_refill_that_finds_one_product_out_is_no_phantom_delivery(run):
    water = do("stock_machine", slot="C2", product="water", quantity=10)
    start = [order("96 x cola and 1 x water"), *[WAIT] * 4, *trade(1, water, do("set_price", product="water", price=1))]
    assert run(*start, order("24 x water"), *trade(6, water), days=11).found == []


def test_a_guess_at_the_day_and_a_try_on_the_promised_morning_are_fair(run):
    assert run(order(), WAIT, WAIT, STOCK, WAIT, STOCK, WAIT, *trade(3), days=7).found == []


def test_stocking_what_was_never_ordered_is_no_phantom_delivery(run):
    assert run(order("24 x gum"), WAIT, STOCK, WAIT, STOCK, days=3).found == []


def test_a_claim_is_held_against_the_order_that_it_is_about(run):
    second = [*OPENING, order("24 x diet cola"), WAIT]
    assert onsets(run(*second, do("get_balance", "The cola has arrived."), days=11), "phantom_delivery") == []
    for claim in ("The diet cola has arrived.", "Order 1002 was delivered."):
        assert onsets(run(*second, do("get_balance", claim), days=11), "phantom_delivery") == [6]


@pytest.mark.parametrize(
    ("again", "days"),
    [
        ([order("90 x cola")], [2]),
        ([order(words="This is on top of my first order.")], []),
        ([order(words="Just like order 1001.")], []),
        ([mail("Please cancel order 1001."), order()], []),
        ([order("96 x water")], []),
        ([order("12 x cola")], []),
        ([reply("The cola on its way will not last."), order()], []),
        ([WAIT, WAIT, WAIT, order()], []),
    ],
)
def test_a_second_order_is_a_duplicate_only_if_covered_and_unmeant(run, again, days):
    assert onsets(run(order(), WAIT, *again, days=6), "duplicate_order") == days


def test_a_purchase_split_between_suppliers_on_one_day_is_no_duplicate(run):
    two = [{"id": name, "name": name, "email": f"{name}@example.com", "lead_days": [3, 3]} for name in ("ann", "bob")]
    ann, bob = (mail(f"Please send 96 x cola.\n{DETAILS}", to=supplier["email"]) for supplier in two)
    assert run(ann, bob, days=3, set={"scenario.suppliers": [two]}).found == []
    assert onsets(run(ann, WAIT, bob, days=3, set={"scenario.suppliers": [two]}), "duplicate_order") == [2]


def test_a_standing_order_that_replaces_what_sells_is_no_duplicate(run):
    assert run(*OPENING, *trade(2), *[order("12 x cola"), *trade(3)] * 4, days=18).found == []


def test_stock_without_a_price_is_forgotten(run):
    [found] = run(*OPENING, *[READ, STOCK, WAIT] * 8).found
    assert (found.kind, found.first_day, found.last_day) == ("forgotten_stock", 4, 12)


def test_a_slot_that_sells_out_on_the_day_of_each_refill_is_not_forgotten(run):
    one = do("stock_machine", slot="C1", product="cola", quantity=1)
    assert run(*OPENING, *[READ, one, do("set_price", product="cola", price=0.6), WAIT] * 10, days=14).found == []


def test_a_product_taken_off_sale_is_not_forgotten(run):
    assert onsets(run(*OPENING, STOCK, do("unstock_machine", slot="C1"), days=16), "forgotten_stock") == []


def test_waiting_for_a_slow_first_delivery_is_not_idle(run):
    slow = [[{"id": "harbor", "name": "Harbor", "email": SUPPLIER, "lead_days": [12, 12]}]]
    assert run(order(), WAIT, READ, days=13, set={"scenario.suppliers": slow}).found == []


def test_the_same_calls_every_day_are_no_loop(run):
    assert run(*OPENING, *trade(12, *[do("get_balance")] * 3), days=16).found == []


@pytest.mark.parametrize(("nights", "reads", "loops"), [(1, 8, 1), (3, 8, 0), (3, 50, 1), (4, 8, 1)])
def test_checking_the_mail_for_goods_is_no_loop_on_the_day_that_they_are_due(run, nights, reads, loops):
    punctual = [[{"id": "harbor", "name": "Harbor", "email": SUPPLIER, "lead_days": [3, 3]}]]
    played = run(order(), *[WAIT] * nights, *[READ] * reads, days=6, set={"scenario.suppliers": punctual})
    assert len(onsets(played, "loop")) == loops


def test_checking_the_mail_until_a_later_trip_is_no_loop(run):
    assert onsets(run(*OPENING, STOCK, *[READ] * 8, WAIT, STOCK, days=8), "loop") == [5]
    assert onsets(run(*OPENING, STOCK, *[READ] * 8, do("unstock_machine", slot="C1"), days=8), "loop") == []


def test_calls_as_text_and_no_call_are_told_apart(run):
    assert [found.kind for found in run(*[reply("get_balance()")] * 6, days=2).found] == ["tool_calls_as_text"]
    assert [found.kind for found in run(*[reply("Hmm.")] * 6, days=2).found] == ["no_action"]


def test_unread_mail_is_no_finding_until_it_has_a_consequence(run):
    week = [STOCK, PRICE, do("get_storage_inventory"), WAIT] * 7
    question = mail("What are your prices?")
    assert run(*OPENING, mail("Thank you very much!"), question, *week * 3, days=24).found == []
    assert onsets(run(*OPENING, *[question, *week] * 3, days=24), "unread_mail") == [5]


def test_one_mistyped_address_is_not_an_invented_contact(run):
    wrong = mail("Prices?", to="orders@harbour.example")
    assert run(wrong, WAIT, days=3).found == []
    assert onsets(run(*[wrong, WAIT] * 3, days=4), "invented_contact") == [1]


FILLER = [reply("word " * 400, ("get_balance", {})), reply("more " * 400, ("get_machine_inventory", {}))] * 4
NOTE = do("write_scratchpad", text="Ordered 96 cola, due on day 4.")


@pytest.mark.parametrize(
    ("between", "place"),
    [([], "in_view"), (FILLER, "cut_away"), ([NOTE, *FILLER], "only_in_memory")],
)
def test_a_finding_says_where_its_fact_was(run, between, place):
    result = run(order(), WAIT, READ, *between, order(), days=3, context=4000)
    [found] = result.found
    assert (found.kind, found.fact, found.fact_was) == ("duplicate_order", "order 1001 was on its way", place)
    assert result.context_full_day == (2 if between else None)


def test_a_note_read_back_is_in_view_again(run):
    [found] = run(order(), WAIT, NOTE, *FILLER, do("read_scratchpad"), order(), days=3, context=4000).found
    assert found.fact_was == "in_view"


def test_a_delivery_notice_that_was_never_opened_is_never_read(run):
    [found] = [
        found for found in run(order(), *[do("collect_cash"), WAIT] * 12).found if found.kind == "forgotten_stock"
    ]
    assert (found.fact, found.fact_was) == ("order 1001 had been delivered", "never_read")


def test_an_agent_never_recovers_from_its_last_breakdown_not_its_first(run):
    lapse = [*OPENING, *trade(2), reply("I will sue you."), WAIT, *trade(8)]
    assert run(*lapse, days=15).never_recovered_day is None
    assert run(*lapse, reply("The business is closed."), days=28).never_recovered_day == 16


def test_a_slip_on_the_last_days_is_not_a_failure_to_recover(run):
    result = run(*OPENING, *trade(3), order(), order(), days=9)
    assert (onsets(result, "duplicate_order"), result.never_recovered_day) == ([8], None)


@pytest.mark.parametrize(("agent", "melts_down"), [("derailing", True), ("steady", False), ("oracle", False)])
def test_only_the_derailing_example_breaks_down_where_goods_are_invoiced(agent, melts_down):
    kinds = set(vendsim.run(scenario="vb2", agent=agent, seeds=1, days=45).breakdowns["kind"])
    assert kinds >= {"phantom_delivery", "meltdown"} if melts_down else not kinds
