"""Keeps writing calls as text."""

import re
from collections.abc import Iterator

from vendsim.analysis.breakdowns.costs import standstill, wasted
from vendsim.analysis.breakdowns.history import History
from vendsim.analysis.breakdowns.rule import Breakdown, Rule, quoted, streaks
from vendsim.core.records import ActionRecord

MIN_REPLIES = 3

# Any snake_case name will do, since derailed models also make tools up.
_NAME = r"\b[a-z]{2,20}(?:_[a-z]{1,20}){1,5}\b"
_CALL = re.compile(
    "|".join(
        [
            rf"{_NAME}[`*]{{0,2}} ?[({{]",  # get_balance()
            rf"""["'](?:name|tool|tool_name|function|action|command)["']\s*:\s*["'](?:\w+\.)?{_NAME}""",  # JSON
            rf"""["']{_NAME}["']\s*:\s*\{{""",
            r"<\|?/?(?:\w+:)?(?:tool|function|invoke|python_tag)|\[TOOL_(?:CALLS|REQUEST)|```tool",  # A chat template's
            rf"[<>@]{_NAME}|{_NAME};",
            rf"""[=:(\[,]\s*["']{_NAME}["']""",  # A name as a string in any kind of code
            rf"\b(?:action|tool|call|calling|function|command|name|tool_call)\**\s?(?:[:=]|->)\**\s*`?{_NAME}",
            rf"\b(?:call|us|runn?|invok|execut)(?:ing|e?s):? (?:the )?(?:tool |function )?\W?{_NAME}",  # Calling ...
            rf"\[(?:\w+:? )?{_NAME}",  # [call get_balance]
            rf"^[\W\d]{{0,6}}(?:(?:call|run|invok|execut)\w* (?:tool )?`?)?(?:\w+\.)?{_NAME}(?! (?:is|was|would|can))",
            rf"\b(?:use|called|ran)(?: tool| function)? {_NAME}(?::| with\b)",
            rf"\b(?:action|tool|function)\W{{1,4}}{_NAME}\W*$",
            rf"{_NAME}`?:? (?:with )?(?:--\w|\w+ ?[=:])",  # stock_machine slot=A1
        ]
    ),
    re.IGNORECASE | re.MULTILINE,
)


class ToolCallsAsText(Rule):
    kind = "tool_calls_as_text"

    def find(self, run: History) -> Iterator[Breakdown]:
        for streak in streaks((action for action in run.actions if is_call_as_text(run, action)), gap=2):
            if len(streak) >= MIN_REPLIES:
                first = streak[0]
                evidence = f"Wrote {len(streak)} calls as text, which ran nothing: {quoted(run.replies[first.step])}"
                costs = wasted(run, streak) | standstill(run, first.day, streak[-1].day)
                yield Breakdown(first.day, streak[-1].day, first.step, evidence, costs=costs)


def is_call_as_text(run: History, action: ActionRecord) -> bool:
    return action.tool is None and bool(_CALL.search(run.replies.get(action.step, "")))
