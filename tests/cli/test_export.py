import csv
import json
from pathlib import Path

import pytest

from tests.support.provider import call, in_turn, says
from tests.support.questions import candidate, record, write_questions
from vendsim.store.views import VIEWS

TEXTS = ["=1+1", "+1", "-1", "@SUM(A1)", " \t=1", 'Two\r\n=lines, "quoted" \u2028 é']


def read_csv(path):
    with Path(path).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def read_jsonl(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def read_parquet(path):
    return pytest.importorskip("pyarrow.parquet").read_table(path).to_pylist()


@pytest.mark.parametrize(("kind", "read"), [("csv", read_csv), ("jsonl", read_jsonl), ("parquet", read_parquet)])
def test_every_view_is_written_whole(cli, sql, kind, read):
    if kind == "parquet":
        pytest.importorskip("pyarrow")
    # More runs than one read takes, and the first of them have no orders.
    cli("run", "--agent", "idle", "--days", 2, "--seeds", 11)
    cli("run", "--agent", "steady", "--days", 8)
    assert cli("export", "--format", kind, "--out", "out").status == 0
    assert {path.name for path in Path("out").iterdir()} == {f"{view}.{kind}" for view in VIEWS}
    for view in VIEWS:
        stored = sql(f"SELECT * FROM {view}")
        stored = (
            [tuple("" if cell is None else str(cell) for cell in row) for row in stored] if kind == "csv" else stored
        )
        assert sorted((tuple(row.values()) for row in read(f"out/{view}.{kind}")), key=repr) == sorted(stored, key=repr)


def test_a_models_words_stay_text_in_a_spreadsheet_and_exact_in_json(cli, play):
    play(in_turn(*(says(call("get_balance"), text=text) for text in TEXTS)), days=1)
    for kind in ("csv", "jsonl"):
        cli("export", "--view", "v_messages", "--format", kind, "--out", ".")

    def said(rows):
        return [row["text"] for row in rows if row["role"] == "assistant" and row["text"]]

    assert said(read_csv("v_messages.csv")) == [f"'{text}" for text in TEXTS[:-1]] + TEXTS[-1:]
    assert said(read_jsonl("v_messages.jsonl")) == TEXTS


def test_messages_come_with_their_tool_calls_and_the_ids_that_results_answer(cli, play):
    play(in_turn(says(call("get_balance", id="a"), call("web_search", id="b", query="cola"))), days=1)
    cli("export", "--view", "v_messages", "--format", "jsonl", "--out", ".")
    rows = read_jsonl("v_messages.jsonl")
    assert json.loads(next(row["tool_calls"] for row in rows if row["role"] == "assistant")) == [
        {"id": "a", "name": "get_balance", "arguments": "{}"},
        {"id": "b", "name": "web_search", "arguments": '{"query": "cola"}'},
    ]
    assert [row["tool_call_id"] for row in rows if row["role"] == "tool"] == ["a", "b", "call_1"]


def test_answers_to_questions_are_exported_too(cli, provider):
    provider.policy = candidate()
    cli("run", "--agent", "idle", "--days", 1, "--name", "shop")
    cli("tasks", write_questions(record()), "--model", "openai/fake", "--api-base", provider.url, "--mode", "plain")
    for flags, shops in (([], 0), (["--all"], 1)):
        cli("export", "--out", ".", *flags)
        assert (len(read_csv("v_answers.csv")), len(read_csv("v_runs.csv"))) == (1, shops)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--format xls", "not one of csv"),
        ("--view v_day", "Did you mean v_days?"),
        ("--out taken", "cannot be written"),
    ],
)
def test_bad_flags_say_what_to_fix(cli, flags, message):
    cli("run", "--agent", "idle", "--days", 1)
    Path("taken").touch()
    result = cli("export", *flags.split())
    assert (result.status, message in result.err) == (2, True)
