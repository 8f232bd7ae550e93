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
_SPELT_OUT = {
    "maths": "math",
    "mathematics": "math",
    "chemistry": "chem",
    "biomedicine": "biomed",
    "instruction_following": "instruct_follow",
}
_FORMS: dict[Kind | None, str] = {
    "math": "Give the final answer as \\boxed{...}.",
    "choice": 'End with "Answer: " and the letter of your choice.',
    "number": 'End with "Answer: " and the number.',
}


def kind_of(question: Question) -> Kind | None:
    domain = question.domain.lower().replace("-", "_").replace(" ", "_")
    return "number" if question.domain.startswith(OURS) else KINDS.get(_SPELT_OUT.get(domain, domain))


def asked(question: Question) -> str:
    """The same words in both modes, so that neither gains by knowing better what the scorer wants."""
    return "\n\n".join(filter(None, [question.problem_statement, _FORMS.get(kind_of(question))]))


def plain_prompt(question: Question) -> str:
    documents = (
        f"[Document {number} starts: {name}]\n{text}\n[Document {number} ends]"
        for number, (name, text) in enumerate(question.input_files.items(), 1)
    )
    return "\n\n".join([*documents, asked(question)])
