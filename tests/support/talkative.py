"""Two days of a model with a sub-agent, which reasons, calls several tools at once and garbles some arguments."""

from tests.support.provider import WAIT, call, in_turn, raw_call, says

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
