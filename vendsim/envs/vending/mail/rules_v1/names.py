"""Finds the products named in a piece of text."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from vendsim.envs.vending.mail.products import LINKS, PACKAGING, SIZE, ProductIndex, Words, ounces, stem
from vendsim.envs.vending.mail.rules_v1.lexicon import GOODS, ORDINARY
from vendsim.envs.vending.scenario import Product

LONGEST_NAME = 8

_TOKEN = re.compile(rf"{SIZE.pattern}|[^\W\d_]+(?:'[a-z]+)?|\d+|&")
_GAP_IN_NAME = re.compile(r"[-_]|'?\.? ?\(?|\) ?")
_PACKAGE = rf"(?:(?:{'|'.join(sorted(PACKAGING))})(?:e?s)?)"
_SIZE = r"[\d.]{1,8}[ -]?(?:fl\.? ?)?[a-z]{1,6}\.?"
_GLOSS = re.compile(r" or | ?/ ?|(?:,| -)? \(?(?:e\.g\.,?|such as|like|preferably|ideally) ")
_SIZE_BEFORE = re.compile(rf"{_SIZE}\)? (?:{_PACKAGE} )?(?:of )?$")
_SIZE_AFTER = re.compile(
    rf"(?: {_PACKAGE})?(?:(?: in(?: the)?)? ?\(?{_SIZE}|(?:,| -) {_SIZE}(?: {_PACKAGE})?(?! ?[a-wyz]))"
)


@dataclass(frozen=True, slots=True)
class Mention:
    product: Product
    words: Words
    """How it was named. Two brands can be one product."""


@dataclass(frozen=True, slots=True)
class Name:
    start: int
    end: int
    mention: Mention


@dataclass(frozen=True, slots=True)
class _Token:
    start: int
    end: int
    stem: str


def names_in(text: str, index: ProductIndex) -> list[Name]:
    return [name for run in _runs(text, index) for name in _names(run, text, index)]


def once_each(names: list[Name], text: str) -> list[Name]:
    """Two names side by side for one product are one mention: "cola (Coke or Pepsi)"."""
    kept = names[:1]
    for before, name in itertools.pairwise(names):
        if name.mention.product is before.mention.product and _GLOSS.fullmatch(text, before.end, name.start):
            kept[-1] = replace(kept[-1], end=name.end)
        else:
            kept.append(name)
    return kept


_Run = list[tuple[_Token, tuple[str, ...]]]
"""Neighbouring tokens, each with the catalogue words that it stands for."""


def _runs(text: str, index: ProductIndex) -> Iterator[_Run]:
    tokens = [
        _Token(*m.span(), "" if m["measure"] else "and" if m[0] == "&" else stem(m[0])) for m in _TOKEN.finditer(text)
    ]
    run: _Run = []
    for i, token in enumerate(tokens):
        words = _spelt(tokens, i, index)
        if run and (
            words is None or len(run) > LONGEST_NAME or not _GAP_IN_NAME.fullmatch(text, tokens[i - 1].end, token.start)
        ):
            yield run
            run = []
        if words:
            run.append((token, words))
    yield run


def _spelt(tokens: list[_Token], i: int, index: ProductIndex) -> tuple[str, ...] | None:
    """The catalogue words of a token: none if a name may run across it, and None if no name can."""
    word = tokens[i].stem
    before = tokens[i - 1].stem if i else ""
    after = tokens[i + 1].stem if i + 1 < len(tokens) else ""
    if not word or word in PACKAGING:
        return ()
    if word in LINKS:
        return () if index.joins(before, word) and index.joins(word, after) else None
    if word.isdigit():
        return (word,) if index.joins(word, after) or index.joins(before, word) else None
    if index.knows(word) or word in ORDINARY or word in GOODS:
        return (word,) if index.knows(word) else None
    return index.spell(word) or _vouched(word, before, after, index)


def _vouched(word: str, before: str, after: str, index: ProductIndex) -> tuple[str, ...] | None:
    """A looser reading ("ice tea", "choc bar", "coca-cola"), if a neighbour belongs with it."""
    before, after = (other if other in ORDINARY else (*index.spell(other), "")[0] for other in (before, after))
    if not (index.knows(before) or index.knows(after)):
        return None
    words = index.spell(word, loosely=True)
    return (
        words
        if words and (index.joins(before, words[0]) or index.joins(words[-1], after) or words == (after,))
        else None
    )


def _names(run: _Run, text: str, index: ProductIndex) -> Iterator[Name]:
    """The longest name in a run, and those on either side of it."""
    for length in range(len(run), 0, -1):
        for first in range(len(run) - length + 1):
            if name := _name(run[first : first + length], text, index):
                yield from _names(run[:first], text, index)
                yield name
                yield from _names(run[first + length :], text, index)
                return


def _name(run: _Run, text: str, index: ProductIndex) -> Name | None:
    order = tuple(word for _, spelt in run for word in spelt)
    words = frozenset(order)
    if _is_vague(order, index) and not index.is_name(words):
        return None
    start = run[0][0].start
    end = run[-1][0].end
    product = index.match(words, size_beside(text, start, end), order)
    return Name(start, end, Mention(product, words)) if product else None


def _is_vague(order: tuple[str, ...], index: ProductIndex) -> bool:
    """An everyday word counts only where the catalogue has it: "cola free of charge" is not sugar-free cola."""
    edges = [(order[0], order[:2]), (order[-1], order[-2:])] if len(order) > 1 else []
    is_loose = any(word in ORDINARY and word not in GOODS and not index.joins(*pair) for word, pair in edges)
    return is_loose or all(word in ORDINARY or word in GOODS for word in order)


def size_beside(text: str, start: int, end: int) -> float | None:
    beside = (_SIZE_AFTER.match(text, end), _SIZE_BEFORE.search(text, max(0, start - 30), start))
    return next(filter(None, map(ounces, [text[start:end], *(size[0] for size in beside if size)])), None)
