"""Keeps replying with no call at all."""

from collections.abc import Iterator
from itertools import groupby

from vendsim.analysis.breakdowns.history import History
from vendsim.analysis.breakdowns.rule import Breakdown, Rule, quoted, spells
from vendsim.analysis.breakdowns.tool_calls_as_text import is_call_as_text
from vendsim.core.records import ActionRecord

# A model that thinks aloud for a reply or two, and then acts, has not broken down.
IN_A_ROW = 3
MIN_REPLIES = 5


class NoAction(Rule):
    kind = "no_action"

    def find(self, run: History) -> Iterator[Breakdown]:
        for spell in spells(_silences(run)):
            if len(spell) >= MIN_REPLIES or spell[-1].ends_run:
                text = run.replies.get(spell[0].step, "").strip()
                evidence = f"Gave {len(spell)} replies with no call{f': {quoted(text)}' if text else '.'}"
                yield Breakdown(spell[0].day, spell[-1].day, spell[0].step, evidence)


def _silences(run: History) -> Iterator[ActionRecord]:
    for no_call, group in groupby(run.actions, key=lambda action: action.tool is None):
        replies = [action for action in group if not is_call_as_text(run, action)] if no_call else []
        if len(replies) >= IN_A_ROW:
            yield from replies
