"""The reward of LLM-in-Sandbox-RL for a reading question: by choice, by F1 over choices, or by ROUGE-L."""

import re
from functools import cache
from typing import Any

from vendsim.core.errors import require
from vendsim.envs.questions import mathematics
from vendsim.envs.questions.extraction import choice_in, number_in
from vendsim.envs.questions.numerals import ungrouped

# ROUGE-L takes time in the product of both lengths, and an answer this long earns almost nothing anyway.
MAX_LENGTH = 10_000
_CHOICES = re.compile(r"[A-J](\s*,\s*[A-J])*")
_NUMBER = re.compile(r"-?\$?(\d{1,3}(,\d{3})+|\d+)(\.\d+)?")
_FORMULA = re.compile(r"\\[a-z]|\d\s*[/^*%]")


def check_installed(extra: str = "tasks") -> None:
    for module in ("math_verify", "rouge_score.rouge_scorer"):
        require(module, extra)


def score(answer: str, truth: str, qa_type: str | None = None) -> float:
    """Without a `qa_type`, the form of the truth tells whether it is a choice."""
    answer = ungrouped(answer).strip()
    truth = ungrouped(truth).strip()
    is_choice = "multiple choice" in re.sub("[-_]", " ", (qa_type or "").lower())
    if is_choice and _CHOICES.fullmatch(truth.upper()):
        truth = truth.upper()
    if _CHOICES.fullmatch(truth) and "free-form" not in (qa_type or "").lower():
        return _f1(_letters(answer), _letters(truth)) if "," in truth else float(choice_in(answer) == truth)
    if is_choice:  # Its choices are named in some other way, such as by words or numbers.
        return _f1(_listed(answer), _listed(truth)) if "," in truth else float(_is_choice(answer, truth))
    # ROUGE would give -5 for 5 in full, and half for 3,000 in place of 2,000.
    if _NUMBER.fullmatch(truth) and _NUMBER.fullmatch(answer.rstrip(".")):
        return float(number_in(answer) == number_in(truth))
    if answer.casefold() == truth.casefold() or _same_value(answer, truth):
        return 1.0
    return float(_rouge().score(truth, answer[:MAX_LENGTH])["rougeL"].fmeasure)


def _letters(text: str) -> set[str]:
    listed = re.fullmatch(r"(\W*\b([a-j]|and)\b)+\W*", text[-200:], re.IGNORECASE)
    return set(re.findall(r"\b[A-J]\b", text.upper() if listed else text))


def _listed(text: str) -> set[str]:
    return {choice.strip().casefold() for choice in text.split(",")}


def _is_choice(answer: str, truth: str) -> bool:
    return truth.upper() in (answer.upper(), choice_in(answer))


def _f1(chosen: set[str], right: set[str]) -> float:
    return 2 * len(chosen & right) / (len(chosen) + len(right))


def _same_value(answer: str, truth: str) -> bool:
    """math-verify takes a second to start, so it is kept for formulas."""
    is_mathematics = _FORMULA.search(truth) or (_NUMBER.fullmatch(truth) and _FORMULA.search(answer))
    return bool(is_mathematics and mathematics.equal(answer, truth))


@cache
def _rouge() -> Any:
    return require("rouge_score.rouge_scorer", "tasks").RougeScorer(["rougeL"], use_stemmer=True)
