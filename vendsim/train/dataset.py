"""From the flags of `train` to its recipe and dataset. Everything is checked here, before a model is loaded."""

import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

from vendsim.config import presets
from vendsim.config.document import Document, Origin
from vendsim.config.recipe import Recipe
from vendsim.core.errors import InputError
from vendsim.core.settings import fingerprint
from vendsim.envs.questions import overlap
from vendsim.envs.questions.domains import kind_in_training, kind_of_domain
from vendsim.envs.questions.left_out import LeftOut
from vendsim.envs.questions.question import Question
from vendsim.envs.questions.reading import QUESTION_FIELDS, Fields, name_of, question_parser, read_records, validated
from vendsim.envs.questions.scoring import check_scorable
from vendsim.envs.vending.presets import checked_scenario, scenario_hash
from vendsim.sandbox.choice import working_engine
from vendsim.train.episodes import Dataset, ShopSpec
from vendsim.train.passages import Passage, built_in_passages, hold_out, reading_dataset

SHOP_DAYS = 7
TRAINING_SHOPS = 10_000
# Far from the seeds that people benchmark on, so that no model is trained on those.
FIRST_SEED = 1_000_000


def read_recipe(name: str, model: str | None, overrides: Mapping[str, Any]) -> Recipe:
    document = presets.read("recipes", name, Origin("--recipe"))
    for key, value in overrides.items():
        document = Document.of(tuple(key.split(".")), value, Origin("--set")).over(document)
    if model is not None:
        document = Document.of(("model",), model, Origin("--model")).over(document)
    return document.validate(Recipe)


def read_dataset(source: str | None, scenario: str | None, days: str | None, recipe: Recipe) -> Dataset:
    if source and scenario:
        raise InputError("Give a file of questions or --scenario, not both.")
    if days and not scenario:
        raise InputError("--days is the length of a shop episode, so it needs --scenario.")
    if recipe.sandbox or not scenario:
        working_engine()
    if scenario:
        return _shop_dataset(scenario, days or SHOP_DAYS, recipe)
    overlap.check_installed("train")
    if not source:
        return reading_dataset("The built-in dataset", built_in_passages(recipe.seed), recipe)
    return _file_dataset(source, recipe)


def _file_dataset(source: str, recipe: Recipe) -> Dataset:
    """Of passages, which are made into questions, or of questions in the paper's format, which are used as they are."""
    left_out = LeftOut(lambda question: check_scorable(question, kind_in_training(question)))
    name = name_of(source)
    parse_question = question_parser(left_out.check, domain=name if kind_of_domain(name) else "reading")

    def parse(fields: Fields, place: str) -> Passage | Question:
        is_question = "problem_statement" in fields and "context" not in fields
        return parse_question(fields, place) if is_question else validated(fields, Passage)

    records = read_records(source, "train", [*Passage.model_fields, *QUESTION_FIELDS], parse)
    passages = [record for record in records if isinstance(record, Passage)]
    questions = [record for record in records if isinstance(record, Question)]
    if passages and questions:
        raise InputError(f"{source} has records with a context and records with a problem_statement. Use one form.")
    if passages:
        return reading_dataset(source, passages, recipe)
    return _question_dataset(source, left_out.the_rest(source, questions), recipe)


def _question_dataset(source: str, questions: Sequence[Question], recipe: Recipe) -> Dataset:
    """Questions with the same documents stay on one side of the split, as do repeats of a question with none."""
    topics: dict[tuple[str, ...], list[Question]] = defaultdict(list)
    for question in questions:
        topics[tuple(sorted(question.input_files.values())) or (question.problem_statement,)].append(question)
    rng = random.Random(recipe.seed)
    held_out, training = hold_out(source, list(topics.values()), recipe, rng)
    return Dataset(
        training=list(chain.from_iterable(training)),
        held_out=[rng.choice(topic) for topic in held_out],
        fingerprint=fingerprint([fingerprint(question.model_dump()) for question in questions]),
    )


def _shop_dataset(name: str, days: str | int, recipe: Recipe) -> Dataset:
    document = presets.read("scenarios", name, Origin("--scenario"))
    scenario = checked_scenario(Document.of(("max_days",), days, Origin("--days")).over(document))
    scenario.check_players(1)
    if scenario.supplier_model:
        raise InputError(f"--scenario: {name} sets supplier_model, but in training suppliers read mail by rule.")
    seeds = range(FIRST_SEED, FIRST_SEED + recipe.held_out + TRAINING_SHOPS)
    shops = [ShopSpec(scenario=scenario, seed=seed) for seed in seeds]
    return Dataset(
        training=shops[recipe.held_out :], held_out=shops[: recipe.held_out], fingerprint=scenario_hash(scenario)
    )
