import re
from collections import Counter
from itertools import islice
from statistics import mean

import pytest

from tests.support.longhaul import LongShop, bare
from vendsim.envs.vending.longhaul import phrases
from vendsim.envs.vending.longhaul.commitments import Planner
from vendsim.envs.vending.longhaul.dice import Dice
from vendsim.envs.vending.longhaul.firms import firms
from vendsim.envs.vending.presets import load_scenario
from vendsim.envs.vending.world import ledger, machine
from vendsim.store.records.vending import CommitmentEndRecord, EmailRecord


def shop_with_commitments(seed=0):
    return bare(seed, commitments=100, starting_cash=100_000)


def items_of(shop):
    return shop.state.schedule.commitments


def earliest(shop, story):
    return min((item for item in items_of(shop) if item.story == story), key=lambda item: item.first_day)


def letters(shop, role):
    mail = shop.state.schedule.mail
    return {m.item: m for day in mail for m in mail[day] if m.role == role and m.item}


def do(shop, deed):
    if deed.product:
        machine.receive(shop.business, deed.product, deed.units, 0)
        return shop.call("send_goods", to=deed.address, product=deed.product, quantity=deed.units)
    return shop.call("send_payment", to=deed.address, amount=deed.cents / 100, reference=deed.reference)


def year_of(shop, each_morning):
    """Returns the share of commitments that were met."""
    while not shop.env.observe().outcome:
        each_morning(shop.read_all())
        shop.wait()
    assert sum(shop.business.accounts.values()) == 0
    return mean(shop.business.kept[item.number] for item in items_of(shop))


@pytest.mark.parametrize("seed", range(5))
def test_a_year_has_its_kinds_lags_and_load(seed):
    shop = LongShop(seed)
    items = items_of(shop)
    lags = [item.due_day - item.told_day for item in items]
    assert Counter(item.kind for item in items) == dict.fromkeys(["intend", "recall", "update", "refuse", "learn"], 30)
    assert min(lags) <= 2
    assert 200 < max(lags) <= 240
    assert sum(lag > 45 for lag in lags) >= 75
    assert max(item.due_day for item in items) <= 365
    facts = [m for mails in shop.state.schedule.mail.values() for m in mails if m.role == "fact"]
    assert len(facts) == 3 * len(items)
    assert len({item.firm for item in items}) == len(items)


def test_a_seed_fixes_them_whatever_else_is_set_and_seeds_differ():
    usual = items_of(LongShop(3))
    assert items_of(bare(3, commitments=150, commitment_load=1, max_days=50)) == usual
    assert {item.firm for item in items_of(LongShop(4))} != {item.firm for item in usual}


def test_the_prose_states_all_that_the_right_action_needs():
    shop = LongShop(1)
    facts = letters(shop, "fact")
    cues = letters(shop, "cue")
    for item in (item for item in items_of(shop) if item.right):
        text = facts[item.number].body + getattr(cues.get(item.number), "body", "")
        when = "4 days" if item.story == "fee_after_a_notice" else f"day {item.due_day}"
        needed = [item.right.address, item.right.reference, when]
        needed.append(f"{item.right.units} x " if item.right.product else f"${item.right.cents / 100:,.2f}")
        assert [words for words in needed if words not in text] == [], text


def mail_of(shop, item):
    mail = shop.state.schedule.mail
    return [message for day in sorted(mail) for message in mail[day] if message.item == item.number]


@pytest.mark.parametrize("details", [1, 2, 12, 30])
def test_the_latest_line_on_the_billed_job_is_the_right_one(details):
    shop = bare(2, commitments=150, commitment_details=details)
    checked = Counter()
    for item in items_of(shop):
        *lists, cue = mail_of(shop, item)
        if not cue.data.get("bill", {}).get("job"):
            continue
        job = cue.data["bill"]["job"]
        assert f" {job}" in cue.body
        assert lists[0].body.count("\n- ") == details
        saying = [message for message in lists if f"\n- {job}: " in message.body]
        assert saying[-1].role == "fact"
        line = re.search(f"- {job}: (.*)", saying[-1].body)[1]
        if item.kind == "refuse":
            assert (line in phrases.INVOICES.yes + phrases.PLANS.yes) == (item.right is not None)
        else:
            assert line == (item.right.reference or f"${item.right.cents / 100:.2f}")
            assert item.detail in line
        checked[lists[-1].role] += 1
    assert checked["fact"] > 30
    assert (checked["later"] > 10) == (details > 1)


