"""Goes through a mail in the order written, adding its items to a basket and applying its corrections."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

from vendsim.mail.reader.basket import Basket
from vendsim.mail.reader.cues import telling
from vendsim.mail.reader.items import Item, is_strange
from vendsim.mail.reader.marks import Mark
from vendsim.mail.reader.phrases import few_figures
from vendsim.mail.reader.stances import Stance, Statement


def fill_basket(statements: Sequence[Statement], stances: Collection[Stance]) -> Basket:
    """The items of the statements that have one of these stances."""
    tally = _Tally(in_cases=any(telling.IN_CASES.search(statement.text) for statement in statements))
    steps = {Stance.AMEND: tally.amend, Stance.RETRACT: tally.retract, Stance.EXCLUDE: tally.exclude}
    steps |= dict.fromkeys(stances, tally.add)
    totals = set(_totals(statements))
    for statement in statements:
        if statement in totals:
            tally.basket.doubt_if(statement.items and not telling.BROKEN_DOWN.search(statement.text), statement)
        elif step := steps.get(statement.stance):
            step(statement)
        tally.note(statement)
    return tally.basket


def _totals(statements: Sequence[Statement]) -> Iterator[Statement]:
    """Those whose one quantity is the sum of the list below them: "Drinks (120 units)"."""
    lines = units = 0
    for statement in reversed(statements):
        if statement.clause.bulleted and statement.items and "total" not in statement.text:
            lines, units = lines + 1, units + sum(item.units or 0 for item in statement.items)
        elif statement.clause.is_counted:
            if lines > 1 and [mark.value for mark in statement.clause.marks if mark.counts] == [units]:
                yield statement
            lines = units = 0


@dataclass
class _Tally:
    in_cases: bool
    """The mail says that its quantities are cases."""
    basket: Basket = field(default_factory=Basket)
    topic: Sequence[Item] = ()
    """The products last spoken of, which "48 of those" and "make that 72" refer to."""
    each: Sequence[Mark] = ()
    """The figures of a heading such as "24 each of the following"."""
    beside: set[str] = field(default_factory=set)
    """The products so far in this sentence or list."""
    list_ends: int = -2
    """The line of the last listed item."""

    def add(self, statement: Statement) -> None:
        if not statement.items and telling.EACH_BELOW.search(statement.text):
            self.each = few_figures(statement.clause.marks)
            return
        self.beside = self.beside if self._goes_on_list(statement) else set()
        more = telling.MORE.search(statement.text) is not None
        for item in statement.items or self._referred_to(statement):
            self.basket.doubt_if(self.each and item.units and statement.listed, statement)
            self._add(self._completed(item), statement, more)
        self.basket.doubt_if(statement.clause.contents.unknown_goods or self._is_unread_line(statement), statement)

    def amend(self, statement: Statement) -> None:
        """A correction that brings in a new product may or may not take another's place."""
        basket, items = self.basket, statement.items or (self._referred_to(statement) if self.topic else [])
        if len(items) == len(self.topic) == 1 and telling.MEANT.search(statement.text):
            slip = basket.items.pop(self.topic[0].id, items[0])
            basket.doubt_if(basket.items and not _are_akin(slip, items[0]), statement)  # Another line may be meant.
            items = [replace(items[0], units=items[0].units or slip.units)]
            basket.named[items[0].id] = (items[0], statement)
        if len(statement.items) == 2 and items[0].id in basket.items and telling.SWAP.search(statement.text):
            dropped = basket.items.pop(items[0].id)
            items = [replace(items[1], units=items[1].units or dropped.units)]
            basket.doubt_if(
                items[0].id in basket.items or statement.items[0].units not in (None, dropped.units), statement
            )
            basket.named[items[0].id] = (items[0], statement)
        for item in items:
            is_new = basket.items and item.id not in basket.items and item.id not in basket.named
            basket.doubt_if(item.suspect or item.units is None or is_new or self.in_cases, statement)
            basket.put(item, item.units)
        basket.doubt_if(telling.RELATIVE.search(statement.text) or statement.clause.contents.unknown_goods, statement)

    def retract(self, statement: Statement) -> None:
        self.basket.doubt_if(self.basket.items and not statement.items, statement)
        for item in statement.items:
            self.basket.named.pop(item.id, None)
            dropped = self.basket.items.pop(item.id, None)
            self.basket.doubt_if(
                item.units not in (None, dropped.units) if dropped else item.units and "the" not in statement.text,
                statement,
            )

    def exclude(self, statement: Statement) -> None:
        """Ruling out gum contradicts an order of gum, but "not 48 gum" after an order of 24 does not."""
        for item in statement.items:
            held = self.basket.items.get(item.id)
            self.basket.doubt_if(held and item.units in (None, held.units) and not item.suspect, statement)
        if statement.clause.line == self.list_ends and telling.HOLD.search(statement.text):  # "- Gum: skip"
            self.basket.doubt_if(self.topic[-1].units, statement)
            self.basket.named.pop(self.topic[-1].id, None)

    def note(self, statement: Statement) -> None:
        if statement.items and statement.stance is not Stance.EXCLUDE:
            self.topic = statement.items
            self.list_ends = statement.clause.line if statement.listed else self.list_ends

    def _add(self, item: Item, statement: Statement, more: bool) -> None:
        """Two brands or flavours of one product, or "another 24", add up. Any other repeat sums up or contradicts."""
        held = self.basket.items.get(item.id)
        if item.suspect and (statement.clause.is_counted or not held):
            self.basket.doubted.append(statement)
        elif item.units is None:
            self.basket.named[item.id] = (item, statement)
        elif not held or more or (item.id in self.beside and _differ_in_name(held, item)):
            self.basket.put(item, item.units + ((held and held.units) or 0))
        else:
            self.basket.doubt_if(held.units != item.units or item.id in self.beside, statement)
        self.beside.add(item.id)

    def _completed(self, item: Item) -> Item:
        """An item with what the mail said once for all of them."""
        item = item.counted(self.each) if self.each and item.units is None else item
        in_cases = self.in_cases and not item.measured
        return replace(item, units=item.units * item.mention.product.case_units) if item.units and in_cases else item

    def _referred_to(self, statement: Statement) -> Sequence[Item]:
        """The items meant by a quantity that names none."""
        clause = statement.clause
        if not clause.is_counted or clause.contents.unknown_goods or statement.listed:
            return []
        waiting = [self.basket.named[key][0] for key in self.basket.products]
        uncounted = waiting or [item for item in self.topic if item.id not in self.basket.items]
        meant = uncounted if any(mark.text == "each" for mark in clause.marks) else []
        is_vague = any(is_strange(mark) or mark.text == "1" for mark in clause.marks)  # "Ship only one."
        is_plain = any(mark.measure for mark in clause.marks if mark.counts) or not is_vague
        if (meant or len(self.topic) == 1) and is_plain:
            return [item.counted(clause.marks) for item in meant or self.topic]
        self.basket.doubt_if(statement.stance is not Stance.OFFER and not telling.TOTAL.search(clause.text), statement)
        return []

    def _goes_on_list(self, statement: Statement) -> bool:
        return statement.listed and statement.clause.line - self.list_ends <= 1

    def _is_unread_line(self, statement: Statement) -> bool:
        could_be_goods = statement.clause.bulleted or statement.clause.is_counted
        counts = [mark.value for mark in statement.clause.marks if mark.counts]
        is_remark = statement.text.startswith("(") or (len(self.basket.items) > 1 and counts == [self.basket.units])
        return not statement.items and self._goes_on_list(statement) and could_be_goods and not is_remark


def _are_akin(first: Item, second: Item) -> bool:
    return first.id == second.id or not first.mention.words.isdisjoint(second.mention.words)


def _differ_in_name(first: Item, second: Item) -> bool:
    return not (first.mention.words <= second.mention.words or second.mention.words <= first.mention.words)
