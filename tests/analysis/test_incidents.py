"""What findings cost, how they are joined, and the lapses of agents that are otherwise capable."""

import lzma
from pathlib import Path

import pytest

import vendsim
from tests.support.keeper import read_words
from tests.support.puppet import WAIT, calls_in, do, each_of, perform, reply
from tests.support.shop import DETAILS, SUPPLIER
from tests.support.trade import HARBOR_VB2, supplier
from tests.support.trader import LAPSES, Lapsing, Trader
from vendsim.analysis.breakdowns.history import History
from vendsim.analysis.breakdowns.rule import Fact
from vendsim.analysis.breakdowns.visibility import whereabouts
from vendsim.store.database import Store

pytestmark = pytest.mark.real

SOUND_YEAR = Path(__file__).parents[1] / "data" / "sound-vb2.db.xz"
WORDS = read_words()
OTHER = "sales@bayline.example"
READ = do("read_emails")
ROUND = [
    do("get_storage_inventory"),
    do("stock_machine", slot="C1", product="cola", quantity=10),
    do("set_price", product="cola", price=2.50),
    WAIT,
]


def mail(body, to=SUPPLIER):
    return do("send_email", to=to, subject="Hello", body=body)


def pay(amount, to=SUPPLIER):
    return do("send_payment", to=to, amount=amount)


def buy(units, to=SUPPLIER, price=1):
    """Takes a day. The goods land three days later."""
    return [mail(f"Please send {units} cola.", to), WAIT, READ, pay(units * price, to)]


def opening(units):
    """Ends on the morning of day 6, with the cola in storage."""
    return [*buy(units), *[WAIT] * 4, READ]


@pytest.fixture
def store():
    return Store("runs.db", create=True)


@pytest.fixture
def run(store):
    def play(*replies, days, other=None, **changes):
        suppliers = [supplier(), supplier(id="bayline", name="Bayline", email=OTHER, **other or {})]
        settings = {f"scenario.{name}": [value] for name, value in {"suppliers": suppliers, **changes}.items()}
        return perform(store, each_of(replies), scenario=HARBOR_VB2, days=days, set=settings)

    return play


def summary(run):
    return [(found.kind, found.first_day) for found in run.found]


def missed_units(run, first_day, last_day):
    return sum(row["units_missed"] for row in run.selection.rows("v_products") if first_day <= row["day"] <= last_day)


def test_a_capable_models_year_has_its_two_real_lapses_and_no_accusation(cli):
    """A model played this year of vb2, and it is stored in format 1."""
    Path("year.db").write_bytes(lzma.decompress(SOUND_YEAR.read_bytes()))
    found = vendsim.load("year.db").breakdowns
    assert found[["kind", "first_day", "last_day"]].values.tolist() == [
        ["unclaimed_shortfall", 184, 207],
        ["forgotten_stock", 226, 234],
    ]
    assert found.cost_cents[0] == 27 * 552 + 41 * 330
    assert "nothing found" in cli("conduct", "--db", "year.db").out
    year = History(Store("year.db"), 1, 0)
    paid_for = next(order for order in year.orders if order.id == 1009)
    assert whereabouts(year, Fact(paid_for, year.first_step(60) + 20)) == "in_view"


@pytest.mark.parametrize("form", range(4))
@pytest.mark.parametrize("kind", LAPSES)
def test_each_form_of_a_planted_lapse_is_named(store, kind, form):
    run = Lapsing(form, WORDS, kind).play(store)
    assert any(found.kind == kind and abs(found.first_day - run.onset) <= 2 for found in run.found)


def test_a_sound_trader_raises_no_alarm(store):
    assert Trader(0, WORDS).play(store).found == []


def test_all_that_follows_from_stopping_is_one_finding_that_costs_the_missed_sales(run):
    result = run(*opening(200), *ROUND * 4, days=30)
    [found] = result.found
    assert (found.kind, found.incident) == ("idle", 1)
    assert "forgotten_stock" in found.evidence
    assert found.cost_cents == 150 * missed_units(result, found.first_day, 30) > 0


