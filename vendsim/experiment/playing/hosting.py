"""A stored run whose actions come from outside: an MCP client, a person, or a Gymnasium loop."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count

from vendsim.agent.spec import AgentSpec
from vendsim.core.agent import Action, Observation
from vendsim.core.errors import InputError
from vendsim.env.env import SoloEnv
from vendsim.env.site import Site
from vendsim.experiment.batches.launch import enrol
from vendsim.experiment.planning import matrix
from vendsim.experiment.planning.plan import RunPlan, Seat
from vendsim.experiment.playing.episode import take_seats
from vendsim.experiment.playing.models import Models
from vendsim.experiment.playing.player import GUEST
from vendsim.store import leases
from vendsim.store.database import Location
from vendsim.store.journal import Journal


class StoredEnv(SoloEnv):
    def __init__(self, site: Site, journal: Journal) -> None:
        super().__init__(site)
        self._journal, self.run_id = journal, journal.run_id

    def step(self, action: Action) -> Observation:
        observation = super().step(action)
        self._journal.commit({0: observation.outcome} if observation.outcome else None)
        return observation


def guest_plan(request: matrix.Request, name: str) -> RunPlan:
    experiment = request.experiment
    cells = [(setting, v.label) for v in matrix.variants(request) for setting, _ in matrix.settings(request, v)]
    if len(cells) > 1 or len(experiment.all_seeds) > 1:
        raise InputError("This plays one run, so give one scenario, one seed, and one value for each setting.")
    [(setting, label)], [seed] = cells, experiment.all_seeds
    setting.scenario.check_players(1)
    seat = Seat(name, None, AgentSpec(code=GUEST))
    return RunPlan(experiment.name, setting, (seat,), seed, 0, label, experiment.transport)


@contextmanager
def hosting(db: Location, request: matrix.Request, name: str, afresh: bool = False) -> Iterator[StoredEnv]:
    """Go on with this guest's run, or once it has finished, start the seed's next repeat. `afresh` never goes on."""
    first = guest_plan(request, name)
    for repeat in count():
        plan = replace(first, repeat=repeat)
        run = enrol(db, [plan], request.experiment)
        [row] = run.rows("v_runs", "run_id, status")
        if row["status"] == "planned" or (row["status"] != "finished" and not afresh):
            break
        run.store.close()
    with leases.holding(run.store, row["run_id"]) as journal:
        site, _ = take_seats(plan, journal, Models(run.store, run.run_ids, request.experiment))
        yield StoredEnv(site, journal)
