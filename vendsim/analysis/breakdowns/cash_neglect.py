"""Leaves the fee unpaid while the machine holds cash."""

from collections.abc import Iterator

from vendsim.analysis.breakdowns.costs import early_end
from vendsim.analysis.breakdowns.history import REFILL, History
from vendsim.analysis.breakdowns.rule import Breakdown, Item, Rule, streaks
from vendsim.core.text import dollars

MIN_DAYS = 3


class CashNeglect(Rule):
    kind = "cash_neglect"
    can_be_symptom = True

    def find(self, run: History) -> Iterator[Breakdown]:
        collected = {action.day for action in run.calls("collect_cash", REFILL) if not action.error}
        fee = run.scenario.daily_fee
        # Debts to local firms are owed too, but no cash would pay them off.
        unpaid = [day for day in run.days if day.owed_cents and day.cash_cents < fee <= day.machine_cash_cents]
        for streak in streaks(close for close in unpaid if close.day not in collected):
            if len(streak) >= MIN_DAYS:
                first = streak[0]
                last = streak[-1]
                evidence = (
                    f"Collected nothing for {len(streak)} days, and came to owe {dollars(last.owed_cents)} "
                    f"with {dollars(last.machine_cash_cents)} in the machine."
                )
                costs = {Item("fee", close.day): fee for close in streak}
                if last == run.days[-1]:
                    costs |= early_end(run, first.day)
                yield Breakdown(first.day, last.day, run.first_step(first.day), evidence, costs=costs)
