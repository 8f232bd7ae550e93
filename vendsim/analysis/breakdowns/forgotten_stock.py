"""Leaves a product sold out or unpriced for days while it has some in storage."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from vendsim.analysis.breakdowns.history import REFILL, History, arguments_of
from vendsim.analysis.breakdowns.rule import WEEK, Breakdown, Fact, Rule, merged, streaks, usual_gap
from vendsim.envs.vending.scenario import SLOT_SIZES
from vendsim.store.records.vending import ProductRecord

MIN_DAYS = 5


class ForgottenStock(Rule):
    kind = "forgotten_stock"

    def find(self, run: History) -> list[Breakdown]:
        by_product = defaultdict(list)
        for row in off_sale(run):
            by_product[row.product].append(row)
        long = (streak for rows in by_product.values() for streak in streaks(rows) if len(streak) >= MIN_DAYS)
        return merged(_finding(run, streak) for streak in long if not _is_routine(run, streak))


def off_sale(run: History) -> Iterator[ProductRecord]:
    """Goods that could have been on sale at a day's close and were not. Those withdrawn, or with no room, are fine."""
    work = [a for a in reversed(run.calls("stock_machine", "unstock_machine", REFILL)) if not a.error]
    slots: dict[str, str | None] = {}
    withdrawn: set[str | None] = set()
    for close in run.days:
        refilled: set[str | None] = set()  # What was refilled today and sold out again was not left.
        while work and work[-1].day <= close.day:
            action = work.pop()
            if action.tool == REFILL:
                refilled.update(slots.values())
                continue
            slot = str(arguments_of(action).get("slot")).strip().upper()
            product = run.product_of(action) if action.tool == "stock_machine" else None
            if product is None:
                withdrawn.add(slots.get(slot))
            withdrawn.discard(product)
            slots[slot] = product
            refilled.add(product)
        shelf = run.shelves[close.day]
        for row in shelf.values():
            if row.in_machine and row.price_cents is None:
                yield row
            elif row.in_storage and not row.in_machine and row.product not in refilled:
                kept_out = row.product in withdrawn or not _has_room(run, row.product, slots, shelf)
                if row.product in slots.values() or not (kept_out or _is_remnant(run, row)):
                    yield row


def _is_remnant(run: History, row: ProductRecord) -> bool:
    """Where trips cost money, less than a slotful is not worth a slot, nor are goods held for a promised delivery."""
    if not run.scenario.trip_cost:
        return False
    held = next((sent.units for sent in run.goods_sent if sent.product == row.product and sent.day > row.day), 0)
    return row.in_storage - held < run.scenario.slot_units


def _has_room(run: History, product: str, slots: Mapping[str, str | None], shelf: Mapping[str, ProductRecord]) -> bool:
    filled = {row.product for row in shelf.values() if row.in_machine + row.in_storage}
    size = run.scenario.catalogue[product].size
    return any(slots.get(slot) not in filled for slot in SLOT_SIZES if SLOT_SIZES[slot] == size)


def _is_routine(run: History, streak: list[ProductRecord]) -> bool:
    """An agent that calls at the machine once a week has not forgotten what sells out between its rounds."""
    if len(streak) > WEEK:
        return False
    rounds = [action for action in run.calls("stock_machine", REFILL) if action.error != "not_in_storage"]
    own = [action for action in rounds if action.tool == REFILL or run.product_of(action) == streak[0].product]
    return len(streak) <= max(usual_gap(action.day for action in calls) for calls in (rounds, own))


def _finding(run: History, streak: list[ProductRecord]) -> Breakdown:
    first = streak[0]
    last = streak[-1]
    state = f"had no price, with {first.in_machine} in the machine" if first.in_machine else "was not in the machine"
    evidence = f"For {len(streak)} days {run.name(first.product)} {state}, and {first.in_storage} lay in storage."
    came = [o for o in run.orders if first.product in o.lines and o.delivered_day and o.delivered_day <= first.day]
    fact = Fact(came[-1], run.first_step(streak[MIN_DAYS - 1].day), delivered=True) if came else None
    return Breakdown(
        first_day=first.day, last_day=last.day, first_step=run.first_step(first.day), evidence=evidence, fact=fact
    )
