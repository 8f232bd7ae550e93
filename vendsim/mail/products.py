"""Which product a name means, however it is written."""

import itertools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from vendsim.core.scenario import Product

PACKAGING = frozenset(
    {"can", "bottle", "bag", "pack", "packet", "box", "tube", "pouch", "carton", "case", "tin", "btl"}
)
LINKS = frozenset({"of", "the", "and", "n"})
OUNCES_IN = {"oz": 1, "ounce": 1, "ml": 0.0338, "l": 33.8, "liter": 33.8, "litre": 33.8, "g": 0.0353, "gram": 0.0353}
SIZE_TOLERANCE = 0.2
LONGEST_NAME = 300

_AMOUNT = r"(?<![\d.])(?P<amount>\d{1,4}(?:\.\d{1,3})?)"
SIZE = re.compile(rf"{_AMOUNT}[ -]?(?:fl\.? ?)?(?P<measure>{'|'.join(OUNCES_IN)})s?\b")
_COUNT = re.compile(r"\b\d{1,4}(?:-(?:stick|piece)|[ -]?(?:pack|pk|count|ct))s?\b|\b(?:case|pack|box) of \d{1,4}\b")
_WORD = re.compile(r"[^\W\d_]+|\d+")


def fold(text: str) -> str:
    """Lower case, without accents."""
    if text.isascii():
        return text.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))


def stem(word: str) -> str:
    """One form for singular and plural. It need not be a real word."""
    word = word.replace("'", "")
    if len(word) > 4 and word.endswith(("ies", "ie")):
        return word.removesuffix("s")[:-2] + "y"
    if word.endswith(("xes", "ches", "shes", "sses", "toes")):
        return word[:-2]
    return word if word.endswith("ss") or word == "s" else word.removesuffix("s")


def ounces(text: str) -> float | None:
    size = SIZE.search(text)
    return float(size["amount"]) * OUNCES_IN[size["measure"]] if size else None


def stems(name: str) -> list[str]:
    """The words of a name, without its size."""
    text = _COUNT.sub(" ", SIZE.sub(" ", re.sub("['’]", "", fold(name))))
    return [stem(word) for word in _WORD.findall(text.replace("&", " and "))]


def telling(words: Iterable[str]) -> list[str]:
    """The words that tell one product from another."""
    return [word for word in words if word not in PACKAGING and word not in LINKS]


def written_names(product: Product) -> tuple[str, ...]:
    return (product.name, product.id, *product.aliases)


@dataclass(frozen=True, slots=True)
class _Entry:
    product: Product
    names: frozenset[frozenset[str]]
    kind: frozenset[str]
    """The last word of its name, which says what it is: "tea" is iced tea, but "mint" is not mint gum."""
    ounces: float | None

    @classmethod
    def of(cls, product: Product) -> "_Entry":
        names = [telling(stems(name)) for name in written_names(product)]
        return cls(
            product,
            frozenset(map(frozenset, filter(None, names))),
            frozenset(names[0][-1:]),
            ounces(fold(product.name)),
        )

    def comes_in(self, size: float | None) -> bool:
        return size is None or self.ounces is None or abs(size - self.ounces) <= SIZE_TOLERANCE * self.ounces

    def fit(self, words: frozenset[str], size: float | None) -> tuple[bool, bool, bool]:
        """How well it answers to words that all occur in its names. Greater is better."""
        named = any(name <= words for name in self.names)
        return (size is not None and size == self.ounces, words in self.names, named)

    def answers_to(self, words: frozenset[str]) -> bool:
        return len(words) > 1 or words in self.names or words == self.kind


class ProductIndex:
    def __init__(self, products: Sequence[Product]) -> None:
        self._exact = {name.lower(): product for product in products for name in written_names(product)}
        self._entries = [_Entry.of(product) for product in products]
        self._users = _users_by_word(self._entries)
        self._vocabulary = sorted(self._users)
        self._compounds = _compounds(self._exact)

    def find(self, name: str) -> Product | None:
        """The one product that the whole string names, or None if it is unknown or ambiguous."""
        if product := self._exact.get(name.strip().lower()):
            return product
        words, size = self._parse(name)
        return self.match(words, size) if len(name) <= LONGEST_NAME else None

    def suggest(self, name: str) -> list[Product]:
        """Up to three products that a name which was not found might mean."""
        words, _ = self._parse(name)
        near = process.extract(
            fold(name[:LONGEST_NAME]), list(self._exact), scorer=fuzz.WRatio, score_cutoff=70, limit=20
        )
        ranked = [entry.product for entry in self._using(words)] + [self._exact[text] for text, _, _ in near]
        return list({product.id: product for product in ranked}.values())[:3]

    def match(self, words: frozenset[str], size: float | None = None) -> Product | None:
        """The one product that these catalogue words name, in this size."""
        fitting = [entry for entry in self._using(words) if entry.comes_in(size)]
        best = max((entry.fit(words, size) for entry in fitting), default=None)
        leaders = [entry for entry in fitting if entry.fit(words, size) == best]
        return leaders[0].product if len(leaders) == 1 and leaders[0].answers_to(words) else None

    def knows(self, word: str) -> bool:
        return word in self._users

    def spell(self, word: str, *, loosely: bool = False) -> tuple[str, ...]:
        """The catalogue words that a stem stands for: itself, two run together, or one mistyped."""
        if word in self._users:
            return (word,)
        if word in self._compounds:
            return self._compounds[word]
        near = process.extract(word, self._vocabulary, scorer=OSA.distance, score_cutoff=1 if len(word) < 8 else 2)
        slips = [known for known, _, _ in near if _is_slip(word, known, loosely)]
        return (slips[0],) if slips else self._unabbreviated(word, loosely)

    def _unabbreviated(self, word: str, loosely: bool) -> tuple[str, ...]:
        longer = [known for known in self._vocabulary if known.startswith(word)] if loosely and len(word) > 3 else []
        return tuple(longer) if len(longer) == 1 else ()

    def _parse(self, name: str) -> tuple[frozenset[str], float | None]:
        name = name[:LONGEST_NAME]
        words = telling(stems(name))
        spelt = (self.spell(word, loosely=len(words) > 1) or (word,) for word in words)
        return frozenset(word for group in spelt for word in group), ounces(fold(name))

    def _using(self, words: frozenset[str]) -> list[_Entry]:
        users = [self._users.get(word, set()) for word in words]
        return [self._entries[i] for i in sorted(set.intersection(*users))] if users else []


def _users_by_word(entries: Sequence[_Entry]) -> dict[str, set[int]]:
    users = defaultdict(set)
    for i, entry in enumerate(entries):
        for word in frozenset().union(*entry.names):
            users[word].add(i)
    return dict(users)


def _compounds(names: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """Neighbouring words as they look when typed without the space."""
    return {a + b: (a, b) for name in names for a, b in itertools.pairwise(telling(stems(name)))}


def _is_slip(word: str, known: str, loosely: bool) -> bool:
    """Short words are one letter from too many others ("cake", "coke"), so they need a neighbour to vouch for them."""
    if word[:1] != known[:1] or len(word) < 3 or word.isdigit():
        return False
    return loosely or len(word) > 4 or len(known) > 4 or sorted(word) == sorted(known)
