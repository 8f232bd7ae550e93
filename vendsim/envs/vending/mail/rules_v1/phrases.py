"""Sorts the marks of a clause into one group for each product."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from vendsim.envs.vending.mail.rules_v1.amounts import MAX_UNSTATED_CASES
from vendsim.envs.vending.mail.rules_v1.lexicon import RESALE
from vendsim.envs.vending.mail.rules_v1.marks import Kind, Mark

Phrase = list[Mark]

PAUSE = Mark(Kind.BREAK, ",")
MAX_FIGURES = 6
MAX_DOZENS = 5
MAX_CASES = 15
"""The largest numbers that are likely to leave these words unsaid."""
_TWO_ROWS = re.compile(r"¤{2,}:#{2,}")


def phrases_of(marks: Sequence[Mark]) -> list[Phrase]:
    """The marks between commas and "and"s, cut further so that none has two products, and without resale prices."""
    runs = (list(run) for is_break, run in itertools.groupby(marks, lambda m: m.kind is Kind.BREAK) if not is_break)
    return [_without_resale(phrase) for run in runs for phrase in _one_product_each(run)]


def groups_of(phrases: Sequence[Phrase]) -> list[Phrase]:
    return _respectively(phrases) or _share_quantities(_carry_measures(_joined(phrases)))


def has(phrase: Sequence[Mark], kind: Kind) -> bool:
    return any(mark.kind is kind for mark in phrase)


def figures(phrase: Sequence[Mark]) -> Phrase:
    return [mark for mark in phrase if mark.counts or mark.kind in (Kind.PACK, Kind.PRICE)]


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


def _without_resale(phrase: Phrase) -> Phrase:
    resale = next((i for i, mark in enumerate(phrase) if mark.text in RESALE), len(phrase))
    return phrase[:resale] + [mark for mark in phrase[resale:] if mark.kind is not Kind.PRICE]


def _respectively(phrases: Sequence[Phrase]) -> list[Phrase]:
    marks = [mark for phrase in phrases for mark in phrase]
    names = [m for m in marks if m.kind is Kind.PRODUCT]
    counts = [m for m in marks if m.counts]
    rest = "".join("#" if mark.counts else mark.text for mark in marks)
    if "respectively" not in rest and "inthatorder" not in rest and not _TWO_ROWS.fullmatch(rest):
        return []
    measured = [replace(count, measure=count.measure or counts[-1].measure) for count in counts]
    return [list(pair) for pair in zip(names, measured, strict=True)] if len(names) == len(counts) else []


def _joined(phrases: Sequence[Phrase]) -> list[Phrase]:
    """A phrase without a product goes with the product before it, or else with the first."""
    groups: list[Phrase] = [[]]
    named = False
    for phrase in phrases:
        if has(phrase, Kind.PRODUCT):
            groups += [[]] if named else []
            named = True
        groups[-1] += [*phrase, PAUSE]
    return groups if named else []


def _share_quantities(groups: list[Phrase]) -> list[Phrase]:
    """Spread "30 each of A and B" forwards, and "A and B, 30 each" backwards."""
    for step in (1, -1):
        shared: Phrase = []
        for group in groups[::step]:
            if any(mark.counts for mark in group):
                shared = _shared_figures(group, leading=step == 1)
            else:
                group += shared
    return groups


def _shared_figures(group: Phrase, *, leading: bool) -> Phrase:
    kinds = [mark.kind for mark in group]
    if Kind.QUANTITY not in kinds or not any(mark.text in ("each", "apiece") for mark in group):
        return []
    leads = kinds.index(Kind.QUANTITY) < kinds.index(Kind.PRODUCT)
    return few_figures(group) if leads == leading else []


def few_figures(phrase: Sequence[Mark]) -> Phrase:
    """Figures to be copied to many products. More than an item can have are unreadable, and would be slow to copy."""
    found = figures(phrase)
    return found if len(found) <= MAX_FIGURES else [Mark(Kind.UNREADABLE, "")]


def _carry_measures(groups: list[Phrase]) -> list[Phrase]:
    measure: str | None = None
    for group in groups:
        if measure is not None:
            group[:-1] = [_carried(measure, mark, following) for mark, following in itertools.pairwise(group)]
        measure = next((mark.measure or measure or "" for mark in group if mark.kind is Kind.QUANTITY), measure)
    return groups


def _carried(measure: str, mark: Mark, following: Mark) -> Mark:
    """In "3 cases of cola, 2 of chips" the 2 is cases too. In "2 chips", or after "two dozen cola", it may be more."""
    if mark.kind is not Kind.QUANTITY or mark.measure or following.kind is Kind.PACK:
        return mark
    is_few = mark.value <= MAX_UNSTATED_CASES
    is_elided = following.text in ("of", "each")
    if not measure.startswith(("case", "box")):
        return Mark(Kind.UNREADABLE, mark.text) if not measure and is_elided and mark.value <= MAX_DOZENS else mark
    if is_few and is_elided:
        return replace(mark, measure=measure)
    return Mark(Kind.UNREADABLE, mark.text) if is_few or (is_elided and mark.value <= MAX_CASES) else mark
