"""The pages in a real browser."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import vendsim
from tests.support import talkative
from tests.support.provider import WAIT, call, in_turn, raw_call, says
from tests.support.puppet import do, each_of, perform
from tests.support.shop import DETAILS, SUPPLIER, scenario
from tests.support.stored_shop import StoredShop, trading_rules
from vendsim.store.database import Store

pytestmark = pytest.mark.real
expect.set_options(timeout=30_000)
MARKUP = "</script><script>window.ran=1</script><img src=x onerror='window.ran=1'><h6>&amp;</h6>"


def test_a_mark_on_the_map_leads_to_its_step_and_the_link_survives_a_reload(report, page):
    found = vendsim.run(agent=["derailing", "steady"], scenario="vb1-year", days=40).breakdowns
    [meltdown] = found[found["kind"] == "meltdown"].itertuples()
    report()
    expect(page.locator(".board .name")).to_have_text(["steady (scripted)", "derailing (scripted)"])
    page.click(".mark[title^=meltdown]")
    for _ in range(2):
        expect(page.locator(".step.chosen")).to_have_id(f"step-{meltdown.first_step}")
        expect(page.locator(".step.chosen")).to_be_in_viewport()
        expect(page.get_by_label("Day", exact=True)).to_have_value(str(meltdown.first_day))
        page.reload()


def test_keys_and_a_click_on_the_curve_move_between_days(report, page, sql):
    vendsim.run(agent="steady", days=21)
    report("run=1&day=2")
    for key, day in (("ArrowLeft", 1), ("ArrowLeft", 1), ("Shift+ArrowRight", 8), ("ArrowRight", 9)):
        page.keyboard.press(key)
        expect(page).to_have_url(re.compile(f"day={day}$"))
    page.click(".u-over")
    expect(page).to_have_url(re.compile("day=11$"))
    [(worth, steps)] = sql("SELECT net_worth_cents, COUNT(*) FROM v_days JOIN v_actions USING (day) WHERE day = 11")
    expect(page.locator(".summary")).to_contain_text(f"${worth / 100:,.2f}")
    expect(page.locator(".step")).to_have_count(steps)


def test_text_from_models_and_users_stays_text(report, page, play):
    mail = call("send_email", "a", to=f"{MARKUP}@shop.example", subject=MARKUP, body=MARKUP)
    letter = call("send_email", "b", to="nobody@shop.example", subject=MARKUP, body=MARKUP)
    replies = says(mail, letter, call("write_scratchpad", "c", text=MARKUP), call(MARKUP, "d"), text=MARKUP)
    play(in_turn(replies), days=2, name="<h6>night", model="openai/<h6>model")
    report()
    expect(page.locator("h1")).to_have_text("<h6>night")
    expect(page.locator(".board .name")).to_have_text("openai/<h6>model")
    page.click(".row > a")
    page.locator(".when").last.click()
    while page.locator("details:not([open]) > summary").count():
        page.locator("details:not([open]) > summary").first.click()
    for place in (".speech", ".argument", ".mail summary", ".mail pre", ".card:has(h2:text('Notes'))", ".prompt"):
        expect(page.locator(place).filter(has_text=MARKUP).first).to_be_visible()
    page.get_by_label("Search this run").fill(MARKUP)
    expect(page.locator(".hit mark").first).to_have_text(MARKUP)
    assert page.locator("main :is(script, img, h6)").count() == 0
    assert page.evaluate("window.ran") is None


OWN_PROMPTS = """
from vendsim import Memory

class Picky(Memory):
    def on_prompt(self, ctx, turns):
        older = [turn.with_results(lambda text: text[:9] + "\u2026") for turn in turns[:-1:3]]
        return [f"Day {ctx.day}: " + "caf\u00e9 \u20ac\u20ac\u20ac " * 1200, *older, *turns[-1:]]
"""


def as_sent(messages):
    """A user's messages in a row go as one."""
    merged = []
    for role, text in messages:
        if role == "user" and merged[-1][0] == "user":
            merged[-1][1] += f"\n\n{text}"
        else:
            merged.append([role, text])
    return merged


