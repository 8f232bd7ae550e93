"""The models that one batch calls."""

import threading
from collections.abc import Iterable, Sequence

from vendsim.core.model_settings import LOCAL_EMBEDDINGS, ModelSettings, Transport
from vendsim.core.records import ModelCallRecord, Recorder
from vendsim.experiment.meter import Meter, MeteredModel
from vendsim.experiment.plan import RunPlan
from vendsim.experiment.spec import Experiment
from vendsim.llm.client import Client
from vendsim.store.database import Store


class Models:
    def __init__(self, store: Store, run_ids: Sequence[int], options: Experiment) -> None:
        """One for each process that plays a part of the batch. `run_ids` is the whole batch."""
        self.stop = threading.Event()
        """Set when the batch must wind down."""

    def meter(self, operator: int, save: Recorder, unused: Iterable[ModelCallRecord]) -> Meter:
        return Meter(operator, save, unused)

    def metered(self, meter: Meter, settings: ModelSettings, transport: Transport) -> MeteredModel:
        assert settings.model
        hosted = settings.embedding_model != LOCAL_EMBEDDINGS
        embedder = self.client(settings.embedding_model, ModelSettings(), transport) if hosted else None
        return MeteredModel(meter, self.client(settings.model, settings, transport), embedder)

    def client(self, name: str, settings: ModelSettings, transport: Transport) -> Client:
        return Client(name, settings, transport)


def supplier_settings(plan: RunPlan) -> ModelSettings:
    return ModelSettings(model=plan.setting.scenario.supplier_model)


def check_models(plans: Sequence[RunPlan], options: Experiment) -> None:
    """Raise `InputError` for a model that could never be called, without calling it."""
    for plan in {(*map(id, plan.seats), id(plan.setting)): plan for plan in plans}.values():
        for settings in [*(seat.spec for seat in plan.seats), supplier_settings(plan)]:
            if settings.model:
                Client(settings.model, settings, plan.transport)
