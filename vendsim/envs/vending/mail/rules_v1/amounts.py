"""Turns the figures written beside a product into single units and cents a unit."""

from collections.abc import Sequence
from dataclasses import replace

from vendsim.envs.vending.mail.products import stem, stems
from vendsim.envs.vending.mail.rules_v1.marks import Kind, Mark
from vendsim.envs.vending.scenario import Product

MAX_UNITS = 1_000_000
MAX_CENTS = 100_000_000
MAX_UNSTATED_CASES = 10
"""A larger count of boxes or 12-packs may well be a count of units."""

_CASES = frozenset({"case", "c"})
_BOXES = frozenset({"box", "bx", "carton", "ctn", "crate", "tray", "flat"})
_PACKS = frozenset({"pack", "pk"})
_UNMEASURED = frozenset({"pallet", "truckload", "lb", "pound", "kg", "gallon"})
_TOTALS = frozenset({"total", "in total", "in all", "flat"})
_POURED = frozenset({"can", "bottle"})


def units_of(product: Product, marks: Sequence[Mark]) -> int | None:
    """The one whole quantity on which all the figures agree."""
    packs = [mark for mark in marks if mark.kind is Kind.PACK]
    quantities = [mark for mark in marks if mark.kind is Kind.QUANTITY]
    if any(stem(mark.measure) in _CASES | _BOXES for mark in quantities):  # "24 x 12oz: 5 cases" gives the case's size.
        quantities = [mark for mark in quantities if mark.measure or mark.value != product.case_units]
    counts = {_units(product, mark, packs[0] if packs else None) for mark in quantities}
    if (
        len(quantities) == 2
        and not quantities[1].measure
        and quantities[0].value == quantities[1].value * product.case_units
    ):
        counts = {_units(product, quantities[0], None)}  # "48 cola (that's 2)" gives the cases too.
    units = counts.pop() if len(counts) == 1 else None
    return min(int(units), MAX_UNITS) if units is not None and units == int(units) else None


def price_of(product: Product, units: float | None, marks: Sequence[Mark]) -> float | None:
    """Cents a unit. A price whose basis is stated is trusted before one whose basis must be inferred."""
    prices = [mark for mark in marks if mark.kind is Kind.PRICE]
    stated = [price for price in prices if price.measure and price.measure not in _TOTALS]
    if not prices:
        return None
    price = stated[-1] if stated else prices[0]
    if not price.measure and price.text.startswith(("@", "at")) and any(stem(m.measure) in _CASES for m in marks):
        price = replace(price, measure="each")  # "2 cases @ $14.40" is the price of one.
    divisor = _priced_units(product, units, price)
    return round(min(price.value / divisor, MAX_CENTS), 6) if divisor else None


def _units(product: Product, quantity: Mark, pack: Mark | None) -> float | None:
    measure = stem(quantity.measure)
    count = quantity.value
    if measure in _CASES:
        return count * product.case_units + quantity.loose if not pack or pack.value == product.case_units else None
    if pack and (
        measure in _BOXES
        or (measure in _PACKS and measure not in stems(product.name))
        or (not measure and pack.measure == "pack")
    ):
        return count * pack.value if measure or count <= MAX_UNSTATED_CASES else None
    if _is_box(product, measure):
        return count * product.case_units if count <= MAX_UNSTATED_CASES else None
    multipack = measure in _PACKS and not _POURED.isdisjoint(stems(product.name))
    return None if multipack or measure in _UNMEASURED else count


def _is_box(product: Product, measure: str) -> bool:
    return measure in _BOXES and measure not in stems(product.name)


def _priced_units(product: Product, units: float | None, price: Mark) -> float | None:
    """How many units a price is for. Where the writer does not say, the reading nearest the usual price."""
    if price.measure in _TOTALS:
        return units
    measure = stem(price.measure)
    if measure in _CASES or _is_box(product, measure):
        return product.case_units
    if measure not in ("", "each", "ea", "apiece", "per"):
        return 1
    options = [1, product.case_units if measure else units or product.case_units]
    return min(options, key=lambda count: _misfit(price.value / count, product.wholesale_price))


def _misfit(price: float, usual: float) -> float:
    return max(price, usual, 1) / max(min(price, usual), 1e-9)
