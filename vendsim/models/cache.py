"""Every paid call goes through here: it is stored the moment that it returns, and served from the store ever after."""

import json
import math
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NoReturn

from vendsim.core.errors import Paused
from vendsim.core.model import (
    ContextOverflow,
    Message,
    Prompt,
    Reply,
    StaleReasoning,
    Usage,
    extra_of,
    key_of,
    message_from,
)
from vendsim.core.model_settings import Prices
from vendsim.core.records import ModelCallRecord, Recorder
from vendsim.core.text import clean
from vendsim.models.client import Client
from vendsim.models.finish_reasons import is_withheld, withheld
from vendsim.models.local_embeddings import embed_locally
from vendsim.models.pricing import cost
from vendsim.models.tokens import count_tokens

TRIES_FOR_A_REPLY = 3
TRIES_AFTER_NO_REPLY = 6
"""An answer with nothing in it is more like an outage, which passes."""
EMBED = "embed"


@dataclass(frozen=True)
class ModelCall:
    """What is known of a call before it returns."""

    purpose: str
    model: str
    prices: Prices | None
    key: str | None = None
    question: str | None = None
    started_at: float = field(default_factory=time.monotonic)


class CachedModel:
    def __init__(
        self, cache: "CallCache", client_for: Callable[[str | None], Client], embedder: Client | None = None
    ) -> None:
        """`client_for` takes the name of a model, or None for the run's own."""
        self._cache = cache
        self._client_for = client_for
        self._embedder = embedder

    def reply(self, prompt: Prompt, purpose: str) -> Reply:
        """The one place where a finish reason is acted on: what the provider withheld is never passed on as a reply."""
        client = self._client_for(prompt.model)
        tries = 0
        while True:
            stored = self._cache.find(purpose, prompt.key)
            reply = _reply_in(stored or self._complete_and_store(client, prompt, purpose))
            if not is_withheld(reply, prompt.needs_output):
                return reply
            tries += 1
            if tries < (TRIES_AFTER_NO_REPLY if reply.finish_reason == "no_reply" else TRIES_FOR_A_REPLY):
                continue
            failure = withheld(client.name, reply.finish_reason, tries, was_stored=stored is not None)
            if not prompt.decides:
                raise failure
            if not stored:
                self._cache.pause(Paused(str(failure)))
            tries = 0  # It paused here before, and a resume tries as often again.

    def embed(self, texts: Sequence[str], key: str | None = None) -> list[list[float]]:
        if self._embedder:
            purpose = f"endpoint_{EMBED}" if key else EMBED
            key = key or key_of(list(texts))
            call = ModelCall(purpose=purpose, model=self._embedder.name, prices=self._embedder.prices, key=key)
            record = self._cache.find(purpose, key) or self._embed_and_store(self._embedder, texts, call)
            vectors = json.loads(str(record.reply))
        else:
            vectors = embed_locally(texts)
        return [_unit_length(vector) for vector in vectors]

    def count_tokens(self, text: str) -> int:
        return count_tokens(text)

    def _complete_and_store(self, client: Client, prompt: Prompt, purpose: str) -> ModelCallRecord:
        call = ModelCall(
            purpose=purpose, model=client.name, prices=client.prices, key=prompt.key, question=prompt.question
        )
        with self._cache.noting_failure(call):
            self._cache.check_pace()
            for reply in client.replies(prompt):
                answer = json.dumps({"text": reply.message.text, **extra_of(reply.message)})
                guess = None
                if reply.usage.prompt is None:
                    sent = prompt.tokens or sum(count_tokens(message.text) for message in prompt.messages)
                    guess = Usage(prompt=sent, completion=count_tokens(answer))
                record = self._cache.store(call, answer, reply, guess)
            return record

    def _embed_and_store(self, embedder: Client, texts: Sequence[str], call: ModelCall) -> ModelCallRecord:
        with self._cache.noting_failure(call):
            vectors, usage = embedder.embed(texts)
            guess = Usage(prompt=sum(map(count_tokens, texts))) if usage.prompt is None else None
            bill = Reply(_NOTHING, usage, cost_usd=cost(usage, call.prices))
            return self._cache.store(call, json.dumps(vectors), bill, guess)


