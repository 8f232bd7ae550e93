"""One stored run, from wherever the store left it to its end."""

from concurrent.futures import Future, ThreadPoolExecutor

from vendsim.agents.llm_agent import AgentServices, LlmAgent
from vendsim.agents.notes import Notebook
from vendsim.config.agent import GUEST
from vendsim.core import plugins
from vendsim.core.agent import Action, Agent, Observation
from vendsim.core.env import Env
from vendsim.core.errors import INTERRUPTED, Paused
from vendsim.core.records import CutRecord, MessageRecord, ModelCallRecord, NoteRecord
from vendsim.core.settings import fingerprint
from vendsim.models.cache import CallCache
from vendsim.models.pool import ModelPool
from vendsim.runner.episode import episode
from vendsim.runner.fork import first_repeat, inherit
from vendsim.runner.plan import RunPlan
from vendsim.runner.replay import Replay
from vendsim.runner.task import ActiveRun
from vendsim.store.journal import Journal

# A scripted agent's steps cost nothing to take again, and a commit costs more than the step.
SCRIPTED_STEPS_A_COMMIT = 1000


class AgentRunner(Agent):
    """An agent, wired to the call cache and the notebook that the harness keeps for it."""

    def __init__(self, plan: RunPlan, operator: int, replay: Replay, journal: Journal, models: ModelPool) -> None:
        config = plan.agents[operator]
        env = replay.env
        unused_calls = journal.read(ModelCallRecord, operator, after_step=replay.stored_steps[operator])
        past_notes = () if config.scripted else journal.read(NoteRecord, operator)
        self._stop = models.stop
        self._cache = CallCache(operator, journal.save_now, unused_calls)
        # Through the environment's recorder, which stores nothing during a replay.
        self._notebook = Notebook(operator, lambda note: env.record(note), past_notes)
        self._day = 1
        self._plan = plan
        self._repeat = first_repeat(plan, journal.store) if config.scripted else plan.repeat
        self._operator = operator
        self._env = env
        if config.spec.code:
            self.agent = self._new_coded_agent()
        else:
            model = models.model(self._cache, config.spec, plan.transport)
            services = AgentServices(operator=operator, model=model, notebook=self._notebook, record=journal.record)
            self.agent = plan.task.model_agent(config.spec, env, services)
        if isinstance(self.agent, LlmAgent):
            self.agent.restore(journal.read(MessageRecord, operator), journal.read(CutRecord, operator))

    def act(self, observation: Observation) -> Action:
        if self._stop.is_set():
            raise Paused(INTERRUPTED)
        self._cache.begin(observation.step + 1)
        self._day = observation.day
        return self.agent.act(observation)

    def observe(self, observation: Observation) -> None:
        if self._is_time_to_forget(observation):
            self._forget(observation)
        else:
            self.agent.observe(observation)
        self._cache.check_not_paused()
        self._notebook.save(observation.step, self._day)

    def _is_time_to_forget(self, observation: Observation) -> bool:
        every = self._plan.agents[self._operator].spec.forget_every
        return bool(every) and not observation.outcome and (observation.day - 1) // every > (self._day - 1) // every

    def _forget(self, observation: Observation) -> None:
        self._notebook.clear()
        if isinstance(self.agent, LlmAgent):
            self.agent.forget(observation)
        else:
            self.agent = self._new_coded_agent()

    def _new_coded_agent(self) -> Agent:
        plan = self._plan
        agent = _coded_agent(str(plan.agents[self._operator].spec.code), plan, self._env)
        agent.notes = self._notebook.section("agent")
        agent.seed = int(fingerprint(["agent", plan.seed, self._repeat, self._operator])[:8], 16)
        return agent


def run_stored(plan: RunPlan, journal: Journal, models: ModelPool) -> None:
    run, runners = restore_run(plan, journal, models)
    steps_a_commit = SCRIPTED_STEPS_A_COMMIT if all(agent.scripted for agent in run.agents) else 1
    uncommitted_steps = 0
    # Leaving the pool waits for the calls in flight, so that one agent's trouble loses no other's paid reply.
    with ThreadPoolExecutor(len(runners)) as pool:
        parallel = _ParallelAgents(run.env, runners, pool)
        for _ in episode(run.env, parallel.agents()):
            uncommitted_steps += 1
            is_half_taken = parallel.decisions or not run.env.is_settled
            if uncommitted_steps >= steps_a_commit and not is_half_taken and run.env.next_agent() is not None:
                journal.commit()
                uncommitted_steps = 0
    plan.task.finish(run)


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


class _Guest(Agent):
    """Stands in for an agent outside, so that a batch leaves the run alone."""

    def act(self, observation: Observation) -> Action:
        raise Paused("It is played from outside. Resume it with the command that started it.")


def _coded_agent(code: str, plan: RunPlan, env: Env) -> Agent:
    if code == GUEST:
        return _Guest()
    if plugins.is_plugin(code):
        return plugins.load_class(code, Agent)()  # type: ignore[type-abstract]
    return plan.task.scripted_agent(code, env)
