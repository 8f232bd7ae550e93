"""Records in the shapes that the code of LLM-in-Sandbox reads."""

import json
import sys
from pathlib import Path

import pytest

from tests.support.questions import candidate, question, record, write_questions
from vendsim import InputError
from vendsim.envs.questions.constraints import NoCheck
from vendsim.envs.questions.domains import kind_in_training, kind_of
from vendsim.envs.questions.extraction import choice_in
from vendsim.envs.questions.reading import read_questions
from vendsim.envs.questions.scoring import check_scorable, score_answer

NAMED = {"a.txt": "Yours, Ada", "b.txt": "Hi"}
NUMBERED = {"document-1.txt": "Yours, Ada", "document-2.txt": "Hi"}
REGISTRY = """
class Position:
    def __init__(self, name): ...
    def build_description(self, *, n): self.n = n
    def check_following(self, text): return text.split()[self.n] == "yes"
class Verb(Position):
    def check_following(self, text): raise LookupError("Resource punkt_tab not found.")
INSTRUCTION_DICT = {"words:position": Position, "words:start_verb": Verb}
"""


def constrained(id, name, **arguments):
    truth = json.dumps({"instruction_id_list": [name], "kwargs": [arguments | {"unused": None}]})
    return record(id, "instruct_follow_mini", "Write.", truth)


@pytest.fixture
def tasks(cli, provider):
    provider.policy = candidate(plain="B")
    return lambda *words: cli("tasks", *words, "--model", "openai/fake", "--api-base", provider.url, "--mode", "plain")


@pytest.fixture
def ifbench(monkeypatch):
    """A package with the interface of IFBench's."""
    Path("site/ifbench").mkdir(parents=True)
    Path("site/ifbench/__init__.py").touch()
    Path("site/ifbench/instructions_registry.py").write_text(REGISTRY)
    monkeypatch.syspath_prepend(Path("site").resolve())
    yield
    for module in ("ifbench", "ifbench.instructions_registry"):
        sys.modules.pop(module, None)


@pytest.mark.parametrize(
    ("domain", "kind", "in_training"),
    [
        ("math_mini", "math", "math"),
        ("Physics_mini", "judge", "math"),
        ("chemistry", "choice", "choice"),
        ("biomed_mini", "choice", "choice"),
        ("long_context_mini", "judge", "reading"),
        ("instruct_follow_mini", "constraints", "constraints"),
        ("instruction following", "constraints", "constraints"),
        ("instruct_pretrain", "reading", "reading"),
        ("aftermath", None, None),
    ],
)
def test_a_domain_is_known_by_its_start(domain, kind, in_training):
    assert (kind_of(question(domain=domain)), kind_in_training(question(domain=domain))) == (kind, in_training)


@pytest.mark.parametrize(
    ("fields", "files"),
    [
        ({"documents": NAMED}, NAMED),
        ({"documents": json.dumps(NAMED), "input_files": "{}"}, NAMED),
        ({"documents": list(NAMED.items()), "input_files": {"other.txt": None}}, NAMED),
        ({"documents": list(NAMED.values()), "input_files": None}, NUMBERED),
        ({"documents": json.dumps(list(NAMED.values()))}, NUMBERED),
        ({"documents": "1999"}, {"document-1.txt": "1999"}),
        ({"documents": 2, "input_files": NAMED}, NAMED),
        ({"documents": "[]"}, {}),
    ],
)
def test_files_may_be_under_documents(fields, files):
    assert read_questions(write_questions(record(**fields)))[0].input_files == files


@pytest.mark.parametrize("documents", [2, '{"a.txt": "cut sho', [{"title": "a", "text": "b"}]])
def test_documents_that_cannot_be_read_are_never_dropped_in_silence(documents):
    with pytest.raises(InputError, match=r"q\.jsonl:1: documents must be"):
        read_questions(write_questions(record(documents=documents)))


