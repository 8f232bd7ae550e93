"""The clerk of a run: rules, or a model whose calls are metered like any other."""

from vendsim.core.records import ModelCallRecord
from vendsim.envs.vending.env import VendingEnv
from vendsim.envs.vending.mail.email import Email, EmailParser
from vendsim.envs.vending.mail.parsers import ModelParser
from vendsim.envs.vending.reference import reference_for
from vendsim.envs.vending.world.parsed_email import ParsedEmail
from vendsim.models.cache import CallCache
from vendsim.runner.model_pool import ModelPool, supplier_settings
from vendsim.runner.plan import RunPlan
from vendsim.store.journal import Journal


def clerk_for(plan: RunPlan, site: VendingEnv, journal: Journal, models: ModelPool) -> EmailParser:
    scenario, rules = plan.setting.scenario, reference_for(plan.setting.scenario).clerk
    if not scenario.supplier_model:
        return rules
    meter = CallCache(0, journal.save_now, journal.read(ModelCallRecord, 0, after_step=_steps_taken(site)))
    model = models.metered(meter, supplier_settings(plan), plan.transport)
    return _MeteredClerk(ModelParser(scenario, model, rules), meter, site)


class _MeteredClerk:
    """Its calls go under operator 0, by the steps of all players together, which come in the same order every time."""

    def __init__(self, clerk: EmailParser, meter: CallCache, site: VendingEnv) -> None:
        self._clerk, self._meter, self._site, self._step = clerk, meter, site, 0

    def read(self, email: Email) -> ParsedEmail:
        self._keep_step()
        return self._clerk.read(email)

    def word(self, draft: Email) -> str:
        self._keep_step()
        return self._clerk.word(draft)

    def _keep_step(self) -> None:
        if (step := _steps_taken(self._site)) != self._step:
            self._step = step
            self._meter.begin(step)


def _steps_taken(site: VendingEnv) -> int:
    return sum(desk.shop.step for desk in site.desks)
