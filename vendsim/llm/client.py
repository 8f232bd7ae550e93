"""One model at one address."""

import re
from collections.abc import Sequence
from typing import Any

from vendsim.core.errors import InputError, Paused
from vendsim.core.model import ContextOverflow, Prompt, Reply, Usage
from vendsim.core.model_settings import ModelSettings, Prices, Transport
from vendsim.llm.history import request_for
from vendsim.llm.library import litellm
from vendsim.llm.pricing import listed_prices
from vendsim.llm.replies import reply_from, usage_from
from vendsim.llm.tokens import count_tokens

_OVERFLOW = re.compile(r"context (length|window|size)|prompt is too long", re.I)


class Client:
    def __init__(self, name: str, settings: ModelSettings, transport: Transport) -> None:
        self.name, self._settings = name, settings
        self.prices: Prices | None = settings.prices or listed_prices(name)
        self._route = {"model": name, "timeout": transport.timeout, "max_retries": 0, **_access(name, transport)}

    def complete(self, prompt: Prompt) -> Reply:
        request = request_for(prompt, self._settings) | self._settings.params
        return reply_from(self._call(litellm().completion, request))

    def embed(self, texts: Sequence[str]) -> tuple[list[list[float]], Usage]:
        response = self._call(litellm().embedding, {"input": list(texts)})
        return [row["embedding"] for row in response.data], usage_from(response)

    def count_tokens(self, text: str) -> int:
        return count_tokens(text)

    def _call(self, function: Any, request: dict[str, Any]) -> Any:
        try:
            return function(**request, **self._route)
        except Exception as error:
            if _OVERFLOW.search(str(error)):
                raise ContextOverflow(str(error)) from error
            raise Paused(f"{self.name}: {error}") from error


def _access(model: str, transport: Transport) -> dict[str, str]:
    """Raises before any work if the model cannot be called."""
    try:
        litellm().get_llm_provider(model, api_base=transport.api_base)
    except Exception:
        hint = "Start it with the provider, as in anthropic/claude-sonnet-4-5, or with openai/ for a local server."
        raise InputError(f"model: litellm knows no provider for {model!r}. {hint}") from None
    missing = litellm().validate_environment(model, api_base=transport.api_base)["missing_keys"]
    if transport.api_base:
        # A local server wants no key, but litellm will not call without one.
        return {"api_base": transport.api_base} | ({"api_key": "none"} if missing else {})
    if missing:
        raise InputError(f"model: {model} needs {' or '.join(missing)} in the environment, and it is not set.")
    return {}
