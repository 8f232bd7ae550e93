"""Goods and quantities that are given by pointing back: "24 of the diet", "the latter", "water, ditto"."""

import re
from collections.abc import Iterator, Sequence

from vendsim.envs.vending.mail.products import ProductIndex, Words, fold, stems, telling
from vendsim.envs.vending.mail.rules_v1.lexicon import FILLER, VARIANTS
from vendsim.envs.vending.mail.rules_v1.marks import Mark, marks_of
from vendsim.envs.vending.mail.rules_v1.names import Mention, Name
from vendsim.envs.vending.mail.rules_v1.noise import without_measurements
from vendsim.envs.vending.mail.rules_v1.numbers import NUMBER, in_digits

_COUNT = rf"\b{NUMBER} (?:more )?(?:(?:cases?|cans|bottles|bags|units) )?"
_IN_TURN = re.compile(rf"{_COUNT}of (the (?:(former|first)|latter|second))\b(?! (?:item|line|kind|one))")
_SHORTENED = re.compile(
    rf"(?:{_COUNT}|\ba case |\band the |\bi meant? |\bmake (?:it|them|those) )(?:each )?(?:of |in )?"
    r"(?:the )?(([a-z]+(?:[ -](?!and\b|ones\b|kind\b)[a-z]+)?)(?: ones| kind)?)(?=[,.;)]|$| \(| and\b| please)"
)
_PAIRED = re.compile(rf" and (?:{_COUNT})?(?:of )?(?:the )?")
_PLAIN = frozenset({"plain", "regular", "original", "classic"})
_THOSE = re.compile(
    rf"\D*?\b{NUMBER}(?: (?:more )?(?:[a-z]+s )?of (those|them|these|that)| more (cans|bottles|bags|tubes|bars)"
    rf"|(?: more| cases| cans| bottles| bags| tubes| bars)?()(?=,)),? (?:and|plus|\+|along with) (?={NUMBER} |a case)"
)


_LIKE_THAT = re.compile(
    r"""\b(?:ditto|likewise|(?:the\ )?same\ (?:again|number|amount|quantity)(?=\ (?:for|of|in)\ )
        |(?:the\ )?same(?=\ (?:of|for)\ )|an\ equal\ number
        |(?:(?P<half>half)|(?P<twice>twice|double))\ (?:as\ many|that(?:\ many|\ number|\ amount|(?=\ (?:of|in)\ )))
        |(?<=and\ )(?:just\ )?as\ many(?!\ as))(?:\ for(?!\ (?:the\ )?next))?\b""",
    re.IGNORECASE | re.VERBOSE,
)


def with_quantities(piece: str, earlier: Sequence[Mark]) -> str:
    """Writes out "ditto" and "twice as many", where there is only one quantity that they can mean."""
    like = _LIKE_THAT.search(piece)
    if not like or re.search(rf"\b{NUMBER}\b|\b(?:as|last|usual)\b", piece[like.end() :], re.IGNORECASE):
        return piece
    before = marks_of(without_measurements(in_digits(fold(piece[: like.start()]))))
    counts = [mark for mark in before if mark.counts] or [mark for mark in earlier if mark.counts]
    if len({(mark.value, mark.measure.startswith("case")) for mark in counts}) != 1 or not counts[0].value:
        return piece
    count = counts[0].value * (0.5 if like["half"] else 2 if like["twice"] else 1)
    measure = counts[0].measure if counts[0].measure.startswith(("case", "box")) else ""
    return f"{piece[: like.start()]}{count:g} {measure}".rstrip() + piece[like.end() :]


def with_references(names: Sequence[Name], text: str, earlier: Sequence[Mention], index: ProductIndex) -> list[Name]:
    """The names in a clause, with those that lean on the goods named before them."""
    found = [*_pronouns(names, text, earlier), *_shortened(names, text, earlier, index)]
    if not found:
        return list(names)
    kept = [name for name in names if not any(other.start <= name.start < other.end for other in found)]
    return sorted(kept + found, key=lambda name: name.start)


def _pronouns(names: Sequence[Name], text: str, earlier: Sequence[Mention]) -> Iterator[Name]:
    if len(earlier) == 2 and not names:
        yield from (Name(*turn.span(1), earlier[0 if turn[2] else 1]) for turn in _IN_TURN.finditer(text))
    those = _THOSE.match(text) if len(earlier) == 1 and names else None
    if those and those.end() <= names[0].start:
        yield Name(*those.span(those.lastindex or 0), earlier[0])


def _shortened(names: Sequence[Name], text: str, earlier: Sequence[Mention], index: ProductIndex) -> Iterator[Name]:
    """A name without its noun takes the noun of the one beside it, if the two make a name."""
    upcoming = list(reversed(names))
    last = earlier[-1] if earlier else None
    for short in _SHORTENED.finditer(text):
        start, end = short.span(1)
        while upcoming and upcoming[-1].start < start:
            last = upcoming.pop().mention
        is_named = upcoming and upcoming[-1].start < end and short[1] == short[2]
        is_paired = upcoming and _PAIRED.fullmatch(text, end, upcoming[-1].start)
        beside = upcoming[-1].mention if is_paired else last
        words = frozenset(telling(stems(short[2])))
        is_adjective = is_paired or short[1] != short[2] or not words.isdisjoint(_PLAIN | VARIANTS)
        mention = (
            _completed(words, beside, index)
            if beside and words and words.isdisjoint(FILLER - _PLAIN) and not is_named
            else None
        )
        if (
            beside
            and mention
            and (is_adjective or (index.is_name(mention.words) and mention.product is not beside.product))
        ):
            yield Name(start, end, mention)


def _completed(words: Words, beside: Mention, index: ProductIndex) -> Mention | None:
    names = [words - _PLAIN | {noun} for noun in sorted(beside.words - VARIANTS)]
    meant = {product.id: Mention(product, name) for name in names if (product := index.match(name))}
    if len(meant) > 1:
        meant.pop(beside.product.id, None)
    return next(iter(meant.values())) if len(meant) == 1 else None
