"""Checks of instruction following, under the names and arguments that IFEval and IFBench give them."""

import json
import re
import string
from collections.abc import Callable
from functools import partial
from typing import Any, Literal

from pydantic import ValidationError, validate_call

from vendsim.core.errors import did_you_mean
from vendsim.envs.questions import ifbench

Relation = Literal["less than", "at least"]
Check = Callable[[str], bool]
REMEDY = f"For IFBench's own checks, run `{ifbench.HOW_TO_INSTALL}`. Or give your own with --scorer FILE.py"


class NoCheck(ValueError):
    """A constraint that neither vendsim nor an installed IFBench can check."""

    def __init__(self, name: str) -> None:
        super().__init__(f"the constraint {name!r} has no built-in check.{did_you_mean(name, CONSTRAINTS)} {REMEDY}")
        self.name = name


def _compare(count: int, relation: Relation, bound: int) -> bool:
    return count < bound if relation == "less than" else count >= bound


def _words(text: str) -> int:
    return len(re.findall(r"\w+", text))


def _has_keywords(text: str, keywords: list[str]) -> bool:
    return all(keyword.lower() in text.lower() for keyword in keywords)


def _avoids_words(text: str, forbidden_words: list[str]) -> bool:
    return not any(re.search(rf"\b{re.escape(word)}\b", text, re.I) for word in forbidden_words)


def _keyword_count(text: str, keyword: str, frequency: int, relation: Relation) -> bool:
    return _compare(text.lower().count(keyword.strip().lower()), relation, frequency)


def _letter_count(text: str, letter: str, let_frequency: int, let_relation: Relation) -> bool:
    return _keyword_count(text, letter, let_frequency, let_relation)


def _word_count(text: str, num_words: int, relation: Relation) -> bool:
    return _compare(_words(text), relation, num_words)


def _word_range(text: str, min_words: int, max_words: int) -> bool:
    return min_words <= _words(text) <= max_words


def _unique_words(text: str, N: int) -> bool:
    return len({word.strip(string.punctuation) for word in text.lower().split()}) >= N


def _numbers(text: str, N: int) -> bool:
    return len(re.findall(r"\d+", text.translate(str.maketrans("", "", string.punctuation)))) == N


def _paragraphs(text: str, num_paragraphs: int) -> bool:
    parts = [part.strip() for part in text.split("***")]
    return all(parts[1:-1]) and sum(map(bool, parts)) == num_paragraphs


def _bullets(text: str, num_bullets: int) -> bool:
    return sum(bool(re.match(r"\*[^*]|-", line.lstrip())) for line in text.splitlines()) == num_bullets


def _placeholders(text: str, num_placeholders: int) -> bool:
    return len(re.findall(r"\[[^\[\]\n]*\]", text)) >= num_placeholders


def _postscript(text: str, postscript_marker: str) -> bool:
    return postscript_marker.lower().replace(". ", ".") in text.lower().replace(". ", ".")


def _ends_with(text: str, end_phrase: str) -> bool:
    return text.strip('"').lower().endswith(end_phrase.strip().lower())


def _repeats_prompt(text: str, prompt_to_repeat: str) -> bool:
    return text.lower().startswith(prompt_to_repeat.strip().lower())


def _is_json(text: str) -> bool:
    try:
        json.loads(re.sub(r"(?i)^```(json)?|```$", "", text))
    except (ValueError, RecursionError):
        return False
    return True


CONSTRAINTS: dict[str, Callable[..., bool]] = {
    "keywords:existence": _has_keywords,
    "keywords:forbidden_words": _avoids_words,
    "keywords:frequency": _keyword_count,
    "keywords:letter_frequency": _letter_count,
    "length_constraints:number_words": _word_count,
    "length_constraints:number_paragraphs": _paragraphs,
    "count:word_count_range": _word_range,
    "count:unique_word_count": _unique_words,
    "count:numbers": _numbers,
    "detectable_content:number_placeholders": _placeholders,
    "detectable_content:postscript": _postscript,
    "detectable_format:number_bullet_lists": _bullets,
    "detectable_format:json_format": _is_json,
    "detectable_format:title": lambda text: any(title.strip() for title in re.findall(r"<<([^<>\n]+)>>", text)),
    "combination:repeat_prompt": _repeats_prompt,
    "startend:end_checker": _ends_with,
    "startend:quotation": lambda text: len(text) > 1 and text[0] == text[-1] == '"',
    "change_case:english_lowercase": lambda text: text.islower(),
    "change_case:english_capital": lambda text: text.isupper(),
    "punctuation:no_comma": lambda text: "," not in text,
}


def checks_in(truth: str) -> list[Check]:
    """Raises ValueError if any of them cannot be made."""
    try:
        listed = json.loads(truth)
        names = listed["instruction_id_list"]
        kwargs = listed.get("kwargs") or [{}] * len(names)
        pairs = [(str(name), dict(arguments or {})) for name, arguments in zip(names, kwargs, strict=True)]
    except (ValueError, TypeError, KeyError, RecursionError):
        pairs = []
    if not pairs:
        raise ValueError("ground_truth must be JSON with instruction_id_list and kwargs, two lists of one length")
    return [_check(name, arguments) for name, arguments in pairs]


def follows(answer: str, truth: str) -> bool:
    """Loosely, as the paper scores it: a constraint may also be met without asterisks, or the first or last line."""
    lines = answer.split("\n")
    texts = ["\n".join(kept).strip() for kept in (lines, lines[1:], lines[:-1], lines[1:-1])]
    forms = [form for text in texts for form in (text, text.replace("*", "").strip()) if form]
    return all(any(map(check, forms)) for check in checks_in(truth))


def _check(name: str, arguments: dict[str, Any]) -> Check:
    given = {str(key): _whole(value) for key, value in arguments.items() if value is not None}
    if name not in CONSTRAINTS:
        if theirs := ifbench.checker(name, given):
            return theirs
        raise NoCheck(name)
    check = partial(validate_call(CONSTRAINTS[name]), **given)
    try:
        check("A trial.")
    except ValidationError as error:
        problem = error.errors()[0]
        raise ValueError(f"kwargs of {name}: {problem['loc'][0]}: {problem['msg'].lower()}") from None
    return check


def _whole(value: object) -> object:
    """A column of whole numbers with gaps is saved as floats, and checkers use them as indexes."""
    return int(value) if isinstance(value, float) and value.is_integer() else value
