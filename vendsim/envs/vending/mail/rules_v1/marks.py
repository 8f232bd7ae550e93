"""Cuts masked text into the marks that items are made of: names, quantities, prices and the words between."""

import re
from dataclasses import dataclass
from enum import Enum, auto


class Kind(Enum):
    PRODUCT = auto()
    QUANTITY = auto()
    PACK = auto()
    """How many units a case or pack holds."""
    PRICE = auto()
    UNREADABLE = auto()
    BREAK = auto()
    WORD = auto()


@dataclass(frozen=True, slots=True)
class Mark:
    kind: Kind
    text: str
    value: float = 0
    """A count, or a price in cents."""
    measure: str = ""
    """What is counted or priced, as written: "cases", "each"."""
    loose: int = 0
    """Single units on top of whole cases."""

    @property
    def counts(self) -> bool:
        """Whether it is a quantity, readable or not."""
        return self.kind in (Kind.QUANTITY, Kind.UNREADABLE)


_N = r"(?:\d{1,15}(?:\.\d{1,4})?|\.\d{1,4})(?!\d)"
_SINGLES = (
    r"(?:(?:unit|can|bottle|btl|bag|bar|piece|pc|packet|tube|cup|tin|single|item)s?|pouch(?:es)?|ea|ct(?= total))"
)
_BULK = r"(?:(?:case|carton|ctn|crate|tray|flat|pack|pk|pallet|truckload|lb|pound|gallon)s?|box(?:es)?|bxs?|cs|kg)"
_MEASURE = rf"(?:{_SINGLES}|{_BULK})\b"
_BASIS = (
    rf"(?: ?(?:/ ?|per |an? |each |for each |for a )(?P<basis>{_MEASURE})"
    r"| ?/?(?P<each>each|ea|apiece|per|total|in total|in all|flat)\b)?"
)

