import json
import sys
from pathlib import Path

import pytest

from vendsim import InputError
from vendsim.envs.questions.reading import read_questions
from vendsim.train.dataset import read_dataset, read_recipe
from vendsim.train.folder import open_folder
from vendsim.train.passages import parts_of


def recipe(**changes):
    return read_recipe("cpu", None, {"held_out": 3, "file_characters": 10, "distractors": 2} | changes)


def write(records):
    Path("mine.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    return "mine.jsonl"


def stories(count=8):
    return write(
        {"context": f"start {n}\n\nend {n}", "question": f"{part} of {n}?", "answer": f"{part}-{n}"}
        for n in range(count)
        for part in ("first", "second")
    )


def texts(questions):
    return {text for question in questions for text in question.input_files.values()}


def test_a_context_is_split_into_files_among_distractors():
    dataset = read_dataset(stories(), None, None, recipe())
    own_names = set()
    for question in dataset.training:
        story = question.ground_truth[-1]
        own = {name: text for name, text in question.input_files.items() if story in text}
        assert [own[name] for name in sorted(own)] == [f"start {story}\n", f"end {story}\n"]
        assert len(texts([question])) == 6
        own_names |= own.keys()
    assert len(own_names) > 2


def test_no_held_out_context_is_trained_on_even_as_a_distractor():
    dataset = read_dataset(stories(), None, None, recipe())
    assert (len(dataset.training), len(dataset.held_out)) == (10, 3)
    assert not texts(dataset.training) & texts(dataset.held_out)
    assert len({question.ground_truth[-1] for question in dataset.held_out}) == 3


def test_earlier_questions_are_shown_with_their_answers_but_never_its_own():
    for question in read_dataset(stories(), None, None, recipe(examples=2)).training:
        assert question.ground_truth not in question.problem_statement
        assert ("Its answer: first-" in question.problem_statement) == question.ground_truth.startswith("second")


def test_a_record_that_is_repeated_with_other_spacing_counts_once():
    source = write(
        {"context": f"story {n}{end}", "question": f"{end}Who?", "answer": n} for n in range(5) for end in ("", "\n")
    )
    dataset = read_dataset(source, None, None, recipe(examples=2))
    assert (len(dataset.training), len(dataset.held_out)) == (2, 3)


def test_parts_keep_paragraphs_whole_and_in_order():
    assert parts_of("a\r\n\r\nb\n\n" + "c" * 9 + "\n \nd", 5) == ["a\n\nb\n", "c" * 9 + "\n", "d\n"]


def test_a_context_may_be_paragraphs_and_an_answer_a_number_or_several_choices():
    answers = [12, ["A", "C"], 0.5]
    source = write({"context": [str(a), "more"], "question": "?", "answer": a, "extra": 1} for a in answers)
    dataset = read_dataset(source, None, None, recipe(held_out=2))
    assert {question.ground_truth for question in [*dataset.training, *dataset.held_out]} == {"12", "A, C", "0.5"}


def test_of_squads_answers_the_first_is_the_truth():
    forms = [{"text": ["Ada", "Ms Ada"], "answer_start": [0, 0]}, [{"text": "Bob"}, {"text": "Rob"}], ["Cy", "C"]]
    source = write({"context": str(answers), "question": "?", "answers": answers} for answers in forms)
    dataset = read_dataset(source, None, None, recipe(held_out=2))
    assert {question.ground_truth for question in [*dataset.training, *dataset.held_out]} == {"Ada", "Bob", "Cy"}
    with pytest.raises(InputError, match=r"mine\.jsonl:1: answers holds no text"):
        read_dataset(write([{"context": "a", "question": "?", "answers": {"text": []}}]), None, None, recipe())


def test_a_context_in_csv_may_be_a_whole_book():
    Path("mine.csv").write_text(f"Context,Question,Answer\n{'a' * 200_000},?,1\nb,?,2\nc,?,3")
    dataset = read_dataset("mine.csv", None, None, recipe(held_out=2))
    assert "a" * 200_000 + "\n" in texts([*dataset.training, *dataset.held_out])


def test_train_asks_for_its_own_extra(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "math_verify", None)
    assert 'pip install ".[train]"' in cli("train").err


def test_every_answer_of_the_built_in_course_is_on_the_line_of_its_order():
    for question in read_dataset(None, None, None, recipe(held_out=200)).held_out:
        [line] = [text for text in texts([question]) if f"Order {question.problem_statement[-5:-1]}:" in text]
        assert f" {question.ground_truth}" in line


def test_shops_are_held_out_by_seed_and_far_from_the_seeds_of_benchmarks():
    dataset = read_dataset(None, "vb1", None, recipe())
    held_out, training = ({shop.seed for shop in shops} for shops in (dataset.held_out, dataset.training))
    assert not held_out & training
    assert min(held_out | training) >= 10**6


def test_the_papers_recipe_has_the_papers_figures():
    paper = read_recipe("paper", None, {})
    assert (paper.prompts, paper.rollouts, paper.learning_rate, paper.most_actions) == (8, 8, 1e-6, 100)
    assert (paper.lora_rank, paper.warm_up.episodes) == (0, 0)


def test_a_recipe_is_copied_to_start_from(cli):
    assert "vendsim train --recipe mine.yaml" in cli("new", "recipe", "mine.yaml", "--from", "paper").out
    assert read_recipe("mine.yaml", None, {}) == read_recipe("paper", None, {})


@pytest.mark.parametrize(
    ("flags", "error"),
    [
        (["--set", "stepz=3"], "--set: stepz is not a setting. Did you mean steps?"),
        (["--set", "rollouts=1"], "--set: rollouts must be"),
        (["--recipe", "gpu"], "--recipe: 'gpu' is not one of the preset recipes (cpu-shop, cpu, paper)"),
        (["bad.jsonl"], "bad.jsonl:2: answer is missing."),
        (["mine.jsonl"], "mine.jsonl has 8 different contexts, but 100 are to be held out"),
        (["mine.jsonl", "--scenario", "vb1"], "not both"),
        (["--days", "3"], "needs --scenario"),
        (["--scenario", "vb1", "--days", "0"], "--days: scenario.max_days must be"),
        (["--scenario", "arena"], "players"),
    ],
)
def test_bad_input_is_refused_before_a_model_is_loaded(cli, flags, error):
    stories()
    Path("bad.jsonl").write_text('{"context": "a", "question": "b", "answer": "c"}\n{"context": "a", "question": "b"}')
    result = cli("train", *flags)
    assert (result.status, error in result.err) == (2, True), result.err
    assert not Path("results").exists()


def claim(path="out", count=8, **changes):
    return open_folder(Path(path), recipe(**changes), read_dataset(stories(count), None, None, recipe(**changes)))


def test_a_folder_resumes_with_more_steps_but_not_with_another_recipe_or_other_data():
    with claim() as first:
        assert len(read_questions("out/held-out.jsonl")) == 3
    Path("out/weights.safetensors").touch()
    with claim(steps=500) as again:
        assert again == first
    for change, named in (({"learning_rate": 0.5}, "learning_rate"), ({"count": 9}, "the episodes")):
        with pytest.raises(InputError, match=f"differs in {named}"), claim(**change):
            pass


def test_a_folder_in_use_or_with_other_files_is_refused():
    with claim(), pytest.raises(InputError, match="another command is training"), claim():
        pass
    with pytest.raises(InputError, match="holds other files"), claim("."):
        pass


def paper_records():
    return [
        {
            "id": f"{n}-{task}",
            "domain": "instruct_pretrain",
            "problem_statement": f"Task {task}?",
            "ground_truth": "B",
            "input_files": json.dumps({f"{task}.txt": f"story {n}"}),
            "qa_type": "multiple choice",
        }
        for n in range(5)
        for task in range(2)
    ]


@pytest.mark.parametrize("wrap", [dict, lambda record: {"prompt": [], "data_source": "x", "extra_info": record}])
def test_the_papers_records_are_trained_on_as_they_are(wrap):
    dataset = read_dataset(write(map(wrap, paper_records())), None, None, recipe())
    assert (len(dataset.held_out), len(dataset.training)) == (3, 4)
    assert texts(dataset.held_out).isdisjoint(texts(dataset.training))
    given = {question.id: question for question in read_questions(write(paper_records()))}
    assert all(question == given[question.id] for question in [*dataset.held_out, *dataset.training])


@pytest.mark.parametrize(
    ("bad", "problem"),
    [
        ({"context": "a", "question": "b", "answer": "c"}, "Use one form"),
        ({"id": 1, "domain": "poetry", "problem_statement": "?", "ground_truth": "c"}, "mine.jsonl:11: domain"),
    ],
)
def test_a_record_that_could_earn_no_reward_is_refused_before_training(bad, problem):
    with pytest.raises(InputError, match=problem):
        read_dataset(write([*paper_records(), bad]), None, None, recipe())
