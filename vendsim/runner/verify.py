"""Checking that a stored run's actions lead to its stored days and score."""

from pathlib import Path
from tempfile import TemporaryDirectory

from vendsim.core import plugins
from vendsim.core.agent import Outcome
from vendsim.core.errors import InputError
from vendsim.runner.plan import RunPlan
from vendsim.runner.replay import Replay, ReplayDiffers
from vendsim.runner.stored_code import CodeFinder
from vendsim.store import runs
from vendsim.store.database import Store
from vendsim.store.journal import Journal
from vendsim.store.runs import StoredRun


class NotReplayed(Exception):
    """Its world needs a user's code that is not at hand, so nothing is known either way."""


def verify(store: Store, run_id: int, use_stored_code: bool = False) -> int:
    """Raise `ReplayDiffers` unless the run replays to its stored days and scores. Returns the number of days."""
    try:
        with TemporaryDirectory() as folder:
            with store.snapshot() as frozen:  # The run may be under way.
                stored = runs.load(frozen, run_id)
                if use_stored_code or not stored.run["imported"]:
                    stored = CodeFinder(frozen, use_stored_code, Path(folder)).located(stored)
                plan = _checked_plan(stored)
                replay = Replay(plan, Journal(frozen, run_id))
            replay.run()
    except (InputError, ReplayDiffers, NotReplayed):
        raise
    except (ValueError, LookupError, TypeError, ImportError) as error:  # Rows from elsewhere may hold anything.
        raise ReplayDiffers(f"Run {run_id} cannot be replayed: {plugins.explained(error)}") from None
    outcomes = {row["operator"]: Outcome(row["end_reason"], row["score_cents"]) for row in stored.agents}
    if stored.run["status"] == "finished" and replay.env.outcomes != outcomes:
        raise ReplayDiffers(f"Run {run_id} does not replay as it was stored: its score differs.")
    return len(replay.days)


def _checked_plan(stored: StoredRun) -> RunPlan:
    run_id = stored.run["run_id"]
    needs_code = NotReplayed(
        f"Run {run_id} was not replayed: its world needs a user's events or tools, which are not on this machine as "
        "they were."
    )
    try:
        plan = RunPlan.restore(stored)
        is_its_world = plan.task.hash == stored.run["scenario_hash"]
    except InputError:
        raise needs_code from None
    if not is_its_world and plan.task.has_user_code:
        raise needs_code
    if not is_its_world or plan.task.columns["benchmark"] != stored.run["benchmark"]:
        raise ReplayDiffers(f"Run {run_id} is labelled {stored.run['benchmark']}, but its settings are not those.")
    return plan