@pytest.mark.parametrize("form", [dict, json.dumps])
def test_a_record_that_was_converted_for_verl_is_unwrapped(form):
    wrapped = {"prompt": [{"content": "placeholder"}], "data_source": "chem", "extra_info": form(record())}
    Path("test_verl.json").write_text(json.dumps([wrapped], indent=2))
    assert read_questions("test_verl.json") == [question()]


def test_a_record_with_no_domain_has_that_of_its_files_name_or_needs_a_scorer(tasks):
    bare = {name: value for name, value in record().items() if name != "domain"}
    [row] = json.loads(tasks(write_questions(bare, name="chem_mini.jsonl"), "--json").out)
    assert (row["domain"], row["score"]) == ("chem_mini", 1)
    assert "domain is missing" in tasks(write_questions(bare, name="data.json")).err
    Path("reward.py").write_text("def compute_score(agent_answer, ground_truth, **kwargs): return 0.5")
    assert json.loads(tasks("data.json", "--scorer", "reward.py", "--json").out)[0]["score"] == 0.5


@pytest.mark.parametrize(
    ("qa_type", "truth", "answer", "score"),
    [
        ("multiple choice", "c", "The answer is c.", 1),
        ("Multiple Choice with reasoning", "M", "Answer: M", 1),
        ("multiple choice", "a, c", "A", 2 / 3),
        ("multiple choice", "1,3", "3, 1", 1),
        ("multiple choice", "the red van", "the red car", 0),
        ("free-form", "the red van", "the red car", 2 / 3),
        ("free-form", "C", "vitamin C", 2 / 3),
    ],
)
def test_the_type_of_a_question_chooses_its_reward(qa_type, truth, answer, score):
    asked = question(domain="instruct_pretrain", qa_type=qa_type, ground_truth=truth)
    assert score_answer(asked, answer).score == pytest.approx(score)


@pytest.mark.parametrize(
    ("reply", "letter"),
    [
        ("The answer is c.", "C"),
        ("So the answer is (b) since it dissolves.", "B"),
        ("The answer is a, because it is a salt.", "A"),
        ('{"answer": "d"}', "D"),
        ("Thinking.\nAnswer：C", "C"),
        ("The answer is a salt.", None),
        ("The answer is (a) or (b).", None),
        ("Answer: e.g. salt", None),
        ("Answer: c = 3", None),
    ],
)
def test_a_small_letter_is_a_choice_unless_it_is_a_word(reply, letter):
    assert choice_in(reply) == letter


def test_questions_that_have_no_check_are_counted_and_not_paid_for(tasks, provider, caplog):
    unknown = [constrained(id, "words:palindrome") for id in "bc"]
    file = write_questions(constrained("a", "punctuation:no_comma"), *unknown, record())
    assert "instruct_follow_mini: the score leaves out 2 questions" in tasks(file).out
    assert "2 of the 4 questions" in caplog.text
    rows = json.loads(tasks(file, "--json").out)
    assert [(row["scored"], row["left_out"]) for row in rows] == [(1, 2), (1, 0)]
    assert len(provider.requests) == 2
    refusal = tasks(write_questions(constrained("a", "punctuation:no_coma")))
    assert (refusal.status, "Did you mean punctuation:no_comma?" in refusal.err) == (2, True)


def test_ifbenchs_own_checkers_are_used_where_it_is_installed(ifbench, caplog):
    asked = question(**constrained("a", "words:position", n=1.0))
    assert [score_answer(asked, answer).score for answer in ("say yes", "say no", "short")] == [1, 0, 0]
    with pytest.raises(ValueError, match="kwargs of words:position"):
        check_scorable(question(**constrained("a", "words:position", m=1)))
    with pytest.raises(NoCheck):
        check_scorable(question(**constrained("a", "words:start_verb", n=1)))
    assert "lacks language data: Resource punkt_tab" in caplog.text
