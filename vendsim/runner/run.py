"""One stored run, from wherever the store left it to its end."""

from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack

from vendsim.core.agent import Action, Agent, Observation
from vendsim.core.env import Env
from vendsim.models.pool import ModelPool
from vendsim.runner.agent_runner import AgentRunner
from vendsim.runner.episode import episode
from vendsim.runner.fork import inherit
from vendsim.runner.plan import RunPlan
from vendsim.runner.replay import Replay
from vendsim.runner.task import ActiveRun
from vendsim.store.journal import Journal

# A scripted agent's steps cost nothing to take again, and a commit costs more than the step.
SCRIPTED_STEPS_A_COMMIT = 1000


def run_stored(plan: RunPlan, journal: Journal, models: ModelPool) -> None:
    run, runners = restore_run(plan, journal, models)
    with ExitStack() as closing:
        for runner in runners:
            closing.callback(runner.close)
        _play(run, runners)
    plan.task.finish(run)


def _play(run: ActiveRun, runners: list[AgentRunner]) -> None:
    steps_a_commit = SCRIPTED_STEPS_A_COMMIT if all(agent.scripted for agent in run.agents) else 1
    uncommitted_steps = 0
    # Leaving the pool waits for the calls in flight, so that one agent's trouble loses no other's paid reply.
    with ThreadPoolExecutor(len(runners)) as pool:
        parallel = _ParallelAgents(run.env, runners, pool)
        for _ in episode(run.env, parallel.agents()):
            uncommitted_steps += 1
            is_half_taken = parallel.decisions or not run.env.is_settled
            if uncommitted_steps >= steps_a_commit and not is_half_taken and run.env.next_agent() is not None:
                run.journal.commit()
                uncommitted_steps = 0


def restore_run(plan: RunPlan, journal: Journal, models: ModelPool) -> tuple[ActiveRun, list[AgentRunner]]:
    """The environment and its agents as they stood at the last commit. A new run is one with nothing to replay."""
    inherit(plan, journal)
    replay = Replay(plan, journal)
    runners = [AgentRunner(plan, operator, replay, journal, models) for operator in range(len(plan.agents))]
    replay.run({operator: runner for operator, runner in enumerate(runners) if runner.agent.scripted})
    run = ActiveRun(
        plan=plan, env=replay.env, agents=[runner.agent for runner in runners], journal=journal, models=models
    )
    run.env.record = journal.record
    run.env.transcribed = {operator for operator, config in enumerate(plan.agents) if not config.spec.code}
    plan.task.start(run)
    return run, runners


class _ParallelAgents:
    """Several agents think at once and act in the environment's order, so speed wins nothing."""

    def __init__(self, env: Env, runners: list[AgentRunner], pool: ThreadPoolExecutor) -> None:
        self.decisions: dict[int, Future[Action]] = {}
        self.runners = runners
        self._env = env
        self._pool = pool

    def agents(self) -> list[Agent]:
        if len(self.runners) == 1:
            return [*self.runners]
        return [_ParallelAgent(self, operator) for operator in range(len(self.runners))]

    def start_all(self) -> None:
        for operator, runner in enumerate(self.runners):
            if not runner.agent.scripted and operator not in self.decisions and self._env.can_act(operator):
                self.decisions[operator] = self._pool.submit(runner.act, self._env.observe(operator))


class _ParallelAgent(Agent):
    def __init__(self, parallel: _ParallelAgents, operator: int) -> None:
        self._parallel = parallel
        self._operator = operator
        self._runner = parallel.runners[operator]

    def act(self, observation: Observation) -> Action:
        self._parallel.start_all()
        decision = self._parallel.decisions.pop(self._operator, None)
        return decision.result() if decision else self._runner.act(observation)

    def observe(self, observation: Observation) -> None:
        self._runner.observe(observation)
