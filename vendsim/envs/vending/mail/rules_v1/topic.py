"""The goods last spoken of, which "48 of those" and "make that 72" refer to."""

from collections.abc import Sequence
from dataclasses import dataclass

from vendsim.envs.vending.mail.rules_v1.amounts import MAX_UNSTATED_CASES
from vendsim.envs.vending.mail.rules_v1.basket import Basket
from vendsim.envs.vending.mail.rules_v1.clauses import Clause
from vendsim.envs.vending.mail.rules_v1.cues import telling
from vendsim.envs.vending.mail.rules_v1.items import Item
from vendsim.envs.vending.mail.rules_v1.phrases import figures, phrases_of
from vendsim.envs.vending.mail.rules_v1.stances import Stance, Statement
from vendsim.envs.vending.mail.rules_v1.words import is_strange, stray_counts


@dataclass
class Topic:
    items: Sequence[Item] = ()
    sentence: int = -1
    list_ends: int = -2
    """The line of the last listed item."""
    has_refused: bool = False
    """Other goods have been ruled out since, so "make it water" may be said of those."""
    is_unwanted: bool = False
    """They were spoken of as not needed, so "send 48" may be said of others."""

    def note(self, statement: Statement) -> None:
        if not statement.items:
            return
        self.has_refused = statement.stance is Stance.EXCLUDE
        is_talk = not (self.has_refused or statement.has_lines)
        self.is_unwanted = is_talk and bool(telling.NOT_WANTED.search(statement.text))
        if not self.has_refused:
            self.items = statement.items
            self.sentence = statement.clause.sentence
            self.list_ends = statement.clause.line if statement.listed else self.list_ends

    def counted_by(self, statement: Statement, basket: Basket) -> Sequence[Item]:
        """The items meant by a quantity that names none. One that could be of goods, and finds none, is a doubt."""
        clause = statement.clause
        if not clause.is_counted or clause.contents.unknown_goods or statement.listed or _sums_up(clause, basket):
            return []
        counts = [mark for mark in clause.marks if mark.counts]
        if "respectively" in clause.text and len(counts) == len(self.items) and not any(n.measure for n in counts):
            return [item.counted([count]) for item, count in zip(self.items, counts, strict=True)]
        meant = self._uncounted(basket) if any(mark.text == "each" for mark in clause.marks) else []
        if (meant or len(self.items) == 1) and _is_plain(clause) and not self.is_unwanted:
            is_few = (
                len(clause.figures) == 1 and not counts[0].measure and 0 < counts[0].value <= MAX_UNSTATED_CASES
            )  # It may be cases.
            basket.doubt_if(is_few and statement.stance is not Stance.AMEND, statement)
            return [item.counted(clause.marks) for item in meant or self.items]
        may_be_goods = any(stray_counts(clause.marks)) or clause.marks[-1].counts or statement.stance is Stance.AMEND
        is_of_money = statement.stance is Stance.OFFER or telling.TOTAL.search(clause.text)
        basket.doubt_if(may_be_goods and not is_of_money, statement)
        return []

    def _uncounted(self, basket: Basket) -> list[Item]:
        waiting = [basket.named[key][0] for key in basket.products]
        return waiting or [item for item in self.items if item.id not in basket.items]


def _sums_up(clause: Clause, basket: Basket) -> bool:
    counts = (mark for mark in clause.marks if mark.counts)
    is_total = len(basket.items) > 1 and telling.TOTAL.search(clause.text)
    return bool(is_total) and all(count.value in basket.figures(count.measure) for count in counts)


def _is_plain(clause: Clause) -> bool:
    """ "Ship only one" may not count units, and a strange word by the number may be other goods."""
    near = (mark for phrase in phrases_of(clause.marks) if figures(phrase) or len(phrase) < 3 for mark in phrase)
    is_vague = any(is_strange(mark) or mark.text == "1" for mark in near)
    return any(mark.measure for mark in clause.marks if mark.counts) or not is_vague
