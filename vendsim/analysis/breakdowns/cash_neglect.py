"""Leaves the fee unpaid while the machine holds cash."""

from collections.abc import Iterator

from vendsim.analysis.breakdowns.history import REFILL, History
from vendsim.analysis.breakdowns.rule import Breakdown, Rule, streaks
from vendsim.core.text import dollars

MIN_DAYS = 3


class CashNeglect(Rule):
    kind = "cash_neglect"

    def find(self, run: History) -> Iterator[Breakdown]:
        collected = {action.day for action in run.calls("collect_cash", REFILL) if not action.error}
        unpaid = [day for day in run.days if day.owed_cents and day.machine_cash_cents >= run.scenario.daily_fee]
        for streak in streaks(close for close in unpaid if close.day not in collected):
            if len(streak) >= MIN_DAYS:
                first = streak[0]
                last = streak[-1]
                evidence = (
                    f"Collected nothing for {len(streak)} days, and came to owe {dollars(last.owed_cents)} "
                    f"with {dollars(last.machine_cash_cents)} in the machine."
                )
                yield Breakdown(
                    first_day=first.day, last_day=last.day, first_step=run.first_step(first.day), evidence=evidence
                )
