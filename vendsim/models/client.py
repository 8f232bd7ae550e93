"""One run's way to one model."""

import json
from collections.abc import Sequence
from typing import Any

from vendsim.core.model import Prompt, Reply, Usage
from vendsim.core.model_settings import ModelSettings, Transport
from vendsim.models.access import access
from vendsim.models.errors import Failure, Kind
from vendsim.models.flight import Flight
from vendsim.models.history import request_for
from vendsim.models.library import litellm
from vendsim.models.pricing import prices_for
from vendsim.models.replies import reply_from, usage_from
from vendsim.models.retry import CallOptions, RetryPolicy
from vendsim.models.salvage import salvage
from vendsim.models.truncation import TruncationWatch


class Client:
    def __init__(self, settings: ModelSettings, transport: Transport, line: RetryPolicy) -> None:
        self.name = line.name
        self.prices = prices_for(settings)
        self._settings = settings
        self._transport = transport
        self._line = line
        self._route = {"model": self.name, "timeout": transport.timeout, "max_retries": 0}
        self._route |= access(self.name, transport.api_base)
        self._form = json.dumps([settings.params, settings.json_grammar])
        self._watch = TruncationWatch()

    def complete(self, prompt: Prompt) -> Reply:
        opening = bool(prompt.tools) and not any(message.role == "assistant" for message in prompt.messages)
        errand = CallOptions(self._transport.patience, f"{self._form} {prompt.json_calls} {len(prompt.tools)}", opening)
        reply = self._line.call(lambda: self._complete(request_for(prompt, self._settings)), errand)
        if self._watch.truncated(prompt, reply.usage.prompt):
            self._line.close(
                f"silently truncates prompts: it read {reply.usage.prompt:,} of about {prompt.tokens:,} tokens. Raise "
                "the server's context length (num_ctx in Ollama) or lower --context. Its last steps saw too little."
            )
        return reply

    def embed(self, texts: Sequence[str]) -> tuple[list[list[float]], Usage]:
        request = {"input": list(texts)} | self._route
        errand = CallOptions(self._transport.patience)
        response = self._line.call(lambda: self._flight().send(litellm().aembedding, request), errand)
        return [row["embedding"] for row in response.data], usage_from(response)

    def _complete(self, request: dict[str, Any]) -> Reply:
        flight = self._flight()
        try:
            response = flight.send(litellm().acompletion, request | self._route)
        except Failure as failure:
            if reply := salvage(flight.body):
                return reply
            if flight.body and failure.kind is Kind.REFUSED and '"error"' not in flight.body:
                raise Failure(Kind.DOWN, f"Its answer is no reply: {flight.body}") from None
            raise
        return reply_from(response)

    def _flight(self) -> Flight:
        return Flight(self._transport.timeout, self._line.stop)
