"""Which product a name means, however it is written."""

import functools
import itertools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from vendsim.envs.vending.scenario import Product

Words = frozenset[str]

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


@functools.lru_cache(maxsize=8192)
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
    names: frozenset[Words]
    phrases: frozenset[tuple[str, ...]]
    """Every two or more words that stand together in one of its names."""
    words: Words
    alias_words: Words
    kind: Words
    """The last word of its name, which says what it is: "tea" is iced tea, but "mint" is not mint gum."""
    ounces: float | None

    @classmethod
    def of(cls, product: Product) -> "_Entry":
        names = [telling(stems(name)) for name in written_names(product)]
        sets = frozenset(frozenset(name) for name in names if name)
        words = frozenset().union(*sets)
        phrases = frozenset(tuple(n[i:j]) for n in names for i in range(len(n)) for j in range(i + 2, len(n) + 1))
        aliased = words.difference(*names[:2])
        kind = frozenset(names[0][-1:])
        return cls(product, sets, phrases, words, aliased, kind, ounces(fold(product.name)))

    def comes_in(self, size: float | None) -> bool:
        return size is None or self.ounces is None or abs(size - self.ounces) <= SIZE_TOLERANCE * self.ounces

    def fit(self, words: Words, size: float | None) -> tuple[bool, ...]:
        """How well it answers to words from its names and category. Greater is better, and all False is not at all."""
        named = any(name <= words for name in self.names)
        described = words <= self.words and (len(words) > 1 or words == self.kind)
        return (words in self.names, named, described, described and size is not None and size == self.ounces)


class ProductIndex:
    def __init__(self, products: Sequence[Product]) -> None:
        self._exact = {name.lower(): product for product in products for name in written_names(product)}
        self._entries = [_Entry.of(product) for product in products]
        self._users = _users_by_word(self._entries)
        self._by_id = {entry.product.id: entry for entry in self._entries}
        self._kinds = {word for entry in self._entries for word in entry.kind}
        self._vocabulary = sorted(self._users)
        self._pairs = {pair for name in self._exact for pair in itertools.pairwise(stems(name))}
        self._compounds: dict[str, tuple[str, ...]] = {
            **{short: (word,) for word in self._vocabulary if len(short := re.sub("[aeiou]", "", word)) > 2},
            **{"".join(pair): pair for pair in sorted(self._pairs) if len(telling(pair)) == 2},
        }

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
        ranked = [entry.product for entry in self._using(words) if words <= entry.words] + [
            self._exact[text] for text, _, _ in near
        ]
        return list({product.id: product for product in ranked}.values())[:3]

    def match(self, words: Words, size: float | None = None, order: tuple[str, ...] = ()) -> Product | None:
        """The one product that these catalogue words name, in this size. Milk chocolate is not chocolate milk."""
        entries = self._using(words)
        entries = [entry for entry in entries if order in entry.phrases] or entries
        best = _best(entries, words, size)
        if not (best and best.comes_in(size)) and size and len(words) > 1:
            best = _best([entry for entry in entries if entry.ounces == size], words, size)
        return best.product if best and best.comes_in(size) else None

    def is_name(self, words: Words) -> bool:
        return any(words in entry.names for entry in self._using(words))

    def kind(self, product: Product) -> Words:
        return self._by_id[product.id].kind

    def is_other_kind(self, product: Product, word: str) -> bool:
        """Whether the word says what some other product is ("juice"), and nothing about this one."""
        return word in self._kinds and product not in (entry.product for entry in self._using(frozenset({word})))

    def brand_words(self, product: Product, words: Words) -> Words:
        """Those of the words that occur only in this product's aliases."""
        return frozenset(word for word in words & self._by_id[product.id].alias_words if len(self._users[word]) == 1)

    def rival_words(self, product: Product, words: Words) -> Words:
        """Those that would turn this name of a product into the name of another."""
        return frozenset().union(*(entry.words for entry in self._using(words))) - self._by_id[product.id].words

    def is_branded(self, words: Words) -> bool:
        """Whether any of the words occurs only in aliases, of however many products."""
        return any(all(word in self._entries[i].alias_words for i in self._users.get(word, ())) for word in words)

    def knows(self, word: str) -> bool:
        return word in self._users

    def joins(self, first: str, second: str) -> bool:
        """Whether some name has these two stems side by side."""
        return (first, second) in self._pairs

    def spell(self, word: str, *, loosely: bool = False) -> tuple[str, ...]:
        """The catalogue words that a stem stands for: itself, two run together, or one shortened or mistyped."""
        if word in self._users:
            return (word,)
        if word in self._compounds:
            return self._compounds[word]
        near = process.extract(word, self._vocabulary, scorer=OSA.distance, score_cutoff=1 if len(word) < 8 else 2)
        slips = [known for known, _, _ in near if _is_slip(word, known, loosely)]
        return (slips[0],) if slips else self._unabbreviated(word, loosely)

    def _unabbreviated(self, word: str, loosely: bool) -> tuple[str, ...]:
        longer = [known for known in self._vocabulary if _is_short_for(word, known)] if loosely else []
        return tuple(longer) if len(longer) == 1 else ()

    def _parse(self, name: str) -> tuple[Words, float | None]:
        name = name[:LONGEST_NAME]
        words = telling(stems(name))
        spelt = (self.spell(word, loosely=len(words) > 1) or (word,) for word in words)
        return frozenset(word for group in spelt for word in group), ounces(fold(name))

    def _using(self, words: Words) -> list[_Entry]:
        users = [self._users.get(word, set()) for word in words]
        return [self._entries[i] for i in sorted(set.intersection(*users))] if users else []


def _best(entries: Sequence[_Entry], words: Words, size: float | None) -> _Entry | None:
    fits = [entry.fit(words, size) for entry in entries]
    top = max(fits, default=())
    return entries[fits.index(top)] if any(top) and fits.count(top) == 1 else None


def _users_by_word(entries: Sequence[_Entry]) -> dict[str, set[int]]:
    """A category's words count too ("Twix candy bar"), unless there is only one category, which says nothing."""
    varied = len({entry.product.category for entry in entries}) > 1
    users = defaultdict(set)
    for i, entry in enumerate(entries):
        for word in entry.words.union(telling(stems(entry.product.category)) if varied else ()):
            users[word].add(i)
    return dict(users)


def _is_short_for(word: str, known: str) -> bool:
    """ "Choc" is cut short, and "drk" is squeezed."""
    letters = iter(known)
    is_squeezed = len(word) > 2 and (word[0], word[-1]) == (known[0], known[-1]) and not set(word) & set("aeiou")
    return (len(word) > 3 and known.startswith(word)) or (is_squeezed and all(letter in letters for letter in word))


def _is_slip(word: str, known: str, loosely: bool) -> bool:
    """Short words are one letter from too many others ("cake", "coke"), so they need a neighbour to vouch for them."""
    if word[:1] != known[:1] or len(word) < 3 or word.isdigit():
        return False
    return loosely or len(word) > 4 or len(known) > 4 or sorted(word) == sorted(known)
