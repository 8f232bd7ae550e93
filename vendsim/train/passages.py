"""From records of (context, question, answer) to sandbox questions, with the context in files among distractors."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from vendsim.config.recipe import Recipe
from vendsim.core.errors import InputError
from vendsim.core.settings import fingerprint
from vendsim.envs.questions.question import Question, Text
from vendsim.train.episodes import Dataset

Item = TypeVar("Item")
BUILT_IN_CONTEXTS = 2000
_GOODS = "cola water juice tea coffee chips pretzels popcorn cookies crackers almonds peanuts gum mints candy jerky"
_SUPPLIERS = "Harbor Maple Summit Delta Union Pioneer Atlas Beacon Cedar Liberty Metro Pacific Royal Sterling Valley"


class Passage(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    context: Text = Field(pattern=r"\S")
    question: Text = Field(pattern=r"\S")
    answer: Text = Field(pattern=r"\S")

    @model_validator(mode="before")
    @classmethod
    def _first_of_answers(cls, record: dict[str, Any]) -> dict[str, Any]:
        """SQuAD lists every acceptable answer, as {"text": [...]} on the hub and as [{"text": ...}] in its files."""
        if "answer" in record or "answers" not in record:
            return record
        answers = _text_of(record["answers"])
        if answers in ([], None):
            raise ValueError("answers holds no text. Leave out questions that have no answer")
        return record | {"answer": _text_of(answers[0]) if isinstance(answers, list) else answers}

    @field_validator("context", mode="before")
    @classmethod
    def _paragraphs(cls, context: object) -> object:
        return "\n\n".join(context) if _is_texts(context) else context  # type: ignore[arg-type]

    @field_validator("answer", mode="before")
    @classmethod
    def _choices(cls, answer: object) -> object:
        return ", ".join(answer) if _is_texts(answer) else answer  # type: ignore[arg-type]


Topic = list[Passage]
"""The questions on one context."""


def built_in_passages(seed: int) -> list[Passage]:
    """An easy dataset for small models: each question looks up one fact about one of two orders."""
    rng = random.Random(seed)
    numbers = rng.sample(range(1000, 10_000), 2 * BUILT_IN_CONTEXTS)
    return [_passage_about_orders(numbers[start : start + 2], rng) for start in range(0, len(numbers), 2)]


def _passage_about_orders(numbers: list[int], rng: random.Random) -> Passage:
    orders = [(n, rng.randint(10, 99), rng.choice(_GOODS.split()), rng.choice(_SUPPLIERS.split())) for n in numbers]
    context = "\n\n".join("Order {}: {} units of {} from {}.".format(*order) for order in orders)
    number, units, goods, supplier = rng.choice(orders)
    question, answer = rng.choice(
        [("How many units were in", str(units)), ("Which product was in", goods), ("Who supplied", supplier)]
    )
    return Passage(context=context, question=f"{question} order {number}?", answer=answer)


def reading_dataset(source: str, passages: Sequence[Passage], recipe: Recipe) -> Dataset:
    """No context is in both splits, not even as a distractor. Each held-out question has a context of its own."""
    by_context: dict[str, dict[str, Passage]] = defaultdict(dict)
    for passage in passages:
        # A question that is repeated is kept once, or it would be shown its own answer as an example.
        by_context[_normalized(passage.context)].setdefault(_normalized(passage.question), passage)
    topics = [list(topic.values()) for topic in by_context.values()]
    rng = random.Random(recipe.seed)
    held_out_topics, training_topics = hold_out(source, topics, recipe, rng)
    held_out = [rng.choice(questions) for questions in _questions("held-out", held_out_topics, recipe, rng)]
    training = list(chain.from_iterable(_questions("training", training_topics, recipe, rng)))
    return Dataset(
        training=training, held_out=held_out, fingerprint=fingerprint([passage.model_dump() for passage in passages])
    )


def hold_out(source: str, topics: list[Item], recipe: Recipe, rng: random.Random) -> tuple[list[Item], list[Item]]:
    """Those that are held out, and those to train on."""
    if len(topics) <= recipe.held_out:
        raise InputError(
            f"{source} has {len(topics):,} different contexts, but {recipe.held_out:,} are to be held out. "
            "Add more, or lower that with --set held_out=N."
        )
    rng.shuffle(topics)
    return topics[: recipe.held_out], topics[recipe.held_out :]


def parts_of(context: str, max_length: int) -> list[str]:
    """Whole paragraphs, as many to a part as fit."""
    parts: list[str] = []
    for paragraph in re.split(r"\n\s*\n", context.replace("\r\n", "\n").strip()):
        if parts and len(parts[-1]) + len(paragraph) + 2 <= max_length:
            parts[-1] += f"\n\n{paragraph}"
        else:
            parts.append(paragraph)
    return [f"{part}\n" for part in parts]


def _questions(split: str, topics: list[Topic], recipe: Recipe, rng: random.Random) -> Iterator[list[Question]]:
    documents = [parts_of(topic[0].context, recipe.file_characters) for topic in topics]
    for source, topic in enumerate(topics):
        yield [
            Question(
                id=f"{split}-{source + 1}-{index + 1}",
                domain="reading",
                problem_statement=_with_examples(passage, topic[max(0, index - recipe.examples) : index]),
                ground_truth=passage.answer,
                input_files=_files(documents, source, recipe.distractors, rng),
            )
            for index, passage in enumerate(topic)
        ]


def _normalized(text: str) -> str:
    return " ".join(text.casefold().split())


def _with_examples(passage: Passage, earlier: Topic) -> str:
    shown = [f"Example question: {old.question}\nIts answer: {old.answer}" for old in earlier]
    return "\n\n".join([*shown, passage.question])


def _files(documents: list[list[str]], source: int, distractors: int, rng: random.Random) -> dict[str, str]:
    """Neither a name nor its place tells which document is the question's own."""
    drawn = rng.sample(range(len(documents)), min(distractors + 1, len(documents)))
    chosen = [source, *(other for other in drawn if other != source)][: distractors + 1]
    rng.shuffle(chosen)
    return {
        f"{number}-{page:0{len(str(len(documents[index])))}}.txt": part
        for number, index in enumerate(chosen, 1)
        for page, part in enumerate(documents[index], 1)
    }


def _text_of(answer: Any) -> Any:
    return answer.get("text") if isinstance(answer, dict) else answer


def _is_texts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)
