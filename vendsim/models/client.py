"""One run's way to one model: a call is tried until it works, the budget is spent or the retry policy gives up."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from vendsim.core.model import Prompt, Reply, Usage
from vendsim.core.model_settings import ModelSettings, Transport
from vendsim.models import dialects
from vendsim.models.endpoint import Endpoint
from vendsim.models.errors import Failure, Kind
from vendsim.models.pricing import prices_for
from vendsim.models.retry import RetryPolicy, RetryState
from vendsim.models.truncation import TruncationWatch

FAILURES_BEFORE_ANOTHER_HOST = 3
_TUNING = (
    *dialects.REPLY_LIMITS,
    "temperature",
    "top_p",
    "frequency_penalty",
    "presence_penalty",
    "seed",
    "reasoning_effort",
)


class Client:
    def __init__(
        self,
        settings: ModelSettings,
        transport: Transport,
        policy: RetryPolicy,
        check_budget: Callable[[], None],
        note_outage: Callable[[str], None],
    ) -> None:
        self.name = str(settings.model)
        self.prices = prices_for(settings)
        self._patience = transport.patience
        self._policy = policy
        self._check_budget = check_budget
        self._note_outage = note_outage
        self._endpoint = Endpoint(settings, transport, policy.stop)
        self._params = json.dumps([settings.params, settings.json_grammar])
        self._truncation = TruncationWatch()

    def replies(self, prompt: Prompt) -> Iterator[Reply]:
        """Any that broke off at the provider, since they may be billed, and then the one that came through."""
        state = RetryState(
            patience=self._patience,
            note_outage=self._note_outage,
            form=f"{self._params} {prompt.json_calls} {len(prompt.tools)} {prompt.params}",
            is_opening=bool(prompt.tools) and not any(message.role == "assistant" for message in prompt.messages),
            tokens=prompt.tokens or 0,
        )
        while True:
            with self._policy.attempt(state):
                # After any wait, during which other runs may have spent what was left.
                self._check_budget()
                reply = self._with_params_that_work(prompt, state)
                if reply.finish_reason != "error":
                    break
                yield reply
                raise Failure(Kind.DOWN, "The reply broke off with an error.")
        yield self._checked_for_truncation(prompt, reply)

    def complete(self, prompt: Prompt) -> Reply:
        """For a call that is stored with no run."""
        return list(self.replies(prompt))[-1]

    def embed(self, texts: Sequence[str]) -> tuple[list[list[float]], Usage]:
        state = RetryState(patience=self._patience, note_outage=self._note_outage)
        while True:
            with self._policy.attempt(state):
                self._check_budget()
                return self._endpoint.embed(texts)

    def _with_params_that_work(self, prompt: Prompt, state: RetryState) -> Reply:
        """A library tunes its calls for the model that it expects, and the run's own may refuse that."""
        tuning = [name for name in prompt.params if name in _TUNING]
        try:
            return self._on_some_host(prompt, state)
        except Failure as failure:
            names_one = failure.kind in (Kind.BAD_PARAM, Kind.REFUSED) and any(name in failure.said for name in _TUNING)
            if not tuning or not (names_one or failure.kind is Kind.BIG_REPLY):
                raise
        kept = {name: value for name, value in prompt.params.items() if name not in tuning}
        reply = self._on_some_host(replace(prompt, params=kept), state)
        left_out = f"The provider refused a caller's parameters, so these were left out: {', '.join(tuning)}."
        return reply._replace(anomaly=reply.anomaly or left_out)

    def _on_some_host(self, prompt: Prompt, state: RetryState) -> Reply:
        try:
            return self._endpoint.complete(prompt)
        except Failure as failure:
            is_gone = failure.kind is Kind.BAD_MODEL or (
                failure.kind is Kind.DOWN and state.backoff.failures >= FAILURES_BEFORE_ANOTHER_HOST
            )
            if not (is_gone and dialects.can_change_host(prompt)):
                raise
        reply = self._endpoint.complete(replace(prompt, any_host=True))
        old = dialects.host_of(prompt)
        new = reply.message.opaque.get("host")
        return reply if new == old else reply._replace(anomaly=f"The model moved from the host {old} to {new}.")

    def _checked_for_truncation(self, prompt: Prompt, reply: Reply) -> Reply:
        """This reply is paid for, and so is kept. It is the next call that pauses."""
        if not self._truncation.truncated(prompt, reply.usage.prompt):
            return reply
        self._policy.close(
            f"silently truncates prompts: it read {reply.usage.prompt:,} of about {prompt.tokens:,} tokens. Raise "
            "the server's context length (num_ctx in Ollama) or lower --context. Its last steps saw too little."
        )
        return reply._replace(anomaly="The server read only part of a prompt.")
