"""One agent of a stored run, wired to the call cache, the notebook and the endpoint that the harness keeps for it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from vendsim.agents.llm_agent import LlmAgent
from vendsim.agents.notes import Notebook
from vendsim.agents.services import AgentServices
from vendsim.agents.workplace import AgentWorkplace
from vendsim.config.agent import GUEST, PROGRAM
from vendsim.core import plugins
from vendsim.core.agent import Action, Agent, Observation
from vendsim.core.errors import INTERRUPTED, Paused
from vendsim.core.model import Model
from vendsim.core.records import (
    ChunkRecord,
    CutRecord,
    FileRecord,
    MessageRecord,
    ModelCallRecord,
    NoteRecord,
    PromptRecord,
)
from vendsim.core.settings import fingerprint
from vendsim.models.cache import CallCache
from vendsim.models.pool import ModelPool
from vendsim.runner.checks import NoModel
from vendsim.runner.fork import first_repeat
from vendsim.runner.plan import RunPlan
from vendsim.runner.program_agent import ProgramAgent
from vendsim.runner.replay import Replay
from vendsim.store.journal import Journal

RUNAWAY = 5
"""So many times the usual number of calls pauses a run that has no budget."""


class AgentRunner(Agent):
    def __init__(self, plan: RunPlan, operator: int, replay: Replay, journal: Journal, models: ModelPool) -> None:
        self._config = plan.agents[operator]
        self._plan = plan
        self._operator = operator
        self._env = replay.env
        self._journal = journal
        self._models = models
        self._day = 1
        self._anomalies: set[str] = set()
        unused_calls = journal.read(ModelCallRecord, operator, after_step=replay.stored_steps[operator])
        # An agent's __init__ runs again at each resume, so its calls are kept apart, as step 0.
        first_calls = journal.read(ModelCallRecord, operator, at_step=0)
        self._cache = CallCache(operator, journal.save_now, [*first_calls, *unused_calls])
        self._cache.begin(0)
        self._services = AgentServices(
            operator=operator,
            model=self._model(),
            notebook=self._notebook(),
            record=journal.record,
            window_rules=self._config.window_rules,
            note_anomaly=self._note_anomaly,
            has_own_agent=bool(self._config.spec.code),
        )
        self._own_notes = self._services.notebook.section("harness")
        with self._minding_the_model(), self._services.metered_model.unbilled():
            self.agent = self._new_agent()
        self._cache.begin(replay.stored_steps[operator] + 1)
        if isinstance(self.agent, LlmAgent):
            past = (journal.read(MessageRecord, operator), journal.read(CutRecord, operator))
            self.agent.restore(*past, journal.read(PromptRecord, operator))

    def act(self, observation: Observation) -> Action:
        if self._models.stop.is_set():
            raise Paused(INTERRUPTED)
        self._cache.begin(observation.step + 1)
        self._day = observation.day
        if self.agent.scripted:
            return self.agent.act(observation)
        with self._minding_the_model():
            action = self.agent.act(observation)
        tokens = self._services.metered_model.take_output_tokens() + self._own_notes.pop("unbilled_tokens", 0)
        if tokens and isinstance(action, Action):
            return replace(action, output_tokens=action.output_tokens + tokens)
        return action

    def observe(self, observation: Observation) -> None:
        if self.agent.scripted:
            self._show(observation)
        else:
            with self._minding_the_model():
                self._show(observation)
            if tokens := self._services.metered_model.take_output_tokens():
                self._own_notes["unbilled_tokens"] = tokens
        self._services.notebook.save(observation.step, self._day)

    def close(self) -> None:
        try:
            if isinstance(self.agent, ProgramAgent):
                self.agent.close()
        finally:
            self._services.close()

    def _show(self, observation: Observation) -> None:
        every = self._config.spec.forget_every
        if not every or observation.outcome or (observation.day - 1) // every == (self._day - 1) // every:
            self.agent.observe(observation)
            return
        self._services.notebook.clear()
        if isinstance(self.agent, LlmAgent):
            self.agent.forget(observation)
        else:
            self.agent = self._new_agent()

    @contextmanager
    def _minding_the_model(self) -> Iterator[None]:
        """A user's code may catch a model's trouble, or raise its own error for it. The cause still stops the run."""
        try:
            yield
        finally:
            while self._cache.anomalies:
                self._note_anomaly(self._cache.anomalies.pop(0))
            self._cache.check_not_paused()
            if failure := self._services.server.failure:
                raise failure

    def _note_anomaly(self, text: str) -> None:
        if text not in self._anomalies:
            self._anomalies.add(text)
            self._journal.note_anomaly(self._operator, text)

    def _model(self) -> Model:
        if not self._config.spec.model:
            return NoModel(len)
        if self._models.budget is None:
            self._cache.replies_stored = self._journal.count_replies(self._operator)
            self._cache.check_pace = self._check_pace
        return self._models.model(self._cache, self._config.spec, self._plan.transport, self._journal.note_outage)

    def _check_pace(self) -> None:
        usual = self._plan.task.usual_calls(self._day)
        if usual and self._cache.replies_stored >= RUNAWAY * usual:
            raise Paused(
                f"It has called its model {self._cache.replies_stored:,} times by day {self._day}, far past the "
                "forecast, as a model does that seldom ends its day. To let it go on, give --budget or --token-budget."
            )

    def _notebook(self) -> Notebook:
        journal = self._journal
        operator = self._operator

        def record(row: tuple[object, ...]) -> None:
            self._env.record(row)  # Which stores nothing during a replay.

        if self._config.scripted:
            return Notebook(operator, record)
        files = journal.read(FileRecord, operator)
        return Notebook(
            operator, record, journal.read(NoteRecord, operator), files, journal.read(ChunkRecord, operator)
        )

    def _new_agent(self) -> Agent:
        plan = self._plan
        spec = self._config.spec
        if not spec.code:
            return plan.task.model_agent(spec, self._env, self._services)
        workplace = AgentWorkplace(self._services, has_model=bool(spec.model))
        agent: Agent
        if spec.code == GUEST:
            agent = _Guest()
        elif spec.code == PROGRAM:
            agent = ProgramAgent(spec, self._services, self._journal, plan.transport.timeout, self._models.stop)
        elif plugins.is_plugin(spec.code):
            kind = plugins.load_class(spec.code, Agent)  # type: ignore[type-abstract]
            agent = kind.__new__(kind)
            agent._workplace = workplace  # Before __init__, where a client for the endpoint is naturally made.
            kind.__init__(agent)
        else:
            agent = plan.task.scripted_agent(spec.code, self._env)
        repeat = first_repeat(plan, self._journal.store) if self._config.scripted else plan.repeat
        agent._workplace = workplace
        agent.notes = self._services.notebook.section("agent")
        agent.seed = int(fingerprint(["agent", plan.seed, repeat, self._operator])[:8], 16)
        return agent


class _Guest(Agent):
    """Stands in for an agent outside, so that a batch leaves the run alone."""

    def act(self, observation: Observation) -> Action:
        raise Paused("It is played from outside. Resume it with the command that started it.")
