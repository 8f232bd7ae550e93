"""Writes every number in digits."""

import re

from vendsim.envs.vending.mail.rules_v1.lexicon import MULTIPLES, SMALL_NUMBERS, TENS

_VALUES = SMALL_NUMBERS | TENS
_WORD = "|".join(sorted([*_VALUES, *MULTIPLES], key=len, reverse=True))
_MULTIPLE = "|".join(MULTIPLES)
NUMBER = rf"(?:\d{{1,6}}|(?:{_WORD})(?:[ -](?:{_WORD})){{0,3}})"
"""A whole number, in digits or in words."""
_SPELT = re.compile(
    rf"""(?:(?<![\d.])\d{{1,6}}(?:\.\d{{1,2}})?\ ?(?:{_MULTIPLE})|\b(?:an?\ (?:{_MULTIPLE})|{_WORD}))s?\b(?<!ones)
         (?:(?:[ -](?!(?:six|twelve)[ -]pack|[a-z]{{3,9}}[ -]ounce)|(?<=hundred)\ and\ |(?<=thousand)\ and\ )
         (?:{_WORD})\b){{0,6}}""",
    re.VERBOSE,
)
_MAY_CHANGE = re.compile(rf"\d[,/)]|\d no\.|(?:{_WORD}|none|half|couple|pair|single|case|score|dollar|buck)s?\b")
_IDIOMS = [
    (re.compile(pattern), digits)
    for pattern, digits in [
        (r"(?<=\d),(?=\d{3}\b)", ""),
        (rf"\b(\d{{1,3}}|{_WORD}) and a half (?=cases|boxes)", r"\1 1/2 "),
        (rf"\b(\d{{1,3}}|{_WORD}) and a half dozen", r"\1 dozen six"),
        (
            r"\b(?:an? )?half(?: of)?(?: an?)?[ -](?=dozen|gross|case|box)|(?<!\d )\b1/2 (?:an? )?(?=dozen|case\b)",
            "0.5 ",
        ),
        (r"\b(?:an?|one) (dozen|case) and a half\b", r"1.5 \1"),
        (r"\b(?:a )?(?:couple|pair)(?: of)? (?=dozen|hundred|cases|boxes)", "2 "),
        (r"\b(?:a|one) (?:single|lone)\b|\b(?:another|an? (?:extra|additional|full|whole))(?= case\b)", "1"),
        (r"(?<=thanks) a million", ""),
        (r"\ba (?=dollar|buck\b)", "1 "),
        (rf"\b({'|'.join(TENS)})(?=(?:{'|'.join(SMALL_NUMBERS)})\b)", r"\1-"),
        (r"(\b(?:a|one|1) case of ¤,? and) another of", r"\1 1 case of"),
        (r"\ba score(?= of)", "20"),
        (r"\ba baker's dozen", "13"),
        (r"(?<=\d) no\.", " units"),
        (
            r"\b(?:in|at|for) one\b(?= (?:go|drop|delivery|shipment|trip|order|batch|load))|\bone(?=[ -](?:time|off))",
            "",
        ),
        (r"\b(the (?:other|first|last|same)|these|those|all) (?:two|three|four|five)\b(?! [¤cd])", r"\1"),
        (
            r"\b((?:the|this|that|a)(?: [a-z]+er| next)?|which|last|no|other|new|each|any|same|separate|second|fresh"
            r"|small"
            r"|big|quick|short|simple|easy|firm|real|additional|previous|different) one\b(?! case| dozen| hundred"
            r"| of ¤)",
            r"\1",
        ),
        (r"\b(send|ship|order) none\b(?=\W*$)", r"\1 0"),
    ]
]
_AFTERWARDS = [
    (re.compile(pattern), digits)
    for pattern, digits in [
        (r"\b(\d) dollars? (\d\d)\b(?! ¤)", r"$\1.\2"),
        (r"(?<![\d.])(\d{1,6}) (?:and a half|1/2)\b", r"\1.5"),
        (r"(?<![\d.])(\d{1,9})( [a-z]+)? ?\(\1\)", r"\1\2"),
    ]
]


def in_digits(text: str) -> str:
    if not _MAY_CHANGE.search(text):
        return text
    text = _rewritten(_IDIOMS, text)
    text = _SPELT.sub(_digits, text)
    return _rewritten(_AFTERWARDS, text)


def _rewritten(rules: list[tuple[re.Pattern[str], str]], text: str) -> str:
    for pattern, digits in rules:
        text = pattern.sub(digits, text)
    return text


def _digits(spelt: re.Match[str]) -> str:
    """ "One twenty" is 120. "Four eight" is no sure number, and is left as two."""
    values = [_VALUES.get(word) for word in re.findall(r"[a-z]+", spelt[0])]
    first, second, *_ = [*values, None]
    if first is None or second is None or (first in TENS.values() and second < 10):
        return f"{_value(spelt[0]):.12g}"
    rest = _value(re.split("[ -]", spelt[0], maxsplit=1)[1])
    return f"{100 * first + rest:g}" if first < 10 <= second and rest < 100 else f"{first}-{rest:g}"


def _value(spelt: str) -> float:
    total = current = 0.0
    for word in re.findall(r"[\d.]+|[a-z]+", spelt):
        if multiple := MULTIPLES.get(word) or MULTIPLES.get(word.removesuffix("s")):
            current = (current or 1) * multiple
            if multiple >= 1000:
                total = total + current
                current = 0
        else:
            current += float(word) if word[0].isdigit() else _VALUES.get(word, 0)
    return total + current
