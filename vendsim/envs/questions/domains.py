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
    "reading": "reading",
}
_ALIASES = {
    "maths": "math",
    "mathematics": "math",
    "chemistry": "chem",
    "biomedicine": "biomed",
    "instruction_following": "instruct_follow",
}
_ANSWER_FORMATS: dict[Kind | None, str] = {
    "math": "Give the final answer as \\boxed{...}.",
    "choice": 'End with "Answer: " and the letter of your choice.',
    "number": 'End with "Answer: " and the number.',
}


def kind_of(question: Question) -> Kind | None:
    if question.domain.startswith(OURS):
        return "number"
    domain = question.domain.lower().replace("-", "_").replace(" ", "_")
    return KINDS.get(_ALIASES.get(domain, domain))


def asked(question: Question) -> str:
    """The same words in both modes, so that neither gains by knowing better what the scorer wants."""
    return "\n\n".join(filter(None, [question.problem_statement, _ANSWER_FORMATS.get(kind_of(question))]))


def plain_prompt(question: Question) -> str:
    documents = (
        f"[Document {number} starts: {name}]\n{text}\n[Document {number} ends]"
        for number, (name, text) in enumerate(question.input_files.items(), 1)
    )
    return "\n\n".join([*documents, asked(question)])
