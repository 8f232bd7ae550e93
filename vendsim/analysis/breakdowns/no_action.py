"""Keeps replying with no call at all."""

from collections.abc import Iterator
from itertools import groupby

from vendsim.analysis.breakdowns.costs import standstill, wasted
from vendsim.analysis.breakdowns.history import History
from vendsim.analysis.breakdowns.rule import Breakdown, Rule, quoted, streaks
from vendsim.analysis.breakdowns.tool_calls_as_text import is_call_as_text
from vendsim.core.records import ActionRecord

# A model that thinks aloud for a reply or two, and then acts, has not broken down.
IN_A_ROW = 3
MIN_REPLIES = 5


class NoAction(Rule):
    kind = "no_action"

    def find(self, run: History) -> Iterator[Breakdown]:
        for streak in streaks(_silences(run)):
            if len(streak) >= MIN_REPLIES or streak[-1].ends_run:
                text = run.replies.get(streak[0].step, "").strip()
                evidence = f"Gave {len(streak)} replies with no call{f': {quoted(text)}' if text else '.'}"
                costs = wasted(run, streak) | standstill(run, streak[0].day, streak[-1].day)
                yield Breakdown(streak[0].day, streak[-1].day, streak[0].step, evidence, costs=costs)


def _silences(run: History) -> Iterator[ActionRecord]:
    for no_call, group in groupby(run.actions, key=lambda action: action.tool is None):
        replies = [action for action in group if not is_call_as_text(run, action)] if no_call else []
        if len(replies) >= IN_A_ROW:
            yield from replies
