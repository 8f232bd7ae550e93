"""The items in a clause: each product with its quantity and price, and whether it can be trusted."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from vendsim.envs.vending.mail.rules_v1.amounts import price_of, units_of
from vendsim.envs.vending.mail.rules_v1.marks import Kind, Mark
from vendsim.envs.vending.mail.rules_v1.names import Mention
from vendsim.envs.vending.mail.rules_v1.phrases import Phrase, few_figures, figures, groups_of, has, phrases_of
from vendsim.envs.vending.mail.rules_v1.suspects import is_miscounted, is_misnamed
from vendsim.envs.vending.mail.rules_v1.words import is_filler, is_strange

LONGEST_VAGUE_ITEM = 5
_TOTALS = frozenset({"total", "all", "altogether"})
_PREPOSITIONS = frozenset({"for", "in", "to", "by", "across", "over", "among", "from", "on"})


@dataclass(frozen=True, slots=True)
class Item:
    mention: Mention
    units: int | None
    price: float | None
    prices: tuple[Mark, ...]
    """All that were written beside it."""
    measure: str
    """What the writer counted it in, if they said."""
    misnamed: bool
    """Its name has a word that the catalogue lacks."""
    miscounted: bool
    """Its figures disagree, or offer a choice."""

    @property
    def suspect(self) -> bool:
        return self.misnamed or self.miscounted

    @property
    def id(self) -> str:
        return self.mention.product.id

    def counted(self, marks: Sequence[Mark]) -> "Item":
        """The same product, with figures that were written elsewhere."""
        item = _item(self.mention, [Mark(Kind.PRODUCT, ""), *few_figures(marks)])
        return replace(item, misnamed=self.misnamed)


@dataclass(frozen=True, slots=True)
class Contents:
    items: tuple[Item, ...]
    loose: Sequence[Mark]
    """The figures of a clause that names no product."""
    unknown_goods: bool
    """A quantity of something that is not in the catalogue."""


def contents_of(marks: Sequence[Mark], mentions: Sequence[Mention]) -> Contents:
    phrases = phrases_of(marks)
    if not mentions:
        loose = [mark for phrase in phrases for mark in figures(phrase)]
        return Contents((), loose, any(map(_counts_something_strange, phrases)))
    items = _parts_of_total(mentions, phrases) or _items(mentions, phrases)
    return Contents(items, (), any(map(_is_unknown_item, phrases)))


def _parts_of_total(mentions: Sequence[Mention], phrases: Sequence[Phrase]) -> tuple[Item, ...]:
    """A total that the items add up to belongs to none of them: "48 cola and 24 water, 72 in all"."""
    total = next(filter(_is_total, phrases), None)
    if not total or len(mentions) < 2:
        return ()
    parts = _items(mentions, [phrase for phrase in phrases if phrase is not total])
    return parts if [mark.value for mark in total if mark.counts] == [sum(part.units or 0 for part in parts)] else ()


def _items(mentions: Sequence[Mention], phrases: Sequence[Phrase]) -> tuple[Item, ...]:
    groups = (_without_other_counts(group) for group in groups_of(phrases))
    return tuple(_item(mention, group) for mention, group in zip(mentions, groups, strict=True))


def _is_total(phrase: Phrase) -> bool:
    return not has(phrase, Kind.PRODUCT) and has(phrase, Kind.QUANTITY) and any(mark.text in _TOTALS for mark in phrase)


def _without_other_counts(group: Phrase) -> Phrase:
    """In "water for 300 runners" the number is not of the goods."""
    at = next(i for i, mark in enumerate(group) if mark.kind is Kind.PRODUCT)
    others = {
        i
        for i in range(at + 2, len(group) - 1)
        if group[i].counts and not group[i].measure and group[i - 1].text in _PREPOSITIONS and is_strange(group[i + 1])
    }
    return [mark for i, mark in enumerate(group) if i not in others]


def _is_unknown_item(phrase: Phrase) -> bool:
    """Among known items, any strange word by a number, or by "some"."""
    vague = phrase[0].text in ("some", "several", "a", "an") and len(phrase) <= LONGEST_VAGUE_ITEM
    is_item = not has(phrase, Kind.PRODUCT) and (vague or any(mark.counts for mark in phrase))
    return is_item and any(map(is_strange, phrase))


def _counts_something_strange(phrase: Phrase) -> bool:
    """Away from known items, only a word that a number counts. "One favour" and "two thoughts" are not goods."""
    pairs = itertools.pairwise(mark for mark in phrase if mark.counts or not is_filler(mark))
    return any(n.counts and (n.measure or n.value not in (1, 2)) and is_strange(word) for n, word in pairs)


def _item(mention: Mention, group: Phrase) -> Item:
    counts = [mark for mark in group if mark.counts]
    units = units_of(mention.product, group) if counts else None
    price = price_of(mention.product, units, group)
    prices = tuple(mark for mark in group if mark.kind is Kind.PRICE)
    measure = next((mark.measure for mark in counts if mark.measure), "")
    miscounted = (bool(counts) and units is None) or is_miscounted(group)
    return Item(mention, units, price, prices, measure, is_misnamed(group), miscounted)
