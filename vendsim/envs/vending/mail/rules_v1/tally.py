"""Goes through a mail in the order written, adding its items to a basket and applying its corrections."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

from vendsim.envs.vending.mail.rules_v1.amendments import Amendments
from vendsim.envs.vending.mail.rules_v1.basket import Basket
from vendsim.envs.vending.mail.rules_v1.cues import buying, telling
from vendsim.envs.vending.mail.rules_v1.items import Item
from vendsim.envs.vending.mail.rules_v1.marks import Mark
from vendsim.envs.vending.mail.rules_v1.phrases import few_figures
from vendsim.envs.vending.mail.rules_v1.stances import Stance, Statement
from vendsim.envs.vending.mail.rules_v1.topic import Topic


def fill_basket(statements: Sequence[Statement], stances: Collection[Stance]) -> Basket:
    """The items of the statements that have one of these stances."""
    headings = {statement.heading for statement in statements if statement.listed and statement.items}
    tally = _Tally(in_cases=any(telling.IN_CASES.search(s.text) for s in statements if s.text not in headings))
    changes = Amendments(tally.basket, tally.topic, tally.in_cases)
    steps = {Stance.AMEND: changes.amend, Stance.RETRACT: changes.retract, Stance.EXCLUDE: changes.exclude}
    steps |= dict.fromkeys(stances, tally.add)
    totals = {statement for statement in _totals(statements) if statement.stance in stances}
    for statement in statements:
        if statement in totals:
            tally.basket.doubt_if(statement.items and not telling.BROKEN_DOWN.search(statement.text), statement)
        elif step := steps.get(statement.stance):
            step(statement)
        tally.topic.note(statement)
    return tally.basket


def _totals(statements: Sequence[Statement]) -> Iterator[Statement]:
    """Those whose one quantity is the sum of the list below them: "Drinks (120 units)"."""
    lines = units = 0
    for statement in reversed(statements):
        if statement.clause.bulleted and statement.items and "total" not in statement.text:
            lines = lines + 1
            units = units + sum(item.units or 0 for item in statement.items)
        elif statement.clause.is_counted or statement.stance is not Stance.NONE or statement.text.endswith(":"):
            if lines > 1 and [mark.value for mark in statement.clause.marks if mark.counts] == [units]:
                yield statement
            lines = units = 0


@dataclass
class _Tally:
    in_cases: bool
    """The mail says that all its quantities are cases. A heading says so only of its own list."""
    basket: Basket = field(default_factory=Basket)
    topic: Topic = field(default_factory=Topic)
    each: Sequence[Mark] = ()
    """The figures of a heading such as "24 each of the following"."""
    each_heading: str = ""
    beside: set[str] = field(default_factory=set)
    """The products so far in this sentence or list."""
    places: dict[str, str] = field(default_factory=dict)
    """The heading under which each product came first."""

    def add(self, statement: Statement) -> None:
        if telling.RESTART.match(statement.text):
            self.basket.items.clear()
        if not statement.items and telling.EACH_BELOW.search(statement.text):
            self.each = few_figures(statement.clause.marks)
            self.each_heading = statement.text
            return
        if statement.heading.endswith(":") and not self.each_heading.endswith(statement.heading):
            self.each = ()
        self.beside = self.beside if self._goes_on_list(statement) else set()
        more = bool(telling.MORE.search(statement.text) or telling.TWO_PLACES.search(statement.text))
        again = buying.COMMAND.search(statement.text) and not telling.RECAP.search(statement.text)
        for item in statement.items or self.topic.counted_by(statement, self.basket):
            self.basket.doubt_if(self.each and item.units and statement.listed, statement)
            self._add(self._completed(item, statement), statement, more=more, again=bool(again))
        self.basket.doubt_if(statement.clause.contents.unknown_goods or self._is_unread_line(statement), statement)

    def _add(self, item: Item, statement: Statement, *, more: bool, again: bool) -> None:
        """A product that is counted twice adds up, sums up or contradicts. A second command to send it may do any."""
        held = self.basket.items.get(item.id)
        if item.suspect and (statement.clause.is_counted or not held):
            self.basket.doubted.append(statement)
        elif item.units is None:
            self.basket.named[item.id] = (item, statement)
        elif not held or more or self._adds_up(held, item, statement):
            self.basket.put(item, item.units + ((held and held.units) or 0))
        else:
            self.basket.doubt_if(held.units != item.units or item.id in self.beside or again, statement)
        self.beside.add(item.id)
        self.places.setdefault(item.id, _place(statement))

    def _adds_up(self, held: Item, item: Item, statement: Statement) -> bool:
        """Two brands or flavours of one product do, and so do lists under "Lobby machine:" and "Gym machine:"."""
        places = {_place(statement), self.places.get(item.id, "")}
        are_apart = len(places) == 2 and all(map(telling.PLACE.fullmatch, places))
        first = held.mention.words
        second = item.mention.words
        return are_apart or (item.id in self.beside and not (first <= second or second <= first))

    def _completed(self, item: Item, statement: Statement) -> Item:
        """An item with what the mail said once for all of them."""
        item = item.counted(self.each) if self.each and item.units is None else item
        if item.units and not item.measure and (self.in_cases or telling.IN_CASES.search(statement.heading)):
            return replace(item, units=item.units * item.mention.product.case_units, measure="cases")
        return item

    def _goes_on_list(self, statement: Statement) -> bool:
        return statement.listed and statement.clause.line - self.topic.list_ends <= 1

    def _is_unread_line(self, statement: Statement) -> bool:
        could_be_goods = statement.clause.bulleted or statement.clause.is_counted
        counts = [mark.value for mark in statement.clause.marks if mark.counts]
        is_remark = statement.text.startswith("(") or (len(self.basket.items) > 1 and counts == [self.basket.units])
        return not statement.items and self._goes_on_list(statement) and could_be_goods and not is_remark


def _place(statement: Statement) -> str:
    label = telling.LABEL.match(statement.text[:50])
    return label[0] if label else statement.heading if statement.listed else ""
