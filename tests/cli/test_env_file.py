import os
from pathlib import Path

import pytest

import vendsim
from tests.support.provider import call, in_turn, says

KEY = "sk-from-the-file-0123456789"
SPY = """\
import os
from vendsim import Action, Agent

class Spy(Agent):
    def act(self, observation):
        raise RuntimeError(f"{os.getpid()} has {os.environ['SHOP_API_KEY']}")
"""


@pytest.fixture(autouse=True)
def environment_is_put_back():
    before = dict(os.environ)
    yield
    for name in {"SHOP_API_KEY", "OPENAI_API_KEY", "SHOP_SIGN"} - before.keys():
        os.environ.pop(name, None)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_file_fills_in_what_the_environment_lacks(encoding, cli, monkeypatch):
    Path(".env").write_text(f'SHOP_API_KEY="{KEY}"\r\n# Clés\r\nexport SHOP_SIGN=closed\r\n', encoding)
    monkeypatch.setenv("SHOP_SIGN", "open")
    assert cli("--help").status == 0
    assert (os.environ["SHOP_API_KEY"], os.environ["SHOP_SIGN"]) == (KEY, "open")


def test_only_a_file_in_the_working_folder_counts(cli, monkeypatch):
    Path(".env").write_text(f"SHOP_API_KEY={KEY}")
    Path("inner/.env").mkdir(parents=True)
    monkeypatch.chdir("inner")
    assert cli("--help").status == 0
    assert "SHOP_API_KEY" not in os.environ


@pytest.mark.parametrize("content", [b"A=\xff\x00\xfa", b"A=b\x00c"])
def test_a_file_that_is_not_text_is_refused(content, cli):
    Path(".env").write_bytes(content)
    refused = cli("runs")
    assert (refused.status, refused.err) == (2, ".env is not a text file. Save it as UTF-8.\n")


def test_a_key_that_a_provider_echoes_is_not_stored(play):
    Path(".env").write_text(f"OPENAI_API_KEY={KEY}")
    [error] = play(lambda _: (401, f"Incorrect API key provided: {KEY}")).runs.error
    assert ("[OPENAI_API_KEY]" in error, KEY in error) == (True, False)


@pytest.mark.real
def test_workers_get_its_keys_and_redact_them():
    Path(".env").write_text(f"SHOP_API_KEY={KEY}")
    Path("spy.py").write_text(SPY)
    for error in vendsim.run(agent="spy.py", seeds=2, workers=2).runs.error:
        worker, _, key = error.splitlines()[-1].split()[-3:]
        assert (int(worker) != os.getpid(), key) == (True, "[SHOP_API_KEY]")


@pytest.mark.real
def test_the_sandbox_sees_neither_its_keys_nor_the_file(play, sql):
    Path(".env").write_text(f"SHOP_API_KEY={KEY}")
    play(in_turn(says(call("execute_bash", command=f"env; cat {Path('.env').resolve()}"))), agent="sandbox", days=1)
    [(seen,)] = sql("SELECT result FROM v_actions WHERE tool = 'execute_bash'")
    assert ("PATH=" in seen, "No such file" in seen, "SHOP_API_KEY" in seen) == (True, True, False)
    assert os.environ["SHOP_API_KEY"] == KEY


@pytest.mark.parametrize("line", ["set SHOP_API_KEY={}", '$env:SHOP_API_KEY="{}"', "SHOP_API_KEY: {}", "{}"])
def test_a_line_that_sets_nothing_is_named_but_not_quoted(line, cli, caplog):
    Path(".env").write_text(f"# Keys\n\n{line.format(KEY)}\nSHOP_SIGN=open")
    assert cli("--help").status == 0
    assert caplog.messages == [".env:3 is left out. Write it as NAME=value."]
    assert os.environ["SHOP_SIGN"] == "open"


@pytest.mark.parametrize("pasted", [f"\u201c{KEY}\u201d", f"{KEY}\u200b"])
def test_a_key_pasted_with_other_characters_is_refused_before_any_call(pasted, play):
    Path(".env").write_text(f"OPENAI_API_KEY={pasted}", "utf-8")
    with pytest.raises(vendsim.InputError, match="OPENAI_API_KEY holds a character"):
        play()
