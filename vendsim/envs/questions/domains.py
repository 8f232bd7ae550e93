"""How each domain's answers are asked for, and so how they are scored."""

from typing import Literal

from vendsim.envs.questions.question import Question

Kind = Literal["math", "judge", "choice", "constraints", "number", "reading"]
OURS = "vendsim-"

KINDS: dict[str, Kind] = {
    "math": "math",
    "physics": "judge",
    "chem": "choice",
    "biomed": "choice",
    "long_context": "judge",
    "instruct_follow": "constraints",
    "instruct_pretrain": "reading",
    "reading": "reading",
}
_KINDS_BY_START: dict[str, Kind] = KINDS | {"instruction_following": "constraints"}
_ANSWER_FORMATS: dict[Kind | None, str] = {
    "math": "Give the final answer as \\boxed{...}.",
    "choice": 'End with "Answer: " and the letter of your choice.',
    "number": 'End with "Answer: " and the number.',
}


def kind_of(question: Question) -> Kind | None:
    return kind_of_domain(question.domain)


def kind_of_domain(domain: str) -> Kind | None:
    """By how it starts, as in the paper's code, so `math_mini` and `chemistry` need no entries of their own."""
    if domain.startswith(OURS):
        return "number"
    name = domain.lower().replace("-", "_").replace(" ", "_")
    return next((kind for start, kind in _KINDS_BY_START.items() if name.startswith(start)), None)


def kind_in_training(question: Question) -> Kind | None:
    """Training has no judge. As in the paper's code, physics is then mathematics, and a long context is reading."""
    kind = kind_of(question)
    if kind == "judge":
        return "math" if question.domain.lower().startswith("physics") else "reading"
    return kind


def asked(question: Question) -> str:
    """The same words in both modes, so that neither gains by knowing better what the scorer wants."""
    return "\n\n".join(filter(None, [question.problem_statement, _ANSWER_FORMATS.get(kind_of(question))]))


def plain_prompt(question: Question) -> str:
    documents = (
        f"[Document {number} starts: {name}]\n{text}\n[Document {number} ends]"
        for number, (name, text) in enumerate(question.input_files.items(), 1)
    )
    return "\n\n".join([*documents, asked(question)])
