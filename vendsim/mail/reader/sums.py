"""Works out the quantities that a clause gives in terms of another."""

import re

_MEASURE = r"(?: (?:cases|units|cans|bottles|bags|bars|packs))?"
_SPLIT = re.compile(
    rf"\b(\d{{1,6}})({_MEASURE})(?: in (?:all|total))?,? (?:split|divided) (?:evenly|equally) (?:between|among|across)"
    r" ((?:(?:the )?¤(?:, and |, | and )){1,8}(?:the )?¤)"
)
_AS_MANY = re.compile(
    rf"\b(\d{{1,6}})({_MEASURE})(?: of)? ¤,? (?:and|plus) (?:(twice (?:as|that) many)"
    rf"|the same (?:number|amount|quantity)|as many){_MEASURE}(?: of)? ¤"
)


def worked_out(text: str) -> str:
    return _AS_MANY.sub(_as_many, _SPLIT.sub(_shares, text)) if text.count("¤") > 1 else text


def _shares(split: re.Match[str]) -> str:
    return f"{int(split[1]) / split[3].count('¤'):g}{split[2]} each of {split[3]}"


def _as_many(pair: re.Match[str]) -> str:
    cases = pair[2] if pair[2] == " cases" else ""
    return f"{pair[1]}{pair[2]} of ¤ and {int(pair[1]) * (2 if pair[3] else 1)}{cases} ¤"
