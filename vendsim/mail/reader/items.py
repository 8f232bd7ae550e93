"""The items in a clause: each product with its quantity and price, and whether it can be trusted."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from vendsim.mail.products import stem
from vendsim.mail.reader.amounts import price_of, units_of
from vendsim.mail.reader.lexicon import FILLER, ORDINARY
from vendsim.mail.reader.marks import Kind, Mark
from vendsim.mail.reader.names import Mention
from vendsim.mail.reader.phrases import Phrase, few_figures, figures, groups_of, has, phrases_of

LONGEST_VAGUE_ITEM = 5


@dataclass(frozen=True, slots=True)
class Item:
    mention: Mention
    units: int | None
    price: float | None
    prices: tuple[Mark, ...]
    """All that were written beside it."""
    measured: bool
    """The writer said whether the quantity is units or cases."""
    suspect: bool
    """Its figures disagree, or its name has a word that the catalogue lacks."""

    @property
    def id(self) -> str:
        return self.mention.product.id

    def counted(self, marks: Sequence[Mark]) -> "Item":
        """The same product, with figures that were written elsewhere."""
        item = _item(self.mention, [Mark(Kind.PRODUCT, ""), *few_figures(marks)])
        return replace(item, suspect=item.suspect or self.suspect)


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
    items = tuple(_item(mention, group) for mention, group in zip(mentions, groups_of(phrases), strict=True))
    return Contents(items, (), any(map(_is_unknown_item, phrases)))


def is_strange(mark: Mark) -> bool:
    """A word that could be a product or a variant of one. A possessive is a maker's name."""
    return _is_word(mark) and "'" not in mark.text and stem(mark.text) not in ORDINARY


def is_filler(mark: Mark) -> bool:
    return not _is_word(mark) or (stem(mark.text) in FILLER and mark.text != "i")  # "Is" has the stem "i".


def _is_word(mark: Mark) -> bool:
    return mark.kind is Kind.WORD and mark.text[0].isalpha()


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
    unreadable = bool(counts) and (units is None or has(counts, Kind.UNREADABLE))
    suspect = unreadable or _is_qualified(group) or any(mark.text == "or" for mark in group)
    prices = tuple(mark for mark in group if mark.kind is Kind.PRICE)
    measured = any(mark.measure for mark in counts)
    return Item(mention, units, price_of(mention.product, units, group), prices, measured, suspect)


def _is_qualified(group: Phrase) -> bool:
    """Whether a strange word touches the name: "cherry cola", "chocolate milk", "chips (bbq)"."""
    at = next(i for i, mark in enumerate(group) if mark.kind is Kind.PRODUCT)
    after = [mark for mark in group[at + 1 : at + 6] if mark.text not in ("(", "-", ",", ":")]
    alone = len(after) < 2 or not _is_word(after[1]) or after[1].text == "x"
    behind = [mark for mark in group[at + 1 : at + 2] + (after[:1] if alone else []) if not mark.text.endswith("ly")]
    return any(map(is_strange, group[max(at - 1, 0) : at] + behind))
