"""Finding the final answer in a reply."""

import re
from decimal import Decimal

# A final answer stands at the end, and a model that loops can write megabytes before it.
_TAIL = 4000
_CALLED_THE_ANSWER = (
    r"(?i:answer|(?:correct|best) (?:choice|option))(?i:\s+is|\s+would be)?[\s:*$(\[{\"']+(?i:option|choice)?[ *(]{0,4}"
)
# "A" and "I" are also words, as in "Answer: A compound that". Two letters are a hedge, not a choice.
_ONE_LETTER = r"((?![AI] (?!is\b|because\b)[a-z])[A-Z])(?![\w'’]|\W{0,3}(?:or|and|,|/)\W{0,3}[A-HJ]\b)"
# Nor is "the answer is a salt", "answer: e.g." or "answer: c = 3" a choice.
_SMALL_LETTER = r"([a-j])(?=[.)\]}*\"']*(?:$|\n)|[.)\]}*\"']+\s(?!or\b|and\b)|,? (?:because|since)\b)"
_NUMBER = re.compile(r"(?<![\w.])(-?)\$?(\d{1,3}(?:,\d{3})+(?!\d)|\d+)(\.\d+)?")


def last_boxed(text: str) -> str | None:
    _, found, rest = text.rpartition("\\boxed{")
    depth = 1
    for index, character in enumerate(rest if found else ""):
        depth += {"{": 1, "}": -1}.get(character, 0)
        if depth == 0:
            return rest[:index]
    return None


def choice_in(reply: str) -> str | None:
    """The letter that is boxed, or called the answer, or that stands alone or first."""
    text = re.sub(r"\\(?:text\w*|math\w+)\{(.{0,20}?)\}", r"\1", (last_boxed(reply) or reply)[-_TAIL:]).strip()
    text = text.replace("：", ":")
    if alone := re.fullmatch(r"(?:(?i:answer)\s*:)?\W*([A-Za-z])\W*", text):
        return alone[1].upper()
    if stated := re.findall(_CALLED_THE_ANSWER + _ONE_LETTER, text):
        return str(stated[-1])
    last_line = re.fullmatch(r"\W*([A-Z])\W*", text.rpartition("\n")[2])
    first = re.fullmatch(r"\W*([A-Z])[.):].*", text)
    found = last_line or first
    if found:
        return found[1]
    small = re.findall(_CALLED_THE_ANSWER + _SMALL_LETTER, text)
    return str(small[-1]).upper() if small else None


def count_numbers(text: str) -> int:
    return len(_NUMBER.findall(text))


def number_in(reply: str) -> Decimal | None:
    """The first number after the last "Answer:" or in the box, or else the last number of all."""
    boxed = last_boxed(reply)
    *before, after = re.split(r"(?i)answer\W{0,3}(?::|is\b)", boxed or reply[-_TAIL:])
    numbers = _NUMBER.findall(after)
    if not numbers:
        return None
    return Decimal("".join(numbers[0 if before or boxed else -1]).replace(",", ""))