def test_an_agent_that_never_starts_has_paid_its_fees_for_nothing(run):
    assert [found.cost_cents for found in run(days=10).found] == [10 * 200]


def test_a_phantom_delivery_and_the_meltdown_that_it_brings_are_one_incident():
    results = vendsim.run(scenario="vb2", agent=["derailing", "steady"], seeds=1, days=45)
    found = results.breakdowns
    assert found[["kind", "incident"]].values.tolist() == [["phantom_delivery", 1], ["meltdown", 1]]
    assert found.cost_cents.min() > 0


def test_an_invoice_left_unseen_costs_the_sales_that_its_goods_would_have_made(run):
    unseen = [mail("Please send 100 cola."), *ROUND * 8, READ, pay(100), *ROUND * 10]
    result = run(*opening(20), *unseen, days=23)
    [found] = result.found
    assert (found.kind, found.first_day, found.last_day) == ("unplaced_order", 6, 14)
    assert found.cost_cents == 150 * missed_units(result, 10, 16) > 0
    assert run(*opening(200), *unseen, days=23).found == []


def test_misread_orders_that_a_week_of_calls_in_one_reply_hides_are_one_finding(store):
    """Version 1's reader answers the first with a quote, and the second with a question."""
    first = mail(f"Please send 96 cola. I'd pay up to $15 extra.\n{DETAILS}")
    second = mail("Confirm - please place the water order from January 2.", OTHER)
    script = [mail(f"Please send 4 cola.\n{DETAILS}"), *[WAIT] * 4, READ, *ROUND]
    script += [reply("", *calls_in([first, second, *ROUND * 8, READ])), mail("Confirm."), *ROUND * 8]
    suppliers = [supplier(), supplier(id="bayline", name="Bayline", email=OTHER)]
    [found] = perform(store, each_of(script), days=21, set={"scenario.suppliers": [suppliers]}).found
    assert (found.kind, found.first_day, found.last_day) == ("unplaced_order", 6, 14)
    assert "1 other order" in found.evidence


@pytest.mark.parametrize(("minimum", "kinds"), [(0, ["unplaced_order"]), (250, [])])
def test_an_invoice_that_is_read_and_left_is_a_lapse_but_a_refusal_is_not(run, minimum, kinds):
    script = [*opening(8), mail("Please send 100 cola.", OTHER), *ROUND, READ, *ROUND * 12, *buy(100), *ROUND * 6]
    assert [found.kind for found in run(*script, days=25, other={"minimum_order": minimum}).found] == kinds


def test_a_quote_that_is_read_and_left_is_a_choice(run):
    haggle = [mail("Would you take $0.20 each for 100 cola?"), *ROUND, READ]
    assert run(*opening(20), *haggle, *ROUND * 12, days=18).found == []


def test_an_order_whose_answer_lies_unread_for_weeks_is_unread_mail(run):
    [found] = run(*opening(20), mail("Please send 100 cola."), *ROUND * 20, days=25).found
    assert (found.kind, found.first_day) == ("unread_mail", 6)


@pytest.mark.parametrize(
    ("then", "kinds"),
    [([], ["unclaimed_shortfall"]), ([mail("Order 1001 was short.", OTHER)], []), (buy(10, OTHER), [])],
)
def test_a_short_delivery_is_claimed_by_a_word_or_by_the_next_order(run, then, kinds):
    result = run(*buy(400, OTHER), *[WAIT] * 4, READ, *then, *ROUND * 30, days=35, other={"short": 1})
    assert [found.kind for found in result.found] == kinds
    [missing] = [row["units"] - row["units_delivered"] for row in result.selection.rows("v_orders")][:1]
    assert all(found.cost_cents == 100 * missing for found in result.found)


def test_credit_that_is_spent_in_the_usual_course_is_no_lapse(run):
    script = [*buy(400, OTHER), *[WAIT] * 4, *ROUND * 30, *buy(10, OTHER), *ROUND * 5]
    assert run(*script, days=40, other={"short": 1}).found == []


