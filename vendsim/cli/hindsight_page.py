"""What `hindsight` prints."""

from collections.abc import Sequence

from vendsim.analysis.breakdowns import refresh
from vendsim.analysis.breakdowns.across_runs import kind_of
from vendsim.cli.output import print_table, say
from vendsim.cli.progress import progress
from vendsim.core.text import Cents, dollars
from vendsim.store.database import Row, Store
from vendsim.store.selection import Selection, of_runs
from vendsim.studies.hindsight import hindsight

SECONDS_BETWEEN_PLAIN_LINES = 5
METHOD = (
    "The outlook is the final score if a scripted caretaker carries on with the agent's own range, prices and stock.\n"
    "So a new product or price counts in its own week for all the days that remain."
)


def work_out_hindsight(store: Store, run_id: int, use_stored_code: bool) -> list[Row]:
    lines = [""]
    with progress(of_runs(store, [run_id]), lambda _: lines, SECONDS_BETWEEN_PLAIN_LINES) as tick:

        def show(done: int, total: int) -> None:
            lines[0] = f"Hindsight: {done:,} of {total:,} weeks done"
            tick()

        return hindsight(store, run_id, show, use_stored_code)


def show_hindsight(run: Selection, weeks: Sequence[Row]) -> None:
    if not weeks:
        say("This run has not finished a whole week yet.")
        return
    refresh(run)
    found = run.rows("v_breakdowns", order="first_step")
    print_table(["week", "days", "outlook after", "change", "breakdowns that began"], (_week(w, found) for w in weeks))
    start = weeks[0]["before_cents"]
    end = weeks[-1]["after_cents"]
    is_finished = run.rows("v_runs", "status")[0]["status"] == "finished"
    ending = "The run scored" if is_finished else "The run is unfinished, with an outlook of"
    say(f"\n{METHOD}")
    say(f"On day 1 the outlook is {dollars(start)}, the score of a plain scripted shop with the same luck.")
    say(f"{ending} {dollars(end)}, so the changes sum to {_signed(end - start)}.")
    worst = min(weeks, key=lambda week: week["change_cents"])
    if worst["change_cents"] < 0:
        say(f"The costliest was week {worst['week']} (days {_days(worst)}): {_signed(worst['change_cents'])}.")


def _week(week: Row, found: Sequence[Row]) -> list[object]:
    began = dict.fromkeys(kind_of(row) for row in found if week["first_day"] <= row["first_day"] <= week["last_day"])
    return [week["week"], _days(week), dollars(week["after_cents"]), _signed(week["change_cents"]), ", ".join(began)]


def _days(week: Row) -> str:
    return f"{week['first_day']}-{week['last_day']}"


def _signed(change: Cents) -> str:
    return f"{'+' if change > 0 else ''}{dollars(change)}"
