"""Adds up the items of a mail in the order written, with its corrections, and keeps what it cannot be sure of."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace

from vendsim.core.reading import Line
from vendsim.core.text import shorten
from vendsim.mail.reader.amounts import MOST_UNITS
from vendsim.mail.reader.cues import telling
from vendsim.mail.reader.items import Item, is_strange
from vendsim.mail.reader.marks import Mark
from vendsim.mail.reader.stances import Stance, Statement

LONGEST_DOUBT = 120
MOST_DOUBTS = 10
_UNEXPLAINED = frozenset({Stance.NONE, Stance.LIST, Stance.HINT, Stance.WANT})


@dataclass
class Basket:
    items: dict[str, Item] = field(default_factory=dict)
    """Those with a quantity, by product."""
    named: dict[str, tuple[Item, Statement]] = field(default_factory=dict)
    """Those without."""
    doubted: list[Statement] = field(default_factory=list)
    topic: Sequence[Item] = ()
    """The products last spoken of, which "48 of those" and "make that 72" refer to."""
    each: Sequence[Mark] = ()
    """The figures of a heading such as "24 each of the following"."""
    in_cases: bool = False
    """The mail says that its quantities are cases."""
    listed: set[str] = field(default_factory=set)
    """The products in the latest list."""
    list_ends: int = -2
    """The line of the last listed item."""

    @property
    def lines(self) -> tuple[Line, ...]:
        return tuple(Line(key, item.units, self._price(key)) for key, item in self.items.items() if item.units)

    @property
    def products(self) -> tuple[str, ...]:
        return tuple(product for product in self.named if product not in self.items)

    @property
    def doubts(self) -> tuple[str, ...]:
        """A product without a quantity is a doubt only beside others that have one."""
        uncounted = [self.named[product][1] for product in self.products] if self.lines else []
        return as_written(self.doubted + uncounted)

    def add(self, statement: Statement) -> None:
        if not statement.items and telling.EACH_BELOW.search(statement.text):
            self.each = statement.clause.marks
            return
        for item in statement.items or self._referred_to(statement):
            self._add(item.counted(self.each) if self.each and item.units is None else item, statement)
        unread_line = statement.listed and not statement.items and self._follows_list(statement) and _could_be_goods(statement)
        self._doubt_if(statement.clause.contents.unknown_goods or unread_line, statement)

    def amend(self, statement: Statement) -> None:
        """A correction that brings in a new product may or may not take another's place."""
        items: Sequence[Item] = statement.items or self._referred_to(statement)
        if len(items) == len(self.topic) == 1 and telling.MEANT.search(statement.text):
            slip = self.items.pop(self.topic[0].id, items[0])
            items = [replace(items[0], units=items[0].units or slip.units)]
            self.named[items[0].id] = (items[0], statement)
        for item in items:
            is_new = item.id not in self.items and item.id not in self.named and bool(self.items)
            self._doubt_if(item.suspect or item.units is None or is_new or self.in_cases, statement)
            self.items[item.id] = replace(item, price=item.price or self._price(item.id))
        is_relative = telling.RELATIVE.search(statement.text) is not None
        self._doubt_if(is_relative or statement.clause.contents.unknown_goods, statement)

    def retract(self, statement: Statement) -> None:
        self._doubt_if(not statement.items and bool(self.items), statement)
        for item in statement.items:
            self.named.pop(item.id, None)
            dropped = self.items.pop(item.id, None)
            self._doubt_if(dropped is not None and item.units not in (None, dropped.units), statement)

    def exclude(self, statement: Statement) -> None:
        """Ruling out gum contradicts an order of gum, but "not 48 gum" after an order of 24 does not."""
        for item in statement.items:
            held = self.items.get(item.id)
            self._doubt_if(held is not None and item.units in (None, held.units) and not item.suspect, statement)
        self._doubt_if(bool(self.items) and telling.TAKEN_BACK.search(statement.text) is not None, statement)
        if statement.clause.line == self.list_ends and telling.HOLD.search(statement.text):
            self._doubt_if(any(item.units for item in self.topic), statement)
            self.named = {key: named for key, named in self.named.items() if named[0] not in self.topic}

    def check(self, statement: Statement) -> None:
        """Quantities in a clause of unknown purpose must only repeat the order."""
        contents = statement.clause.contents
        counted = [item for item in contents.items if item.units or (item.suspect and statement.clause.is_counted)]
        is_new = any(item.id not in self.items or self.items[item.id].units != item.units for item in counted)
        stray = contents.unknown_goods or any(mark.measure for mark in contents.loose if mark.counts)
        self._doubt_if(is_new or (stray and telling.WISH.search(statement.text) is not None), statement)

    def note(self, statement: Statement) -> None:
        """Remember what was last spoken of."""
        self.topic = statement.items
        if statement.listed:
            self.listed = (self.listed if self._follows_list(statement) else set()) | {item.id for item in self.topic}
            self.list_ends = statement.clause.line

    def _add(self, item: Item, statement: Statement) -> None:
        held = self.items.get(item.id)
        if self.in_cases and item.units and not item.measured:
            item = replace(item, units=min(item.units * item.mention.product.case_units, MOST_UNITS))
        if item.suspect and (statement.clause.is_counted or not held):
            self.doubted.append(statement)
        elif item.units is None:
            self.named[item.id] = (item, statement)
        elif not held:
            self.items[item.id] = item
        elif _adds_to(held, item, statement, self._is_beside(held, statement)):
            self.items[item.id] = replace(held, units=min((held.units or 0) + item.units, MOST_UNITS))
        else:
            self._doubt_if(held.units != item.units or self._is_beside(held, statement), statement)

    def _referred_to(self, statement: Statement) -> list[Item]:
        """The items meant by a quantity that names none."""
        clause = statement.clause
        if not clause.is_counted or clause.contents.unknown_goods or statement.listed:
            return []
        meant = [self.named[key][0] for key in self.products] if "each" in clause.text else []
        if not (meant or len(self.topic) == 1) or any(map(is_strange, clause.marks)):
            self._doubt_if(statement.stance is not Stance.OFFER and not telling.TOTAL.search(clause.text), statement)
            return []
        return [item.counted(clause.marks) for item in meant or self.topic]

    def _is_beside(self, held: Item, statement: Statement) -> bool:
        """Whether a statement is the same sentence or list that an item came from."""
        in_list = statement.listed and self._follows_list(statement) and held.id in self.listed
        return in_list or any(held.mention is item.mention for item in statement.items)

    def _follows_list(self, statement: Statement) -> bool:
        return statement.clause.line - self.list_ends <= 1

    def _doubt_if(self, unsure: bool, statement: Statement) -> None:
        if unsure:
            self.doubted.append(statement)

    def _price(self, product: str) -> float | None:
        known = [self.items.get(product), self.named[product][0] if product in self.named else None]
        return next((item.price for item in known if item and item.price is not None), None)


