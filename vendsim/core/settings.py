"""The building blocks of every file that users write, and the limits on what they hold."""

import hashlib
import json
from collections.abc import Callable
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, PlainSerializer

from vendsim.core.text import Cents, clean, dollars, parse_cents, parse_number, parse_whole

MAX_DAYS = 36_500
MAX_CASH: Cents = 1_000_000_000_00
HIGHEST_PRICE: Cents = 10_000_00


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, defer_build=True)


def _between(least: Cents, most: Cents) -> Callable[[Cents], Cents]:
    def check(cents: Cents) -> Cents:
        if not least <= cents <= most:
            raise ValueError(f"must be from {dollars(least)} to {dollars(most)}")
        return cents

    return check


def _real(written: object) -> float:
    if isinstance(written, str) and written.strip().endswith("%"):
        return float(parse_number(written.strip()[:-1]) / 100)
    return float(parse_number(written))


_Dollars = Annotated[Cents, BeforeValidator(parse_cents), PlainSerializer(lambda cents: cents / 100)]
Money = Annotated[_Dollars, AfterValidator(_between(0, MAX_CASH))]
Price = Annotated[_Dollars, AfterValidator(_between(1, HIGHEST_PRICE))]
Whole = Annotated[int, BeforeValidator(parse_whole)]
Real = Annotated[float, BeforeValidator(_real)]
Name = Annotated[str, Field(min_length=1, max_length=200), AfterValidator(lambda text: clean(text).strip())]
Prose = Annotated[str, Field(max_length=50_000), AfterValidator(clean)]


def fingerprint(value: Any) -> str:
    """A hash of JSON data that is the same on every machine."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
