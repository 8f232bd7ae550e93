"""Text that is safe to store, the parts of a model's reply, and numbers as people write them. Money is whole cents."""

import json
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any, NamedTuple

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def clean(text: str) -> str:
    """Replace NUL, which cuts SQL strings short, and half an emoji, which cannot be encoded."""
    if text.isascii() and "\x00" not in text:
        return text
    return _UNSTORABLE.sub("\ufffd", text)


def shorten(text: str, max_length: int) -> str:
    return text if len(text) <= max_length else text[: max_length - 3] + "..."


def after_thinking(reply: str, *, drop_unfinished: bool = False) -> str:
    """Some servers leave a model's reasoning in its text. It is unfinished if the reply stops before </think>."""
    answer = reply.rpartition("</think>")[2]
    return answer.partition("<think>")[0] if drop_unfinished else answer


class FoundJson(NamedTuple):
    start: int
    end: int
    value: Any
    """None if the JSON is broken, and then `end` is the end of the text."""


def json_in(text: str, opening: str) -> Iterator[FoundJson]:
    """The JSON object or array at each match of the regular expression `opening`, nested ones included."""
    decoder = json.JSONDecoder(strict=False)  # Models put real line breaks in strings.
    for match in re.finditer(opening, text):
        try:
            value, end = decoder.raw_decode(text, match.start())
        except (ValueError, RecursionError):
            yield FoundJson(start=match.start(), end=len(text), value=None)
        else:
            yield FoundJson(start=match.start(), end=end, value=value)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def some_ids(ids: Iterable[int]) -> str:
    """As many as fit in a message."""
    return shorten(", ".join(map(str, ids)), 60)


Cents = int

_WRITTEN_NUMBER = re.compile(r"[-+]?((\d{1,3}([, _\u00a0\u202f]\d{3})+|\d+)(\.\d*)?|\.\d+)([eE][-+]?\d{1,3})?", re.A)


def dollars(cents: Cents) -> str:
    return f"{'-' if cents < 0 else ''}${abs(cents) / 100:,.2f}"


def parse_number(written: object) -> Decimal:
    """A finite number as people write one: 2, "2.00", "$2.00" or "10,000"."""
    if isinstance(written, bool) or not isinstance(written, int | float | str):
        raise ValueError("must be a number")
    if isinstance(written, int) and abs(written) > 10**30:
        raise ValueError("is far too large")
    text = re.sub(r"^(-?)(?:US)?\$\s*|\s*(?:USD|\$)$", r"\1", str(written).strip()[:60])
    # "0,550" can only be a decimal comma, and reading it as 550 would be silently wrong.
    if not _WRITTEN_NUMBER.fullmatch(text) or re.match(r"[-+]?0,", text):
        raise ValueError("must be a finite number, such as 1500 or 2.50 (with a point for decimals)")
    number = Decimal(re.sub(r"[, _\u00a0\u202f]", "", text))
    if abs(number) > 10**18:
        raise ValueError("is far too large")
    return number


def parse_whole(written: object) -> int:
    if type(written) is int and abs(written) <= 10**18:
        return written
    number = parse_number(written)
    if number != number.to_integral_value():
        raise ValueError("must be a whole number")
    return int(number)


def parse_cents(written: object) -> Cents:
    cents = parse_number(written) * 100
    # The tolerance lets a float's rounding error through: 1.1 * 3 is $3.30.
    if abs(cents - round(cents)) > Decimal("1e-6"):
        raise ValueError("must be in dollars and whole cents, such as 1.75")
    return round(cents)
