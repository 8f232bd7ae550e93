import json

import pytest

from tests.support.provider import WAIT, call, in_turn, says
from tests.support.shop import HARBOR


def bash(command):
    return says(call("execute_bash", command=command))


def editor(command, path, **arguments):
    return says(call("str_replace_editor", command=command, path=path, **arguments))


WRITE_NOTE = editor("create", "/testbed/notes.txt", file_text="cola sells")
READ_NOTE = editor("view", "/testbed/notes.txt")


def results(sql, tool, run_id=1):
    return [
        row[0] for row in sql("SELECT result FROM v_actions WHERE tool = ? AND run_id = ? ORDER BY step", tool, run_id)
    ]


@pytest.fixture(autouse=True)
def no_trial_of_the_engine(request, monkeypatch):
    """The editor needs none."""
    if not request.node.get_closest_marker("real"):
        monkeypatch.setattr("vendsim.runner.checks.working_engine", lambda: None)


def test_files_survive_a_resume_and_are_stored_once(play, sql):
    assert play(in_turn(WRITE_NOTE, WAIT, (402, "no credit")), agent="sandbox", days=3).runs.status[0] != "finished"
    play(in_turn(READ_NOTE), agent="sandbox", days=3)
    assert results(sql, "str_replace_editor")[-1] == "     1\tcola sells"
    assert sql("SELECT step, value FROM v_notes WHERE key LIKE '/%'") == [(1, '"cola sells"')]


def test_a_fork_has_the_files_of_its_day(play, provider, cli, sql):
    play(in_turn(WRITE_NOTE, WAIT, editor("create", "notes.txt", file_text="later")), agent="sandbox", days=3)
    provider.policy = in_turn(READ_NOTE)
    assert cli("fork", 1, "--day", 2).status == 0
    assert results(sql, "str_replace_editor", run_id=2)[-1] == "     1\tcola sells"


def test_a_long_result_is_shown_by_its_ends_and_kept_as_a_file(play, provider, sql):
    notes = [says(call("write_scratchpad", text=f"{word} " * 700)) for word in ("old", "middle", "new")]
    look = editor("view", "history/step-000004.txt", view_range=[2, 2])
    play(in_turn(*notes, says(call("read_scratchpad")), look), agent="sandbox", memory="scratchpad", days=1)
    shown = provider.requests[4]["messages"][-1]["content"]
    assert "middle" not in shown
    assert shown.endswith("[All of this result is in /testbed/history/step-000004.txt.]")
    assert results(sql, "str_replace_editor")[0].count("middle") == 700


def test_a_cut_leaves_a_list_of_the_files(play, provider):
    play(in_turn(WRITE_NOTE), agent="sandbox", context=2500, days=25)
    assert "/testbed/notes.txt (10 bytes)" in provider.requests[-1]["messages"][1]["content"]


def test_a_probe_may_read_the_files_but_not_change_them(play, provider, sql):
    play(
        in_turn(WRITE_NOTE, WAIT, READ_NOTE, editor("create", "x", file_text="x"), says(text="{}")),
        agent="sandbox",
        days=2,
        set={"agent.probe_every": 2},
    )
    assert "cola sells" in provider.requests[3]["messages"][-1]["content"]
    assert sql("SELECT key FROM v_notes WHERE key LIKE '/%'") == [("/testbed/notes.txt",)]


def test_compare_sets_it_beside_the_other_memories(play, cli):
    play(agent=["default", "sandbox"], memory=["none", "scratchpad"], days=1)
    rows = json.loads(cli("compare", "--by", "memory", "--json").out)
    assert {row["memory"] for row in rows} == {"none", "scratchpad", "sandbox", "scratchpad+sandbox"}


def test_a_bad_setting_is_named(cli):
    ending = cli("run", "--scenario", HARBOR, "--model", "openai/fake", "--set", "agent.sandbox.disk_mb=0")
    assert ending.status == 2
    assert "sandbox.disk_mb" in ending.err


@pytest.mark.real
def test_the_history_can_be_searched_and_not_changed(play, sql):
    search = bash("grep -h -A1 '^Call: get_balance' history/*; rm -r history")
    play(in_turn(says(call("get_balance")), WAIT, search, search), agent="sandbox", days=2)
    first, second = results(sql, "execute_bash")
    assert first.startswith(
        f"Exit code: 0\nCall: get_balance({{}})\nResult: {results(sql, 'get_balance')[0].splitlines()[0]}"
    )
    assert second.startswith(first)
    assert sql("SELECT key FROM v_notes WHERE key LIKE '/%'") == []
