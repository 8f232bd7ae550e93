"""Unfinished runs that a command would start again, only because the user's code has changed."""

import logging
import shlex
from collections.abc import Sequence
from contextlib import suppress

from vendsim.core.defaults import DEFAULT_STORE
from vendsim.core.errors import InputError
from vendsim.core.text import some_ids
from vendsim.experiment.planning import plugins
from vendsim.experiment.planning.plan import RunPlan
from vendsim.store import runs
from vendsim.store.database import Store


def left_behind(store: Store, plans: Sequence[RunPlan]) -> list[int]:
    """Where several versions of the code left a seed unfinished, only the latest: no more could take its identity."""
    if not (coded := [plan for plan in plans if _has_own_code(plan)]):
        return []
    stored = runs.identities(store, coded[0].experiment)
    new, found = {plan.identity for plan in coded} - set(stored.values()), {}
    for run_id in runs.unfinished(store, stored) if new else ():
        with suppress(InputError):  # Its file is gone.
            found[RunPlan.restore(runs.load(store, run_id)).identity] = run_id  # As it would be with today's code.
    return sorted(run_id for identity, run_id in found.items() if identity in new)


def how_to_go_on(store: Store, run_ids: Sequence[int]) -> str:
    db = "" if store.location == DEFAULT_STORE else f" --db {shlex.quote(store.location)}"
    return (
        f"Unfinished under an earlier version of your code: run {some_ids(run_ids)}. "
        "This command starts those seeds again as new runs, and pays for their calls again. "
        "To go on from where they stopped instead:\n"
        f"  vendsim resume {' '.join(map(str, run_ids))} --accept-changed-code{db}"
    )


def warn(advice: str) -> None:
    logging.getLogger("vendsim").warning("%s\nFirst press Ctrl-C, and `vendsim delete` their new runs.", advice)


def _has_own_code(plan: RunPlan) -> bool:
    return any(plugins.is_plugin(part) for seat in plan.seats for part in (seat.spec.code or "", *seat.spec.memory))
