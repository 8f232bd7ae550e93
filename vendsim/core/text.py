"""Text that is safe to send to a provider and to keep in a database."""

import re
from collections.abc import Iterable

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def clean(text: str) -> str:
    """Replace NUL, which cuts SQL strings short, and half an emoji, which cannot be encoded."""
    if text.isascii() and "\x00" not in text:
        return text
    return _UNSTORABLE.sub("\ufffd", text)


def shorten(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 3] + "..."


def after_thinking(reply: str) -> str:
    """Some servers leave a model's reasoning in its text."""
    return reply.rpartition("</think>")[2]


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def some_ids(ids: Iterable[int]) -> str:
    """As many as fit in a message."""
    return shorten(", ".join(map(str, ids)), 60)
