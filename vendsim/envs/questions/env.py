"""A question as an environment, with the same `observe` and `step` as the shop."""

from collections.abc import MutableMapping
from typing import Any

from vendsim.core.agent import Action, Briefing, Observation, Outcome, Result
from vendsim.core.errors import ToolError
from vendsim.core.text import plural
from vendsim.core.tool import tool, tools_of, unknown_tool
from vendsim.envs.questions.domains import asked
from vendsim.envs.questions.question import DOCUMENTS, Question
from vendsim.sandbox.sandbox import Sandbox
from vendsim.sandbox.settings import SandboxSettings
from vendsim.sandbox.workspace import HOME

MOST_STEPS = 100
MOST_DOCUMENTS_NAMED = 20
ANSWER = f"{HOME}/answer.txt"
SUBMITTED, OUT_OF_STEPS = "submitted", "out_of_steps"

_SYSTEM = (
    "You have a computer with bash, Python, NumPy and SciPy. {network} Work out the answer by running commands and "
    f"code. Write the answer, and nothing else, to {ANSWER}, and then call submit. Only that file is marked."
)
_NETWORK = {True: "It is online, and you may install packages with pip.", False: "It has no network."}
_NUDGE = f"You called no tool. Write your answer to {ANSWER} with a tool, then call submit."


class _Computer(Sandbox):
    @tool
    def submit(self) -> str:
        """Finish, once your answer is in /testbed/answer.txt."""
        return "Submitted."


TOOLS = tools_of(_Computer)


class QuestionEnv:
    """Its outcome gives only a reason: `answer` is scored apart, since a judge may have to be paid."""

    def __init__(
        self,
        question: Question,
        most_steps: int = MOST_STEPS,
        settings: SandboxSettings | None = None,
        saved: MutableMapping[str, Any] | None = None,
        steps_taken: int = 0,
    ) -> None:
        """With the `saved` files and the `steps_taken` of an earlier one, it goes on from there."""
        documents = {f"{DOCUMENTS}/{name}": text for name, text in question.input_files.items()}
        self._computer, self._most_steps = _Computer(settings, documents, saved), most_steps
        system = _SYSTEM.format(network=_NETWORK[self._computer.settings.network])
        self._briefing = Briefing(system, tuple(found.spec for found in TOOLS.values()), {})
        opening = "\n\n".join(filter(None, [_where_documents_are(question), asked(question)]))
        self._observation = self._observe(steps_taken, Result(opening), None)

    @property
    def answer(self) -> str:
        return (self._computer.read(ANSWER) or "").strip()

    def observe(self) -> Observation:
        """The latest observation again, or at the start, the question."""
        return self._observation

    def step(self, action: Action) -> Observation:
        if self._observation.outcome:
            raise RuntimeError("The question has ended, so it takes no more steps.")
        step, result = self._observation.step + 1, action.handled or self._run(action)
        ending = SUBMITTED if action.tool == "submit" and not result.error else action.ends_run
        self._observation = self._observe(step, result, ending or (OUT_OF_STEPS if step >= self._most_steps else None))
        return self._observation

    def _run(self, action: Action) -> Result:
        if action.tool is None:
            return Result(_NUDGE)
        try:
            if action.tool not in TOOLS:
                raise unknown_tool(action.tool, TOOLS)
            return Result(TOOLS[action.tool].call(self._computer, action.arguments))
        except ToolError as error:
            return Result.of(error)

    def _observe(self, step: int, result: Result, ending: str | None) -> Observation:
        text = result.text if ending else f"{result.text}\n\n[{plural(self._most_steps - step, 'step')} left]"
        outcome = Outcome(ending, 0) if ending else None
        return Observation(step, 1, "00:00", text, {}, result.error, None, outcome, self._briefing)


def _where_documents_are(question: Question) -> str:
    names = list(question.input_files)
    named = ", ".join(names) if len(names) <= MOST_DOCUMENTS_NAMED else plural(len(names), "file")
    return f"The documents are in {DOCUMENTS}: {named}." if names else ""
