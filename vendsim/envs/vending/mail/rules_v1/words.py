"""Which words and numbers of a clause could be goods."""

from collections.abc import Iterator, Sequence

from vendsim.envs.vending.mail.products import stem
from vendsim.envs.vending.mail.rules_v1.lexicon import FILLER, ORDINARY
from vendsim.envs.vending.mail.rules_v1.marks import Kind, Mark
from vendsim.envs.vending.mail.rules_v1.phrases import PAUSE


def is_word(mark: Mark) -> bool:
    return mark.kind is Kind.WORD and mark.text[0].isalpha()


def is_strange(mark: Mark) -> bool:
    """A word that could be a product or a variant of one. A possessive is a maker's name."""
    return is_word(mark) and "'" not in mark.text and stem(mark.text) not in ORDINARY


def is_filler(mark: Mark) -> bool:
    return not is_word(mark) or (stem(mark.text) in FILLER and mark.text != "i")  # "Is" has the stem "i".


def stray_counts(marks: Sequence[Mark]) -> Iterator[Mark]:
    """Those that could be of goods. 1 and 2 are too common to tell, and four figures are a code."""
    marks = [mark for mark in marks if mark.text not in ("is", ":")]
    for before, mark, after in zip([PAUSE, *marks], marks, [*marks[1:], PAUSE], strict=False):
        if mark.counts and (mark.measure or (2 < mark.value < 1000 and not _is_explained(before, mark, after))):
            yield mark


def _is_explained(before: Mark, count: Mark, after: Mark) -> bool:
    """By the hour ("at 8") or by a noun ("buzzer 17"). Whole dozens are likelier to be goods."""
    is_hour = before.text in ("at", "until", "till", "from") and count.value <= 12
    is_label = before.text in ("before", "after", "by") or (is_strange(before) and count.value % 12 > 0)
    return is_hour or (is_label and after.text not in ("of", "each"))
