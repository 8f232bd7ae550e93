"""Folders, long notes, and state that would be lost."""

import json
import random
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import vendsim
from tests.support.provider import WAIT
from tests.support.shop import HARBOR
from vendsim.agents.chunks import Chunks
from vendsim.agents.note_changes import whole_notes
from vendsim.agents.notes import Notebook
from vendsim.core.records import ChunkRecord, FileRecord, NoteRecord, discard
from vendsim.store.database import Store
from vendsim.store.journal import Journal

MEMORIES = """
import sqlite3
from vendsim import Memory

class Diary(Memory):
    database = None

    def on_morning(self, ctx):
        self.database = self.database or sqlite3.connect(ctx.folder / "diary.db", isolation_level=None)
        self.database.execute("CREATE TABLE IF NOT EXISTS days (day)")
        self.database.execute("INSERT INTO days VALUES (?)", [ctx.day])
        return f"Seen: {[day for [day] in self.database.execute('SELECT day FROM days')]}"

class Library:
    def __init__(self):
        self.store = {"items": []}

class Leaky(Memory):
    def __init__(self):
        self.library = Library()

    def on_morning(self, ctx):
        self.library.store["items"].append(ctx.day)

class Declared(Leaky):
    caches = ("library",)
"""


@pytest.fixture(autouse=True)
def memories():
    Path("mine.py").write_text(MEMORIES)


def last_report(provider):
    return provider.requests[-1]["messages"][-1]["content"]


def test_a_folder_comes_back_on_resume_and_on_fork_and_is_wiped_by_forgetting(play, provider, cli, sql):
    play(lambda request: WAIT, memory="mine.py:Diary", days=6, token_budget=4000)
    assert sql("SELECT status FROM v_runs") == [("paused",)]
    play(memory="mine.py:Diary", days=6)
    assert "Seen: [1, 2, 3, 4, 5, 6]" in last_report(provider)
    assert cli("fork", 1, "--day", 4, "--repeats", 1).status == 0
    assert "Seen: [1, 2, 3, 4, 5, 6]" in last_report(provider)
    play(memory="mine.py:Diary", days=6, set={"agent.forget_every": 3})
    assert "Seen: [4, 5, 6]" in last_report(provider)
    assert sql("SELECT DISTINCT anomalies FROM v_runs") == [(None,)]


def test_state_on_self_is_flagged_unless_it_is_declared_a_cache(play, sql, cli):
    play(memory=["mine.py:Leaky", "mine.py:Declared"], days=6)
    [leaky], [declared] = sql("SELECT anomalies FROM v_runs ORDER BY run_id")
    assert ("self.library" in leaky, declared) == (True, None)
    assert [cli("check-memory", f"mine.py:{name}").status for name in ("Leaky", "Diary")] == [1, 0]


def contents(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_any_changes_to_a_folder_are_restored_and_cost_what_changed():
    dice = random.Random(0)
    rows = []
    notebook = Notebook(0, rows.append)
    folder = notebook.folder("mine").open()
    (folder / "big").write_bytes(dice.randbytes(500_000))
    (folder / "a b/empty").mkdir(parents=True)
    notebook.save(1, 1)
    first = len(rows)
    for step in range(2, 22):
        data = (folder / "big").read_bytes()
        at = dice.randrange(len(data))
        (folder / "big").write_bytes(data[:at] + dice.randbytes(dice.choice([1, 40])) + data[at + 1 :])
        small = folder / "a b" / dice.choice(["é%41", "x"])
        small.unlink() if small.exists() else small.write_bytes(b"")
        notebook.save(step, 1)
        files = [row for row in rows if isinstance(row, FileRecord)]
        again = Notebook(0, discard, (), files, [row for row in rows if isinstance(row, ChunkRecord)])
        assert contents(again.folder("mine").open()) == contents(folder)
        again.close()
    assert sum(len(row[-1] or "") for row in rows[first:]) < 20 * 8000
    count = len(rows)
    notebook.save(22, 1)
    notebook.close()
    assert (len(rows), folder.exists()) == (count, False)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux lists the files that are mapped.")
def test_a_file_that_is_written_through_memory_is_stored_at_each_change(monkeypatch):
    monkeypatch.setattr("vendsim.agents.folder._NANOSECONDS_TO_SETTLE", 0)
    rows = []
    notebook = Notebook(0, rows.append)
    vectors = np.memmap(notebook.folder("mine").open() / "vectors", mode="w+", shape=100)
    for step, value in enumerate([1, 2, 2, 3], 1):
        vectors[0] = value
        notebook.save(step, 1)
    notebook.close()
    assert [row.step for row in rows if isinstance(row, FileRecord)] == [1, 2, 4]


def test_a_stored_file_cannot_be_restored_outside_its_folder():
    with pytest.raises(vendsim.InputError, match="outside its folder"):
        Notebook(0, discard, (), [FileRecord(0, 1, "mine", "../escaped", "[]")]).folder("mine").open()


@given(st.lists(st.binary(max_size=300).map(lambda data: data * 40), max_size=4))
def test_chunks_give_back_the_bytes_that_they_took(texts):
    rows = []
    chunks = Chunks(0, rows.append)
    stored = [chunks.put(text, 1) for text in texts]
    assert list(map(Chunks(0, discard, rows).get, stored)) == texts


GROWING = """
import random
from vendsim import Action, Agent

class Growing(Agent):
    def act(self, observation):
        dice = random.Random(observation.step)
        line = f"On step {observation.step} I saw “{dice.random()}”, " * 3
        self.notes.setdefault("log", []).append(line)
        self.notes.setdefault("newest_first", []).insert(0, line)
        odd = self.notes.setdefault("odd", ["x" * 3000])
        odd.insert(dice.randrange(len(odd) + 1), dice.choice([line, "x"]))
        if dice.random() < 0.3:
            odd.pop(dice.randrange(len(odd)))
        return Action("get_balance" if observation.step % 10 else "wait_for_next_day")
"""


def test_a_growing_note_is_stored_as_its_changes_and_read_whole(sql):
    Path("growing.py").write_text(GROWING, encoding="utf-8")
    vendsim.run(scenario=HARBOR, agent="growing.py", days=20)
    viewed = sql("SELECT step, key, value FROM v_notes ORDER BY step, key")
    notes = Journal(Store("results/vendsim.db"), 1).read(NoteRecord)
    assert viewed == [(note.step, note.key, note.value) for note in whole_notes(notes)]
    logs = {
        key: [json.loads(value) for _, name, value in viewed if name == key] for key in ("log", "newest_first", "odd")
    }
    assert logs["log"] == [logs["log"][-1][:count] for count in range(1, 192)]
    assert logs["newest_first"] == [log[::-1] for log in logs["log"]]
    [(stored,)] = sql("SELECT SUM(LENGTH(value)) FROM notes WHERE key != 'odd'")
    assert stored < 2 * 4 * len(json.dumps(logs["log"][-1]))


def test_a_long_list_that_grows_and_is_edited_within_is_stored_as_it_stands():
    dice = random.Random(0)
    rows = []
    notebook = Notebook(0, rows.append)
    notes = notebook.section("mine")
    notes["log"] = [{"text": "x" * 200} for _ in range(60)]
    for step in range(1, 60):
        notes["log"].extend([{"text": "new", "pair": (step, 0)}][: dice.randrange(2)])
        if dice.random() < 0.3:
            dice.choice(notes["log"][-3:])["text"] = str(step)
        expected = json.dumps(notes["log"])
        notebook.save(step, 1)
        assert list(whole_notes(rows))[-1].value == expected
        assert notes["log"] == json.loads(expected)
