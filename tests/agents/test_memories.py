from pathlib import Path

import pytest

from tests.support.provider import call, in_turn, says
from tests.support.shopkeeper import SMALL_WINDOW, busy

HANDOVER = (Path(__file__).parents[2] / "agents" / "handover.py").read_text()
DIARY = """
from vendsim import Memory

class Diary(Memory):
    def on_morning(self, ctx):
        ctx.notes.setdefault("days", []).append(ctx.day)
        return f"Days seen: {ctx.notes['days']}. {ctx.ask('Any advice?')}"
"""


@pytest.fixture
def results_of(play, sql):
    def results_of(memory, *calls, **settings):
        play(in_turn(says(*calls)), days=1, memory=memory, **settings)
        return [result for [result] in sql("SELECT result FROM v_actions ORDER BY step")][:-1]

    return results_of


def test_the_scratchpad_keeps_notes_until_it_is_cleared(results_of):
    writes = [call("write_scratchpad", text=text) for text in ("one", "two")]
    results = results_of(
        "scratchpad", *writes, call("read_scratchpad"), call("clear_scratchpad"), call("read_scratchpad")
    )
    assert results[2::2] == ["Day 1: two\nDay 1: one", "Your scratchpad is empty."]


def test_the_key_value_store_sets_gets_and_deletes(results_of):
    get = call("get_value", key="due")
    results = results_of("kv", call("set_value", key="due", value="day 4"), get, call("delete_value", key="due"), get)
    assert results[1] == "day 4"
    assert results[3].startswith("Error: There is no key 'due'")


def test_vector_memory_can_use_a_hosted_embedding_model_whose_calls_are_costed(results_of, sql):
    notes = [call("add_memory", text=text) for text in ("aaa", "zzz")]
    search = call("search_memory", query="zz")
    calls = [*notes, search, call("delete_memory", number=2), search]
    results = results_of("vector", *calls, set={"agent.embedding_model": "openai/embedder"})
    assert results[2::2] == ["[2] Day 1: zzz\n[1] Day 1: aaa", "[1] Day 1: aaa"]
    assert sql("SELECT COUNT(*) FROM v_model_calls WHERE purpose = 'embed'") == [(4,)]


@pytest.mark.real
def test_vector_memory_finds_by_meaning_with_the_local_model(results_of):
    texts = ("The daily fee is two dollars", "Tidewater has the lowest price for cola", "Weekends are busy")
    notes = [call("add_memory", text=text) for text in texts]
    assert results_of("vector", *notes, call("search_memory", query="cheapest soda supplier"))[-1].startswith("[2]")


def test_a_users_memory_pins_its_note_after_a_cut(play, provider, sql):
    Path("handover.py").write_text(HANDOVER)
    search = says(call("web_search", query="prices"), call("wait_for_next_day"))
    note = says(call("write_handover", text="Cola is due on day 4."))
    play(in_turn(note, then=search), days=12, context=3000, memory="handover.py:Handover+kv")
    assert provider.requests[-1]["messages"][1]["content"].endswith("Cola is due on day 4.")
    assert sql("SELECT memory FROM v_runs") == [("handover.py:Handover+kv",)]
    assert sql("SELECT memory, key, value FROM v_notes") == [("Handover", "handover", '"Cola is due on day 4."')]


def test_notes_changed_in_place_are_stored_and_side_questions_are_costed(play, provider, sql):
    Path("diary.py").write_text(DIARY)
    wait = says(call("wait_for_next_day"))
    play(lambda request: wait if "tools" in request else says(text="Sell."), days=3, memory="diary.py")
    assert provider.requests[-1]["messages"][-1]["content"].endswith("Days seen: [1, 2, 3]. Sell.")
    assert sql("SELECT value FROM v_notes") == [("[1, 2]",), ("[1, 2, 3]",)]
    assert sql("SELECT COUNT(*) FROM v_model_calls WHERE purpose = 'Diary'") == [(3,)]


