"""The values of one setting, each written on one short line. Two that differ never get the same text."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from rapidfuzz.distance import Prefix

from vendsim.core.settings import fingerprint
from vendsim.core.text import shorten

LONGEST_VALUE = 56


def short_texts(values: Iterable[Any]) -> dict[Any, str]:
    texts = {value: _written(value) for value in values}
    long = [text for text in texts.values() if len(text) > LONGEST_VALUE]
    short = {value: _telling_part(text, long) for value, text in texts.items()}
    uses = Counter(short.values())
    return {value: f"{text} [{fingerprint(value)[:4]}]" if uses[text] > 1 else text for value, text in short.items()}


def _telling_part(text: str, long: Sequence[str]) -> str:
    """Long texts, such as two prompts, are shown from the word at which they part."""
    if len(text) <= LONGEST_VALUE:
        return text
    shared = max((Prefix.similarity(text, other) for other in long if other != text), default=0)
    if shared < LONGEST_VALUE // 2:
        return shorten(text, LONGEST_VALUE)
    start = max(text.rfind(" ", 0, shared) + 1, shared - LONGEST_VALUE // 3)
    return shorten(f"...{text[start:]}", LONGEST_VALUE)


def _written(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int):
        return f"{value:,}"
    return " ".join(str(value).split()) or '""'
