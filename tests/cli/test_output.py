import io
import json
import sys

import pytest

from tests.support.provider import call, says
from vendsim.cli.main import main

WORDS = "Cola \u2192 slot A1 \u2705 \u202eA2"


@pytest.fixture
def printed(play, monkeypatch):
    """What a command writes where the output is in this encoding."""
    play(lambda request: says(call("wait_for_next_day"), text=WORDS), days=2)

    def printed(encoding, *arguments):
        output = io.TextIOWrapper(io.BytesIO(), encoding, write_through=True)
        monkeypatch.setattr(sys, "stdout", output)
        monkeypatch.setattr(sys, "argv", ["vendsim", *arguments])
        with pytest.raises(SystemExit) as ending:
            main()
        assert not ending.value.code
        return output.buffer.getvalue().decode(encoding)

    return printed


def test_a_models_words_print_in_any_encoding_and_cannot_turn_a_line_around(printed):
    for command in (["show", "1", "--day", "1"], ["search", "slot A1"], ["context", "1", "--step", "2"]):
        assert r"Cola \u2192 slot A1" in printed("cp1252", *command)
        assert "Cola \u2192 slot A1 \u2705 \ufffdA2" in printed("utf-8", *command)
    [request] = json.loads(printed("cp1252", "context", "1", "--step", "2", "--json"))
    assert WORDS in [message["content"] for message in request["messages"]]
