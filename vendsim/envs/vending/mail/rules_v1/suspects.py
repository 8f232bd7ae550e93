"""Why the name or the quantity of an item may not be what it seems."""

from vendsim.envs.vending.mail.rules_v1.amounts import MAX_UNSTATED_CASES
from vendsim.envs.vending.mail.rules_v1.marks import Kind, Mark
from vendsim.envs.vending.mail.rules_v1.phrases import PAUSE, Phrase, has
from vendsim.envs.vending.mail.rules_v1.words import is_filler, is_strange, is_word

_BEFORE_A_VERB = frozenset({"has", "we're", "i'm", "we've", "i've", "i", "we", "they", "customers", "people"})
_AFTER_A_VERB = frozenset({"off", "out", "the", "a", "well", "like", "fast", "up", "down", "us", "me", "by", "so"})


def is_misnamed(group: Phrase) -> bool:
    """Whether a strange word touches the name: "cherry cola", "chocolate milk", "chips (bbq)"."""
    at = next(i for i, mark in enumerate(group) if mark.kind is Kind.PRODUCT)
    is_object = at > 1 and group[at - 2].text in _BEFORE_A_VERB  # "They have discovered noodles."
    return (at > 0 and is_strange(group[at - 1]) and not is_object) or any(map(is_strange, _behind(group, at)))


def _behind(group: Phrase, at: int) -> list[Mark]:
    after = [mark for mark in group[at + 1 : at + 6] if mark.text not in ("(", "-", ",", ":")]
    if len(after) > 1 and after[1].text in _AFTER_A_VERB and not any(mark.counts for mark in group[:at]):
        return []  # "The Cheetos flew off the shelf."
    alone = len(after) < 2 or not is_word(after[1]) or after[1].text == "x"
    return [mark for mark in group[at + 1 : at + 2] + (after[:1] if alone else []) if not mark.text.endswith("ly")]


def is_miscounted(group: Phrase) -> bool:
    first = next((mark for mark in group if mark.counts), PAUSE)
    threes = list(zip(group, group[1:], group[2:], strict=False))
    is_unsure = has(group, Kind.UNREADABLE) or any(map(_is_choice, group, group[1:]))
    return is_unsure or any(_has_unknown_measure(*three) or _counts_again(first, *three) for three in threes)


def _is_choice(word: Mark, then: Mark) -> bool:
    return word.text == "or" and not then.text.endswith(("day", "sooner", "earlier", "later"))


def _has_unknown_measure(count: Mark, word: Mark, then: Mark) -> bool:
    """Neither "3 sleeves of cola" nor "cola, 3 slabs" is 3 cans."""
    if not count.counts or count.measure or is_filler(word):
        return False
    is_plural = is_strange(word) and word.text.endswith("s")
    return then.text == "of" or (is_plural and then is PAUSE and count.value <= MAX_UNSTATED_CASES)


def _counts_again(first: Mark, before: Mark, count: Mark, after: Mark) -> bool:
    """In "24 cola now and 24 on Friday" the second figure does not repeat the first."""
    is_alike = count.counts and count is not first and (count.value, count.measure) == (first.value, first.measure)
    return is_alike and before is PAUSE and after.kind is not Kind.PRICE and after.text not in ("in", "total", "of")
