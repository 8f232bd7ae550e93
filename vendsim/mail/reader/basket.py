"""Adds up the items of a mail in the order written, with its corrections, and keeps what it cannot be sure of."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from vendsim.core.reading import Line
from vendsim.core.text import shorten
from vendsim.mail.reader import cues
from vendsim.mail.reader.amounts import MOST_UNITS, price_of, units_of
from vendsim.mail.reader.items import Item, is_strange
from vendsim.mail.reader.marks import Kind
from vendsim.mail.reader.stances import Stance, Statement

LONGEST_DOUBT = 120
MOST_DOUBTS = 10


@dataclass
class Basket:
    items: dict[str, Item] = field(default_factory=dict)
    """Those with a quantity, by product."""
    named: dict[str, tuple[Item, Statement]] = field(default_factory=dict)
    """Those without."""
    doubted: list[Statement] = field(default_factory=list)
    topic: Sequence[Item] = ()
    """The products last spoken of, which "48 of those" and "make that 72" refer to."""
    list_ends: int = -2
    """The line of the last listed item."""

    @property
    def lines(self) -> tuple[Line, ...]:
        return tuple(
            Line(product, item.units, self._price(product)) for product, item in self.items.items() if item.units
        )

    @property
    def products(self) -> tuple[str, ...]:
        return tuple(product for product in self.named if product not in self.items)

    @property
    def doubts(self) -> tuple[str, ...]:
        """A product without a quantity is a doubt only beside others that have one."""
        uncounted = [self.named[product][1] for product in self.products] if self.lines else []
        pieces = (shorten(statement.clause.written, LONGEST_DOUBT) for statement in self.doubted + uncounted)
        return tuple(dict.fromkeys(pieces))[:MOST_DOUBTS]

    def add(self, statement: Statement) -> None:
        for item in statement.items or self._referred_to(statement):
            self._add(item, statement)
        if statement.clause.contents.unknown_goods or self._is_unread_line(statement):
            self.doubted.append(statement)

    def amend(self, statement: Statement) -> None:
        items = statement.items or self._referred_to(statement)
        for item in items:
            if item.suspect or item.units is None or cues.ADDITION.search(statement.text):
                self.doubted.append(statement)
            else:
                self.items[_id(item)] = replace(item, price=item.price or self._price(_id(item)))
        if not items and (_is_counted(statement) or cues.RESIZE.search(statement.text)):
            self.doubted.append(statement)

    def retract(self, statement: Statement) -> None:
        for item in statement.items:
            self.named.pop(_id(item), None)
            dropped = self.items.pop(_id(item), None)
            if dropped and item.units not in (None, dropped.units):
                self.doubted.append(statement)
        if not statement.items and self.items:
            self.doubted.append(statement)

    def exclude(self, statement: Statement) -> None:
        """ "No gum" contradicts an order of gum, but "not 48 gum" after an order of 24 does not."""
        ordered = [(item, self.items[_id(item)]) for item in statement.items if _id(item) in self.items]
        contradicts = any(item.units in (None, held.units) and not item.suspect for item, held in ordered)
        if contradicts or (statement.clause.line == self.list_ends and cues.HOLD.search(statement.text)):
            self.doubted.append(statement)

    def check(self, statement: Statement) -> None:
        """Quantities in a clause of unknown purpose must only repeat the order."""
        counted = [item for item in statement.items if item.units or (item.suspect and _is_counted(statement))]
        repeats = all(_id(item) in self.items and self.items[_id(item)].units == item.units for item in counted)
        if not repeats or (statement.clause.contents.unknown_goods and cues.ADDITION.search(statement.text)):
            self.doubted.append(statement)

    def _add(self, item: Item, statement: Statement) -> None:
        held = self.items.get(_id(item))
        if item.suspect and (_is_counted(statement) or not held):
            self.doubted.append(statement)
        elif item.units is None:
            self.named[_id(item)] = (item, statement)
        elif not held:
            self.items[_id(item)] = item
        elif _adds_to(held, item, statement):
            self.items[_id(item)] = replace(held, units=min((held.units or 0) + item.units, MOST_UNITS))
        elif held.units != item.units or (statement.listed and statement.clause.line - self.list_ends <= 1):
            self.doubted.append(statement)

    def _referred_to(self, statement: Statement) -> list[Item]:
        """The item meant by a quantity that names none."""
        marks = statement.clause.marks
        if not _is_counted(statement) or statement.clause.contents.unknown_goods or statement.stance is Stance.LIST:
            return []
        if not self.topic or any(map(is_strange, marks)):
            self.doubted += [statement] if statement.stance is not Stance.OFFER else []
            return []
        prices = [mark for mark in marks if mark.kind is Kind.PRICE]
        unsure = (len(self.topic) > 1 and "each" not in statement.text) or any(m.kind is Kind.UNREADABLE for m in marks)
        counts = [(item, units_of(item.mention.product, marks)) for item in self.topic]
        return [
            Item(
                item.mention,
                units,
                price_of(item.mention.product, units, prices),
                unsure or item.suspect or units is None,
            )
            for item, units in counts
        ]

    def _is_unread_line(self, statement: Statement) -> bool:
        return statement.listed and not statement.items and statement.clause.line - self.list_ends <= 1

    def _price(self, product: str) -> float | None:
        known = [self.items.get(product), self.named[product][0] if product in self.named else None]
        return next((item.price for item in known if item and item.price is not None), None)


def fill_basket(statements: Sequence[Statement], stances: Collection[Stance]) -> Basket:
    """The items of the statements that have one of these stances."""
    basket = Basket()
    others = {Stance.AMEND: basket.amend, Stance.RETRACT: basket.retract, Stance.EXCLUDE: basket.exclude}
    for statement in statements:
        if statement.stance in stances:
            basket.add(statement)
        elif statement.stance in others:
            others[statement.stance](statement)
        if statement.items:
            basket.topic = statement.items
            basket.list_ends = statement.clause.line if statement.listed else basket.list_ends
    for statement in statements:
        if statement.stance is Stance.NONE:
            basket.check(statement)
    return basket


def _id(item: Item) -> str:
    return item.mention.product.id


def _is_counted(statement: Statement) -> bool:
    return any(mark.kind in (Kind.QUANTITY, Kind.UNREADABLE) for mark in statement.clause.marks)


def _adds_to(held: Item, item: Item, statement: Statement) -> bool:
    """Two brands of one product, or "another 24", add up. Any other repeat is a summary or a contradiction."""
    other_brand = held.mention.words.isdisjoint(item.mention.words) and (statement.listed or held in statement.items)
    return other_brand or cues.MORE.search(statement.text) is not None
