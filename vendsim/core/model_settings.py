"""How a model is called. `ModelSettings` can change a result; `Transport` cannot."""

from typing import Any, Literal
from urllib.parse import urlsplit

from pydantic import Field, JsonValue, field_validator

from vendsim.core.secrets import SECRET_NAME
from vendsim.core.settings import Name, Real, Settings
from vendsim.core.text import parse_number, parse_whole

LOCAL_EMBEDDINGS = "local"
_OUR_PARAMS = (
    "model",
    "messages",
    "tools",
    "stream",
    "n",
    "api_base",
    "base_url",
    "timeout",
    "max_retries",
    "num_retries",
    "fallbacks",
    "logger_fn",
)
_WHOLE_PARAMS = ("max_tokens", "max_completion_tokens", "seed", "top_k")
_REAL_PARAMS = ("temperature", "top_p", "frequency_penalty", "presence_penalty")


class Prices(Settings):
    """Dollars a million tokens."""

    input: Real = Field(ge=0, le=1e6, description="For input that was not cached.")
    output: Real = Field(ge=0, le=1e6, description="For output, reasoning included.")
    cached: Real | None = Field(
        None, ge=0, le=1e6, description="For input read from the cache. By default, as `input`."
    )
    cache_write: Real | None = Field(
        None, ge=0, le=1e6, description="For input written to the cache. By default, as `input`."
    )


class ModelSettings(Settings):
    model: Name | None = Field(None, description="A litellm name, such as openai/gpt-5-mini.")
    params: dict[str, JsonValue] = Field({}, description="Parameters for litellm, such as `reasoning_effort`.")
    prices: Prices | None = Field(None, description="Dollars a million tokens, in place of litellm's prices.")
    json_grammar: Literal["none", "json_schema", "llama_cpp"] = Field(
        "none", description="With tool_mode json: how the server is asked to hold replies to the tools' schemas."
    )
    embedding_model: Name = Field(
        LOCAL_EMBEDDINGS, description="A litellm embedding model, or `local` for all-MiniLM-L6-v2 on the CPU."
    )

    @field_validator("params")
    @classmethod
    def _safe_to_store(cls, params: dict[str, Any]) -> dict[str, Any]:
        if secret := _secret_in(params):
            raise ValueError(f"holds {secret}, but settings are stored with each run. Put keys in the environment")
        if ours := [name for name in params if name in _OUR_PARAMS]:
            raise ValueError(f"may not hold {ours[0]}, which vendsim sets itself")
        return {name: _as_meant(name, value) for name, value in params.items()}


class Transport(Settings):
    api_base: str | None = Field(None, max_length=2000, description="The address of your own model server.")
    timeout: Real = Field(600, gt=0, le=86_400, description="The deadline of one model call, in seconds.")
    patience: Real = Field(900, ge=0, le=604_800, description="Seconds of failed calls to wait out before pausing.")

    @field_validator("api_base")
    @classmethod
    def _plain_address(cls, address: str | None) -> str | None:
        url = urlsplit(address or "")
        if address is not None and (url.scheme not in ("http", "https") or not url.hostname or url.port == 0):
            raise ValueError("must be an address such as http://127.0.0.1:8000/v1")
        if url.username or url.password or url.query:
            raise ValueError("may hold no login or query, since it is stored. Put keys in the environment")
        return address

    def beside(self, model: str, other: str) -> "Transport":
        """For another model, which is at this one's address only if their names start with the same provider."""
        shares_address = other.split("/")[0] == model.split("/")[0]
        return self if shares_address else self.model_copy(update={"api_base": None})


def _secret_in(value: object) -> str | None:
    if not isinstance(value, dict):
        return None
    found = (
        name if SECRET_NAME.search(name) and isinstance(item, str) else _secret_in(item) for name, item in value.items()
    )
    return next(filter(None, found), None)


def _as_meant(name: str, value: object) -> object:
    """A number written as 2,000 or in quotes would reach the provider as text."""
    if not isinstance(value, str) or name not in (*_WHOLE_PARAMS, *_REAL_PARAMS):
        return value
    try:
        return parse_whole(value) if name in _WHOLE_PARAMS else float(parse_number(value))
    except ValueError as problem:
        raise ValueError(f"has {name}, which {problem}") from None
