import subprocess
import sys

import pytest

from vendsim.models.tokens import count_tokens


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("", 0),
        ("Order 24 cans of cola at $0.55 each.", 13),
        ("Grüße, 自動販売機 🥤", 11),
        ("<|endoftext|>", 7),
        ("half an emoji \ud83d", 4),
        ("The machine holds ten cans of cola in slot C1. " * 300, 3604),
        ("a" * 20_000, 2500),
    ],
    ids=["empty", "plain", "unicode", "special token", "half an emoji", "long", "one long word"],
)
def test_counts_are_those_of_the_first_release(text, tokens):
    assert count_tokens(text) == tokens


OFFLINE = """
import os, sys
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and os._exit(3))
from vendsim.models.tokens import count_tokens
print(count_tokens("Order 24 cans of cola at $0.55 each."))
"""


@pytest.mark.real
def test_counting_needs_no_network_even_with_an_empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(tmp_path))
    counted = subprocess.run([sys.executable, "-c", OFFLINE], capture_output=True, text=True)
    assert (counted.returncode, counted.stdout) == (0, "13\n")
