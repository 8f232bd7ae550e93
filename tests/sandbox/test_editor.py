import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vendsim.core.errors import ToolError
from vendsim.core.tool import tools_of
from vendsim.sandbox.archive import pack, unpack
from vendsim.sandbox.excerpt import printed
from vendsim.sandbox.sandbox import Sandbox
from vendsim.sandbox.settings import SandboxSettings
from vendsim.sandbox.workspace import File, Unsaved, Workspace

PATHS = st.sampled_from(["/testbed/a", "/testbed/b é", "/tmp/c", "/testbed/" + "long" * 50])
FILES = st.dictionaries(
    PATHS,
    st.builds(File, st.binary(max_size=700), st.sampled_from(["file", "program"]))
    | st.sampled_from([File(b"/etc/passwd", "link"), File(kind="folder"), File("text é".encode())]),
)


@pytest.fixture
def sandbox():
    return Sandbox(SandboxSettings(disk_mb=1), {"documents/a.txt": "one\ntwo\ntwo\nfour\n"})


def edit(sandbox, command, path="/testbed/documents/a.txt", **arguments):
    return tools_of(Sandbox)["str_replace_editor"].call(sandbox, {"command": command, "path": path, **arguments})


def test_the_tools_take_the_papers_arguments():
    assert {name: list(tool.spec.parameters["properties"]) for name, tool in tools_of(Sandbox).items()} == {
        "execute_bash": ["command"],
        "str_replace_editor": ["command", "path", "file_text", "old_str", "new_str", "insert_line", "view_range"],
    }


def test_a_view_numbers_its_lines(sandbox):
    assert edit(sandbox, "view", view_range=[3, -1]) == "     3\ttwo\n     4\tfour"
    assert edit(sandbox, "view", "/testbed/") == "/testbed/documents/\n/testbed/documents/a.txt (17 bytes)"


def test_edits_change_the_file_and_show_the_change(sandbox):
    assert "     4\t4" in edit(sandbox, "str_replace", old_str="four", new_str="4")
    edit(sandbox, "insert", insert_line=0, new_str="zero")
    edit(sandbox, "insert", insert_line=5, new_str="five")
    assert sandbox.read("documents/a.txt") == "zero\none\ntwo\ntwo\n4\nfive\n"


def test_a_line_inserted_after_an_unended_one_is_its_own_line(sandbox):
    edit(sandbox, "create", "new/b.txt", file_text="a")
    edit(sandbox, "insert", "new/b.txt", insert_line=1, new_str="b")
    assert sandbox.read("/testbed/new/b.txt") == "a\nb\n"


@pytest.mark.parametrize(
    ("command", "arguments", "code"),
    [
        ("str_replace", {"old_str": "two", "new_str": "2"}, "many_matches"),
        ("str_replace", {"old_str": "three"}, "no_match"),
        ("str_replace", {"old_str": ""}, "no_match"),
        ("insert", {"insert_line": 5, "new_str": "x"}, "bad_range"),
        ("insert", {"new_str": "x"}, "bad_arguments"),
        ("view", {"view_range": [3, 2]}, "bad_range"),
        ("view", {"view_range": [1]}, "bad_range"),
        ("undo_edit", {}, "bad_arguments"),
        ("create", {"path": "documents", "file_text": "x"}, "not_a_file"),
        ("create", {"path": "documents/a.txt/b", "file_text": "x"}, "not_a_file"),
        ("create", {"path": "n" * 300, "file_text": "x"}, "not_saved"),
        ("create", {"file_text": "x" * 1_100_000}, "not_saved"),
    ],
)
def test_a_bad_edit_changes_nothing(sandbox, command, arguments, code):
    with pytest.raises(ToolError) as error:
        edit(sandbox, command, **arguments)
    assert error.value.code == code
    assert sandbox.listing() == "/testbed/documents/\n/testbed/documents/a.txt (17 bytes)"


@pytest.mark.parametrize("command", ["view", "create"])
def test_the_editor_never_touches_the_host(sandbox, tmp_path, command):
    canary = tmp_path / "canary"
    canary.write_text("canary")
    for path in (str(canary), f"/testbed/..{canary}"):
        try:
            assert "\tcanary" not in edit(Sandbox(), command, path, file_text="changed")
        except ToolError as error:
            assert error.code in ("no_file", "not_saved")
    assert canary.read_text() == "canary"


@given(FILES)
def test_files_come_out_of_an_archive_as_they_went_in(files):
    assert unpack(pack(files)) == files


def test_an_archive_that_was_cut_short_is_refused():
    with pytest.raises(Unsaved):
        unpack(pack({"/testbed/a": File(b"x" * 2000)})[:1024])


@given(FILES, st.lists(FILES, max_size=4))
def test_a_workspace_is_rebuilt_from_what_it_saved(start, states):
    saved = {}
    workspace = Workspace(saved, 1, start)
    for state in states:
        workspace.become(state)
    assert Workspace(json.loads(json.dumps(saved)), 1, start).files == workspace.files


def test_long_output_keeps_its_ends():
    lines = printed("\n".join(f"\x1b[31m{number}\r" for number in range(1, 201))).splitlines()
    assert lines == [*map(str, range(1, 41)), "[120 lines left out]", *map(str, range(161, 201))]
    assert len(printed("x" * 50_000)) < 10_100


@pytest.mark.parametrize("command", ["create", "str_replace"])
def test_a_folder_taken_for_a_file_is_answered_with_a_file_in_it(command):
    sandbox = Sandbox(files={"documents/a.txt": "one"})
    with pytest.raises(ToolError, match=r"is a folder\. Give the path of a file, such as /testbed/documents/a\.txt"):
        sandbox.str_replace_editor(command, "documents", file_text="x", old_str="one")
