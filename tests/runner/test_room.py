import re
from pathlib import Path

import pytest

from tests.support.shop import HARBOR

WORDY = "from vendsim import Memory\nclass Wordy(Memory): instructions = 'Take care. ' * 2000\n"


@pytest.mark.parametrize(
    "command",
    [
        ("run", "--model", "openai/fake", "--context", 30_000, "--context", 600),
        ("run", "--model", "openai/fake", "--context", 600, "--dry-run"),
        ("run", "--model", "openai/fake", "--agent", "small", "--set", "agent.context_tokens=1500"),
        ("run", "--model", "openai/fake", "--context", 4000, "--memory", "wordy.py"),
        ("arena", "--player", "steady", "--player", "default=openai/fake", "--context", 600),
        ("check", "--model", "openai/fake", "--context", 600),
    ],
)
def test_a_window_too_small_for_the_fixed_prompt_is_refused_before_any_call(cli, provider, command):
    Path("wordy.py").write_text(WORDY)
    ending = cli(*command, "--api-base", provider.url)
    assert (ending.status, provider.requests, Path("results").exists()) == (2, [], False)
    assert "cannot hold the fixed prompt" in ending.err


def test_so_is_a_fork_whose_new_memory_fills_the_window(cli, play, provider):
    Path("wordy.py").write_text(WORDY)
    play(days=2, context=4000)
    provider.requests.clear()
    assert (cli("fork", 1, "--day", 2, "--memory", "wordy.py").status, provider.requests) == (2, [])


def test_the_refusal_gives_the_size_that_a_window_must_pass(cli, provider):
    run = ("run", "--scenario", HARBOR, "--days", 1, "--model", "openai/fake", "--api-base", provider.url, "--context")
    fixed = int(re.search(r"takes ([\d,]+)", cli(*run, 500).err)[1].replace(",", ""))
    assert [cli(*run, tokens).status for tokens in (fixed, fixed + 1)] == [2, 0]


def test_a_memory_that_cannot_be_made_fails_only_its_own_runs(play):
    Path("broken.py").write_text("from vendsim import Memory\nclass Broken(Memory):\n def __init__(self): 1 / 0\n")
    runs = play(days=1, memory=["broken.py", "none"]).runs
    assert (list(runs.status), "ZeroDivisionError" in runs.error[0]) == (["failed", "finished"], True)
