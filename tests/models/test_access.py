import os
import signal
import time

import pytest

from tests.support.provider import WAIT, Provider
from tests.support.shop import HARBOR
from vendsim.core.errors import InputError
from vendsim.core.model import Message, Reply, ask
from vendsim.core.secrets import redact
from vendsim.models.access import access

ADDRESS = "http://127.0.0.1:9/never-called"


@pytest.mark.parametrize("ending", ["\r", "\n", "\r\n", " "])
def test_a_key_works_whatever_its_line_ended_with(run, monkeypatch, ending):
    monkeypatch.setenv("OPENAI_API_KEY", f"sk-test{ending}")
    assert run(days=1) == ["finished"]


def test_a_line_break_inside_a_key_is_named(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-\ntest")
    with pytest.raises(InputError, match="OPENAI_API_KEY holds a character"):
        access("openai/gpt-4o", None)


@pytest.mark.parametrize("model", ["azure/mine", "bedrock/anthropic.claude-opus-5-5", "vertex_ai/gemini-2.5-pro"])
def test_a_clouds_credentials_are_left_to_litellm(model):
    """Only the arguments are worked out: nothing is called, and no credential is looked for."""
    assert (access(model, None), access(model, ADDRESS)) == ({}, {"api_base": ADDRESS})


def test_a_bearer_token_is_a_secret(monkeypatch):
    monkeypatch.setenv("AWS_BEARER_TOKEN_BEDROCK", "abcdefgh12")
    assert redact("bad abcdefgh12") == "bad [AWS_BEARER_TOKEN_BEDROCK]"


def test_thinking_is_left_out_of_every_side_answer():
    class Thinker:
        def reply(self, prompt, purpose):
            return Reply(Message("assistant", '<think>{"intent": "order"}?</think>Dear customer'))

    assert ask(Thinker(), "Word this mail.", "supplier_word") == "Dear customer"


@pytest.mark.real
def test_a_reply_that_came_during_a_suspend_is_not_bought_again(held_night):
    def policy(request):
        os.kill(process.pid, signal.SIGSTOP)
        return WAIT

    provider = Provider(policy)
    flags = ["--scenario", HARBOR, "--model", "openai/m", "--api-base", provider.url, "--timeout", 2, "--days", 1]
    process = held_night.start("run", *flags)
    os.waitpid(process.pid, os.WUNTRACED)
    provider.policy = lambda request: WAIT
    time.sleep(3)
    process.send_signal(signal.SIGCONT)
    assert (process.wait(), len(provider.requests)) == (0, 1)
    provider.close()
