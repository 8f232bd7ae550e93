"""Pairs each product in a clause with its quantity and price."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from vendsim.mail.products import stem
from vendsim.mail.reader.amounts import MOST_UNSTATED_CASES, price_of, units_of
from vendsim.mail.reader.lexicon import FILLER, ORDINARY
from vendsim.mail.reader.marks import Kind, Mark
from vendsim.mail.reader.names import Mention

_FIGURES = (Kind.QUANTITY, Kind.PACK, Kind.PRICE, Kind.UNREADABLE)
_RESALE_WORDS = frozenset({"retail", "sell", "resell", "vend", "selling", "charging", "msrp", "budget"})
_EACH_WORDS = frozenset({"each", "apiece"})

Phrase = list[Mark]


@dataclass(frozen=True, slots=True)
class Item:
    mention: Mention
    units: int | None
    price: float | None
    measured: bool
    """The writer said whether the quantity is units or cases."""
    suspect: bool
    """Its figures disagree, or its name has a word that the catalogue lacks."""

    @property
    def id(self) -> str:
        return self.mention.product.id

    def counted(self, marks: Sequence[Mark]) -> "Item":
        """The same product, with figures that were written elsewhere."""
        item = _item(self.mention, [Mark(Kind.PRODUCT, ""), Mark(Kind.BREAK, ""), Mark(Kind.BREAK, ""), *marks])
        return replace(item, suspect=item.suspect or self.suspect)


@dataclass(frozen=True, slots=True)
class Contents:
    items: tuple[Item, ...]
    loose: tuple[Mark, ...]
    """Figures that belong to no product."""
    unknown_goods: bool
    """A quantity of something that is not in the catalogue."""


def contents_of(marks: Sequence[Mark], mentions: Sequence[Mention]) -> Contents:
    phrases = [part for phrase in _phrases(marks) for part in _one_product_each(phrase)]
    unknown = any(_counts_unknown_goods(phrase, listed=bool(mentions)) for phrase in phrases)
    groups = _respectively(marks) or _carry_measures(_share_quantities(_grouped(phrases)))
    items = tuple(_item(mention, group) for mention, group in zip(mentions, groups, strict=True))
    loose = (
        ()
        if mentions
        else tuple(mark for phrase in phrases for mark in _without_resale(phrase) if mark.kind in _FIGURES)
    )
    return Contents(items, loose, unknown)


def is_strange(mark: Mark) -> bool:
    """A word that could be a product or a variant of one. A possessive is a maker's name."""
    return (
        mark.kind is Kind.WORD and mark.text[0].isalpha() and "'" not in mark.text and stem(mark.text) not in ORDINARY
    )


def is_filler(mark: Mark) -> bool:
    return mark.kind is not Kind.WORD or not mark.text[0].isalpha() or stem(mark.text) in FILLER


def _has(phrase: Sequence[Mark], *kinds: Kind) -> bool:
    return any(mark.kind in kinds for mark in phrase)


def _phrases(marks: Sequence[Mark]) -> list[Phrase]:
    return [list(group) for is_break, group in itertools.groupby(marks, lambda m: m.kind is Kind.BREAK) if not is_break]


def _one_product_each(phrase: Phrase) -> Iterator[Phrase]:
    """Cut "48 cola 24 water" before each number, and "cola 48 water 24" before each name."""
    opener = next((mark.kind for mark in phrase if mark.kind in (Kind.PRODUCT, Kind.QUANTITY)), None)
    names = [i for i, mark in enumerate(phrase) if mark.kind is Kind.PRODUCT]
    cuts = [
        next((i for i in range(second, first, -1) if phrase[i].kind is opener), second)
        for first, second in itertools.pairwise(names)
    ]
    for start, end in itertools.pairwise([0, *cuts, len(phrase)]):
        yield phrase[start:end]


