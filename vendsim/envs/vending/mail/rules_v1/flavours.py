"""Takes a flavour into the brand name beside it: "Gatorade Fruit Punch" is whatever "Gatorade" is."""

import re
from collections.abc import Iterator, Sequence

from vendsim.envs.vending.mail.products import ProductIndex, fold, stem
from vendsim.envs.vending.mail.rules_v1.lexicon import GOODS, ORDINARY, VARIANTS
from vendsim.envs.vending.mail.rules_v1.names import Mention, Name, size_beside
from vendsim.envs.vending.mail.rules_v1.numbers import in_digits

MAX_WORDS = 5

_WORD_AFTER = re.compile(r"(?: with (?=[a-z]{5})|[ -]| & | \(| '?n'? )([a-z]+(?:'s)?)\b")
_WORDS_BEFORE = re.compile(r"(?:^|\d (?!x )|\bx |\bof )((?:[a-z]+[ -]){1,3})$")


def with_flavours(names: Sequence[Name], written: str, index: ProductIndex) -> list[Name]:
    """Only for a brand of which the catalogue has one product. Of any other, the flavour may be what decides."""
    kept: list[Name] = []
    text = fold(written)
    cased = written if len(written) == len(text) else text
    for i, name in enumerate(names):
        if kept and name.start < kept[-1].end:
            continue
        if index.brand_words(name.mention.product, name.mention.words) - (ORDINARY - {"kind"}):
            name = _widened(name, names[max(0, i - MAX_WORDS) : i + MAX_WORDS], text, cased, index)
        while kept and kept[-1].end > name.start:
            kept.pop()
        kept.append(name)
    return kept


def _widened(name: Name, neighbours: Sequence[Name], text: str, cased: str, index: ProductIndex) -> Name:
    start = _start(name, text)
    end = max(_ends(name, text, cased, index), default=name.end)
    product = name.mention.product
    words = frozenset(map(stem, re.findall(r"[a-z']+", text[start:end])))
    others = [n for n in neighbours if start <= n.start < end and n.mention.product is not product]
    last = stem(re.split(r"[ -]", text[name.end : end])[-1])
    # "Clif Bar Chocolate Chip" has said what it is, and what follows is only a part of another name.
    is_settled = index.kind(product) <= name.mention.words and "&" not in text[name.end : end]
    is_settled = is_settled and not any(index.is_name(other.mention.words) for other in others)
    is_another = (index.is_other_kind(product, last) and not is_settled) or any(
        _is_rival(name, other, end, index) for other in others
    )
    fits = index.match(name.mention.words, size_beside(text, start, end)) is product
    is_flavour = fits and not is_another and VARIANTS.isdisjoint(words - name.mention.words)
    return Name(start, end, Mention(product, words | name.mention.words)) if is_flavour else name


def _is_rival(name: Name, other: Name, end: int, index: ProductIndex) -> bool:
    """Another brand, or a product of the same kind: "Starbucks Cold Brew" is not the iced coffee."""
    product = other.mention.product
    words = other.mention.words
    same_kind = len(words) > 1 and index.kind(product) == index.kind(name.mention.product)
    return same_kind or other.end > end or index.is_branded(words)


def _start(name: Name, text: str) -> int:
    before = _WORDS_BEFORE.search(text, max(0, name.start - 40), name.start)
    words = re.findall(r"[a-z]+", before[1]) if before else []
    may_be_measure = before and before[0][0].isdigit() and (len(words[0]) < 3 or words[0].endswith("s"))  # "3 slabs"
    is_flavour = not may_be_measure and all(map(_may_be_flavour, words))
    return before.start(1) if before and is_flavour else name.start


def _ends(name: Name, text: str, cased: str, index: ProductIndex) -> Iterator[int]:
    """Where the flavour could end. A word like "arrived" or "quickly" cannot be its last."""
    end = name.end
    for _ in range(MAX_WORDS):
        word = _WORD_AFTER.match(text, end)
        if not word or not (_may_be_flavour(word[1]) or stem(word[1]) in GOODS):
            return
        if cased[name.start].isupper() and cased[word.start(1)].islower() and not index.knows(stem(word[1])):
            return  # Who gives the brand a capital gives the flavour one.
        end = word.end()
        if not word[1].endswith(("ed", "ing", "ly")):
            yield end


def _may_be_flavour(word: str) -> bool:
    return len(word) > 1 and stem(word) not in ORDINARY and in_digits(word) == word
