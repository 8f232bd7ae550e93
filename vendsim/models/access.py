"""litellm, loaded late and kept from fetching anything, and what it knows of a model without calling it."""

import os
import threading
import warnings
from functools import cache
from typing import Any

from vendsim.core.errors import InputError
from vendsim.core.model_settings import ModelSettings
from vendsim.core.text import shorten

# These take tokens, profiles, roles or a project in `params`, which only litellm and their own libraries can judge.
_CLOUDS = ("azure", "bedrock", "sagemaker", "vertex_ai", "watsonx", "databricks", "oci")
_importing = threading.Lock()


def litellm() -> Any:
    with _importing:
        return _load()


@cache
def _load() -> Any:
    # Left alone it downloads prices, header lists and tokenizers, which could then change from run to run.
    os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"
    os.environ["LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS"] = "True"
    os.environ["LITELLM_MODE"] = "PRODUCTION"
    # Its types and odd replies set off pydantic's warnings, about which a user can do nothing.
    warnings.filterwarnings("ignore", r"Pydantic serializer warnings|Items? '.* on TypedDict class", UserWarning)
    import litellm

    litellm.disable_hf_tokenizer_download = True
    litellm.suppress_debug_info = True
    litellm.input_callback.append(_relay_of_answers())
    return litellm


def _relay_of_answers() -> Any:
    """On the Responses API, litellm forgets a request's `logger_fn`, which is how we see the answer as it came."""
    from litellm.integrations.custom_logger import CustomLogger

    class Relay(CustomLogger):  # type: ignore[misc]
        def log_post_api_call(self, kwargs: Any, response_obj: Any, start_time: Any, end_time: Any) -> None:
            if logger_fn := kwargs["litellm_params"].get("logger_fn"):
                logger_fn(kwargs)

    return Relay()


def provider_of(model: str, api_base: str | None) -> str:
    if model.startswith("ollama"):
        # Of a model that is not in its table, litellm asks Ollama's default address, whatever the api_base.
        entry = {"litellm_provider": model.partition("/")[0], "mode": "chat", "supports_function_calling": True}
        litellm().model_cost.setdefault(model, entry)
    try:
        return str(litellm().get_llm_provider(model, api_base=api_base)[1])
    except Exception:
        hint = "Start it with the provider, as in anthropic/claude-sonnet-4-5, or with openai/ for a local server."
        raise InputError(f"model: litellm knows no provider for {model!r}. {hint}") from None


def listed_name(model: str) -> str | None:
    """Its key in litellm's table of prices and abilities."""
    name = model.replace("responses/", "")
    return next((key for key in (name, name.partition("/")[2]) if key in litellm().model_cost), None)


def access(model: str, api_base: str | None) -> dict[str, str]:
    """The arguments that take a call to its server."""
    provider = provider_of(model, api_base)
    _tidy_keys()
    key = f"{provider.upper()}_API_KEY"
    value = os.environ.get(key, "")
    if not (value.isascii() and value.isprintable()):  # No header can carry it, which would look like an outage.
        raise InputError(f"{key} holds a character that no key has, such as a curly quote or a hidden one. Retype it.")
    address = {"api_base": api_base} if api_base else {}
    if provider.startswith(_CLOUDS):
        return address
    missing = litellm().validate_environment(model, api_base=api_base)["missing_keys"]
    if api_base:
        # A local server wants no key, but litellm will not call without one.
        return address | ({"api_key": "none"} if missing and not value else {})
    if missing:
        raise InputError(
            f"model: {model} needs {' or '.join(missing)} in the environment or in .env, and it is not set."
        )
    return {}


def _tidy_keys() -> None:
    """litellm takes a blank key for a key, and sends the line break that a file or a paste left on one."""
    for name, value in list(os.environ.items()):
        if name.endswith("_API_KEY") and not value.strip():
            os.environ.pop(name, None)
        elif value != value.strip() and name.endswith(("_API_KEY", "_TOKEN", "_TOKEN_BEDROCK", "_ACCESS_KEY")):
            os.environ[name] = value.strip()


def check_settings(settings: ModelSettings, api_base: str | None) -> None:
    model = str(settings.model)
    if model.startswith("ollama/") and getattr(settings, "tool_mode", None) == "native":
        raise InputError(f"model: {model} cannot call tools. Use ollama_chat/{model.partition('/')[2]}.")
    access(model, api_base)
    name, provider, *_ = litellm().get_llm_provider(model, api_base=api_base)
    try:
        litellm().get_optional_params(**settings.params | {"model": name, "custom_llm_provider": provider})
    except Exception as error:  # It does no more than read the params, so whatever it raises is about them.
        cause = str(error).removeprefix("litellm.UnsupportedParamsError: ").partition("To drop")[0].strip()
        raise InputError(f"params: {model} cannot take these. {shorten(cause, 300)}") from None
