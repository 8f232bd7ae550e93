"""Every paid call goes through here: it is stored the moment that it returns, and served from the store ever after."""

import contextlib
import json
import math
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from vendsim.core.model import ContextOverflow, Prompt, Reply, Usage, extra_of, message_from
from vendsim.core.records import ModelCallRecord, Recorder
from vendsim.llm.client import Client
from vendsim.llm.local_embeddings import embed_locally
from vendsim.llm.pricing import cost


class Meter:
    """A resumed run takes its unfinished step again from the start. The calls that the step had made are found here,
    by purpose and order, so no agent, memory or sub-agent needs resume logic of its own."""

    def __init__(self, operator: int, save: Recorder, unused: Iterable[ModelCallRecord] = ()) -> None:
        self._operator, self._save = operator, save
        self._unused = {(call.step, call.purpose, call.position): call for call in unused}
        self._step = 0
        self._made: Counter[str] = Counter()

    def begin(self, step: int) -> None:
        self._step = step
        self._made.clear()

    def pay(self, client: Client, purpose: str, call: Callable[[], tuple[Any, Usage]]) -> tuple[Any, Usage]:
        self._made[purpose] += 1
        key = (self._step, purpose, self._made[purpose])
        row = self._unused.pop(key, None) or self._call(client, key, call)
        if row.reply is None:
            raise ContextOverflow(f"{client.name} found the prompt too long.")
        return json.loads(row.reply), Usage(
            row.prompt_tokens, row.cached_tokens, row.cache_write_tokens, row.completion_tokens
        )

    def _call(
        self, client: Client, key: tuple[int, str, int], call: Callable[[], tuple[Any, Usage]]
    ) -> ModelCallRecord:
        started, reply, usage = time.monotonic(), None, Usage()
        # An overflow is stored too, since it decides what the step does next.
        with contextlib.suppress(ContextOverflow):
            answer, usage = call()
            reply = json.dumps(answer)
        bill = (cost(usage, client.prices), client.prices.model_dump_json() if client.prices else None)
        row = ModelCallRecord(self._operator, *key, client.name, *usage, *bill, time.monotonic() - started, reply)
        self._save(row)
        return row


class MeteredModel:
    def __init__(self, meter: Meter, client: Client, embedder: Client | None = None) -> None:
        self._meter, self._client, self._embedder = meter, client, embedder

    def reply(self, prompt: Prompt, purpose: str) -> Reply:
        def call() -> tuple[Any, Usage]:
            message, usage = self._client.complete(prompt)
            return {"text": message.text, **extra_of(message)}, usage

        answer, usage = self._meter.pay(self._client, purpose, call)
        return Reply(message_from("assistant", answer["text"], answer), usage)

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        embedder = self._embedder
        vectors = (
            self._meter.pay(embedder, "embed", lambda: embedder.embed(texts))[0] if embedder else embed_locally(texts)
        )
        return [_unit_length(vector) for vector in vectors]

    def count_tokens(self, text: str) -> int:
        return self._client.count_tokens(text)


def _unit_length(vector: list[float]) -> list[float]:
    length = math.hypot(*vector) or 1.0
    return [value / length for value in vector]
