"""A model that reads and words the suppliers' mail. Its calls are stored and paid for like any other."""

from vendsim.core.env import Env
from vendsim.core.model import Model
from vendsim.core.model_settings import ModelSettings
from vendsim.core.records import ModelCallRecord
from vendsim.envs.vending.mail.email import Email, EmailParser
from vendsim.envs.vending.mail.parsers import ModelParser, RuleParser
from vendsim.envs.vending.mail.thread import Thread
from vendsim.envs.vending.mail.threads.llm import ModelThreadParser
from vendsim.envs.vending.reference import reference_for
from vendsim.envs.vending.scenario import Scenario
from vendsim.envs.vending.world.instructions import Instructions
from vendsim.envs.vending.world.parsed_email import ParsedEmail
from vendsim.models.cache import CallCache
from vendsim.runner.plan import RunPlan
from vendsim.runner.task import ActiveRun


def supplier_settings(scenario: Scenario, plan: RunPlan) -> ModelSettings:
    """Where an agent has the same model, the prices in its file hold for the suppliers too."""
    name = scenario.supplier_model
    prices = next((config.spec.prices for config in plan.agents if config.spec.model == name), None)
    return ModelSettings(model=name, prices=prices)


def model_parser(scenario: Scenario, run: ActiveRun) -> EmailParser:
    unused_calls = run.journal.read(ModelCallRecord, 0, after_step=sum(run.env.steps))
    cache = CallCache(0, run.journal.save_now, unused_calls)
    model = run.models.model(cache, supplier_settings(scenario, run.plan), run.plan.transport, run.journal.note_outage)
    return _CachedParser(parser_with(model, scenario), cache, run.env)


def parser_with(model: Model, scenario: Scenario) -> EmailParser:
    rules = reference_for(scenario).parser
    if isinstance(rules, RuleParser):
        return ModelParser(scenario, model, rules)
    return ModelThreadParser(scenario, model, rules)


class _CachedParser:
    """Its calls go under operator 0, by the steps of all players together, which come in the same order every time."""

    def __init__(self, parser: EmailParser, cache: CallCache, env: Env) -> None:
        self._parser = parser
        self._cache = cache
        self._env = env
        self._step = 0

    def read(self, email: Email, thread: Thread) -> ParsedEmail | Instructions:
        self._keep_step()
        return self._parser.read(email, thread)

    def word(self, draft: Email) -> str:
        self._keep_step()
        return self._parser.word(draft)

    def _keep_step(self) -> None:
        if (step := sum(self._env.steps)) != self._step:
            self._step = step
            self._cache.begin(step)
