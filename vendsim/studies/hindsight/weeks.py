"""A run's weeks, each stored as soon as it is graded."""

import json
from collections.abc import Callable
from contextlib import closing

from vendsim.core.errors import InputError
from vendsim.envs.vending.losses.scan import WEEK
from vendsim.runner.stored_code import CodeFinder
from vendsim.runner.verify import NotReplayed, verify
from vendsim.store import findings, runs, selection
from vendsim.store.database import Row, Store
from vendsim.store.journal import Journal
from vendsim.store.records.findings import HindsightRecord
from vendsim.store.runs import StoredRun
from vendsim.studies.hindsight.outlooks import outlooks


def hindsight(
    store: Store,
    run_id: int,
    progress: Callable[[int, int], None] = lambda done, total: None,
    use_stored_code: bool = False,
) -> list[Row]:
    """The run's rows of v_hindsight, worked out where the store lacks them. Of an unfinished run, its whole weeks.

    `progress` is given the number of weeks that are done, and of all weeks."""
    stored = runs.load(store, run_id)
    if len(stored.agents) > 1:
        raise InputError(
            f"Run {run_id} has several operators. Hindsight cannot know how the rivals would have replied. "
            f"`vendsim losses {run_id}` shows where each one's money went."
        )
    this_run = selection.of_runs(store, [run_id])
    [run] = this_run.rows("v_runs")
    horizon = json.loads(stored.scenario).get("max_days") or run["days"]
    mornings = range(1, run["days"] + 1, WEEK)
    is_finished = run["score_cents"] is not None
    last_days = [morning - 1 for morning in mornings[1:]] + [run["days"]] * is_finished
    weeks = [week for week in Journal(store, run_id).read(HindsightRecord) if week.played_to == horizon]
    if len(weeks) < len(last_days):
        progress(len(weeks), len(last_days))
        stored = _replayable(store, stored, use_stored_code)
        to_play = mornings[len(weeks) + 1 :] if weeks else mornings
        with closing(outlooks(store, stored, to_play, horizon)) as scores:
            before = weeks[-1].after_cents if weeks else next(scores)
            for last_day in last_days[len(weeks) :]:
                after = next(scores, run["score_cents"])
                week = HindsightRecord(
                    operator=0,
                    week=len(weeks) + 1,
                    first_day=mornings[len(weeks)],
                    last_day=last_day,
                    before_cents=before,
                    after_cents=after,
                    played_to=horizon,
                )
                weeks.append(week)
                findings.replace(store, (run_id, 0), [HindsightRecord], weeks)
                progress(len(weeks), len(last_days))
                before = after
    return this_run.rows("v_hindsight", order="week")


def _replayable(store: Store, stored: StoredRun, use_stored_code: bool) -> StoredRun:
    """With the files of its events and tools where they now are. Raises unless it replays as it was stored."""
    try:
        verify(store, stored.run["run_id"], use_stored_code)
    except NotReplayed as reason:
        raise InputError(f"{reason} If you trust the copy that is stored with it, give --use-stored-code.") from None
    may_run_code = use_stored_code or not stored.run["imported"]
    return CodeFinder(store, use_stored_code).located(stored) if may_run_code else stored