def _counts_unknown_goods(phrase: Phrase, *, listed: bool) -> bool:
    """Among known items any strange word by a number is suspect; elsewhere only one that the number counts."""
    if _has(phrase, Kind.PRODUCT):
        return False
    telling = [
        mark
        for mark in phrase
        if mark.kind in (Kind.QUANTITY, Kind.UNREADABLE) or (mark.kind is Kind.WORD and not is_filler(mark))
    ]
    if listed:
        vague = phrase[0].text in ("some", "several", "a", "an") and len(phrase) <= 5
        return (vague or _has(phrase, Kind.QUANTITY, Kind.UNREADABLE)) and any(map(is_strange, telling))
    # "One favour" and "two thoughts" are not goods.
    return any(first.counts and (first.measure or first.value not in (1, 2)) and is_strange(second) for first, second in itertools.pairwise(telling))


def _grouped(phrases: list[Phrase]) -> list[Phrase]:
    """One phrase a product. A phrase without one goes with the product before it, or else with the first."""
    groups: list[Phrase] = [[]]
    named = False
    for phrase in phrases:
        if _has(phrase, Kind.PRODUCT):
            groups += [[]] if named else []
            named = True
        groups[-1] += [*_without_resale(phrase), Mark(Kind.BREAK, ",")]
    return groups if named else []


def _without_resale(phrase: Phrase) -> Phrase:
    resale = next((i for i, mark in enumerate(phrase) if mark.text in _RESALE_WORDS), len(phrase))
    return phrase[:resale] + [mark for mark in phrase[resale:] if mark.kind is not Kind.PRICE]


def _share_quantities(groups: list[Phrase]) -> list[Phrase]:
    """Spread "30 each of A and B" forwards, and "A and B, 30 each" backwards."""
    for step in (1, -1):
        shared: Phrase = []
        for group in groups[::step]:
            if _has(group, Kind.QUANTITY, Kind.UNREADABLE):
                shared = _shared_figures(group, leading=step == 1)
            else:
                group += shared
    return groups


def _shared_figures(group: Phrase, *, leading: bool) -> Phrase:
    kinds = [mark.kind for mark in group]
    if Kind.QUANTITY not in kinds or not any(mark.text in _EACH_WORDS for mark in group):
        return []
    leads = kinds.index(Kind.QUANTITY) < kinds.index(Kind.PRODUCT)
    return [mark for mark in group if mark.kind in _FIGURES] if leads == leading else []


def _respectively(marks: Sequence[Mark]) -> list[Phrase]:
    names, counts = [m for m in marks if m.kind is Kind.PRODUCT], [m for m in marks if m.counts]
    if len(names) != len(counts) or not any(mark.text == "respectively" for mark in marks):
        return []
    return [[name, replace(count, measure=count.measure or counts[-1].measure)] for name, count in zip(names, counts, strict=True)]


def _carry_measures(groups: list[Phrase]) -> list[Phrase]:
    """In "3 cases of cola, 2 of chips" the 2 is cases too. In "3 cases of cola, 2 chips" it may be."""
    measure = ""
    for group in groups:
        for i, mark in enumerate(group):
            if mark.kind is Kind.QUANTITY and not mark.measure and measure.startswith("case") and mark.value <= MOST_UNSTATED_CASES:
                group[i] = replace(mark, measure=measure) if group[i + 1].text == "of" else Mark(Kind.UNREADABLE, mark.text)
        measure = next((mark.measure for mark in group if mark.kind is Kind.QUANTITY), measure)
    return groups


def _item(mention: Mention, group: Phrase) -> Item:
    units = units_of(mention.product, group)
    price = price_of(mention.product, units, group)
    unreadable = _has(group, Kind.UNREADABLE) or (units is None and _has(group, Kind.QUANTITY))
    measured = any(mark.measure for mark in group if mark.counts)
    return Item(mention, units, price, measured, unreadable or _is_qualified(group) or any(mark.text == "or" for mark in group))


def _is_qualified(group: Phrase) -> bool:
    """Whether a strange word touches the name: "cherry cola", "chocolate milk", "chips (bbq)"."""
    at = next(i for i, mark in enumerate(group) if mark.kind is Kind.PRODUCT)
    after = [mark for mark in group[at + 1 : at + 6] if mark.text not in ("(", "-", ",", ":")]
    alone = len(after) < 2 or after[1].kind is not Kind.WORD or after[1].text in ("):", ")", ":", "x")
    behind = [mark for mark in group[at + 1 : at + 2] + (after[:1] if alone else []) if not mark.text.endswith("ly")]
    return any(map(is_strange, group[max(at - 1, 0) : at] + behind))
