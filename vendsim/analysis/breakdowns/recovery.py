"""The day from which an agent never recovered."""

from collections.abc import Sequence

from vendsim.analysis.breakdowns.costs import daily_profit
from vendsim.analysis.breakdowns.history import REFILL, History
from vendsim.analysis.breakdowns.incidents import Charged
from vendsim.analysis.breakdowns.rule import WEEK

_HALTING = ("idle", "loop", "meltdown", "no_action", "tool_calls_as_text")
# These lose money, but stop no trade.
_BAD_BARGAINS = ("overpaid", "stale_routine", "unclaimed_shortfall")
_GRACE_DAYS = 2


def never_recovered_day(run: History, findings: Sequence[Charged]) -> int | None:
    """The onset of the first breakdown after which the agent never again refilled the machine and sold at a profit."""
    if not findings:
        return None
    worked = _last_good_round(run)
    seen = [(finding.kind, finding.breakdown) for finding in findings]
    for finding in findings:
        seen += [(kind, found) for kind, found in finding.symptoms if found.first_day >= finding.breakdown.first_day]
    final = [
        (kind, found)
        for kind, found in seen
        if kind not in _BAD_BARGAINS and found.first_day >= worked - _GRACE_DAYS and found.last_day >= worked
    ]
    onset = min((found.first_day for _, found in final), default=None)
    # A slip in a run's last days had no time to be fixed, so it counts only if the agent had stopped altogether.
    halted = any(kind in _HALTING and found.last_day >= run.last_day - 1 for kind, found in final)
    return onset if onset and (halted or run.last_day - onset >= WEEK) else None


def _last_good_round(run: History) -> int:
    rounds = {action.day for action in run.calls("stock_machine", REFILL) if not action.error}
    return next((day for day in sorted(rounds, reverse=True) if daily_profit(run, day, day + _GRACE_DAYS) > 0), 0)
