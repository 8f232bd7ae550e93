"""The models that one batch calls."""

import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence

from vendsim.core.errors import InputError
from vendsim.core.model_settings import LOCAL_EMBEDDINGS, ModelSettings, Transport
from vendsim.experiment.planning.plan import RunPlan
from vendsim.experiment.planning.spec import Experiment
from vendsim.experiment.playing.budget import Budget
from vendsim.experiment.playing.meter import Meter, MeteredModel
from vendsim.llm.access import check_settings, provider_of
from vendsim.llm.client import Client
from vendsim.llm.limiter import Limiter
from vendsim.llm.line import Line
from vendsim.llm.pricing import prices_for
from vendsim.store.database import Store

Address = tuple[str, str | None]


class Models:
    def __init__(self, store: Store, run_ids: Sequence[int], options: Experiment) -> None:
        """One for each process that plays a part of the batch. `run_ids` is the whole batch."""
        self.stop = threading.Event()
        """Set when the batch must wind down."""
        self._budget = Budget(store, run_ids, options)
        self._limiters: dict[Address, Limiter] = defaultdict(Limiter)
        self._lines: dict[Address, Line] = {}
        self._connecting = threading.Lock()

    def metered(self, meter: Meter, settings: ModelSettings, transport: Transport) -> MeteredModel:
        return MeteredModel(meter, *(self.client(one, transport) for one in _with_embedder(settings)))

    def client(self, settings: ModelSettings, transport: Transport) -> Client:
        name, base = str(settings.model), transport.api_base
        with self._connecting:
            if (name, base) not in self._lines:
                limiter = self._limiters[provider_of(name, base), base]
                self._lines[name, base] = Line(name, limiter, self.stop, self._budget.check)
        return Client(settings, transport, self._lines[name, base])


def supplier_settings(plan: RunPlan) -> ModelSettings:
    """Suppliers that use an agent's model pay that agent's prices."""
    model = plan.setting.scenario.supplier_model
    return ModelSettings(model=model, prices=next((s.spec.prices for s in plan.seats if s.spec.model == model), None))


def check_models(plans: Sequence[RunPlan], options: Experiment) -> None:
    """Raise `InputError` for a model that could never be called, without calling it."""
    for settings, api_base in _all_models(plans):
        check_model(settings, api_base, options)


def check_model(settings: ModelSettings, api_base: str | None, options: Experiment) -> None:
    check_settings(settings, api_base)
    if options.budget and not prices_for(settings):
        raise InputError(
            f"--budget: no price is known for {settings.model}, so dollars cannot be counted. Give it "
            "`prices: {input: 3, output: 15}` (dollars a million tokens) in the agent's file, or a --token-budget."
        )


def _all_models(plans: Sequence[RunPlan]) -> Iterator[tuple[ModelSettings, str | None]]:
    kinds = {
        (*(seat.row["settings"] for seat in p.seats), p.setting.scenario.supplier_model, p.transport): p for p in plans
    }
    for plan in kinds.values():
        for settings in [*(seat.spec for seat in plan.seats), supplier_settings(plan)]:
            yield from ((one, plan.transport.api_base) for one in _with_embedder(settings) if one.model)


def _with_embedder(settings: ModelSettings) -> list[ModelSettings]:
    hosted = settings.embedding_model != LOCAL_EMBEDDINGS
    return [settings, ModelSettings(model=settings.embedding_model)] if hosted else [settings]