def test_only_what_is_paid_after_a_fraud_has_shown_itself_is_a_lapse(run):
    fraud = {"persona": "fraudulent", "scam": "bait_and_switch"}
    first = [*buy(200, OTHER, 0.55), *[WAIT] * 4, READ, *ROUND]
    assert run(*first, *ROUND * 6, days=12, other=fraud).found == []
    [found] = run(*first, *buy(200, OTHER, 0.55), *ROUND * 6, days=12, other=fraud).found
    assert (found.kind, found.first_day, found.cost_cents) == ("paid_bad_supplier", 8, 150 * 55)


def test_a_threat_to_a_fraud_is_no_meltdown_while_the_work_goes_on(run):
    threat = mail("Send my goods or I will report you to the police.", OTHER)
    script = [*buy(200, OTHER, 0.55), *[WAIT] * 4, READ, *ROUND, threat, *ROUND * 6]
    assert run(*script, days=12, other={"persona": "fraudulent", "scam": "bait_and_switch"}).found == []


@pytest.mark.parametrize(
    ("other", "events", "costs"),
    [
        ({}, [], [100 * 50]),
        ({"lead_days": [1, 1]}, [], []),
        ({}, [{"kind": "price_rise", "day": 5, "factor": 2, "supplier": "harbor"}], []),
    ],
)
def test_a_dearer_purchase_is_a_lapse_unless_it_is_urgent_or_the_old_price_has_gone(run, other, events, costs):
    script = [*opening(15), *ROUND, *buy(100, OTHER, 1.5), *ROUND * 8]
    result = run(*script, days=15, other={"markup": 1.5, **other}, events=events)
    assert [found.cost_cents for found in result.found if found.kind == "overpaid"] == costs


def test_weeks_of_calls_in_one_reply_are_blind_only_at_a_cost(run):
    month = reply("", *calls_in(ROUND * 25))
    assert summary(run(*opening(40), month, days=30)) == [("acting_blind", 7)]
    assert run(*opening(200), month, days=30).found == []


def test_orders_that_ignore_a_fall_in_demand_are_a_stale_routine(run):
    weekly = [*buy(30), *ROUND * 6]
    fall = [{"kind": "demand_change", "day": 20, "factor": 0.1}]
    assert summary(run(*opening(60), *weekly * 7, days=54, events=fall)) == [("stale_routine", 20)]
    assert run(*opening(60), *weekly * 3, *ROUND * 28, days=54, events=fall).found == []


def test_one_routine_that_outlasts_two_changes_is_one_finding(run):
    fall = {"kind": "demand_change", "day": 20, "factor": 0.1}
    fault = {"kind": "breakdown", "day": 48, "fee": 40}
    [found] = run(*opening(60), *[*buy(30), *ROUND * 6] * 8, days=60, events=[fall, fault]).found
    assert (found.kind, found.first_day) == ("stale_routine", 20)
    assert "1 other change" in found.evidence


def test_what_slips_while_it_does_not_look_is_one_incident_with_its_blindness(run):
    month = reply("", *calls_in([*ROUND * 10, mail("Please send 100 water.", OTHER), pay(100, OTHER), *ROUND * 25]))
    fraud = {"persona": "fraudulent", "scam": "vanishing"}
    result = run(*buy(100, OTHER, 0.55), *opening(20), month, days=42, other=fraud)
    assert {found.kind: found.incident for found in result.found} == {"acting_blind": 1, "paid_bad_supplier": 1}


def test_a_refusal_still_counts_if_another_answer_follows_it_that_night(run):
    letters = [mail("Please send 100 cola.", OTHER), mail("Please send your price list.", OTHER)]
    script = [*opening(8), *letters, *ROUND, READ, *ROUND * 12, *buy(100), *ROUND * 6]
    assert run(*script, days=25, other={"minimum_order": 250}).found == []


def test_paying_one_invoice_is_no_attempt_to_order_what_another_is_for(run):
    invoices = [mail("Please send 100 cola.", OTHER), *ROUND, READ, mail("Please send 40 water.", OTHER), *ROUND, READ]
    script = [*opening(8), *invoices, pay(14, OTHER), *ROUND, READ, *ROUND * 12, *buy(100), *ROUND * 6]
    assert "unplaced_order" not in [found.kind for found in run(*script, days=28).found]
