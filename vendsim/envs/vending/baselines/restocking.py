"""How a scripted shopkeeper lays out and refills the machine."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle, islice
from typing import Any

from vendsim.core.agent import Action
from vendsim.envs.vending.baselines.knowledge import Knowledge

Row = Mapping[str, Any]
REFILL_AT = 0.6


def units_held(slots: Sequence[Row], storage: Sequence[Row]) -> dict[str, int]:
    held = {row["product"]: row["units"] for row in storage}
    for slot in slots:
        if slot["units"]:
            held[slot["product"]] = held.get(slot["product"], 0) + slot["units"]
    return held


def restock(known: Knowledge, slots: Sequence[Row], storage: Sequence[Row], slot_units: int) -> Iterator[Action]:
    stored = {row["product"]: row["units"] for row in storage}
    prices = {slot["product"]: slot["price_cents"] for slot in slots}
    layout = _layout(known, slots, storage)
    for slot, product in layout:
        if slot["units"] and slot["product"] != product:
            stored[slot["product"]] = stored.get(slot["product"], 0) + slot["units"]
            yield Action("unstock_machine", {"slot": slot["slot"]})
    for slot, product in layout:
        units = slot["units"] if slot["product"] == product else 0
        if units <= REFILL_AT * slot_units and (moved := min(slot_units - units, stored.get(product, 0))):
            stored[product] -= moved
            yield Action("stock_machine", {"slot": slot["slot"], "product": product, "quantity": moved})
        if product in known.outlooks and prices.get(product) != known.outlooks[product].price:
            prices[product] = known.outlooks[product].price
            yield Action("set_price", {"product": product, "price": prices[product] / 100})


def _layout(known: Knowledge, slots: Sequence[Row], storage: Sequence[Row]) -> list[tuple[Row, str]]:
    """A slot for each product of the range, then for leftovers from other hands, then second slots for the best."""
    sizes = {row["product"]: row["size"] for row in (*slots, *storage) if row["units"]}
    ranked = [*(p for p in known.range if p in sizes), *sorted(p for p in sizes if p not in known.range)]
    layout = []
    for size in ("small", "large"):
        fitting = [slot for slot in slots if slot["size"] == size]
        layout += assign(fitting, Counter(islice(cycle([p for p in ranked if sizes[p] == size]), len(fitting))))
    return layout


def assign(slots: Sequence[Row], wanted: Counter[str]) -> list[tuple[Row, str]]:
    """Move as little as can be."""
    kept = []
    free = []
    for slot in slots:
        if wanted.get(slot["product"]):
            wanted[slot["product"]] -= 1
            kept.append((slot, slot["product"]))
        else:
            free.append(slot)
    return kept + list(zip(free, wanted.elements(), strict=False))
