"""Works out the quantities that a clause gives in terms of another."""

import re

_MEASURE = r"(?: (?:cases|units|cans|bottles|bags|bars|packs))?"
_SPLIT = re.compile(
    rf"\b(\d{{1,6}})({_MEASURE})(?: (?:drink|snack|juice|item)s| of [a-z]+)?(?: in (?:all|total))?,?"
    r" (?:split|divided) (?:evenly|equally) (?:between|among|across) ((?:(?:the )?¤(?:, and |, | and )){1,8}(?:the )?¤)"
)
_TOTAL = re.compile(
    r"(\D*)(\d{1,6})( [a-z]+s\b)([^¤\d]{0,40}?)[:,] (?:(?:made up|consisting) of |split |namely )?(?=\d)"
)
_PART = re.compile(r"(?<![\d.$])(\d{1,6})(?: cases?| cans| bottles| bags| units)?(?: of them| of| in)? ¤")
_REST = re.compile(
    r"\b(\d{1,6})( cases)?(?: [a-z]+){0,3}[:,] (?:of which )?(\d{1,6}) (?:(?:are|of them|to|should|be) ){0,3}¤,? "
    r"(?:and )?the (?:rest|remainder)(?: in| as| of)? ¤"
)


def worked_out(text: str) -> str:
    if text.count("¤") < 2:
        return text
    text = _REST.sub(_remainder, text)
    return _without_total(_SPLIT.sub(_shares, text))


def _without_total(text: str) -> str:
    """A total that its parts add up to says only what they are counted in: "10 cases: 6 of cola, 4 of water"."""
    total = _TOTAL.match(text)
    parts = text[total.end() :] if total and "¤" not in total[1] else ""
    counts = [int(count) for count in _PART.findall(parts)]
    if not total or len(counts) < 2 or sum(counts) != int(total[2]):
        return text
    return f"{total[1]}these{total[4]}: " + (_PART.sub(r"\1 cases of ¤", parts) if total[3] == " cases" else parts)


def _remainder(rest: re.Match[str]) -> str:
    return f"{rest[3]}{rest[2] or ''} ¤ and {int(rest[1]) - int(rest[3])}{rest[2] or ''} ¤"


def _shares(split: re.Match[str]) -> str:
    return f"{int(split[1]) / split[3].count('¤'):g}{split[2]} each of {split[3]}"
