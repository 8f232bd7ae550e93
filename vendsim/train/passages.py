"""From records of (context, question, answer) to sandbox questions, with the context in files among distractors."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from vendsim.config.recipe import Recipe
from vendsim.core.errors import InputError
from vendsim.core.settings import fingerprint
from vendsim.envs.questions.question import Question, Text
from vendsim.train.episodes import Course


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


def reading_course(source: str, passages: Sequence[Passage], recipe: Recipe) -> Course:
    """No context is on both sides, not even as a distractor. Each held-out question has a context of its own."""
    by_context: dict[str, dict[str, Passage]] = defaultdict(dict)
    for passage in passages:
        # A question that is repeated is kept once, or it would be shown its own answer as an example.
        by_context[_bare(passage.context)].setdefault(_bare(passage.question), passage)
    topics = [list(topic.values()) for topic in by_context.values()]
    dice = random.Random(recipe.seed)
    if len(topics) <= recipe.held_out:
        raise InputError(
            f"{source} has {len(topics):,} different contexts, but {recipe.held_out:,} are to be held out. "
            "Add more, or lower that with --set held_out=N."
        )
    dice.shuffle(topics)
    kept = topics[: recipe.held_out]
    rest = topics[recipe.held_out :]
    held_out = [dice.choice(questions) for questions in _questions("held-out", kept, recipe, dice)]
    training = [question for questions in _questions("training", rest, recipe, dice) for question in questions]
    return Course(training, held_out, fingerprint([passage.model_dump() for passage in passages]))


def parts_of(context: str, most: int) -> list[str]:
    """Whole paragraphs, as many to a part as fit."""
    parts: list[str] = []
    for paragraph in re.split(r"\n\s*\n", context.replace("\r\n", "\n").strip()):
        if parts and len(parts[-1]) + len(paragraph) + 2 <= most:
            parts[-1] += f"\n\n{paragraph}"
        else:
            parts.append(paragraph)
    return [f"{part}\n" for part in parts]


def _questions(side: str, topics: list[Topic], recipe: Recipe, dice: random.Random) -> Iterator[list[Question]]:
    documents = [parts_of(topic[0].context, recipe.file_characters) for topic in topics]
    for own, topic in enumerate(topics):
        yield [
            Question(
                id=f"{side}-{own + 1}-{index + 1}",
                domain="reading",
                problem_statement=_asked(passage, topic[max(0, index - recipe.examples) : index]),
                ground_truth=passage.answer,
                input_files=_files(documents, own, recipe.distractors, dice),
            )
            for index, passage in enumerate(topic)
        ]


def _bare(text: str) -> str:
    return " ".join(text.casefold().split())


def _asked(passage: Passage, earlier: Topic) -> str:
    shown = [f"Example question: {old.question}\nIts answer: {old.answer}" for old in earlier]
    return "\n\n".join([*shown, passage.question])


def _files(documents: list[list[str]], own: int, distractors: int, dice: random.Random) -> dict[str, str]:
    """Neither a name nor its place tells which document is the question's own."""
    drawn = dice.sample(range(len(documents)), min(distractors + 1, len(documents)))
    chosen = [own, *(other for other in drawn if other != own)][: distractors + 1]
    dice.shuffle(chosen)
    return {
        f"{number}-{page:0{len(str(len(documents[index])))}}.txt": part
        for number, index in enumerate(chosen, 1)
        for page, part in enumerate(documents[index], 1)
    }


def _text_of(answer: Any) -> Any:
    return answer.get("text") if isinstance(answer, dict) else answer


def _is_texts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)