_PATTERNS = {  # The first that fits at a place decides.
    "product": r"¤",
    "price": (
        rf"(?:(?:@ ?|\bat )?\$ ?|usd ?|(?:@|\bat|price:?) ?(?=\d{{0,9}}\.\d\d))(?P<usd>{_N})(?: ?(?:usd|dollars))?"
        rf"|(?P<usd_after>{_N}) ?(?:dollars?\b|bucks\b|usd\b|\$(?!\d))"
        rf"|(?P<bare>\b\d{{1,4}}\.\d\d\b(?! ?(?:{_MEASURE}|¤)))"
        rf"|(?P<cents>{_N}) ?(?:cents?\b|¢|c\b)"
    ),
    "per_case": (
        rf"(?P<held>{_N})(?: ?{_SINGLES}| [a-z]+(?= per))? ?(?:/ ?|per |an? |to (?:a|the) |in each |in a )"
        r"(?:case|cs|box|pack|carton|flat|tray|crate)\b"
        rf"|(?<=\()(?P<held_each>{_N})(?: {_SINGLES})? each(?=\))"
    ),
    "pack": (
        rf"(?P<packed>{_N})(?:-(?:packs?|count|ct|pk|unit|can|bottle|bag|bar)| ?(?:pk|ct)| pack(?! of))\b(?! total)"
        r"(?: (?:cases?|box(?:es)?|packs?)\b)?"
        rf"|(?:case|pack|box|carton) of (?P<pack_of>{_N})"
    ),
    "unreadable": (
        rf"(?:(?<![\w¤)])-|minus |negative |(?<!the ¤ )up to |at least |at most |between ){_N}"
        r"(?! ?(?:cent|dollar))"
        rf"|{_N}(?:-| to | or |/){_N}|{_N}(?:\+(?! ?\d)|k\b|e\+?\d+)|\d{{16,}}(?:\.\d+)?|\d{{1,15}}\.\d{{5,}}"
    ),
    "quantity": (
        rf"(?P<count>{_N}|\ban?(?= (?:case|box|crate|carton|tray|pallet|\d{{1,3}}-pack)\b))(?: ?x)?"
        r"(?: (?:more|extra|additional|full|whole|individual|single|loose|such|of (?:those|these|your)(?= cases)))?"
        rf"(?: ?(?P<measure>{_MEASURE})"
        rf"(?: (?:of|x|@) (?P<holding>\d{{1,4}})\b(?![.-]\S| ?(?:c\b|cent))(?: {_SINGLES}\b)?"
        r"|\+(?P<loose>\d{1,4}))?)?"
    ),
    "break": r"[,;+&]|\b(?:and|plus|along with|as well as|with)\b|(?<= )/(?= )",
    "word": r"[^\W\d_]+(?:'[a-z]+)?|[()=:]|(?<= )-(?= )",
}
_MARK = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _PATTERNS.items()))
_PRICE_BASIS = re.compile(_BASIS)
_TIMES = re.compile(
    rf"(?<![\d.$])(\d{{1,4}}) ?x ?(\d{{1,4}})(?: {_SINGLES}\b)?(?= [a-z¤=(]|$|[,)])(?! ?(?:{_BULK}|cents?|ct)\b)"
)
_PLUS_LOOSE = re.compile(  # "1 case of cola and 6 cans of water" is two items.
    rf"(?<!\d)(\d{{1,4}} (?:full |whole )?cases?)( of ¤)? (?:plus|\+|and) (\d{{1,4}})"
    rf"(?: (?:loose|single|extra|individual)\b(?: {_SINGLES}| packs?)?+| {_SINGLES})\b"
    r"(?(2)(?!(?: packs?)? (?:of )?¤))"
)
_CASES_FIRST = re.compile(  # "Cola, cases: 2", but not "2 full cases: 48 cans".
    r"(?<![\d/])(?<!\d )(?<!full )(?<!whole )\bcase(?:s\)?|(?<=\(case)\))"
    rf"(?::| x| =| -) ?(\d\d?)\b(?!\.\d| ?(?:¤|of|x\b|{_MEASURE}))"
)
_KINDS = {"product": Kind.PRODUCT, "unreadable": Kind.UNREADABLE, "break": Kind.BREAK, "word": Kind.WORD}


def marks_of(text: str) -> list[Mark]:
    text = _TIMES.sub(lambda times: f"{int(times[1]) * int(times[2])} units", text)
    text = _CASES_FIRST.sub(r"\1 cases", _PLUS_LOOSE.sub(r"\1+\3\2", text))
    if "case" not in text and "box" not in text:  # Then "(18 each)" is not what a case holds.
        text = text.replace(" each)", " apiece)")
    marks = []
    position = 0
    while found := _MARK.search(text, position):
        position = found.end()
        if found.lastgroup == "price" and (basis := _PRICE_BASIS.match(text, position)):
            marks.append(Mark(Kind.PRICE, found[0], _cents(found), basis["basis"] or basis["each"] or ""))
            position = basis.end()
        else:
            marks += _other(found)
    return marks


def _cents(found: re.Match[str]) -> float:
    dollars = found["usd"] or found["usd_after"] or found["bare"]
    return round(100 * float(dollars), 4) if dollars else float(found["cents"])


def _other(found: re.Match[str]) -> list[Mark]:
    if count := found["count"]:
        value = 1 if count.isalpha() else float(count)
        quantity = Mark(Kind.QUANTITY, found[0], value, found["measure"] or "", int(found["loose"] or 0))
        return [quantity, Mark(Kind.PACK, "", float(found["holding"]), "case")] if found["holding"] else [quantity]
    if held := found["held"] or found["held_each"]:
        return [Mark(Kind.PACK, found[0], float(held), "case")]
    if packed := found["packed"] or found["pack_of"]:
        return [Mark(Kind.PACK, found[0], float(packed), "pack")]
    return [Mark(_KINDS[found.lastgroup or "word"], found[0])]
