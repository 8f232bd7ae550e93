"""The models that one batch calls."""

import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence

from vendsim.config.experiment import Experiment
from vendsim.core.errors import InputError, Paused
from vendsim.core.model_settings import LOCAL_EMBEDDINGS, ModelSettings, Transport
from vendsim.models.access import check_settings, provider_of
from vendsim.models.cache import CachedModel, CallCache
from vendsim.models.client import Client
from vendsim.models.limiter import Limiter
from vendsim.models.pricing import prices_for
from vendsim.models.retry import RetryPolicy
from vendsim.runner.plan import RunPlan
from vendsim.store.budgets import Spending
from vendsim.store.database import Store

# Sums of floats fall a hair short of the round figure that they add up to.
_ROUNDING = 1e-9


class BudgetGuard:
    def __init__(self, store: Store, run_ids: Sequence[int], options: Experiment) -> None:
        self._usd, self._tokens = options.budget, options.token_budget
        self._spent = Spending(store, run_ids) if self._usd or self._tokens else None
        self._reading, self._read_at = threading.Lock(), 0.0

    def check(self) -> None:
        """Called before each request, so only the calls already in flight can pass the budget."""
        if self._spent is None:
            return
        self._refresh(self._spent)
        if self._usd and self._spent.usd >= self._usd - _ROUNDING:
            raise Paused(f"The budget of ${self._usd:,g} is spent. Give a higher --budget to go on.")
        if self._tokens and self._spent.tokens >= self._tokens:
            raise Paused(f"The budget of {self._tokens:,} tokens is spent. Give a higher --token-budget to go on.")

    def _refresh(self, spent: Spending) -> None:
        asked_at = time.monotonic()
        with self._reading:
            if self._read_at <= asked_at:  # Runs that ask together share one reading.
                self._read_at = time.monotonic()
                spent.refresh()


Address = tuple[str, str | None]


class ModelPool:
    def __init__(self, store: Store, run_ids: Sequence[int], options: Experiment) -> None:
        """One for each process that plays a part of the batch. `run_ids` is the whole batch."""
        self.stop = threading.Event()
        """Set when the batch must wind down."""
        self._budget = BudgetGuard(store, run_ids, options)
        self._limiters: dict[Address, Limiter] = defaultdict(Limiter)
        self._lines: dict[Address, RetryPolicy] = {}
        self._connecting = threading.Lock()

    def metered(self, meter: CallCache, settings: ModelSettings, transport: Transport) -> CachedModel:
        return CachedModel(meter, *(self.client(one, transport) for one in _with_embedder(settings)))

    def client(self, settings: ModelSettings, transport: Transport) -> Client:
        name, base = str(settings.model), transport.api_base
        with self._connecting:
            if (name, base) not in self._lines:
                limiter = self._limiters[provider_of(name, base), base]
                self._lines[name, base] = RetryPolicy(name, limiter, self.stop, self._budget.check)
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
