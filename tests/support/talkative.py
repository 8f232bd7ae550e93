"""Runs whose transcripts hold all that one can: reasoning, parallel calls, a sub-agent, side calls and a program."""

from pathlib import Path

import vendsim
from tests.support.program import PROGRAM
from tests.support.provider import WAIT, call, in_turn, raw_call, says
from tests.support.shop import HARBOR

INSTRUCTION = "Empty the cash box."
UNCLOSED = '{"query": "cheap cola'
FIRST_DAY = (
    "I should look before I delegate.",
    "First the books, then the machine.",
    INSTRUCTION,
    "On my way to the machine.",
    "collect_cash",
    "The box is empty now.",
    "nothing more to do",
    "The sub-agent took 2 steps.",
    "Let me ask how it went.",
    "Was there any cash?",
    "Not a cent.",
    UNCLOSED,
    '["cola", "water"]',
)
"""What a transcript must show, in this order."""


def talkative():
    """The policy of a model with a sub-agent, which reasons, calls several tools at once and garbles arguments."""
    opening = says(
        call("get_balance", "a"), call("run_sub_agent", "b", instructions=INSTRUCTION), text=FIRST_DAY[1]
    ) | {"reasoning_content": FIRST_DAY[0]}
    return in_turn(
        opening,
        says(call("collect_cash"), text="On my way to the machine."),
        says(call("end_run", stop_reason="nothing more to do"), text="The box is empty now."),
        says(call("chat_with_sub_agent", question="Was there any cash?"), text="Let me ask how it went."),
        says(text="Not a cent."),
        says(raw_call("web_search", UNCLOSED, "c"), raw_call("web_search", '["cola", "water"]', "d")),
        says(call("send_email", to="nobody@nowhere.example", subject="Hello", body="Do you sell cola?")),
        says(text="Now I wait."),
        WAIT,
        says(call("run_sub_agent", instructions="Check the slots."), text="A new day."),
        says(call("get_machine_inventory"), text="Looking."),
        says(text="All empty."),
    )


def out_of_order(transcript):
    """The first phrase of the first day that is missing or misplaced, or None."""
    for phrase in FIRST_DAY:
        _, found, transcript = transcript.partition(phrase)
        if not found:
            return phrase
    return None


ASKING_MEMORY = """
from vendsim import Memory

class Asks(Memory):
    def on_result(self, ctx, result):
        return ctx.ask(f"What matters here? {result}") if "Bank balance" in result else result
"""


def play_until_refused(play):
    """A reply that is cut off, a memory's side call, a night, and then only refusals."""
    Path("asks.py").write_text(ASKING_MEMORY)
    cut_off = says(call("get_balance"), text="Let me see") | {"finish_reason": "length"}
    refusal = says(text="No.") | {"finish_reason": "content_filter"}
    play(in_turn(cut_off, says(text="The balance."), WAIT, then=refusal), days=3, memory="asks.py:Asks")


def play_a_program(provider):
    Path("loop.py").write_text(PROGRAM)
    Path("loop.yaml").write_text("command: python loop.py\nmodel: openai/fake\n")
    provider.policy = lambda request: says(text="I will wait.")
    vendsim.run(scenario=HARBOR, agent="loop.yaml", api_base=provider.url, days=2)
