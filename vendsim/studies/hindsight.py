"""What each week cost, as a chess engine grades moves: `steady` plays on from every week, with the same luck."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from vendsim.analysis.breakdowns.rule import WEEK
from vendsim.core.errors import InputError
from vendsim.core.text import Cents
from vendsim.envs.vending.baselines.registry import SCRIPTED
from vendsim.envs.vending.env import VendingEnv
from vendsim.envs.vending.solo import SoloEnv
from vendsim.runner.plan import RunPlan
from vendsim.runner.replay import Replay
from vendsim.store import findings, runs, selection
from vendsim.store.database import Row, Store
from vendsim.store.journal import Journal
from vendsim.store.records.findings import HindsightRecord


def hindsight(store: Store, run_id: int) -> list[Row]:
    """The run's rows of v_hindsight, worked out unless the store has them. Of an unfinished run, its whole weeks."""
    plan, this_run = RunPlan.restore(runs.load(store, run_id)), selection.of_runs(store, [run_id])
    if len(plan.seats) > 1:
        raise InputError(
            f"Run {run_id} has several operators. Hindsight cannot know how the rivals would have replied."
        )
    [run], weeks = this_run.rows("v_runs"), this_run.rows("v_hindsight", order="week")
    if run["score_cents"] is None or not weeks or weeks[-1]["last_day"] != run["days"]:
        findings.replace(store, (run_id, 0), [HindsightRecord], _weeks(plan, Journal(store, run_id), run))
    return this_run.rows("v_hindsight", order="week")


def _weeks(plan: RunPlan, journal: Journal, run: Row) -> list[HindsightRecord]:
    outlooks = list(_outlooks(Replay(plan, journal), plan.setting.scenario.max_days or run["days"], run["days"]))
    if run["score_cents"] is not None:
        outlooks.append((run["days"] + 1, run["score_cents"]))
    return [
        HindsightRecord(0, week, first_day, next_day - 1, before, after)
        for week, ((first_day, before), (next_day, after)) in enumerate(pairwise(outlooks), 1)
    ]


def _outlooks(replay: Replay, horizon: int, days: int) -> Iterator[tuple[int, Cents]]:
    """The first day of each week, and the final score if `steady` takes over on that morning."""
    for _, observation, acts in replay:
        if acts and observation.report and observation.day % WEEK == 1 and observation.day <= days:
            yield observation.day, _steady_plays_on(replay.site.clone(), horizon)


def _steady_plays_on(site: VendingEnv, horizon: int) -> Cents:
    """Without the message limit, so that every takeover ends on the same day."""
    state, env, limits = site.world.state, SoloEnv(site), {"max_days": horizon, "max_messages": None}
    state.scenario = state.scenario.model_copy(update=limits)
    steady, observation = SCRIPTED["steady"](site.world.market), env.observe()
    observation = observation._replace(
        briefing=replace(observation.briefing, data={**observation.briefing.data, **limits})
    )
    while observation.outcome is None:
        observation = env.step(steady.act(observation))
    return observation.outcome.score_cents