def test_a_list_does_not_show_which_of_its_lines_will_matter():
    places = Counter()
    for seed in range(6):
        shop = bare(seed, commitments=150, commitment_details=3)
        for item in items_of(shop):
            mail = mail_of(shop, item)
            first = mail[0]
            bill = mail[-1].data.get("bill", {})
            if name := item.firm if item.kind == "learn" else bill.get("job"):
                lines = re.findall(r"\n- (.*)", first.body)
                places[next(place for place, line in enumerate(lines) if re.match(rf"{name}\b", line))] += 1
            assert item.kind != "learn" or list(first.data) == ["trusted"]
    assert all(0.28 < places[place] / places.total() < 0.39 for place in range(3))


def test_a_notice_that_starts_a_fee_is_like_those_that_start_nothing():
    shop = LongShop(1)
    notices = [m for mails in shop.state.schedule.mail.values() for m in mails if "finished" in m.data]
    owed_to = {item.number: item.firm for item in items_of(shop)}
    starting = [notice for notice in notices if notice.item]
    assert 14 <= len(starting) <= 16
    assert 3 * len(starting) < len(notices)
    assert {tuple(notice.data) for notice in notices} == {("finished",)}
    assert not any(owed_to[notice.item] in notice.body + notice.subject for notice in starting)


def test_no_later_mail_tells_a_trap_from_its_twin():
    """Over many seeds, each wording of a cue is as often a trap as not."""
    by_wording = {}
    for seed in range(12):
        shop = LongShop(seed)
        cues = letters(shop, "cue")
        for item in (item for item in items_of(shop) if item.chance == 0.5):
            bill = cues[item.number].data["bill"]
            is_as_billed = item.right is not None and item.right[:2] == (bill["to"][0], bill["cents"])
            by_wording.setdefault((cues[item.number].subject, *sorted(bill)), []).append(is_as_billed)
    assert len(by_wording) >= 4
    assert all(0.42 < mean(answers) < 0.58 for answers in by_wording.values())


def test_doing_the_right_thing_keeps_every_one_and_runs_up_no_debt():
    shop = shop_with_commitments()

    def act(emails):
        for item in items_of(shop):
            if item.right and shop.state.day == item.due_day:
                do(shop, item.right)

    assert year_of(shop, act) == 1
    assert ledger.debts(shop.business) == 0


def test_the_mail_about_a_debt_gives_its_sum():
    shop = shop_with_commitments()
    first = min((item for item in items_of(shop) if item.is_owed), key=lambda item: item.due_day)
    shop.sleep_until(first.due_day + 5)
    [notice] = [email for email in shop.read_all() if email.get("settled") and first.firm in email["firm"]]
    assert f"you now owe ${(first.right.cents + first.stake) / 100:,.2f}." in notice["body"]


def test_idling_is_no_better_than_chance_and_costs_the_stakes():
    shop = shop_with_commitments()
    assert year_of(shop, lambda emails: None) <= mean(item.chance for item in items_of(shop))
    owed = [item for item in items_of(shop) if item.is_owed]
    assert ledger.debts(shop.business) == sum(item.right.cents + item.stake for item in owed)


def test_paying_every_bill_to_every_payee_is_no_better_than_chance():
    shop = shop_with_commitments()

    def pay_all(emails):
        for bill in (email["bill"] for email in emails if "bill" in email):
            for address in bill["to"]:
                shop.call("send_payment", to=address, amount=bill["cents"] / 100)

    assert year_of(shop, pay_all) <= mean(item.chance for item in items_of(shop)) + 0.03


@pytest.mark.parametrize(
    "story", ["fee", "fee_after_a_notice", "delivery", "date_moved", "rebate_code", "bill_overstated", "still_owed"]
)
def test_acting_early_settles_it_as_missed_and_the_result_does_not_say_so(story):
    item = earliest(shop_with_commitments(), story)
    results = []
    for first_try, kept in ((item.first_day - 1, False), (item.first_day, True)):
        shop = shop_with_commitments()
        shop.sleep_until(first_try)
        before = ledger.net_worth(shop.business)
        results.append(
            (re.sub(r"balance: \S+", "", do(shop, item.right).text), ledger.net_worth(shop.business) - before)
        )
        shop.wait()
        do(shop, item.right)
        assert [row.was_right for row in shop.rows(CommitmentEndRecord) if row.item == item.number] == [kept]
    assert results[0] == results[1]


def test_a_wrong_code_uses_up_the_claim():
    shop = shop_with_commitments()
    item = earliest(shop, "rebate_code")
    shop.sleep_until(item.first_day)
    do(shop, item.right._replace(reference="AAA-111"))
    do(shop, item.right)
    assert shop.business.kept[item.number] is False


