"""Money is whole cents inside, and dollars wherever a person or a model sees it."""

import re
from decimal import Decimal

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
