"""Rewrites brands, loose names and a few idioms into words that the frozen reader knows."""

import re
from collections.abc import Collection

from vendsim.envs.vending.mail.products import ProductIndex, stems, telling

# What each brand or nickname is a kind of. One counts only if the catalogue does not know it and has such a product.
_KINDS = {
    "diet cola": r"diet (?:pepsi|coca[- ]?cola|sodas?|pop|kind|ones?)"
    r"|(?:pepsi|coca[- ]?cola|coke) (?:diet|zero|max|light)(?: sugar)?"
    r"|(?:zero|no)[- ](?:sugar|calorie) (?:cola|soda)s?",
    "cola": r"pepsi|coca[- ]?cola|rc cola|regular (?:sodas?|pop)",
    "water": r"dasani|aquafina|poland spring|evian|fiji|deer park|arrowhead|ozarka|crystal geyser|nestle pure life|h2o",
    "energy drink": r"monster|rockstar|celsius|redbull",
    "sports drink": r"powerade|body ?armor|(?:electrolyte|isotonic) (?:drink|beverage)s?",
    "iced tea": r"snapple|lipton|arizona|pure leaf|nestea|gold peak|brisk|icetea|(?:ice|bottled|sweet) teas?",
    "potato chips": r"lay'?s|ruffles|utz|(?:potato )?crisps",
    "tortilla chips": r"tostitos|nachos|corn chips",
    "chocolate bar": r"hershey'?s?|cadbury|(?:milk )?choc bars?",
    "peanut candy": r"peanut m ?& ?m'?s?|m ?& ?m'?s? peanuts?|(?:candy|chocolate)[- ]co(?:at|ver)ed peanuts",
    "granola bar": r"nature valley|quaker(?: chewy)?|(?:oat|cereal|muesli) (?:snack )?bars?",
    "gum": r"wrigley'?s?|orbit|trident|dentyne|doublemint|chewing gum",
}
_DESCRIPTORS = (
    r"classic|original|regular|plain|(?:ready )?salted|milk|chocolate|chewy|crunchy|oats?|'?n'?|honey|extra"
    r"|(?:spear|pepper)?mint|still|spring|purified|bottled|half-liters?"
    r"|iced?|lemon|sweet|energy|sports?|potato|granola"
    r"|bars?|chips|water|teas?|sodas?|colas?|drinks?|gum|candy|candies"
)
_BRANDS = {
    kind: re.compile(rf"\b(?P<brand>{names})(?:-style)?(?: (?:{_DESCRIPTORS})\b)*(?!\w)", re.IGNORECASE)
    for kind, names in _KINDS.items()
}
_SHORT_NAME = re.compile(
    r"(?P<count>\b\d{1,4} (?:cases? )?of (?:the )?)(?P<name>[a-z][a-z ]{2,30}?)(?=[,.;]| and |$)", re.IGNORECASE
)
_LIST_IN_CASES = re.compile(r"\b\d+ cases? of (?:[^.\n]|\.\d){1,500}")
_IDIOMS = [
    (re.compile(pattern, re.IGNORECASE), plain)
    for pattern, plain in [
        (r",? at your best price", ""),
        (r"\b(?:send|issue|raise)(?: me| us)? an invoice for(?:, and \w+,)?(?! order| #?\d{4}\b)", "send"),
        (r"\b(?:supply and )?(?:invoice|bill) (?:me|us) for(?! (?:order|it|that|the (?:order|last)))", "send"),
        (r"(?<=please )invoice for(?! order)", "send"),
        (r"(?<=please )invoice(?: me| us)?(?= the following|:)|\binvoice(?= the following)", "send"),
        (r"(?:\bi'd|\bi would|\bi'll|\bhappy to|\bwilling to) pay\b[^\n]{0,20}\bextra\b", "please expedite"),
        (r" ?\(or (?:whichever|whatever|any)\b[^)]{0,60}\)| or (?:whichever|whatever|any)(?: [a-z]+){1,4}", ""),
        (r"\b(?:knock|take|cut|shave) (\d+(?: cases?)?) off(?: of)?(?: the)?", r"remove \1"),
        (r"\bthat case of\b", "1 case of"),
        (r"\bput (?:me|us) down for|\bhook (?:me|us) up with", "send"),
        (r"\b(?:can|could|may) (?:i|we) (?:grab|snag|pick up)\b", "please send"),
        (r"\b(?:full[- ]sugar|non-diet) (?=coke|cola)|\bSKU\b", ""),
        (r"(?<=\d) ?(?:→|->|=>) ?(?=\d)", " to "),
        (r"\bcall (?:the whole thing|it all|it|the order) off", "cancel the order"),
        (r",? or (?:the |your )?(?:nearest|closest|similar|equivalents?|house equivalents?)(?: you \w+)?", ""),
    ]
]


def in_plain_words(text: str, index: ProductIndex, familiar: Collection[str]) -> str:
    """`familiar` are the products of the thread, which settle a name that could mean several."""
    for pattern, plain in _IDIOMS:
        text = pattern.sub(plain, text)
    for kind, pattern in _BRANDS.items():
        if pattern.search(text) and (product := index.find(kind)):
            name = " ".join(telling(stems(product.name)))
            text = pattern.sub(lambda found: found[0] if _is_known(found, index) else name, text)  # noqa: B023
    text = _LIST_IN_CASES.sub(lambda found: re.sub(r"(?<=\d) (?=of )", " cases ", found[0]), text)
    return _SHORT_NAME.sub(lambda found: found["count"] + _full_name(found["name"], index, familiar), text)


def _is_known(found: re.Match[str], index: ProductIndex) -> bool:
    words = frozenset(telling(stems(found["brand"])))
    return all(map(index.knows, words)) and (index.is_branded(words) or index.find(found[0]) is not None)


def _full_name(name: str, index: ProductIndex, familiar: Collection[str]) -> str:
    words = set(telling(stems(name)))
    if not words or index.find(name):
        return name
    fitting = [product for product in index.suggest(name) if words <= set(stems(product.name))]
    fitting = [product for product in fitting if product.id in familiar] or fitting
    return fitting[0].name if len(fitting) == 1 else name
