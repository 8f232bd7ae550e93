"""Applies to a basket the statements that change, strike out or rule out its goods."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from vendsim.envs.vending.mail.rules_v1.amounts import MAX_UNSTATED_CASES
from vendsim.envs.vending.mail.rules_v1.basket import Basket
from vendsim.envs.vending.mail.rules_v1.cues import telling
from vendsim.envs.vending.mail.rules_v1.items import Item
from vendsim.envs.vending.mail.rules_v1.stances import Statement
from vendsim.envs.vending.mail.rules_v1.topic import Topic

_FACTORS = {"double": 2, "triple": 3, "halve": 0.5}


@dataclass
class Amendments:
    basket: Basket
    topic: Topic
    in_cases: bool

    def amend(self, statement: Statement) -> None:
        """A correction that brings in a new product may or may not take another's place."""
        basket = self.basket
        items = statement.items or self._referred_to(statement)
        if (scaled := telling.SCALED.search(statement.text)) and len(items) == 1 and items[0].id in basket.items:
            self._scale(items[0], _FACTORS[scaled[1]], statement)
            return
        for item in self._in_place_of_others(items, statement):
            if item.units is None and not basket.items:
                basket.named[item.id] = (item, statement)
                continue
            is_new = basket.items and item.id not in basket.items and item.id not in basket.named
            basket.doubt_if(item.suspect or item.units is None or is_new or self.in_cases, statement)
            self._recount(item)
        basket.doubt_if(telling.RELATIVE.search(statement.text) or statement.clause.contents.unknown_goods, statement)

    def retract(self, statement: Statement) -> None:
        struck = statement.items or self._struck_by_pronoun(statement)
        self.basket.doubt_if(
            self.basket.items and not struck and not telling.THE_OTHERS.search(statement.text), statement
        )
        for item in struck:
            self.basket.named.pop(item.id, None)
            dropped = self.basket.items.pop(item.id, None)
            may_be_bought = item.units and not telling.THE_COUNT.search(statement.text)  # "Drop 24 water at the door."
            self.basket.doubt_if(item.units not in (None, dropped.units) if dropped else may_be_bought, statement)

    def exclude(self, statement: Statement) -> None:
        """Ruling out gum contradicts an order of gum, but "not 48 gum" after an order of 24 does not."""
        for item in statement.items:
            held = self.basket.items.get(item.id)
            self.basket.doubt_if(held and item.units in (None, held.units) and not item.suspect, statement)
        if statement.clause.line == self.topic.list_ends and telling.HOLD.search(statement.text):  # "- Gum: skip"
            self.basket.doubt_if(self.topic.items[-1].units, statement)
            self.basket.named.pop(self.topic.items[-1].id, None)

    def _referred_to(self, statement: Statement) -> Sequence[Item]:
        """Within a sentence, a slip is in the item just before it."""
        if statement.clause.sentence == self.topic.sentence:
            self.topic.items = self.topic.items[-1:]
        return self.topic.counted_by(statement, self.basket) if self.topic.items else []

    def _scale(self, item: Item, factor: float, statement: Statement) -> None:
        held = self.basket.items[item.id]
        units = (held.units or 0) * factor
        self.basket.doubt_if(units % 1 or item.suspect or item.units not in (None, units), statement)
        self.basket.put(held, int(units))

    def _in_place_of_others(self, items: Sequence[Item], statement: Statement) -> Sequence[Item]:
        """After "I meant diet cola" or "swap the gum for mints", the new product has the old one's quantity."""
        basket = self.basket
        topic = self.topic
        if len(items) == len(topic.items) == 1 and telling.MEANT.search(statement.text) and not topic.has_refused:
            old = basket.items.pop(topic.items[0].id, items[0])
            new = items[0]
            basket.doubt_if(basket.items and not _are_akin(old, new), statement)  # Another line may be meant.
        elif len(statement.items) == 2 and items[0].id in basket.items and telling.SWAP.search(statement.text):
            old = basket.items.pop(items[0].id)
            new = items[1]
            basket.doubt_if(new.id in basket.items or items[0].units not in (None, old.units), statement)
        else:
            return items
        new = replace(new, units=new.units or old.units)
        basket.named[new.id] = (new, statement)
        return [new]

    def _recount(self, item: Item) -> None:
        """After "2 cases", "make that 3" is cases too."""
        held = self.basket.items.get(item.id)
        units = item.units or 0
        if held and held.measure.startswith("case") and not item.measure and 0 < units <= MAX_UNSTATED_CASES:
            self.basket.put(held, units * item.mention.product.case_units)
        else:
            self.basket.put(item, item.units)

    def _struck_by_pronoun(self, statement: Statement) -> Sequence[Item]:
        """ "Strike that" is plain on an item's own line, or when there is only one item."""
        clause = statement.clause
        topic = self.topic
        is_alone = (clause.line == topic.list_ends and clause.bulleted) or "line" in clause.text
        is_next = len(topic.items) == 1 and clause.sentence <= topic.sentence + 1
        is_plain = (is_alone or len(self.basket.items) == 1) and is_next and telling.THAT.search(clause.text)
        return [replace(topic.items[0], units=None)] if is_plain else []


def _are_akin(first: Item, second: Item) -> bool:
    return first.id == second.id or not first.mention.words.isdisjoint(second.mention.words)
