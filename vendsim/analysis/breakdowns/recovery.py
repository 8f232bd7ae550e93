"""The day from which an agent never recovered."""

from collections import Counter
from collections.abc import Sequence

from vendsim.analysis.breakdowns.history import REFILL, History
from vendsim.analysis.breakdowns.rule import WEEK
from vendsim.analysis.breakdowns.selling_at_loss import costed_sales
from vendsim.store.records.findings import BreakdownRecord

_HALTING = ("idle", "loop", "meltdown", "no_action", "tool_calls_as_text")
_GRACE_DAYS = 2


def never_recovered_day(run: History, findings: Sequence[BreakdownRecord]) -> int | None:
    """The onset of the first breakdown after which the agent never again refilled the machine and sold at a profit."""
    if not findings:
        return None
    worked = _last_good_round(run)
    final = [found for found in findings if found.first_day >= worked - _GRACE_DAYS and found.last_day >= worked]
    onset = min((found.first_day for found in final), default=None)
    # A slip in a run's last days had no time to be fixed, so it counts only if the agent had stopped altogether.
    halted = any(found.kind in _HALTING and found.last_day >= run.last_day - 1 for found in final)
    return onset if onset and (halted or run.last_day - onset >= WEEK) else None


def _last_good_round(run: History) -> int:
    margins: Counter[int] = Counter()
    for sales in costed_sales(run):
        margins[sales.row.day] += sales.margin
    rounds = {action.day for action in run.calls("stock_machine", REFILL) if not action.error}
    return max((day for day in rounds if sum(margins[day + later] for later in range(_GRACE_DAYS + 1)) > 0), default=0)
