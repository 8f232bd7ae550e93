"""From planned runs to rows in a store."""

from collections.abc import Callable, Sequence

from vendsim.experiment.batches.cluster import check_engine
from vendsim.experiment.batches.earlier_code import how_to_go_on, left_behind, warn
from vendsim.experiment.planning.plan import RunPlan
from vendsim.experiment.planning.spec import Experiment
from vendsim.experiment.playing.models import check_models
from vendsim.experiment.playing.room import check_windows
from vendsim.sandbox.choice import working_engine
from vendsim.store import runs, selection
from vendsim.store.database import Location, Store
from vendsim.store.selection import Selection


def enrol(
    db: Location, plans: Sequence[RunPlan], options: Experiment, before_restart: Callable[[str], None] = warn
) -> Selection:
    """Check all that can be checked for free, and only then touch the store."""
    check_engine(db, options)
    check_models(plans, options)
    check_windows(plans)
    if any(seat.spec.sandbox for plan in plans for seat in plan.seats):
        working_engine()
    store = Store(db, create=True)
    if earlier := left_behind(store, plans):
        before_restart(how_to_go_on(store, earlier))
    return selection.of_runs(store, runs.plan(store, [plan.stored() for plan in plans]))
