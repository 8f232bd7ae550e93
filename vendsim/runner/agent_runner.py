"""An agent in its seat, wired to the meter and the notebook that the harness keeps for it."""

from vendsim.agents.llm_agent import AgentServices, LlmAgent
from vendsim.agents.notes import Notebook
from vendsim.config.agent import memories_of
from vendsim.core import plugins
from vendsim.core.agent import Action, Agent, Observation
from vendsim.core.errors import Paused
from vendsim.core.records import CutRecord, MessageRecord, ModelCallRecord, NoteRecord
from vendsim.core.settings import fingerprint
from vendsim.envs.vending.agent import with_example_filled
from vendsim.envs.vending.baselines.registry import SCRIPTED
from vendsim.envs.vending.env import VendingEnv
from vendsim.envs.vending.probes import Prober
from vendsim.models.cache import CallCache
from vendsim.runner.model_pool import ModelPool
from vendsim.runner.plan import RunPlan
from vendsim.store.journal import Journal

GUEST = "guest"


class _Guest(Agent):
    """Keeps the seat of someone who plays from outside, so that a batch leaves the run alone."""

    def act(self, observation: Observation) -> Action:
        raise Paused("It is played from outside. Go on with the command that started it.")


class AgentRunner:
    def __init__(
        self, plan: RunPlan, operator: int, site: VendingEnv, journal: Journal, models: ModelPool, steps: int
    ) -> None:
        """`steps` is how many this operator has stored already."""
        self._plan, self._operator, self._journal = plan, operator, journal
        self._seat = plan.seats[operator]
        self.meter = CallCache(operator, journal.save_now, journal.read(ModelCallRecord, operator, after_step=steps))
        past_notes = () if self._seat.scripted else journal.read(NoteRecord, operator)
        self._notebook = Notebook(operator, lambda note: site.post.record(note), past_notes)
        self._prober: Prober | None = None
        self.agent = self._coded_agent(site) if self._seat.spec.code else self._model_agent(site, models)
        self._day = 1

    def act(self, observation: Observation) -> Action:
        self.meter.begin(observation.step + 1)
        self._day = observation.day
        return self.agent.act(observation)

    def observe(self, observation: Observation) -> None:
        self.agent.observe(observation)
        if self._prober:
            self._prober.observe(observation)
        self.meter.check_not_paused()
        self._notebook.save(observation.step, self._day)

    def _coded_agent(self, site: VendingEnv) -> Agent:
        plan, code = self._plan, str(self._seat.spec.code)
        if code == GUEST:
            return _Guest()
        agent = SCRIPTED[code](site.world.market) if code in SCRIPTED else plugins.load_class(code, Agent)()  # type: ignore[type-abstract]
        agent.notes = self._notebook.section("agent")
        agent.seed = int(fingerprint(["agent", plan.seed, plan.repeat, self._operator])[:8], 16)
        return agent

    def _model_agent(self, site: VendingEnv, models: ModelPool) -> LlmAgent:
        spec, journal = with_example_filled(self._seat.spec, self._plan.setting.scenario), self._journal
        harness = AgentServices(
            self._operator, models.metered(self.meter, spec, self._plan.transport), self._notebook, journal.record
        )
        memories = memories_of(spec, self._notebook.section)
        agent = LlmAgent(spec, site.desks[self._operator].observation.briefing, memories, harness)
        agent.restore(journal.read(MessageRecord, self._operator), journal.read(CutRecord, self._operator))
        self._prober = Prober(spec, agent.conversation, harness, site.desks[self._operator].shop)
        return agent
