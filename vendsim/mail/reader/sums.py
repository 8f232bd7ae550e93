"""Works out the quantities that a clause gives in terms of another."""

import re

_MEASURE = r"(?: (?:cases|units|cans|bottles|bags|bars|packs))?"
_SPLIT = re.compile(
    rf"\b(\d{{1,6}})({_MEASURE})(?: (?:drink|snack|juice|item)s)?(?: in (?:all|total))?,?"
    r" (?:split|divided) (?:evenly|equally) (?:between|among|across) ((?:(?:the )?¤(?:, and |, | and )){1,8}(?:the )?¤)"
)
_AS_MANY = re.compile(
    rf"\b(\d{{1,6}})({_MEASURE})(?: of)? ¤,? (?:and|plus) (?:(twice (?:as|that) many)"
    rf"|the same (?:number|amount|quantity)|as many){_MEASURE}(?: of)? ¤"
)
_HALVES = re.compile(rf"\b(\d{{1,6}})({_MEASURE})(?: in (?:all|total))?[,:] half ¤,? and half ¤")
_TOTAL = re.compile(
    r"(\D*)(\d{1,6})( [a-z]+s\b)([^¤\d]{0,40}?)[:,] (?:(?:made up|consisting) of |split |namely )?(?=\d)"
)
_PART = re.compile(r"(?<![\d.$])(\d{1,6})(?: cases?| cans| bottles| bags| units)?(?: of)? ¤")


def worked_out(text: str) -> str:
    if text.count("¤") < 2:
        return text
    text = _HALVES.sub(r"\1\2 split evenly between ¤ and ¤", text)
    return _without_total(_AS_MANY.sub(_as_many, _SPLIT.sub(_shares, text)))


def _without_total(text: str) -> str:
    """A total that its parts add up to says only what they are counted in: "10 cases: 6 of cola, 4 of water"."""
    total = _TOTAL.match(text)
    parts = text[total.end() :] if total and "¤" not in total[1] else ""
    counts = [int(count) for count in _PART.findall(parts)]
    if not total or len(counts) < 2 or sum(counts) != int(total[2]):
        return text
    return f"{total[1]}these{total[4]}: " + (_PART.sub(r"\1 cases of ¤", parts) if total[3] == " cases" else parts)


def _shares(split: re.Match[str]) -> str:
    return f"{int(split[1]) / split[3].count('¤'):g}{split[2]} each of {split[3]}"


def _as_many(pair: re.Match[str]) -> str:
    cases = pair[2] if pair[2] == " cases" else ""
    return f"{pair[1]}{pair[2]} of ¤ and {int(pair[1]) * (2 if pair[3] else 1)}{cases} ¤"