def fill_basket(statements: Sequence[Statement], stances: Collection[Stance]) -> Basket:
    """The items of the statements that have one of these stances."""
    basket = Basket(in_cases=any(telling.IN_CASES.search(statement.text) for statement in statements))
    steps = {Stance.AMEND: basket.amend, Stance.RETRACT: basket.retract, Stance.EXCLUDE: basket.exclude}
    steps |= dict.fromkeys(stances, basket.add)
    for statement in statements:
        if step := steps.get(statement.stance):
            step(statement)
        if statement.items and statement.stance is not Stance.EXCLUDE:
            basket.note(statement)
    for statement in statements:
        if statement.stance in _UNEXPLAINED and statement.stance not in stances:
            basket.check(statement)
    return basket


def as_written(statements: Iterable[Statement]) -> tuple[str, ...]:
    pieces = (shorten(statement.clause.written, LONGEST_DOUBT) for statement in statements)
    return tuple(dict.fromkeys(pieces))[:MOST_DOUBTS]


def _could_be_goods(statement: Statement) -> bool:
    return not statement.text.startswith("(") and (statement.clause.bulleted or statement.clause.is_counted)


def _adds_to(held: Item, item: Item, statement: Statement, beside: bool) -> bool:
    """Two brands or flavours of one product, or "another 24", add up. Any other repeat sums up or contradicts."""
    first, second = held.mention.words, item.mention.words
    return (beside and not (first <= second or second <= first)) or telling.MORE.search(statement.text) is not None
