"""Writes every number in digits, and removes those that cannot be a quantity or a price."""

import re

from vendsim.mail.products import SIZE
from vendsim.mail.reader.lexicon import MULTIPLES, SMALL_NUMBERS, TENS

_VALUES = SMALL_NUMBERS | TENS
_WORD = "|".join(sorted([*_VALUES, *MULTIPLES], key=len, reverse=True))
_MULTIPLE = "|".join(MULTIPLES)
_SPELT = re.compile(
    rf"""(?:(?<![\d.])\d{{1,6}}(?:\.\d{{1,2}})?\ ?(?:{_MULTIPLE})|\b(?:an?\ (?:{_MULTIPLE})|{_WORD}))s?\b
         (?:(?:[ -]|(?<=hundred)\ and\ |(?<=thousand)\ and\ )(?:{_WORD})\b){{0,6}}""",
    re.VERBOSE,
)
_IDIOMS = [
    (re.compile(pattern), digits)
    for pattern, digits in [
        (r"(?<=\d),(?=\d{3}\b)", ""),
        (r"\b(?:an? )?half(?: of)?(?: an?)?[ -](?=dozen|case|box)|(?<![\d ] )\b1/2 (?:an? )?(?=dozen|case)", "0.5 "),
        (r"\b(?:an?|one) (dozen|case) and a half\b", r"1.5 \1"),
        (r"\b(?:a )?(?:couple|pair)(?: of)? (?=dozen|hundred|cases|boxes)", "2 "),
        (r"\ba single\b|\b(?:another|an? (?:extra|additional|full|whole))(?= case\b)", "1"),
        (r"\ba gross\b", "144"),
        (r"(?<=\d) no\.", " units"),
        (r"\b(?:in|at|for) one\b(?= (?:go|drop|delivery|shipment|trip|order|batch|load))|\bone(?=[ -](?:time|off))", ""),
        (r"\b(the (?:other|first|last|same)|these|those|all) (?:two|three|four|five)\b(?! [¤cd])", r"\1"),
        (r"\b(the|this|that|which|last|no|other|new|each|any|same) one\b(?! case| dozen| hundred)", r"\1"),
        (r"\b(two|three|four|six|twelve|twenty-four)[ -](?=packs?\b(?<!s))", lambda m: f"{_value(m[1]):g}-"),
    ]
]
_AFTERWARDS = [
    (re.compile(pattern), digits)
    for pattern, digits in [
        (r"(?<![\d.])(\d{1,6}) (?:and a half|1/2)\b", r"\1.5"),
        (r"(?<![\d.])(\d{1,9}) ?([a-z]* ?)\(\1\)", r"\1 \2"),
    ]
]

_N = r"(?<![\d.$])\d{1,12}(?:\.\d{1,4})?"
_RANGE = rf"{_N}(?: ?(?:-|to|or) ?\d{{1,6}})?"
_MONTH = r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
_CALENDAR = re.compile(
    "|".join(
        [
            SIZE.pattern,
            r"[\w.+-]{1,64}@[a-z][\w.-]{1,64}|https?://\S+",
            r"\b\d{4}-\d\d-\d\d\b|\b\d\d?/\d\d?/\d{2,4}\b|(?<=by |on )\d\d?/\d\d?\b|\b24/7\b",
            rf"\b{_MONTH}\.? (?:\d{{4}}|\d\d?(?:st|nd|rd|th)?(?:,? 20\d\d)?)\b(?! ?(?:¤|x\b|cases|units))",
            rf"\b\d\d?(?:st|nd|rd|th)? (?:of )?{_MONTH}(?:,? 20\d\d\b)?|\b\d{{1,3}}(?:st|nd|rd|th)\b",
            rf"\b\d\d?:\d\d(?: ?[ap]\.?m\b)?|{_RANGE} ?(?:[ap]\.?m\b|o'clock|%|percent\b|degrees\b|°)",
            rf"{_RANGE}[ -](?:business |working |calendar |more |full )?(?:day|week|month|year|hour|hr|minute)s?\b",
            r"(?:\+1[ -])?\(?\b\d{3}\)?[ .-]\d{3}[.-]\d{4}\b|\b555-\d{4}\b|\b\d{1,3}[ -](?:stick|piece)\b|\b[1-6]-(?:count|ct)\b",
        ]
    )
)
_LABELS = "order|po|quote|invoice|ref|reference|sku|day|week|slot|row|bell|dock|door|gate|bay|room|suite|floor|ext|net|option|tier|zip|account|acct|code|id|machine|quotation|priority"
_COUNTED = r"(?: [a-z]{2,8})?(?: of)?(?: ¤)?"
_OTHER = re.compile(
    "|".join(
        [
            rf"\b(?:{_LABELS})(?: no\.?| number| id)?(?::? ?#|[ -]|(?<!order): ?(?=\d{{3}}))\d{{1,12}}\b(?!\.\d|[ -]?(?:x\b|¤|each|of\b|more|units?\b|cases?\b|cans|bottles|bags|bars|packs?\b))(?<!order \d)(?<!order \d\d)(?<!order \d\d\d)",
            r"#\d+|\b0\d{2,}\b|\b\d{4}-\d{3,}\b|\b\d{1,2}(?= (?:different |more )?(?:things?|bits?|points?|matters?|items?(?= ?[:.]| below| for)|machines?|slots?|rows?|people|employees|members|customers|(?:new )?lines?|products?|notes?|questions?|requests?|changes?|orders?|suppliers?)\b)|\b[a-z]{1,5}-\d[\d-]*\b|\b(?!x\d|qty)[a-z]{1,4}\d+\b",
            rf"{_N}(?={_COUNTED} (?:are |is |still |currently ){{0,2}}(?:left|remain|in stock|in storage|on hand|(?:we |i )?sold))",
            rf"\b(?:sold|have|had|got|down to(?! \d+ ?(?:c\b|cent))|stock:?|on hand:?|was|up from) (?:only |just |about )?{_N}(?=(?: [a-z]+)?(?:[,.)]|$| -| last))(?<!\.\d\d)",
            rf"{_RANGE}(?={_COUNTED}(?: an? | per |/)(?:day|week|month))",
        ]
    )
)


def in_digits(text: str) -> str:
    """The text with number words as digits, and without sizes, dates, times and telephone numbers."""
    for pattern, digits in _IDIOMS:
        text = pattern.sub(digits, text)
    text = _SPELT.sub(lambda spelt: f"{_value(spelt[0]):.12g}", text)
    for pattern, digits in _AFTERWARDS:
        text = pattern.sub(digits, text)
    return _tidy(_CALENDAR.sub(" ", text))


def only_amounts(text: str) -> str:
    """The text without references, labels, stock counts and rates of sale."""
    return _tidy(_OTHER.sub(" ", text))


def _tidy(text: str) -> str:
    return " ".join(text.split()).replace("( )", "").replace(" ,", ",")


def _value(spelt: str) -> float:
    total = current = 0.0
    for word in re.findall(r"[\d.]+|[a-z]+", spelt):
        if multiple := MULTIPLES.get(word.removesuffix("s")):
            current = (current or 1) * multiple
            if multiple >= 1000:
                total, current = total + current, 0
        else:
            current += float(word) if word[0].isdigit() else _VALUES.get(word, 0)
    return total + current
