"""Rewrites brands, loose names and a few idioms into words that the frozen reader knows."""

import re
from collections.abc import Collection, Sequence

from vendsim.envs.vending.mail.products import ProductIndex, ounces, stems, telling
from vendsim.envs.vending.mail.rules_v1.names import names_in
from vendsim.envs.vending.scenario import Product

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
_LEAD = re.compile(
    r"(?:(?P<count>\b\d+|\bdozen) (?:x |more |each |cases? |units |of )*(?:the )?|(?P<the>\bthe )|, | and "
    r"|(?m:^)[-*? ]{0,4}(?P<row>(?=[a-z][a-z -]{0,40}[x:-] ?\d)))"
)
_NAME = re.compile(
    r"(?:[a-z-]+|[\d.]+ ?oz)(?: (?:[a-z-]+|[\d.]+ ?oz)){0,4}?"
    r"(?= ?[,.;:?!)(\n]| [-@$\d]| x ?\d|$"
    r"| (?:and|plus|at|for|to|from|as|is|are|please|instead|too|by|on|in|but|if|so|off|cost|be|come|would|with)\b)"
)
_EVERYDAY = frozenset(
    {"large", "mix", "set", "free", "phone", "party", "spring", "gift", "snack", "drink", "power", "bank"}
)
_LIST_IN_CASES = re.compile(r"\b\d+ cases? of (?:[^.\n]|\.\d){1,500}")
_A_COUNT = r"(?=(?:\d{1,3}|two|three|four|five|six|ten|twelve|twenty|a (?=dozen|case))\b)"
_OF_THOSE = re.compile(r"(?:(?<=\d )|(?<=\d more )|(?<=case )|(?<=cases ))(?:of th(?:ose|ese|em|at)\b|(?=please\b))")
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
        (r"\bPB\b(?! ?&)", "peanut butter"),
        (r"\bone (?:last|final|more) (?:\w+ )?(?:order|top-up|restock)\b[^:.?\n]{0,30}:", "please send:"),
        (r"\$[\d,.]+ (?=(?:of |in )?credit\b)", ""),
        (rf"\b(?:use|put|apply|spend) [\w' ]{{0,25}}credit (?:for|on|to|towards?|to buy) {_A_COUNT}", "send "),
        (r"\bthe rest (?:was|were|is)(?= \d)", "please add"),
        (r"\b\d+ [a-z ]{3,30},? split (?:as|into) (?=\d)", ""),
        (r"\bthat case of\b", "1 case of"),
        (r"\bput (?:me|us) down for|\bhook (?:me|us) up with", "send"),
        (r"\b(?:can|could|may) (?:i|we) (?:grab|snag|pick up)\b", "please send"),
        (r"\b(?:full[- ]sugar|non-diet) (?=coke|cola)|\bSKU\b", ""),
        (r"(?<=\d) ?(?:→|->|=>) ?(?=\d)", " to "),
        (r"\bcall (?:the whole thing|it all|it|the order) off", "cancel the order"),
        (r",? or (?:the |your )?(?:nearest|closest|similar|equivalents?|house equivalents?)(?: you \w+)?", ""),
    ]
]


def in_plain_words(text: str, index: ProductIndex, products: Sequence[Product], familiar: Collection[str]) -> str:
    """`familiar` are the products of the thread, which settle a name that could mean several."""
    for pattern, plain in _IDIOMS:
        text = pattern.sub(plain, text)
    for kind, pattern in _BRANDS.items():
        if pattern.search(text) and (product := index.find(kind)):
            name = " ".join(telling(stems(product.name)))
            text = pattern.sub(lambda found: found[0] if _is_known(found, index) else name, text)  # noqa: B023
    text = _LIST_IN_CASES.sub(lambda found: re.sub(r"(?<=\d) (?=of )", " cases ", found[0]), text)
    return _with_full_names(text, index, products, familiar)


def with_suggestion(text: str, suggested: Sequence[str], index: ProductIndex) -> str:
    """After "Did you mean ...?", "30 of those" are that product, unless the mail has named another first."""
    found = _OF_THOSE.search(text)
    if found is None or len(suggested) != 1 or any(names_in(text[: found.start()].lower(), index)):
        return text
    return f"{text[: found.start()]}{suggested[0]} {text[found.end() :].lstrip(' ')}"


def _is_known(found: re.Match[str], index: ProductIndex) -> bool:
    words = frozenset(telling(stems(found["brand"])))
    return all(map(index.knows, words)) and (index.is_branded(words) or index.find(found[0]) is not None)


def _with_full_names(text: str, index: ProductIndex, products: Sequence[Product], familiar: Collection[str]) -> str:
    """Only where the frozen reader sees no name, and after words that lead up to one."""
    lower = text.encode("ascii", "replace").decode().lower()  # Of the same length, so that places agree.
    for lead in reversed(list(_LEAD.finditer(lower))):
        name = _NAME.match(lower, lead.end())
        fitting = [product for product in products if is_short_for(name[0], product)] if name else []
        if name is None or not fitting or any(names_in(name[0], index)):
            continue
        known = [product for product in fitting if product.id in familiar]
        is_slight = len(name[0].split()) == 1 or not telling(stems(name[0]))
        if is_slight and not lead["count"] and lead["row"] is None:
            fitting = known if lead["the"] else []
        if len(fitting := known if known and fitting else fitting) == 1:
            text = text[: name.start()] + fitting[0].name + text[name.end() :]
    return text


def is_short_for(name: str, product: Product) -> bool:
    words = stems(name)
    size = ounces(name)
    is_telling = not _EVERYDAY.issuperset(telling(words)) or len(telling(words)) > 1 or size is not None
    return is_telling and set(words) <= set(stems(product.name)) and size in (None, ounces(product.name.lower()))