class CallCache:
    """A resumed run takes its unfinished step again from the start. The calls that the step had made are found here,
    so no agent, memory or sub-agent needs resume logic of its own.

    A conversation's calls are found by purpose and order. Others may come from several threads, and have a key.
    """

    def __init__(self, operator: int, save: Recorder, unused: Iterable[ModelCallRecord] = ()) -> None:
        self._operator = operator
        self._save = save
        self._unused = list(unused)
        self._step = 0
        self._last_position: Counter[str] = Counter()
        self._overflows: list[ModelCallRecord] = []
        self._pause: Paused | None = None
        self._lock = threading.RLock()
        self.replies_stored = 0
        self.anomalies: list[str] = []
        self.check_pace: Callable[[], None] = lambda: None
        """Called before each paid request for a reply, which it stops by raising `Paused`."""

    def begin(self, step: int) -> None:
        with self._lock:
            if step != self._step:
                self._overflows.clear()
                self._last_position.clear()
            self._step = step
            self._unused = [record for record in self._unused if record.step >= step]
            for record in self._unused:
                if record.step == step:
                    self._last_position[record.purpose] = max(record.position, self._last_position[record.purpose])

    def pause(self, pause: Paused) -> NoReturn:
        self._pause = pause
        raise pause

    def check_not_paused(self) -> None:
        """A memory may catch every exception from `ctx.ask`, but what it does instead must not become the step."""
        if self._pause:
            raise self._pause

    def find(self, purpose: str, key: str | None = None) -> ModelCallRecord | None:
        """The step's next call for this purpose, if it is in the store. One that overflowed then overflows again."""
        self.check_not_paused()
        with self._lock:
            for record in list(self._unused):
                # A store of format 1 has no keys.
                if (record.step, record.purpose) == (self._step, purpose) and record.request_key in (key, None):
                    self._unused.remove(record)
                    if record.reply is None:
                        raise ContextOverflow(f"{record.model} found the prompt too long.")
                    if record.finish_reason != "error":
                        return record
        return None

    def store(self, call: ModelCall, answer: str, reply: Reply, guess: Usage | None) -> ModelCallRecord:
        """`guess` is our own count of the tokens, where the provider gave none."""
        with self._lock:
            record = self._record_of(call, answer, reply, seconds=time.monotonic() - call.started_at)
            if guess:
                tokens = (guess.prompt or 0) + (guess.completion or 0)
                record = record._replace(guessed_tokens=tokens, guessed_usd=cost(guess, call.prices))
            while self._overflows:
                self._save(self._overflows.pop(0))
            self._save(record)
            self.replies_stored += reply.message is not _NOTHING
            if reply.anomaly:
                self.anomalies.append(reply.anomaly)
            return record

    @contextmanager
    def noting_failure(self, call: ModelCall) -> Iterator[None]:
        try:
            yield
        except ContextOverflow:
            # It decides what the step does next, so it is stored with the next paid call. With none, a resumed run
            # asks again, of a server that may since have been fixed.
            with self._lock:
                self._overflows.append(self._record_of(call, None, Reply(_NOTHING), seconds=0))
            raise
        except StaleReasoning:
            raise  # The conversation answers this one, by dropping the reasoning.
        except Paused as pause:
            self.pause(pause)

    def _record_of(self, call: ModelCall, answer: str | None, reply: Reply, seconds: float) -> ModelCallRecord:
        self._last_position[call.purpose] += 1
        return ModelCallRecord(
            operator=self._operator,
            step=self._step,
            purpose=call.purpose,
            position=self._last_position[call.purpose],
            model=call.model,
            prompt_tokens=reply.usage.prompt,
            cached_tokens=reply.usage.cached,
            cache_write_tokens=reply.usage.cache_write,
            completion_tokens=reply.usage.completion,
            cost_usd=reply.cost_usd,
            prices=call.prices.model_dump_json() if call.prices else None,
            seconds=seconds,
            reply=answer,
            finish_reason=None if reply.message is _NOTHING else reply.finish_reason,
            request_key=call.key,
            question=call.question and clean(call.question),
            answer=None if call.question is None else clean(reply.message.as_text()),
        )


_NOTHING = Message("assistant", "")
"""In place of a reply, for an embedding or a refused prompt."""


def _reply_in(record: ModelCallRecord) -> Reply:
    answer = json.loads(str(record.reply))
    usage = Usage(
        prompt=record.prompt_tokens,
        cached=record.cached_tokens,
        cache_write=record.cache_write_tokens,
        completion=record.completion_tokens,
    )
    reason: Any = record.finish_reason or "stop"
    return Reply(message_from("assistant", answer["text"], answer), usage, reason, record.cost_usd)


def _unit_length(vector: list[float]) -> list[float]:
    length = math.hypot(*vector) or 1.0
    return [value / length for value in vector]
