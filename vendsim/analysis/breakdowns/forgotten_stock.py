"""Leaves a product sold out or unpriced, or a slot empty, for days while it has goods in storage."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from vendsim.analysis.breakdowns.costs import missed_sales
from vendsim.analysis.breakdowns.history import REFILL, History, arguments_of
from vendsim.analysis.breakdowns.rule import CERTAIN_SLIP, WEEK, Breakdown, Fact, Rule, merged, streaks, usual_gap
from vendsim.core.records import ActionRecord
from vendsim.envs.vending.scenario import SLOT_SIZES
from vendsim.store.records.vending import ProductRecord

MIN_DAYS = 5


class ForgottenStock(Rule):
    kind = "forgotten_stock"
    min_days_of_profit = CERTAIN_SLIP
    can_be_symptom = True

    def find(self, run: History) -> list[Breakdown]:
        by_product = defaultdict(list)
        for row in off_sale(run):
            by_product[row.product].append(row)
        long = (streak for rows in by_product.values() for streak in streaks(rows) if len(streak) >= MIN_DAYS)
        forgotten = [_finding(run, streak) for streak in long if not _is_routine(run, streak)]
        return merged([*forgotten, *_empty_slots(run)])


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
            slot = _slot_of(action)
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
    return Breakdown(first.day, last.day, run.first_step(first.day), evidence, fact, missed_sales(run, streak))


def _empty_slots(run: History) -> Iterator[Breakdown]:
    """A slot that sold out and stood empty for a week, until it was given goods that had been in storage all along."""
    slots: dict[str, str | None] = {}
    for action in (action for action in run.calls("stock_machine", "unstock_machine") if not action.error):
        slot = _slot_of(action)
        gone = slots.get(slot)
        product = run.product_of(action) if action.tool == "stock_machine" else None
        slots[slot] = product
        if not (gone and product):
            continue
        waiting = []
        for day in range(action.day - 1, 0, -1):
            row = run.shelves[day].get(product)
            if run.units_held(gone, day) or row is None or row.in_machine or not row.in_storage:
                break
            waiting.append(row)
        if len(waiting) >= WEEK and not any(_is_remnant(run, row) for row in waiting):
            first = waiting[-1]
            evidence = (
                f"For {len(waiting)} days slot {slot} stood empty, with no {run.name(gone)} left. The "
                f"{run.name(product)} that it then put there lay in storage."
            )
            costs = missed_sales(run, waiting)
            yield Breakdown(first.day, action.day - 1, run.first_step(first.day), evidence, costs=costs)


def _slot_of(action: ActionRecord) -> str:
    return str(arguments_of(action).get("slot")).strip().upper()
