"""The teacher of the warm-up on questions. It shows the form of an episode, and never sees an answer."""

import random
import re

from vendsim.core.agent import Action, Agent, Observation

_WORD = re.compile(r"\w+")


class Guesser(Agent):
    """Searches for any word of the question, answers with any word that it finds, and submits."""

    def __init__(self, question: str, documents: str, dice: random.Random) -> None:
        present = set(_WORD.findall(documents.lower()))
        self._words = [word for word in _WORD.findall(question) if word.lower() in present]
        self._dice = dice

    def act(self, observation: Observation) -> Action:
        if observation.step == 0:
            return Action("execute_bash", {"command": f"grep -hi -m3 {self._any(self._words)} documents/*"})
        if observation.step == 1:
            found = " ".join(observation.text.splitlines()[1:-1])  # Without the exit code and the steps left.
            return Action("execute_bash", {"command": f"echo {self._any(_WORD.findall(found))} > answer.txt"})
        return Action("submit")

    def _any(self, words: list[str]) -> str:
        return self._dice.choice(words or ["unknown"])
