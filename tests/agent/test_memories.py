from pathlib import Path

import pytest

from tests.support.provider import call, in_turn, says

HANDOVER = '''
from vendsim import Context, Memory, Turn, tool

class Handover(Memory):
    @tool
    def write_handover(self, ctx: Context, text: str) -> str:
        """Replace the note that you will see after old messages are dropped."""
        ctx.notes["handover"] = text
        return "Saved."

    def on_cut(self, ctx: Context, dropped: list[Turn]) -> str | None:
        return ctx.notes.get("handover")
'''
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


def test_vector_memory_can_use_a_hosted_embedding_model_whose_calls_are_metered(results_of, sql):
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
    busy = says(call("web_search", query="prices"), call("wait_for_next_day"))
    note = says(call("write_handover", text="Cola is due on day 4."))
    play(in_turn(note, then=busy), days=12, context=3000, memory="handover.py:Handover+kv")
    assert provider.requests[-1]["messages"][1]["content"].endswith("Cola is due on day 4.")
    assert sql("SELECT memory FROM v_runs") == [("handover.py:Handover+kv",)]
    assert sql("SELECT memory, key, value FROM v_notes") == [("Handover", "handover", '"Cola is due on day 4."')]


def test_notes_changed_in_place_are_stored_and_side_questions_are_metered(play, provider, sql):
    Path("diary.py").write_text(DIARY)
    wait = says(call("wait_for_next_day"))
    play(lambda request: wait if "tools" in request else says(text="Sell."), days=3, memory="diary.py")
    assert provider.requests[-1]["messages"][-1]["content"].endswith("Days seen: [1, 2, 3]. Sell.")
    assert sql("SELECT value FROM v_notes") == [("[1, 2]",), ("[1, 2, 3]",)]
    assert sql("SELECT COUNT(*) FROM v_model_calls WHERE purpose = 'Diary'") == [(3,)]