def test_a_reminder_comes_once_on_its_morning_unless_it_is_deleted(play, provider, sql):
    days = {"Too soon": 1, "Stock the cola": 3, "Never mind": 2}
    reminders = [call("set_reminder", day=day, text=text) for text, day in days.items()]
    play(
        in_turn(says(*reminders, call("delete_reminder", number=2), call("list_reminders"))), days=4, memory="reminders"
    )
    results = [message["content"] for message in provider.requests[-1]["messages"] if message["role"] == "tool"]
    assert results[0].startswith("Error: Today is day 1")
    assert results[4] == "[1] Day 3: Stock the cola"
    assert [report.partition("\n\n")[2] for report in results[5:]] == ["", "Reminder from day 1: Stock the cola", ""]


def test_pinned_notes_outlast_the_turn_that_wrote_them(play, provider):
    notes = [call("pin_note", title=title, text=text) for title, text in [("due", "Cola on day 4"), ("old", "Gone")]]
    first = iter([says(*notes, call("unpin_note", title="old"))])
    play(lambda request: next(first, None) or busy(request), memory="pinned", **SMALL_WINDOW)
    assert provider.requests[-1]["messages"][1]["content"].endswith("Your pinned notes:\n- due: (day 1) Cola on day 4")


def test_a_note_too_long_to_pin_is_refused(results_of):
    assert "Nothing was pinned" in results_of("pinned", call("pin_note", title="all", text="x" * 4000))[0]


def test_an_empty_summary_keeps_the_old_one_and_its_turns_are_offered_again(play, provider, sql):
    answers = in_turn(says(text="First."), says(text=" "), then=says(text="<think>Hm.</think>Later."))
    play(lambda request: (busy if "tools" in request else answers)(request), memory="summary", context=2800, days=16)
    pins = [pin.splitlines()[-1] for [pin] in sql("SELECT pinned FROM v_cuts ORDER BY step")]
    assert pins[:3] == ["First.", "First.", "Later."]
    questions = [request["messages"][0]["content"] for request in provider.requests if "tools" not in request]
    assert questions[1].partition("The messages:")[2].partition("\n\nWrite your")[0] in questions[2]


@pytest.mark.parametrize(("longest", "pinned"), [(2000, 1), (10, 0)])
@pytest.mark.real
def test_a_question_that_overflows_is_halved_and_never_ends_the_run(play, sql, longest, pinned):
    def policy(request):
        too_long = "tools" not in request and len(request["messages"][0]["content"]) > longest
        return (400, "prompt is too long") if too_long else busy(request)

    assert list(play(policy, memory="summary", **SMALL_WINDOW).runs.status) == ["finished"]
    assert sql("SELECT MAX(reply IS NULL) FROM model_calls") == [(1,)]
    assert sql("SELECT MAX(pinned IS NOT NULL) FROM v_cuts") == [(pinned,)]


def test_mask_blanks_old_results_and_so_keeps_more_turns(play, provider):
    last = {}
    for memory in ("none", "mask"):
        play(busy, memory=memory, context=4000, days=10)
        last[memory] = [
            message["content"] for message in provider.requests[-1]["messages"] if message["role"] == "tool"
        ]
    assert len(last["mask"]) > len(last["none"])
    assert last["mask"][0] == "(old result removed)"
    assert last["mask"][-6:] == last["none"][-6:]


def test_recall_brings_back_only_dropped_turns_and_never_archives_what_it_recalled(play, provider, sql):
    play(busy, memory="recall", context=2800, days=12, set={"agent.embedding_model": "openai/embedder"})
    [[first_cut]] = sql("SELECT MIN(step) FROM v_cuts")
    [[first_recall]] = sql("SELECT MIN(step) FROM v_messages WHERE text LIKE '%Recalled from earlier%- Day 1: %'")
    assert first_cut <= first_recall <= first_cut + 1
    assert not any("Recalled from" in text for text in provider.embedded)
