"""One shop whose actions come from outside: Python, an MCP client, a person, an Inspect solver or a Gymnasium loop."""

from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import count
from typing import Self

from vendsim.agents.spec import AgentSpec
from vendsim.config.agent import GUEST, GUEST_LABELS, AgentConfig
from vendsim.config.yaml_file import Place
from vendsim.core.agent import Action, Observation
from vendsim.core.settings import fingerprint
from vendsim.core.text import Cents
from vendsim.envs.vending.env import VendingEnv
from vendsim.envs.vending.losses.scan import store_losses
from vendsim.envs.vending.task import VendingTask, tasks_for
from vendsim.envs.vending.world import ledger
from vendsim.models.pool import ModelPool
from vendsim.runner import matrix
from vendsim.runner.batch import register_runs
from vendsim.runner.plan import RunPlan
from vendsim.runner.run import restore_run
from vendsim.store import leases
from vendsim.store.budgets import BudgetGuard
from vendsim.store.database import Location
from vendsim.store.journal import Journal
from vendsim.store.runs import Status

BEGUN: Collection[Status] = ("running", "paused", "failed")


class SoloEnv:
    """One operator's business. The caller owns the loop, and time passes only inside `step`."""

    def __init__(self, env: VendingEnv) -> None:
        self._env = env

    @property
    def score_cents(self) -> Cents:
        """The score as it stands. It is for rewards: an agent is not shown it."""
        state = self._env.world.state
        return ledger.score(state, state.businesses[0])

    @property
    def net_worth_cents(self) -> Cents:
        """The net worth as it stands. It differs from the score where that is the bank balance."""
        return ledger.net_worth(self._env.world.state.businesses[0])

    def observe(self) -> Observation:
        """The latest observation again, or at the start, the first morning's report."""
        return self._env.observe()

    def step(self, action: Action) -> Observation:
        """Take one action, and let the time that it costs pass."""
        return self._env.step(action)[0]

    def clone(self) -> Self:
        """An independent copy that will have the same luck."""
        twin = object.__new__(type(self))
        twin._env = self._env.clone()
        return twin


class StoredEnv(SoloEnv):
    def __init__(self, env: VendingEnv, journal: Journal) -> None:
        super().__init__(env)
        self.journal = journal
        self.run_id = journal.run_id

    def keep_transcript(self) -> None:
        """For an adapter that stores the conversation, and so knows how many messages each step took."""
        self._env.transcribed.add(0)

    def step(self, action: Action, note: Callable[[Observation], None] | None = None) -> Observation:
        """What `note` records of the result is stored with the step."""
        observation = super().step(action)
        if note:
            note(observation)
        self.journal.commit(self._env.outcomes)
        if observation.outcome:
            store_losses(self.journal)
        return observation


def guest_config(name: str, model: str, context_tokens: int, settings: object) -> AgentConfig:
    """For a guest whose model is known. Runs with other `settings` are never continued or pooled with its own."""
    labels = {"model": model, "context_tokens": context_tokens}
    return AgentConfig(
        name, "none", AgentSpec(code=GUEST, params={GUEST_LABELS: labels, "settings": fingerprint(settings)})
    )


def guest_task(request: matrix.ExperimentRequest) -> VendingTask:
    _check_one_run(request)
    [variant] = matrix.variants(request)
    [(task, _)] = tasks_for(request, variant)
    task.scenario.check_players(1)
    return task


def guest_plan(request: matrix.ExperimentRequest, guest: str | AgentConfig = GUEST) -> RunPlan:
    task = guest_task(request)
    [variant] = matrix.variants(request)
    config = guest if isinstance(guest, AgentConfig) else AgentConfig(guest, None, AgentSpec(code=GUEST))
    return matrix.plan_cells(request.experiment, [matrix.Cell(task, (config,), variant.label)])[0]


@contextmanager
def hosting(
    db: Location, request: matrix.ExperimentRequest, guest: str | AgentConfig, passes_over: Collection[Status] = ()
) -> Iterator[StoredEnv]:
    """Run the seed's first repeat that is unfinished, and has none of the statuses to pass over."""
    first = guest_plan(request, guest)
    for repeat in count():
        plan = replace(first, repeat=repeat)
        run = register_runs(db, [plan], request.experiment)
        [row] = run.rows("v_runs", "run_id, status")
        if row["status"] not in ("finished", *passes_over):
            break
        run.store.close()
    with closing(run.store), leases.holding(run.store, row["run_id"]) as journal:
        budget = BudgetGuard(run.store, run.run_ids, request.experiment.budget, request.experiment.token_budget)
        restored, _ = restore_run(plan, journal, ModelPool(budget.check))
        assert isinstance(restored.env, VendingEnv)
        yield StoredEnv(restored.env, journal)


def _check_one_run(request: matrix.ExperimentRequest) -> None:
    experiment = request.experiment
    if "agent.forget_every" in experiment.set:
        raise request.document.error(("set", "agent.forget_every"), "cannot wipe an agent that is outside vendsim.")
    axes: dict[Place, object] = {("scenario",): experiment.scenario, ("days",): experiment.days}
    axes[("seeds" if experiment.seeds else "seed",)] = experiment.all_seeds
    axes |= {("set", key): value for key, value in experiment.set.items() if isinstance(value, list)}
    for place, values in axes.items():
        if isinstance(values, list | tuple) and len(values) > 1:
            hint = " A setting that is itself a list goes inside another: [[1, 2]]." if place[0] == "set" else ""
            raise request.document.error(place, f"has {len(values)} values, but this plays one run. Give one.{hint}")
