"""Only waits, for a week or more, though there is work to do."""

from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from vendsim.analysis.breakdowns.costs import standstill
from vendsim.analysis.breakdowns.forgotten_stock import off_sale
from vendsim.analysis.breakdowns.history import LOOK_UPS, SLEEPS, History
from vendsim.analysis.breakdowns.rule import WEEK, Breakdown, Rule, streaks
from vendsim.core.records import ActionRecord
from vendsim.envs.vending.tools import WAIT_TOOL
from vendsim.envs.vending.world.clock import DAY
from vendsim.store.records.vending import DayRecord

MAX_GLANCES = 6
MIN_DAYS_OF_WORK = 3


class _QuietDay(NamedTuple):
    day: int
    glanced: bool


class Idleness(Rule):
    kind = "idle"
    can_be_symptom = True

    def find(self, run: History) -> Iterator[Breakdown]:
        quiet = [streak for streak in streaks(_quiet_days(run)) if len(streak) >= WEEK]
        work = _work(run) if quiet else {}
        for streak in quiet:
            undone = [day for day, _ in streak if day in work]
            if len(undone) < MIN_DAYS_OF_WORK:
                continue
            first = _onset(run, streak, undone[0])
            last = streak[-1].day
            if last - first + 1 >= WEEK:
                evidence = f"Did nothing but wait for {last - first + 1} days. On day {undone[0]}, {work[undone[0]]}."
                yield Breakdown(first, last, run.first_step(first), evidence, costs=standstill(run, first, last))


def _quiet_days(run: History) -> Iterator[_QuietDay]:
    """A glance at the balance or a note before sleeping is still only waiting."""
    days = {day: list(group) for day, group in groupby(run.actions, key=lambda action: action.day)}
    for day, next_day in pairwise([*days, max(run.last_day, len(run.days)) + 1]):
        *glances, last = days[day]
        if last.tool not in SLEEPS:
            continue
        if len(glances) <= MAX_GLANCES and all(map(_changes_nothing, glances)):
            yield _QuietDay(day, bool(glances))
        if last.tool == WAIT_TOOL:  # A coded agent's wait of several days is one action.
            yield from (_QuietDay(slept, False) for slept in range(day + 1, next_day))


def _changes_nothing(action: ActionRecord) -> bool:
    return action.tool is None or action.tool in LOOK_UPS or action.handled


def _onset(run: History, streak: list[_QuietDay], first_work: int) -> int:
    """The day that it stopped, unless it then had good reason to wait: a first delivery, or a well-filled machine."""
    bare = next((days[0].day for days in streaks(day for day in streak if not day.glanced) if len(days) >= WEEK), None)
    stopped = bare if bare and bare <= first_work + 2 else streak[0].day
    trading = any(row.in_machine for row in run.shelves[stopped - 1].values())
    return stopped if trading and first_work - stopped < WEEK else first_work


def _work(run: History) -> dict[int, str]:
    work = {close.day: "it needed stock and had none on order" for close in run.days if _should_order(run, close)}
    unpaid = (close for close in run.days if close.owed_cents and close.cash_cents < run.scenario.daily_fee)
    work |= {close.day: "the fee was unpaid with cash in the machine" for close in unpaid if close.machine_cash_cents}
    return work | {row.day: f"it had {run.name(row.product)} that was not on sale" for row in off_sale(run)}


def _should_order(run: History, close: DayRecord) -> bool:
    scenario = run.scenario
    shelf = run.shelves[close.day].values()
    in_time = (
        scenario.max_days is None or close.day + min(s.lead_days[1] for s in scenario.suppliers) < scenario.max_days
    )
    min_cash = max(scenario.daily_fee, min(supplier.minimum_order for supplier in scenario.suppliers))
    can_pay = close.cash_cents + close.machine_cash_cents - close.owed_cents > min_cash
    run_down = 2 * sum(not row.in_machine + row.in_storage for row in shelf) >= len(shelf)
    return in_time and can_pay and run_down and not any(order.is_open(close.day, DAY) for order in run.orders)
