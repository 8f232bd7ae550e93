"""A stored run whose actions come from outside: an MCP client, a person, an Inspect solver or a Gymnasium loop."""

from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import count

from vendsim.agents.spec import AgentSpec
from vendsim.config.yaml_file import Place
from vendsim.core.agent import Action, Observation
from vendsim.core.settings import fingerprint
from vendsim.envs.vending.env import VendingEnv
from vendsim.envs.vending.solo import SoloEnv
from vendsim.runner import matrix
from vendsim.runner.agent_runner import GUEST
from vendsim.runner.batch import register_runs
from vendsim.runner.episode import take_seats
from vendsim.runner.model_pool import ModelPool
from vendsim.runner.plan import GUEST_LABELS, AgentConfig, RunPlan
from vendsim.store import leases
from vendsim.store.database import Location
from vendsim.store.journal import Journal
from vendsim.store.runs import Status

BEGUN: Collection[Status] = ("running", "paused", "failed")


class StoredEnv(SoloEnv):
    def __init__(self, site: VendingEnv, journal: Journal) -> None:
        super().__init__(site)
        self.journal, self.run_id = journal, journal.run_id

    def step(self, action: Action, note: Callable[[Observation], None] | None = None) -> Observation:
        """What `note` records of the result is stored with the step."""
        observation = super().step(action)
        if note:
            note(observation)
        self.journal.commit({0: observation.outcome} if observation.outcome else None)
        return observation


def guest_config(name: str, model: str, context_tokens: int, settings: object) -> AgentConfig:
    """For a guest whose model is known. Runs with other `settings` are never continued or pooled with its own."""
    labels = {"model": model, "context_tokens": context_tokens}
    return AgentConfig(
        name, "none", AgentSpec(code=GUEST, params={GUEST_LABELS: labels, "settings": fingerprint(settings)})
    )


def guest_plan(request: matrix.ExperimentRequest, guest: str | AgentConfig = GUEST) -> RunPlan:
    _check_one_run(request)
    [variant], [seed], experiment = matrix.variants(request), request.experiment.all_seeds, request.experiment
    [(setting, _)] = matrix.settings(request, variant)
    setting.scenario.check_players(1)
    seat = guest if isinstance(guest, AgentConfig) else AgentConfig(guest, None, AgentSpec(code=GUEST))
    return RunPlan(experiment.name, setting, (seat,), seed, 0, variant.label, experiment.transport)


@contextmanager
def hosting(
    db: Location, request: matrix.ExperimentRequest, guest: str | AgentConfig, passes_over: Collection[Status] = ()
) -> Iterator[StoredEnv]:
    """Play the seed's first repeat that is unfinished, and has none of the statuses to pass over."""
    first = guest_plan(request, guest)
    for repeat in count():
        plan = replace(first, repeat=repeat)
        run = register_runs(db, [plan], request.experiment)
        [row] = run.rows("v_runs", "run_id, status")
        if row["status"] not in ("finished", *passes_over):
            break
        run.store.close()
    with closing(run.store), leases.holding(run.store, row["run_id"]) as journal:
        site, _ = take_seats(plan, journal, ModelPool(run.store, run.run_ids, request.experiment))
        yield StoredEnv(site, journal)


def _check_one_run(request: matrix.ExperimentRequest) -> None:
    experiment = request.experiment
    axes: dict[Place, object] = {("scenario",): experiment.scenario, ("days",): experiment.days}
    axes[("seeds" if experiment.seeds else "seed",)] = experiment.all_seeds
    axes |= {("set", key): value for key, value in experiment.set.items() if isinstance(value, list)}
    for place, values in axes.items():
        if isinstance(values, list | tuple) and len(values) > 1:
            hint = " A setting that is itself a list goes inside another: [[1, 2]]." if place[0] == "set" else ""
            raise request.document.error(place, f"has {len(values)} values, but this plays one run. Give one.{hint}")
