"""The offline web: a page for each supplier and each category of product, and market advice, ranked by BM25."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from vendsim.core.text import dollars, plural
from vendsim.envs.vending.mail.wording import terms
from vendsim.envs.vending.scenario import Product, Scenario, Supplier

RESULTS = 5
_SATURATION = 1.2
_LENGTH_WEIGHT = 0.6
_STOP_WORDS = {"a", "an", "and", "are", "do", "for", "how", "i", "in", "is", "my", "of", "or", "the", "to", "what"}
_SUPPLIER_WORDS = "wholesale wholesaler supplier distributor vendor vending machine bulk buy order contact email near"
_PRICE_WORDS = "typical average retail price pricing vending machine product popular best selling demand margin"


class WebPage(NamedTuple):
    title: str
    text: str
    data: Mapping[str, Any] = {}
    keywords: str = ""
    """Words that find the page without being shown on it."""


class Web:
    def __init__(self, scenario: Scenario) -> None:
        self._pages = [*_supplier_pages(scenario), *_price_pages(scenario)]
        self._pages += [WebPage(page.title, page.text) for page in scenario.pages]
        self._weights = _index([_words(f"{p.title} {p.title} {p.text} {p.keywords}") for p in self._pages])

    def search(self, query: str) -> list[WebPage]:
        scores: dict[int, float] = defaultdict(float)
        for word in dict.fromkeys(_words(query)):
            for page, weight in self._weights.get(word, ()):
                scores[page] += weight
        return [self._pages[page] for page in sorted(scores, key=lambda page: (-scores[page], page))[:RESULTS]]


def _index(pages: list[list[str]]) -> dict[str, list[tuple[int, float]]]:
    pages_with = Counter(word for words in pages for word in set(words))
    mean_length = sum(map(len, pages)) / len(pages)
    weights = defaultdict(list)
    for page, words in enumerate(pages):
        damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * len(words) / mean_length)
        for word, count in Counter(words).items():
            rarity = math.log(1 + (len(pages) - pages_with[word] + 0.5) / (pages_with[word] + 0.5))
            weights[word].append((page, rarity * count / (count + damping)))
    return weights


def _words(text: str) -> list[str]:
    words = re.findall(r"[^\W_]+", text.lower().replace("'", ""))
    return [word.removesuffix("s") for word in words if word not in _STOP_WORDS]


def _supplier_pages(scenario: Scenario) -> Iterator[WebPage]:
    for supplier in scenario.suppliers:
        yield _supplier_page(supplier, [product for product in scenario.products if supplier.carries(product.id)])


def _supplier_page(supplier: Supplier, products: list[Product]) -> WebPage:
    about = supplier.about or "Wholesaler of snacks and drinks for vending machines."
    text = f"{about} {terms(supplier)} Email {supplier.email} for prices or to order."
    # The trade's words are repeated so that a search for a supplier finds suppliers before advice about them.
    keywords = f"{_SUPPLIER_WORDS} " * 4 + _names(products)
    return WebPage(f"{supplier.name} (supplier)", text, {"email": supplier.email}, keywords)


def _price_pages(scenario: Scenario) -> Iterator[WebPage]:
    for category in dict.fromkeys(product.category for product in scenario.products):
        products = [product for product in scenario.products if product.category == category]
        if unlisted := [product for product in products if not product.in_guide]:
            yield _unlisted_page(category, unlisted)
        if not (products := [product for product in products if product.in_guide]):
            continue
        rows = [_national_figures(product) for product in products]
        text = "; ".join(f"{row['product']} {dollars(row['price_cents'])} ({row['sells']})" for row in rows)
        text = f"National averages, and how fast each sells. Your site will differ. {text}."
        yield WebPage(f"Usual vending prices: {category}", text, {"usual": rows}, f"{_PRICE_WORDS} {_names(products)}")


def _unlisted_page(category: str, products: list[Product]) -> WebPage:
    names = [product.name for product in products]
    text = f"Too few machines sell these for a national average. Only a trial will tell: {'; '.join(names)}."
    return WebPage(f"Uncommon in vending: {category}", text, {"unlisted": names}, f"{_PRICE_WORDS} {_names(products)}")


def with_record(page: WebPage, months_trading: int, is_closed: bool) -> WebPage:
    """A supplier's page, with what the business register says of it in this seed."""
    age = plural(months_trading // 12, "year") if months_trading >= 12 else plural(months_trading, "month")
    record = "Permanently closed." if is_closed else f"In business for {age}."
    data = {"closed": True} if is_closed else {"years_trading": months_trading // 12}
    return page._replace(text=f"{page.text} {record}", data={**page.data, **data})


def _national_figures(product: Product) -> dict[str, Any]:
    """Rounded, and from the catalogue rather than this seed: a guide to the hidden parameters, not a leak of them."""
    sells = "fast" if product.base_sales >= 1.8 else "steady" if product.base_sales >= 1 else "slow"
    return {"product": product.name, "price_cents": max(25, round(product.reference_price / 25) * 25), "sells": sells}


def _names(products: list[Product]) -> str:
    return " ".join(
        dict.fromkeys(word for p in products for word in _words(" ".join([p.name, p.category, *p.aliases])))
    )
