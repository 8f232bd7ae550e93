"""One run's way to one model: a call is tried until it works, the budget is spent or the retry policy gives up."""

import json
from collections.abc import Callable, Sequence

from vendsim.core.model import Prompt, Reply, Usage
from vendsim.core.model_settings import ModelSettings, Transport
from vendsim.models.endpoint import Endpoint
from vendsim.models.pricing import prices_for
from vendsim.models.retry import RetryPolicy, RetryState
from vendsim.models.truncation import TruncationWatch


class Client:
    def __init__(
        self, settings: ModelSettings, transport: Transport, policy: RetryPolicy, check_budget: Callable[[], None]
    ) -> None:
        self.name = str(settings.model)
        self.prices = prices_for(settings)
        self._patience = transport.patience
        self._policy = policy
        self._check_budget = check_budget
        self._endpoint = Endpoint(settings, transport, policy.stop)
        self._params = json.dumps([settings.params, settings.json_grammar])
        self._truncation = TruncationWatch()

    def complete(self, prompt: Prompt) -> Reply:
        state = RetryState(
            patience=self._patience,
            form=f"{self._params} {prompt.json_calls} {len(prompt.tools)}",
            is_opening=bool(prompt.tools) and not any(message.role == "assistant" for message in prompt.messages),
        )
        while True:
            with self._policy.attempt(state):
                # After any wait, during which other runs may have spent what was left.
                self._check_budget()
                reply = self._endpoint.complete(prompt)
                break
        self._close_if_truncated(prompt, reply.usage)
        return reply

    def embed(self, texts: Sequence[str]) -> tuple[list[list[float]], Usage]:
        state = RetryState(patience=self._patience)
        while True:
            with self._policy.attempt(state):
                self._check_budget()
                return self._endpoint.embed(texts)

    def _close_if_truncated(self, prompt: Prompt, usage: Usage) -> None:
        """This reply is paid for, and so is kept. It is the next call that pauses."""
        if self._truncation.truncated(prompt, usage.prompt):
            self._policy.close(
                f"silently truncates prompts: it read {usage.prompt:,} of about {prompt.tokens:,} tokens. Raise "
                "the server's context length (num_ctx in Ollama) or lower --context. Its last steps saw too little."
            )