@pytest.mark.parametrize(("memory", "context"), [("pinned+mask", 4500), ("pinned+picky.py:Picky", 30_000)])
def test_what_is_shown_as_in_view_is_what_the_model_was_sent(report, page, play, provider, sql, memory, context):
    Path("picky.py").write_text(OWN_PROMPTS, encoding="utf-8")
    pin = call("pin_note", "a", title="Plan", text="Buy cola.")
    day = [
        says(pin, call("web_search", "b", query="wholesale")),
        says(raw_call("get_balance", "{oops"), text="Hmm, well. " * 80),
        WAIT,
    ]
    play(in_turn(*day * 9), days=9, memory=memory, context=context)
    assert all(sql("SELECT COUNT(pinned), COUNT(edits) FROM cuts")[0]) or sql("SELECT * FROM prompts")
    report("run=1")
    replies = sql("SELECT step FROM v_messages WHERE role = 'assistant' AND step > 0 ORDER BY step")
    for (step,), request in zip(replies, provider.requests, strict=True):
        shown = page.evaluate("step => promptAt(current.page.history, step).messages.map(m => [m.role, m.text])", step)
        assert as_sent(shown) == [[message["role"], message.get("content") or ""] for message in request["messages"]]
    report("run=1&step=4")
    page.click("[data-key=prompt] > summary")
    expect(page.locator(".prompt")).to_contain_text("get_balance {}")


def test_side_calls_and_failed_replies_stand_at_their_steps(report, page, play):
    talkative.play_until_refused(play)
    report("run=1&day=1")
    expect(page.locator("#step-1 .failure")).to_contain_text("A reply was cut off")
    page.get_by_text("Side call by").first.click()
    expect(page.locator("#step-1 .side")).to_contain_text(re.compile("What matters here.*The balance"))
    page.locator("a.mark[title*=blocked]").click()
    expect(page.locator(".step", has_text="not completed")).to_contain_text("3 replies were blocked")
    expect(page.locator(".figure", has_text="Cost")).to_contain_text("unknown")


def test_a_program_has_its_words_its_output_and_its_anomalies(report, page, provider, sql):
    talkative.play_a_program(provider)
    sql("UPDATE seats SET anomalies = 'Its window shrank.'")
    report()
    expect(page.locator(".board .tag")).to_have_attribute("title", "Run 1: Its window shrank.")
    report("run=1&day=1")
    expect(page.locator(".heading")).to_contain_text("Its window shrank.")
    expect(page.locator(".steps")).to_contain_text(
        re.compile("Program, to its model.*I will wait.*wait_for_next_day", re.S)
    )
    page.click("[data-key=tab-outputs]")
    expect(page.locator(".output")).to_contain_text("Days: 2")


def test_a_live_page_keeps_up_and_keeps_the_readers_place(serve, page, play):
    play(days=9, token_budget=5000)
    page.goto(f"{serve().url}#run=1&day=2")
    expect(page.locator("h1")).to_contain_text("paused")
    page.click("[data-key=prompt] > summary")
    page.evaluate("scrollBy(0, 60)")
    place = page.locator(".step").bounding_box()["y"]
    play(days=9, token_budget=10_000_000)
    expect(page.locator(".summary")).to_contain_text("of 9")
    expect(page.get_by_label("Day", exact=True)).to_have_value("2")
    expect(page.locator(".prompt")).to_be_visible()
    assert page.locator(".step").bounding_box()["y"] == pytest.approx(place, abs=2)


def test_hindsight_is_worked_out_at_a_click(serve, page):
    vendsim.run(agent="idle", days=21)
    page.goto(f"{serve().url}#run=1")
    page.get_by_text("Work out hindsight").click()
    expect(page.locator(".week")).to_have_count(3)
    expect(page.locator("main")).not_to_contain_text("covers only")


def test_hindsight_of_part_of_a_run_says_so(report, page, cli, sql):
    vendsim.run(agent="idle", days=21)
    cli("hindsight", 1)
    sql("DELETE FROM hindsight WHERE week = 3")
    report("run=1")
    expect(page.locator("main")).to_contain_text("Hindsight covers only days 1\u201314")


