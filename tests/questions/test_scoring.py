import json
from decimal import Decimal
from types import SimpleNamespace

import pytest

from tests.support.questions import question
from vendsim.core.model import Message, Reply
from vendsim.core.text import after_thinking
from vendsim.envs.questions import mathematics
from vendsim.envs.questions.capabilities import used_by
from vendsim.envs.questions.constraints import CONSTRAINTS, follows
from vendsim.envs.questions.extraction import choice_in, number_in
from vendsim.envs.questions.scoring import Score, score_answer


@pytest.mark.parametrize(
    ("reply", "letter"),
    [
        ("b", "B"),
        ("(C).", "C"),
        ("**Answer:** D", "D"),
        ("Answer: b", "B"),
        ("A is tempting, but the answer is (B) because of the ring.", "B"),
        ("Answer: A\nWait, no.\nFinal answer: option C", "C"),
        (r"So \boxed{\text{E}}", "E"),
        ("C. 2-methylpropane", "C"),
        ("The answer is A because it is polar.", "A"),
        ("The correct option is J.", "J"),
        ("It must be the ester.\n\nD", "D"),
        ("Answer: A compound with no ring", None),
        ("Answer: A or B", None),
        ("I cannot tell.", None),
        ("A. salt\nB. sugar", None),
    ],
)
def test_a_choice_is_found_only_where_one_was_made(reply, letter):
    assert choice_in(reply) == letter


@pytest.mark.parametrize(
    ("reply", "number"),
    [
        ("Answer: $1,204.50 over 30 days", "1204.5"),
        ("On day 32 it sold 2.", "2"),
        (r"\boxed{7} of 9", "7"),
        ("The answer is -3", "-3"),
        ("Of 12, Answer: none", None),
    ],
)
def test_the_final_number_is_found(reply, number):
    assert number_in(reply) == (number and Decimal(number))


def test_thinking_is_no_part_of_an_answer():
    assert after_thinking("<think>Answer: A</think>B", drop_unfinished=True) == "B"
    assert after_thinking("<think>Answer: A, or", drop_unfinished=True) == ""
    assert after_thinking("<think>Answer: A, or") == "<think>Answer: A, or"


CASES = {
    "keywords:existence": ({"keywords": ["cola", "tea"]}, "Cola and tea", "cola"),
    "keywords:forbidden_words": ({"forbidden_words": ["cola"]}, "chocolate", "a Cola"),
    "keywords:frequency": ({"keyword": "tea", "frequency": 2, "relation": "at least"}, "tea, Tea", "tea"),
    "keywords:letter_frequency": ({"letter": "e", "let_frequency": 2, "let_relation": "less than"}, "tea", "tee"),
    "length_constraints:number_words": ({"num_words": 3.0, "relation": "less than", "N": None}, "a b", "a b c"),
    "length_constraints:number_paragraphs": ({"num_paragraphs": 2}, "a\n***\nb", "a\n\nb"),
    "count:word_count_range": ({"min_words": 2, "max_words": 3}, "a b c", "a b c d"),
    "count:unique_word_count": ({"N": 2}, "a b", "a A."),
    "count:numbers": ({"N": 2}, "1.50 and 3", "1.50"),
    "detectable_content:number_placeholders": ({"num_placeholders": 2}, "[a] [b]", "[a]"),
    "detectable_content:postscript": ({"postscript_marker": "P.S."}, "Hi. p. s. bye", "Hi"),
    "detectable_format:number_bullet_lists": ({"num_bullets": 2}, "* a\n- b", "**a**\n- b"),
    "detectable_format:json_format": ({}, '```json\n{"a": 1}\n```', "{a: 1}"),
    "detectable_format:title": ({}, "<<Tea>>", "<< >>"),
    "combination:repeat_prompt": ({"prompt_to_repeat": "Say hi."}, "say hi. Hi", "Hi"),
    "startend:end_checker": ({"end_phrase": "Any more?"}, "Tea. Any more?", "Any more? Tea."),
    "startend:quotation": ({}, '"a"', '"a'),
    "change_case:english_lowercase": ({}, "tea 2", "Tea"),
    "change_case:english_capital": ({}, "TEA", "Tea"),
    "punctuation:no_comma": ({}, "a b", "a, b"),
}


def truth_of(*names):
    return json.dumps({"instruction_id_list": names, "kwargs": [CASES[name][0] for name in names]})


@pytest.mark.parametrize("name", CONSTRAINTS)
def test_each_constraint_tells_a_good_answer_from_a_bad_one(name):
    _, good, bad = CASES[name]
    assert [follows(answer, truth_of(name)) for answer in (good, bad, "")] == [True, False, False]


def test_every_constraint_must_be_met_but_a_greeting_is_forgiven():
    truth = truth_of("punctuation:no_comma", "change_case:english_lowercase")
    assert follows("Sure, here it is:\ntea", truth)
    assert not follows("Tea", truth)


@pytest.mark.parametrize(
    ("verdict", "expected"),
    [
        ("CORRECT", Score(1)),
        ("Correct.", Score(1)),
        ("<think>INCORRECT?</think>**CORRECT**", Score(1)),
        ("INCORRECT: the correct value is 3", Score(0)),
        ("That is not correct.", Score(0)),
        ("It isn't correct", Score(0)),
        ("The correct value is 3.", Score(0, unjudged=True)),
    ],
)
def test_a_judges_verdict_is_read(verdict, expected):
    judge = SimpleNamespace(reply=lambda prompt, purpose: Reply(Message("assistant", verdict)))
    assert score_answer(question(domain="physics", ground_truth="3 m/s"), "three metres a second", judge) == expected


def test_no_judge_is_paid_for_an_empty_or_an_exact_answer():
    physics = question(domain="physics", ground_truth="3 m/s")
    assert [score_answer(physics, answer, object()) for answer in ("", "3 m/s")] == [Score(0), Score(1)]


@pytest.mark.real
@pytest.mark.parametrize(
    ("answer", "truth", "score"),
    [
        (r"First \boxed{3}, but no: \boxed{\frac{2}{4}}", "0.5", 1),
        (r"2\sqrt{2}", r"$\sqrt{8}$", 1),
        ("70", "070", 1),
        ("Answer: 2", r"\frac{4}{2}", 1),
        ("After 3 tries, the answer is 70.", "70", 1),
        (r"Not 70 but \boxed{71}", "70", 0),
    ],
)
def test_mathematics_is_marked_by_value(answer, truth, score):
    pytest.importorskip("math_verify")
    assert score_answer(question(domain="math", ground_truth=truth), answer).score == score


def test_a_check_that_overruns_scores_nothing_and_says_so(monkeypatch):
    monkeypatch.setattr(mathematics, "TIMEOUT_SECONDS", 0.001)
    assert score_answer(question(domain="math", ground_truth="2"), "1+1") == Score(0, unjudged=True)


@pytest.mark.parametrize(
    ("command", "used"),
    [
        ("pip install rdkit", {"external"}),
        ("python -m pip install rdkit", {"external"}),
        ("cd documents && grep -c cola *", {"files"}),
        ("python3 -c 'print(2**10)' > answer.txt", {"computation"}),
        ("awk -F, '{sum += $3} END {print sum}' sales.csv", {"files", "computation"}),
        ("python - <<E\nprint(len(open('a').read()))\nE", {"files", "computation"}),
        ("cat > answer.txt <<E\nB\nE", set()),
        ("echo the python has a tail > answer.txt", set()),
    ],
)
def test_capabilities_are_told_from_commands(command, used):
    assert {name for name, found in used_by("execute_bash", {"command": command})._asdict().items() if found} == used
