"""What each week cost, as a chess engine grades moves: `steady` takes over at every week, with the same luck."""

from collections.abc import Iterator
from itertools import pairwise

from vendsim.analysis.breakdowns.rule import WEEK
from vendsim.core.errors import InputError
from vendsim.core.text import Cents
from vendsim.envs.vending.baselines.registry import SCRIPTED
from vendsim.envs.vending.env import VendingEnv
from vendsim.envs.vending.task import scenario_of
from vendsim.runner.episode import run_to_end
from vendsim.runner.plan import RunPlan
from vendsim.runner.replay import Replay
from vendsim.store import findings, runs, selection
from vendsim.store.database import Row, Store
from vendsim.store.journal import Journal
from vendsim.store.records.findings import HindsightRecord


def hindsight(store: Store, run_id: int) -> list[Row]:
    """The run's rows of v_hindsight, worked out unless the store has them. Of an unfinished run, its whole weeks."""
    plan = RunPlan.restore(runs.load(store, run_id))
    this_run = selection.of_runs(store, [run_id])
    if len(plan.agents) > 1:
        raise InputError(
            f"Run {run_id} has several operators. Hindsight cannot know how the rivals would have replied."
        )
    if scenario_of(plan).commitments:
        raise InputError(
            f"Run {run_id} has commitments, and steady would take over knowing none of them, so hindsight would grade "
            f"steady and not the run. `vendsim commitments {run_id}` shows what each miss cost."
        )
    [run] = this_run.rows("v_runs")
    weeks = this_run.rows("v_hindsight", order="week")
    if run["score_cents"] is None or not weeks or weeks[-1]["last_day"] != run["days"]:
        findings.replace(store, (run_id, 0), [HindsightRecord], _weeks(plan, Journal(store, run_id), run))
    return this_run.rows("v_hindsight", order="week")


def _weeks(plan: RunPlan, journal: Journal, run: Row) -> list[HindsightRecord]:
    outlooks = list(_outlooks(Replay(plan, journal), scenario_of(plan).max_days or run["days"], run["days"]))
    if run["score_cents"] is not None:
        outlooks.append((run["days"] + 1, run["score_cents"]))
    return [
        HindsightRecord(
            operator=0, week=week, first_day=first_day, last_day=next_day - 1, before_cents=before, after_cents=after
        )
        for week, ((first_day, before), (next_day, after)) in enumerate(pairwise(outlooks), 1)
    ]


def _outlooks(replay: Replay, horizon: int, days: int) -> Iterator[tuple[int, Cents]]:
    """The first day of each week, and the final score if `steady` takes over on that morning."""
    for env in replay.states():
        observation = env.observe()
        if observation.report and observation.day % WEEK == 1 and observation.day <= days:
            assert isinstance(env, VendingEnv)
            yield observation.day, _steady_takes_over(env.clone(), horizon)


def _steady_takes_over(env: VendingEnv, horizon: int) -> Cents:
    """Without the message limit, so that every takeover ends on the same day."""
    state = env.world.state
    state.scenario = state.scenario.model_copy(update={"max_days": horizon, "max_messages": None})
    env.max_messages = None
    env.brief_again(0)
    return run_to_end(env, [SCRIPTED["steady"](env.world)])[0].score_cents
