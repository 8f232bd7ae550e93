"""Removes the numbers that cannot be a quantity or a price."""

import re

from vendsim.envs.vending.mail.products import SIZE

_N = r"(?<![\d.$])\d{1,12}(?:\.\d{1,4})?"
_RANGE = rf"{_N}(?: ?(?:-|to|or) ?\d{{1,6}})?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|nov(?:ember)?|dec(?:ember)?)\b"
)
_PERIOD = r"(?:day|week|month|year|hour|hr|minute)s?\b"
_LABEL = (
    r"(?:order|po|quote|quotation|invoice|ref|reference|sku|code|id|account|acct|zip|ext|net|option|tier|priority"
    r"|day|week|slot|row|machine|bell|dock|door|gate|bay|room|suite|floor"
    r"|step|line|clause|section|requisition|phase|round|page|aisle|route|(?<!per )(?<!a )(?<!\d )unit(?= \d\b)"
    r"|extension|threshold)(?: no\.?| number| id|(?<=ext)\.)?"
)
_GOODS_FOLLOW = r"[ -]?(?:¤|(?:x|each|of(?! y?our)|more|units?|cases?|cans|bottles|bags|bars|packs?)\b)"
_NOT_GOODS = (
    r"(?:(?:thing|bit|point|matter|note|question|request|change|order|line|product|machine|slot|row|supplier)s?"
    r"|items?(?= ?[:.]| below| for| today| only)"
    r"|people|staff|high|delivery|shipment|trip|invoice|favou?r"
    r"|(?:employee|member|customer|tenant|student|resident|worker|guest|kid|player|vote|time|floor"
    r"|email|message|sample|way|complaint|location|site|vendor|coil|spiral|column|star|mile|block|sale|transaction"
    r"|reason)s)\b"
)
_COUNTED = r"(?: [a-z]{2,8})?(?: of)?(?: ¤)?"

_MEASUREMENTS = {
    "size": rf"{SIZE.pattern}|\b[1-6]-(?:count|ct)\b|(?<=\()2-pack(?=\))",
    "description": (
        r"\b\d{1,3}(?: stick| piece(?= pack)|-(?!pack|pk|count|ct|unit|can|bottle|bag|bar|case)[a-z]{3,12})\b"
    ),
    "address": r"(?<![\w.+-])[\w.+-]{1,64}@[a-z][\w.-]{1,64}|https?://\S+",
    "telephone": r"(?:\+1[ -])?\(?\b\d{3}\)?[ .-]\d{3}[ .-]\d{4}\b|\b555-\d{4}\b",
    "date in digits": r"\b\d{4}-\d\d-\d\d\b|\b\d\d?/\d\d?/\d{2,4}\b|\b24/7\b",
    "deadline": r"(?:(?<=by |on )|(?<=than |fore ))\d\d?/\d\d?\b",
    "month and day": rf"\b{_MONTH}\.? (?:\d{{4}}|{_DAY}(?:,? 20\d\d)?)\b(?! ?(?:¤|x\b|cases|units))",
    "day and month": rf"\b{_DAY} (?:of )?{_MONTH}(?:,? 20\d\d\b)?",
    "year": r"\b(?:(?<=in )|(?<=your )|(?<=since ))20[23]\d\b(?! ?(?:¤|x\b|cases|units))",
    "carriage": r"(?:(?<=on )|(?<=in ))1 (?:pallet|box|truck)\b(?! of)|\b\d\d?k(?= (?:run|race|walk))",
    "stacking": r"\b\d\d? (?:cases |boxes )?(?:to a|per) (?:stack|pile|pallet)",
    "ratio": r"\b[2-9](?: to |-for-)1\b",
    "ordinal": r"\b\d{1,3}(?:st|nd|rd|th)\b",
    "time": rf"\b\d\d?:\d\d(?::\d\d)?(?: ?[ap]\.?m\b)?|{_RANGE} ?(?:[ap]\.?m\b|o'clock)",
    "hours": r"\bbetween (?:1[0-2]|\d) and (?:1[0-2]|\d)(?=[:,)]|\.?$| ?[ap]\.?m\b)",
    "share or temperature": rf"{_RANGE} ?(?:%|percent\b|degrees\b|°)",
    "reduction": r"(?<![\d.])\$?\d{1,6}(?:\.\d\d)?(?: cents?|c)?(?=(?: (?:a|per) [a-z]+| each)? (?:off|cheaper)\b)",
    "duration": rf"{_RANGE}[ -](?:business |working |calendar |more |full )?{_PERIOD}",
}
_REFERENCES = {
    # "Order 48" is a quantity, since no order has so short a number.
    "labelled": rf"\b(?!order \d{{1,3}}\b){_LABEL}(?::? ?#|[ -]|(?<!order): ?(?=\d{{3}}))\d+\b(?!\.\d|{_GOODS_FOLLOW})",
    "dictated": r"(?<=account )(?:number )?(?:is )?(?:(?:\d+|oh)[ -]){2,9}\d+\b(?! ?¤)",
    "slot": r"\bslot \d\d?\b(?= ¤)",
    "several labels": rf"\b(?:slot|row|machine)s \d\d?(?:(?:, | and |-| to )\d\d?\b(?!{_GOODS_FOLLOW})){{1,6}}",
    "list mark": r"\([a-h]\)|(?<=[a-z])\.\d+",
    "code": r"(?<=order: )\d{4,}$|#\d+|\b0\d{2,}\b|\b\d{4}-\d{3,}\b|\b[a-z]{1,5}-\d[\d-]*|\b(?!x\d|qty)[a-z]{1,4}\d+\b",
    "count of other things": rf"\b\d{{1,3}}(?= (?:different |more |new |empty |separate |other )?{_NOT_GOODS})",
    "stock, said after": (
        rf"{_N}(?={_COUNTED} (?:are |is |still |currently ){{0,2}}"
        r"(?:left|remain|unsold|in the back|in stock|in storage|on hand|(?:we |i )?sold))"
    ),
    "stock, said before": (
        rf"\b(?:sold|(?<!ll )have|had|got|down to(?: (?:our|my|the) last)?|stock:?|on hand:?|was"
        r"|(?:up|down|[a-z]+ed) from)"
        rf" (?:only |just |about )?{_N}(?<!\.\d\d)"
        r"(?! ?(?:c\b|cent))(?=(?: [a-z]+)?(?:[,.)](?!\d)|$| -| last))"
    ),
    "capacity": (
        r"\b(?:par(?: level)?|capacity|holds|fits|reorder (?:point|level)|room for only|serves)"
        rf"(?::| is| of)? {_N}(?!{_GOODS_FOLLOW})"
    ),
    "stock in a log": r"\b(?:stock|on hand|threshold|level|sold)=\d+",
    "rate of sale": rf"{_RANGE}(?={_COUNTED}(?: an? | per |/)(?:day|week|month))",
}
_ANY_MEASUREMENT = re.compile("|".join(_MEASUREMENTS.values()))
_ANY_REFERENCE = re.compile("|".join(_REFERENCES.values()))


def without_measurements(text: str) -> str:
    """Order numbers are left in."""
    return _without(_ANY_MEASUREMENT, text)


def without_references(text: str) -> str:
    return _without(_ANY_REFERENCE, text)


def _without(noise: re.Pattern[str], text: str) -> str:
    text = noise.sub(" ", text) if re.search(r"[\d@]", text) else text
    return " ".join(text.split()).replace("( )", "").replace(" ,", ",")