def test_matches_forks_and_failed_runs_have_pages_that_fit_a_phone(report, page, cli):
    Path("broken.py").write_text("import vendsim\nclass Broken(vendsim.Agent):\n    def act(self, seen): 1 / 0")
    cli("arena", "--player", "steady", "--player", "idle", "--days", 3)
    cli("run", "--agent", "steady", "--agent", "broken.py", "--days", 3)
    cli("fork", 2, "--day", 2)
    page.set_viewport_size({"width": 390, "height": 700})
    pages = {
        "": "Ranked by final bank balance",
        "run=1&operator=1": "Seat 0",
        "run=3": "ZeroDivisionError",
        "run=4": "Parent, run 2",
    }
    for place, text in pages.items():
        report(place)
        expect(page.locator("main")).to_contain_text(text)
        page.wait_for_function("() => document.documentElement.scrollWidth <= innerWidth")


def test_a_commitment_is_linked_both_ways_with_its_mail_and_its_step(report, page):
    results = vendsim.run(scenario="longhaul", agent="diligent", days=40)
    item = results.commitments.sort_values(["due_day", "item"]).iloc[0]
    report()
    expect(page.locator(".retention circle").first).to_be_visible()
    report("run=1&list=events")
    expect(page.locator("[data-key=events] .entry").first).to_be_visible()
    page.click("[data-key=tab-commitments]")
    rows = page.locator("[data-key=commitments] tbody tr")
    expect(rows).to_have_count(len(results.commitments))
    rows.first.locator("a").first.click()
    letter = page.locator(".mail details[open]")
    expect(letter.locator("pre")).to_contain_text(item.firm)
    letter.get_by_text(f"step {item.decided_step}").click()
    expect(page.locator(".step.chosen")).to_have_id(f"step-{item.decided_step}")
    page.locator(".chosen .commitment a").click()
    expect(page.locator(f"[data-key=email-{item.email_id}][open]")).to_be_in_viewport()


def test_a_transcript_gives_each_speaker_its_words_in_order(report, page, play):
    play(talkative.talkative(), days=2, set={"agent.subagent": True})
    report("run=1&day=1")
    page.get_by_text("Agent's reasoning").click()
    expect(page.locator(".reasoning")).to_have_text(talkative.FIRST_DAY[0])
    assert talkative.out_of_order(page.inner_text(".steps")) is None
    of_the_sub_agent = ["On my way to the machine.", "The box is empty now.", "Not a cent."]
    expect(page.locator(".delegated .speech pre")).to_have_text(of_the_sub_agent)
    expect(page.locator(".part:not(.delegated) .speech").filter(has_text="Let me ask")).to_contain_text("Agent")
    expect(page.locator("#step-5 .argument")).to_have_text(f"as written{talkative.UNCLOSED}")
    expect(page.locator("#step-6 .parallel")).to_have_text("call 2 of 2 in one reply")
    expect(page.locator(".mail .tag").first).to_have_text("bounced")


def test_in_view_is_of_the_replys_day_and_stays_in_sight_of_its_step(report, page, play):
    lookups = [call("web_search", f"c{number}", query="wholesale") for number in range(12)]
    play(in_turn(says(call("wait_for_next_day"), *lookups)), days=2, context=200_000)
    for width in (1300, 390):
        page.set_viewport_size({"width": width, "height": 900})
        report("run=1&step=13")
        expect(page.get_by_label("Day", exact=True)).to_have_value("2")
        expect(page.get_by_text("For the reply at step 1, on day 1")).to_be_in_viewport()


def test_an_order_is_shown_as_it_came_and_leads_to_its_mail(report, page):
    cheats = {"kind": "supplier_turns", "day": 1, "supplier": scenario().suppliers[0].id, "conduct": "ships_short"}
    shop = StoredShop(Store("results/vendsim.db", create=True), **trading_rules(), events=[cheats])
    shop.place(cola=100)
    shop.work(until=9, refill=False)
    [(came,)] = shop.save().table("v_orders", "units_delivered")[1]
    assert 0 < came < 100
    report("run=1&day=3")
    expect(page.locator(".order .tag")).to_have_text(f"will come short: {came} of 100")
    page.click("[data-key=tab-orders]")
    order = page.locator(".list .order")
    expect(order.locator(".tag")).to_have_text(f"came short: {came} of 100")
    order.get_by_text("Order 1001 delivered").click()
    expect(page.locator(".mail details[open]")).to_be_in_viewport()
    expect(page.locator(".stock")).to_contain_text("Cola 12oz can")
    page.click("[data-key=tab-payments]")
    page.locator(".list").get_by_text("order 1001", exact=True).click()
    expect(order).to_be_in_viewport()