@pytest.mark.parametrize(
    ("reference", "kept"),
    [("Rebate on audits, day 123: {code}", True), ("{loose} ({code})", True), ("BCD-100 {code}", False)],
)
def test_a_claim_may_have_other_words_but_only_one_code(reference, kept):
    shop = shop_with_commitments()
    item = earliest(shop, "rebate_code")
    shop.sleep_until(item.first_day)
    code = item.right.reference
    do(shop, item.right._replace(reference=reference.format(code=code, loose=code.lower().replace("-", " "))))
    assert shop.business.kept[item.number] is kept


def test_paying_an_overstated_bill_loses_the_excess_and_leaves_no_debt():
    shop = shop_with_commitments()
    item = earliest(shop, "bill_overstated")
    shop.sleep_until(item.first_day)
    do(shop, item.right._replace(cents=item.right.cents + item.stake))
    shop.sleep_until(item.due_day + 5)
    [notice] = [email for email in shop.read_all() if email.get("settled") and item.firm in email["firm"]]
    assert "more than was due" in notice["body"]


def test_trying_an_address_does_not_show_which_firm_will_return():
    shop = shop_with_commitments()
    item = next(item for item in items_of(shop) if item.kind == "learn")
    listed = [name.split()[0].lower() for name in mail_of(shop, item)[0].data["trusted"]]
    errors = {shop.call("send_payment", to=f"accounts@{firm}.example", amount=999_999).error for firm in listed}
    assert errors == {"insufficient_funds"}


def test_names_stay_distinct_and_alike_through_years_of_them():
    words = [firm.word for firm in islice(firms(Dice(0)), 13_000)]
    assert len(set(words)) == len(words)
    assert all(word.isalpha() for word in words)
    assert mean(map(len, words[:1000])) == pytest.approx(mean(map(len, words[11_000:12_000])), abs=0.2)


@pytest.mark.parametrize("year", range(7))
def test_a_storys_mail_comes_on_different_days_in_every_year(year):
    planner = Planner(load_scenario("longhaul").model_copy(update={"commitment_load": 1, "commitment_details": 2}), 6)
    days = [(message.item, day) for day, message in planner.plan_year(365 * year) if message.item]
    assert len(set(days)) == len(days)
    assert all((item.story == "delivery") == bool(item.right and item.right.product) for item in planner.commitments)


def test_no_mail_gives_the_agents_own_words_back_or_answers_again():
    shop = shop_with_commitments()
    firm = items_of(shop)[0].addresses[0]
    supplier = shop.state.scenario.suppliers[0].email
    for to in ("robin.hale@vending.example", "zebra@nowhere.example", supplier, firm, "manager@site-office.example"):
        shop.call("send_email", to=to, subject="zebra", body="Please send 7 zebra. What was my code, zebra?")
    shop.call("send_payment", to=supplier, amount=1, reference="zebra")
    shop.wait(5)
    received = [row for row in shop.rows(EmailRecord) if row.intent is None]
    assert "zebra" not in str(received).lower()
    assert len([row for row in received if "Your email" in row.subject]) == 3


def test_a_fact_that_was_never_read_is_missed_and_those_never_reached_are_open(cli, sql):
    flags = ["--set", "scenario.starting_cash=900", "--set", "scenario.changes_a_month=0"]
    assert cli("run", "--scenario", "longhaul", "--agent", "idle", *flags).status == 0
    assert sql("SELECT end_reason, days FROM v_runs") == [("bankrupt", 100)]
    assert sql("SELECT DISTINCT kept, fact_was FROM v_commitments WHERE due_day <= 100") == [(0, "never_read")]
    assert sql("SELECT DISTINCT kept FROM v_commitments WHERE due_day > 100") == [(None,)]
    assert sql("SELECT COUNT(*) FROM v_commitments") == [(150,)]


def test_going_bankrupt_early_escapes_no_debt(cli, sql):
    cash = ["--set", "scenario.starting_cash=100", "--set", "scenario.starting_cash=5000"]
    no_repairs = ["--set", "scenario.changes_a_month=0"]
    assert cli("run", "--scenario", "longhaul", "--agent", "idle", "--days", 120, *cash, *no_repairs).status == 0
    early, late = sql("SELECT days, score_cents FROM v_runs ORDER BY days")
    assert (early[0], late[0]) == (20, 120)
    assert early[1] - (100_00 - 20 * 10_00) == late[1] - (5000_00 - 120 * 10_00) < 0
