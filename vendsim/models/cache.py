"""Every paid call goes through here: it is stored the moment that it returns, and served from the store ever after."""

import json
import math
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from vendsim.core.errors import Paused
from vendsim.core.model import ContextOverflow, Prompt, Reply, StaleReasoning, Usage, extra_of, message_from
from vendsim.core.model_settings import Prices
from vendsim.core.records import ModelCallRecord, Recorder
from vendsim.models.client import Client
from vendsim.models.local_embeddings import embed_locally
from vendsim.models.pricing import cost
from vendsim.models.tokens import count_tokens

TRIES_FOR_A_REPLY = 3


@dataclass(frozen=True)
class ModelCall:
    """What is known of a call before it returns."""

    purpose: str
    model: str
    prices: Prices | None
    started_at: float = field(default_factory=time.monotonic)


class CachedModel:
    def __init__(self, cache: "CallCache", client: Client, embedder: Client | None = None) -> None:
        self._cache = cache
        self._client = client
        self._embedder = embedder

    def reply(self, prompt: Prompt, purpose: str) -> Reply:
        for _ in range(TRIES_FOR_A_REPLY):
            record = self._cache.find(purpose) or self._complete_and_store(prompt, purpose)
            answer = json.loads(str(record.reply))
            if "blank" not in answer:
                break
        usage = Usage(
            prompt=record.prompt_tokens,
            cached=record.cached_tokens,
            cache_write=record.cache_write_tokens,
            completion=record.completion_tokens,
        )
        return Reply(message_from("assistant", answer["text"], answer), usage)

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        if self._embedder:
            record = self._cache.find("embed") or self._embed_and_store(self._embedder, texts)
            vectors = json.loads(str(record.reply))
        else:
            vectors = embed_locally(texts)
        return [_unit_length(vector) for vector in vectors]

    def count_tokens(self, text: str) -> int:
        return count_tokens(text)

    def _complete_and_store(self, prompt: Prompt, purpose: str) -> ModelCallRecord:
        call = ModelCall(purpose=purpose, model=self._client.name, prices=self._client.prices)
        with self._cache.noting_failure(call):
            reply = self._client.complete(prompt)
            answer = _as_json(reply)
            guess = None
            if reply.usage.prompt is None:
                sent = prompt.tokens or sum(count_tokens(message.text) for message in prompt.messages)
                guess = Usage(prompt=sent, completion=count_tokens(answer))
            return self._cache.store(call, answer, reply.usage, guess)

    def _embed_and_store(self, embedder: Client, texts: Sequence[str]) -> ModelCallRecord:
        call = ModelCall(purpose="embed", model=embedder.name, prices=embedder.prices)
        with self._cache.noting_failure(call):
            vectors, usage = embedder.embed(texts)
            guess = Usage(prompt=sum(map(count_tokens, texts))) if usage.prompt is None else None
            return self._cache.store(call, json.dumps(vectors), usage, guess)


class CallCache:
    """A resumed run takes its unfinished step again from the start. The calls that the step had made are found here,
    by purpose and order, so no agent, memory or sub-agent needs resume logic of its own."""

    def __init__(self, operator: int, save: Recorder, unused: Iterable[ModelCallRecord] = ()) -> None:
        self._operator = operator
        self._save = save
        self._unused = {(record.step, record.purpose, record.position): record for record in unused}
        self._step = 0
        self._calls_made: Counter[str] = Counter()
        self._overflows: list[ModelCallRecord] = []
        self._pause: Paused | None = None

    def begin(self, step: int) -> None:
        self._step = step
        self._calls_made.clear()
        self._overflows.clear()

    def check_not_paused(self) -> None:
        """A memory may catch every exception from `ctx.ask`, but what it does instead must not become the step."""
        if self._pause:
            raise self._pause

    def find(self, purpose: str) -> ModelCallRecord | None:
        """The step's next call for this purpose, if it is in the store. One that overflowed then overflows again."""
        self.check_not_paused()
        record = self._unused.pop((self._step, purpose, self._calls_made[purpose] + 1), None)
        if record is None:
            return None
        self._calls_made[purpose] += 1
        if record.reply is None:
            raise ContextOverflow(f"{record.model} found the prompt too long.")
        return record

    def store(self, call: ModelCall, answer: str, usage: Usage, guess: Usage | None) -> ModelCallRecord:
        """`guess` is our own count of the tokens, where the provider gave none."""
        record = self._record_of(call, answer, usage, seconds=time.monotonic() - call.started_at)
        if guess:
            tokens = (guess.prompt or 0) + (guess.completion or 0)
            record = record._replace(guessed_tokens=tokens, guessed_usd=cost(guess, call.prices))
        while self._overflows:
            self._save(self._overflows.pop(0))
        self._save(record)
        self._calls_made[call.purpose] += 1
        return record

    @contextmanager
    def noting_failure(self, call: ModelCall) -> Iterator[None]:
        try:
            yield
        except ContextOverflow:
            # It decides what the step does next, so it is stored with the next paid call. With none, a resumed run
            # asks again, of a server that may since have been fixed.
            self._overflows.append(self._record_of(call, None, Usage(), seconds=0))
            self._calls_made[call.purpose] += 1
            raise
        except StaleReasoning:
            raise  # The conversation answers this one, by dropping the reasoning.
        except Paused as pause:
            self._pause = pause
            raise

    def _record_of(self, call: ModelCall, answer: str | None, usage: Usage, seconds: float) -> ModelCallRecord:
        return ModelCallRecord(
            operator=self._operator,
            step=self._step,
            purpose=call.purpose,
            position=self._calls_made[call.purpose] + 1,
            model=call.model,
            prompt_tokens=usage.prompt,
            cached_tokens=usage.cached,
            cache_write_tokens=usage.cache_write,
            completion_tokens=usage.completion,
            cost_usd=cost(usage, call.prices),
            prices=call.prices.model_dump_json() if call.prices else None,
            seconds=seconds,
            reply=answer,
        )


def _as_json(reply: Reply) -> str:
    answer = {"text": reply.message.text, **extra_of(reply.message)}
    if reply.blank:
        answer["blank"] = True
    return json.dumps(answer)


def _unit_length(vector: list[float]) -> list[float]:
    length = math.hypot(*vector) or 1.0
    return [value / length for value in vector]
