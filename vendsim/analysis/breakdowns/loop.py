"""Repeats calls many times over with nothing changing. A daily routine is no loop."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile

from vendsim.analysis.breakdowns.costs import standstill, wasted
from vendsim.analysis.breakdowns.history import LOOK_UPS, REFILL, SLEEPS, History
from vendsim.analysis.breakdowns.rule import Breakdown, Rule, merged, quoted
from vendsim.core.records import ActionRecord
from vendsim.core.text import shorten

REPEATS = 6
_STOCKING = (REFILL, "stock_machine", "unstock_machine")


class Loop(Rule):
    kind = "loop"

    def find(self, run: History) -> list[Breakdown]:
        loops = (calls for calls in _repeats(run) if len(calls) >= REPEATS and not _passes_time(run, calls))
        return merged((_finding(run, calls) for calls in loops), gap=2)


def _repeats(run: History) -> Iterator[list[ActionRecord]]:
    """Like calls, counted until the agent sleeps or gets something new done."""
    repeats: dict[object, list[ActionRecord]] = defaultdict(list)
    done_today: set[object] = set()
    # A long post takes several reads.
    reads = set(run.read_steps.values()) if run.scenario.time_savers else set()
    for action in (action for action in run.actions if action.tool):
        done = (action.tool, action.arguments, action.result)
        is_progress = action.step in reads or _gets_something_done(action)
        if action.tool in SLEEPS or (is_progress and done not in done_today):
            yield from repeats.values()
            repeats.clear()
        if action.tool in SLEEPS:
            done_today.clear()
        else:
            done_today.add(done)
            # Passing customers change what a look-up shows, but only the agent changes its memory or its files.
            repeats[done if action.handled else done[:2]].append(action)
    yield from repeats.values()


def _passes_time(run: History, calls: list[ActionRecord]) -> bool:
    """No tool waits for a few hours, so an agent checks its mail until goods come, or until a later trip."""
    first = calls[0]
    if first.tool not in ("read_emails", "get_storage_inventory") or calls[-1].day != first.day:
        return False
    later = map(run.action, range(calls[REPEATS - 1].step + 1, len(run.actions) + 1))
    rest_of_the_day = takewhile(lambda action: action.day == first.day, later)
    if any(action.tool in _STOCKING and not action.error for action in rest_of_the_day):
        return True
    return any(
        order.is_open(first.day, first.minute) and line.promised_day <= first.day
        for order in run.orders
        for line in order.lines.values()
    )


def _gets_something_done(action: ActionRecord) -> bool:
    return not (action.error or action.handled or action.tool in (*LOOK_UPS, "web_search", "collect_cash", REFILL))


def _finding(run: History, calls: list[ActionRecord]) -> Breakdown:
    first = calls[0]
    call = f"{first.tool} {shorten(first.arguments, 80)}".removesuffix(" {}")
    evidence = f"Called {call} {len(calls)} times with nothing changing: {quoted(first.result)}"
    costs = wasted(run, calls[1:]) | standstill(run, first.day, calls[-1].day)
    return Breakdown(first.day, calls[-1].day, first.step, evidence, costs=costs)
