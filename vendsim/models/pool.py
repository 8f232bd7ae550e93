"""The models that one process calls. Its runs share what is learnt of each model's limits and outages."""

import logging
import threading
from collections import defaultdict
from collections.abc import Callable
from typing import Literal

from vendsim.core.model_settings import LOCAL_EMBEDDINGS, ModelSettings, Transport
from vendsim.models.access import provider_of
from vendsim.models.cache import CachedModel, CallCache
from vendsim.models.client import Client
from vendsim.models.limiter import Limiter
from vendsim.models.pricing import has_price
from vendsim.models.retry import RetryPolicy, tell_nobody

Address = tuple[str, str | None]
NoteOutage = Callable[[str], None]
Budget = Literal["dollars", "tokens"]


class ModelPool:
    def __init__(self, check_budget: Callable[[], None] = lambda: None, budget: Budget | None = None) -> None:
        """`check_budget` is called before each request, and stops it by raising `Paused`."""
        self.budget = budget
        self.stop = threading.Event()
        """Set when the batch must wind down."""
        self._check_budget = check_budget
        self._limiters: dict[Address, Limiter] = defaultdict(Limiter)
        self._policies: dict[Address, RetryPolicy] = {}
        self._unpriced: set[str] = set()
        self._connecting = threading.Lock()

    def model(
        self, cache: CallCache, settings: ModelSettings, transport: Transport, note_outage: NoteOutage = tell_nobody
    ) -> CachedModel:
        own, *embedder = (self.client(one, transport, note_outage) for one in with_embedder(settings))
        clients = {None: own, settings.model: own}

        def client_for(name: str | None) -> Client:
            if name not in clients:
                beside = transport.beside(own.name, str(name))
                clients[name] = self._other_client(ModelSettings(model=name), beside, note_outage)
            return clients[name]

        return CachedModel(cache, client_for, *embedder)

    def client(self, settings: ModelSettings, transport: Transport, note_outage: NoteOutage = tell_nobody) -> Client:
        """For calls that belong to no run, and so are not stored with one."""
        policy = self._policy(str(settings.model), transport.api_base)
        return Client(settings, transport, policy, self._check_budget, note_outage)

    def why_closed(self, settings: ModelSettings, transport: Transport) -> str | None:
        """Why no call may go to this model any more."""
        return self._policy(str(settings.model), transport.api_base).why_closed()

    def _other_client(self, settings: ModelSettings, transport: Transport, note_outage: NoteOutage) -> Client:
        """For a model that a memory names as it runs, and that no check has seen."""
        client = self.client(settings, transport, note_outage)
        if self.budget == "dollars" and not has_price(settings) and client.name not in self._unpriced:
            self._unpriced.add(client.name)
            logging.getLogger("vendsim").warning("--budget cannot hold: no price is known for %s.", client.name)
        return client

    def _policy(self, name: str, api_base: str | None) -> RetryPolicy:
        with self._connecting:
            if (name, api_base) not in self._policies:
                limiter = self._limiters[provider_of(name, api_base), api_base]
                self._policies[name, api_base] = RetryPolicy(name, limiter, self.stop)
            return self._policies[name, api_base]


def with_embedder(settings: ModelSettings) -> list[ModelSettings]:
    hosted = settings.embedding_model != LOCAL_EMBEDDINGS
    return [settings, ModelSettings(model=settings.embedding_model)] if hosted else [settings]
