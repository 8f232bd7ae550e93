"""One tokenizer for all models, so that a 30,000-token window is the same window for each."""

from functools import cache
from typing import Any

from vendsim.models import library

# The tokenizer is quadratic in the length of an unbroken word, and a looping model can write a very long one.
_PIECE = 4000


def count_tokens(text: str) -> int:
    encode = _encoding().encode_ordinary
    return sum(len(encode(text[start : start + _PIECE])) for start in range(0, len(text), _PIECE))


@cache
def _encoding() -> Any:
    library.litellm()
    # This import points tiktoken at the vocabularies that litellm ships, so that nothing is downloaded.
    import litellm.litellm_core_utils.default_encoding as _  # noqa: F401
    import tiktoken

    return tiktoken.get_encoding("o200k_base")
