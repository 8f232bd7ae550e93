"""Reading the questions that can be scored, and counting those that cannot for want of a check."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence

from vendsim.core.errors import InputError
from vendsim.core.text import shorten
from vendsim.envs.questions.constraints import REMEDY, NoCheck
from vendsim.envs.questions.question import Question


class LeftOut:
    """Any other fault in a record is the user's to mend, and stops the command. This one is ours, and does not."""

    def __init__(self, check: Callable[[Question], None]) -> None:
        self._check = check
        self._found: dict[tuple[str, str], NoCheck] = {}

    def check(self, question: Question) -> None:
        try:
            self._check(question)
        except NoCheck as lack:
            self._found[question.domain, question.id] = lack

    def by_domain(self) -> Counter[str]:
        return Counter(domain for domain, _ in self._found)

    def the_rest(self, source: str, questions: Sequence[Question]) -> list[Question]:
        rest = [question for question in questions if (question.domain, question.id) not in self._found]
        if not rest:
            raise InputError(f"No question in {source} can be scored: {next(iter(self._found.values()))}.")
        if self._found:
            names = shorten(", ".join(dict.fromkeys(lack.name for lack in self._found.values())), 100)
            logging.getLogger("vendsim").warning(
                f"{len(self._found):,} of the {len(questions):,} questions in {source} are left out, as their "
                f"constraints have no built-in check ({names}). {REMEDY}."
            )
        return rest
