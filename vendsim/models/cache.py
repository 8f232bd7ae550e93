"""Every paid call goes through here: it is stored the moment that it returns, and served from the store ever after."""

import json
import math
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from vendsim.core.errors import Paused
from vendsim.core.model import ContextOverflow, Prompt, Reply, StaleReasoning, Usage, extra_of, message_from
from vendsim.core.records import ModelCallRecord, Recorder
from vendsim.models.client import Client
from vendsim.models.local_embeddings import embed_locally
from vendsim.models.pricing import cost
from vendsim.models.tokens import count_tokens

TRIES_FOR_A_REPLY = 3
Key = tuple[int, str, int]


class ModelCall(NamedTuple):
    client: Client
    send: Callable[[], tuple[Any, Usage]]
    size: Callable[[], int]
    """Our own count of the tokens sent."""


class CallCache:
    """A resumed run takes its unfinished step again from the start. The calls that the step had made are found here,
    by purpose and order, so no agent, memory or sub-agent needs resume logic of its own."""

    def __init__(self, operator: int, save: Recorder, unused: Iterable[ModelCallRecord] = ()) -> None:
        self._operator = operator
        self._save = save
        self._unused = {(call.step, call.purpose, call.position): call for call in unused}
        self._step = 0
        self._made: Counter[str] = Counter()
        self._overflows: list[ModelCallRecord] = []
        self._pause: Paused | None = None

    def begin(self, step: int) -> None:
        self._step = step
        self._made.clear()
        self._overflows.clear()

    def check_not_paused(self) -> None:
        """A memory may catch every exception from `ctx.ask`, but what it does instead must not become the step."""
        if self._pause:
            raise self._pause

    def pay(self, purpose: str, purchase: ModelCall) -> tuple[Any, Usage]:
        self.check_not_paused()
        key = (self._step, purpose, self._made[purpose] + 1)
        try:
            row = self._unused.pop(key, None) or self._buy(key, purchase)
        except ContextOverflow:
            # It decides what the step does next, so it is stored with the next paid call. With none, a resumed run
            # asks again, of a server that may since have been mended.
            self._overflows.append(self._row(key, purchase.client, Usage(), 0, None))
            self._made[purpose] += 1
            raise
        except Paused as pause:
            self._pause = None if isinstance(pause, StaleReasoning) else pause
            raise
        self._made[purpose] += 1
        if row.reply is None:
            raise ContextOverflow(f"{purchase.client.name} found the prompt too long.")
        usage = Usage(row.prompt_tokens, row.cached_tokens, row.cache_write_tokens, row.completion_tokens)
        return json.loads(row.reply), usage

    def _buy(self, key: Key, purchase: ModelCall) -> ModelCallRecord:
        started = time.monotonic()
        answer, usage = purchase.send()
        row = self._row(key, purchase.client, usage, time.monotonic() - started, json.dumps(answer))
        if usage.prompt is None:
            sent = purchase.size()
            written = count_tokens(str(row.reply)) if isinstance(answer, dict) else 0
            guess = cost(Usage(sent, 0, 0, written), purchase.client.prices)
            row = row._replace(guessed_tokens=sent + written, guessed_usd=guess)
        while self._overflows:
            self._save(self._overflows.pop(0))
        self._save(row)
        return row

    def _row(self, key: Key, client: Client, usage: Usage, seconds: float, reply: str | None) -> ModelCallRecord:
        bill = (cost(usage, client.prices), client.prices.model_dump_json() if client.prices else None)
        return ModelCallRecord(self._operator, *key, client.name, *usage, *bill, seconds, reply)


class CachedModel:
    def __init__(self, meter: CallCache, client: Client, embedder: Client | None = None) -> None:
        self._meter = meter
        self._client = client
        self._embedder = embedder

    def reply(self, prompt: Prompt, purpose: str) -> Reply:
        def send() -> tuple[Any, Usage]:
            message, usage, blank = self._client.complete(prompt)
            return {"text": message.text, **extra_of(message)} | ({"blank": True} if blank else {}), usage

        def size() -> int:
            return prompt.tokens or sum(count_tokens(message.text) for message in prompt.messages)

        for _ in range(TRIES_FOR_A_REPLY):
            answer, usage = self._meter.pay(purpose, ModelCall(self._client, send, size))
            if "blank" not in answer:
                break
        return Reply(message_from("assistant", answer["text"], answer), usage)

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        if not (embedder := self._embedder):
            return list(map(_unit_length, embed_locally(texts)))
        purchase = ModelCall(embedder, lambda: embedder.embed(texts), lambda: sum(map(count_tokens, texts)))
        return list(map(_unit_length, self._meter.pay("embed", purchase)[0]))

    def count_tokens(self, text: str) -> int:
        return count_tokens(text)


def _unit_length(vector: list[float]) -> list[float]:
    length = math.hypot(*vector) or 1.0
    return [value / length for value in vector]