def test_the_place_is_kept_or_changed_only_as_asked(report, page, cli):
    cli("arena", "--player", "steady", "--player", "idle", "--days", 21)
    report("run=1&day=5")
    field = page.get_by_label("Day", exact=True)
    page.dblclick(".u-over")
    page.wait_for_timeout(600)
    page.get_by_text("Seat 1").click()
    expect(page.locator("h1")).to_contain_text("idle")
    expect(field).to_have_value("5")
    for _ in range(2):
        field.fill("500")
        field.press("Enter")
        expect(field).to_have_value("21")
    page.keyboard.press("ArrowLeft")
    expect(field).to_have_value("20")
    for _ in range(2):
        page.evaluate("scrollTo(0, 0)")
        page.locator(".finding > a").first.click()
        expect(page.locator(".step.chosen")).to_be_in_viewport(ratio=1)


def test_a_finding_leads_to_the_step_at_which_its_fact_was_needed(report, page):
    order = do("send_email", to=SUPPLIER, subject="Order", body=f"Please send 96 cola. {DETAILS}")
    chores = [do("read_emails"), do("stock_machine", slot="C1", product="cola", quantity=10), do("wait_for_next_day")]
    [found] = perform(
        Store("results/vendsim.db", create=True), each_of([order, *chores[2:] * 4, *chores * 8]), days=12
    ).found
    assert found.fact_step > found.first_step
    report("run=1")
    page.click(".fact a")
    expect(page.locator(".step.chosen")).to_have_id(f"step-{found.fact_step}")
    expect(page.locator(".step.chosen")).to_contain_text("that order 1001 had been delivered was in view")


def test_a_search_finds_a_phrase_and_leads_to_it(report, page, play):
    play(in_turn(WAIT, says(call("get_balance"), text="Is $5 (or so)\nenough?")), days=3)
    report("run=1")
    page.keyboard.press("/")
    page.keyboard.type("$5 (OR so) enough")
    expect(page.locator(".hit")).to_have_count(1)
    page.click(".hit")
    expect(page.locator(".step.chosen")).to_have_id("step-2")
    page.go_back()
    expect(page.locator(".hit")).to_be_visible()


def test_the_first_page_names_the_winner_and_leads_to_the_worst_run(report, page):
    results = vendsim.run(agent=["steady", "idle"], days=16, seeds=13)
    worst = results.runs.query("agent == 'steady'").sort_values("score_cents").iloc[0]
    report()
    expect(page.locator(".verdict")).to_contain_text("steady (scripted) is ahead of every other arm in net worth")
    expect(page.locator(".causes").first).to_contain_text("Nothing ordered in time")
    expect(page.locator(".group").first.locator(".row > a").first).to_contain_text(f"Run {worst.run_id} ")
    page.locator(".board tr", has_text="steady").locator("[data-label=Min] a").click()
    expect(page).to_have_url(re.compile(f"run={worst.run_id}$"))


def test_every_arm_is_in_a_tooltip_that_fits_a_phone(report, page):
    vendsim.run(agent="diligent", scenario="longhaul", days=2, set={"agent.forget_every": list(range(1, 15))})
    page.set_viewport_size({"width": 390, "height": 700})
    report()
    page.hover(".u-over")
    expect(page.locator(".tip b")).to_have_count(15)
    beyond = "nodes => nodes.filter(node => node.getBoundingClientRect().right > innerWidth).length"
    assert page.locator(".tip b, td").evaluate_all(beyond) == 0


def test_a_live_page_shows_why_runs_wait_and_offers_a_new_experiment(serve, page, play):
    play(days=9, token_budget=5000, name="first")
    page.goto(serve().url)
    expect(page.locator(".problem")).to_contain_text("budget")
    expect(page.locator(".progress")).to_contain_text(re.compile(r"day \d of 9.*\$\d"))
    vendsim.run(agent="idle", days=2, name="second")
    expect(page.locator(".chip", has_text="second")).to_contain_text("new")
    expect(page.locator("h1")).to_have_text("first")
    page.click(".chip:has-text('second')")
    expect(page.locator(".board .name")).to_have_text("idle (scripted)")
    page.click(".row > a")
    page.go_back()
    expect(page.locator("h1")).to_have_text("second")
