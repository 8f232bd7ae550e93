"""The clerk of a run: rules, or a model whose calls are metered like any other."""

from vendsim.core.reading import Reading
from vendsim.core.records import ModelCallRecord
from vendsim.env.reference import reference_for
from vendsim.env.site import Site
from vendsim.experiment.planning.plan import RunPlan
from vendsim.experiment.playing.meter import Meter
from vendsim.experiment.playing.models import Models, supplier_settings
from vendsim.mail.clerks import ModelClerk
from vendsim.mail.email import Clerk, Email
from vendsim.store.journal import Journal


def clerk_for(plan: RunPlan, site: Site, journal: Journal, models: Models) -> Clerk:
    scenario, rules = plan.setting.scenario, reference_for(plan.setting.scenario).clerk
    if not scenario.supplier_model:
        return rules
    meter = Meter(0, journal.save_now, journal.read(ModelCallRecord, 0, after_step=_steps_taken(site)))
    model = models.metered(meter, supplier_settings(plan), plan.transport)
    return _MeteredClerk(ModelClerk(scenario, model, rules), meter, site)


class _MeteredClerk:
    """Its calls go under operator 0, by the steps of all players together, which come in the same order every time."""

    def __init__(self, clerk: Clerk, meter: Meter, site: Site) -> None:
        self._clerk, self._meter, self._site, self._step = clerk, meter, site, 0

    def read(self, email: Email) -> Reading:
        self._keep_step()
        return self._clerk.read(email)

    def word(self, draft: Email) -> str:
        self._keep_step()
        return self._clerk.word(draft)

    def _keep_step(self) -> None:
        if (step := _steps_taken(self._site)) != self._step:
            self._step = step
            self._meter.begin(step)


def _steps_taken(site: Site) -> int:
    return sum(desk.shop.step for desk in site.desks)
