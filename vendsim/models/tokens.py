"""One tokenizer for all models, so that a 30,000-token window is the same window for each."""

from functools import cache
from typing import Any

from vendsim.models.access import litellm

# The tokenizer is quadratic in the length of an unbroken word, and a looping model can write a very long one.
_PIECE = 4000


def count_tokens(text: str) -> int:
    encode = _encoding().encode_ordinary
    return sum(len(encode(text[start : start + _PIECE])) for start in range(0, len(text), _PIECE))


@cache
def _encoding() -> Any:
    import tiktoken

    # This makes litellm load its bundled copy of the vocabulary into tiktoken, which would otherwise download it.
    # litellm's own counts will not do: it splits a long text in places that may change from one release to the next.
    litellm().token_counter(model="gpt-4o", text="Load the vocabulary.")
    return tiktoken.get_encoding("o200k_base")
