"""litellm, loaded late and kept from fetching anything itself."""

import os
import threading
import warnings
from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any

_importing = threading.Lock()


def litellm() -> Any:
    with _importing:
        return _load()


async def unlogged(function: Callable[..., Awaitable[Any]], **request: Any) -> Any:
    """Call litellm without its own log of the call, which nothing here reads and which takes a third of its time."""
    from litellm._internal_context import internal_sub_call

    with internal_sub_call():
        return await function(**request)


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
    return litellm
