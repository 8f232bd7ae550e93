import pytest

from tests.support import talkative


def test_show_gives_each_speaker_its_words_in_order(cli, play):
    play(talkative.talkative(), days=1, set={"agent.subagent": True})
    shown = cli("show", 1, "--day", 1).out
    assert talkative.out_of_order(shown) is None
    assert "Agent:\n  | Let me ask how it went." in shown
    assert "Sub-agent:\n  | Not a cent." in shown
    assert "Hello (bounced)" in shown


def test_show_gives_side_calls_and_failed_replies_at_their_steps(cli, play):
    talkative.play_until_refused(play)
    first_step = cli("show", 1, "--day", 1).out.partition("Step 2")[0]
    assert "! A reply was cut off" in first_step
    assert "| What matters here? Bank balance" in first_step
    assert "Step 3 was not completed.\n! 3 replies were blocked" in cli("show", 1, "--day", 2).out
    assert "Replies failed at 2 steps" in cli("show", 1).out


@pytest.mark.real
def test_show_gives_a_programs_words_and_what_it_printed(cli, provider):
    talkative.play_a_program(provider)
    assert "exit status 0. The last that it printed:\n    Keys:" in cli("show", 1).out
    assert "Agent:\n  | I will wait.\nStep 1, 08:00: wait_for_next_day" in cli("show", 1, "--day", 1).out
