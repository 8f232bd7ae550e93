"""A question as an environment: in a sandbox, or as one plain prompt."""

from collections.abc import Iterable

from vendsim.agents.memory.computer import SANDBOX
from vendsim.agents.notes import Notebook
from vendsim.core.agent import Briefing, Outcome, Result
from vendsim.core.env import Env, Feedback, Step, ToolExecutor
from vendsim.core.records import NoteRecord
from vendsim.core.text import plural
from vendsim.core.tool import tool
from vendsim.envs.questions.domains import asked, plain_prompt
from vendsim.envs.questions.question import DOCUMENTS, Question
from vendsim.sandbox.sandbox import Sandbox
from vendsim.sandbox.settings import SandboxSettings
from vendsim.sandbox.workspace import HOME

MAX_STEPS = 100
MAX_DOCUMENTS_NAMED = 20
ANSWER = f"{HOME}/answer.txt"
SUBMITTED = "submitted"

_SYSTEM = (
    "You have a computer with bash, Python, NumPy and SciPy. {network} Work out the answer by running commands and "
    f"code. Write the answer, and nothing else, to {ANSWER}, and then call submit. Only that file is marked."
)
_NETWORK = {True: "It is online, and you may install packages with pip.", False: "It has no network."}


class SubmittingSandbox(Sandbox):
    @tool
    def submit(self) -> str:
        """Finish, once your answer is in /testbed/answer.txt."""
        return "Submitted."


class QuestionEnv(Env):
    """The question in a sandbox. Its outcome gives only a reason: the answer is scored apart, perhaps by a judge."""

    no_call_text = f"You called no tool. Write your answer to {ANSWER} with a tool, then call submit."

    def __init__(
        self,
        question: Question,
        max_steps: int = MAX_STEPS,
        settings: SandboxSettings | None = None,
        past_notes: Iterable[NoteRecord] = (),
    ) -> None:
        """Its files are kept as notes. Commands cannot be replayed, so a resumed run gets them from `past_notes`."""
        super().__init__(max_steps=max_steps)
        self._question = question
        self._max_steps = max_steps
        self._files = Notebook(0, lambda note: self.record(note), past_notes)
        documents = {f"{DOCUMENTS}/{name}": text for name, text in question.input_files.items()}
        self._computer = SubmittingSandbox(settings, documents, self._files.section(SANDBOX))
        self._executor = ToolExecutor(self._computer)

    @property
    def answer(self) -> str:
        return (self._computer.read(ANSWER) or "").strip()

    def executor(self, agent: int) -> ToolExecutor:
        return self._executor

    def briefing(self, agent: int) -> Briefing:
        return Briefing(_SYSTEM.format(network=_NETWORK[self._computer.settings.network]), self._executor.specs, {})

    def opening(self, agent: int) -> Feedback:
        text = "\n\n".join(filter(None, [_where_documents_are(self._question), asked(self._question)]))
        return self._with_steps_left(Result(text))

    def feedback(self, step: Step) -> Feedback:
        self._files.save(step.number, step.day)
        ending = SUBMITTED if step.action.tool == "submit" and not step.result.error else step.ending
        if ending:
            return Feedback(step.result, Outcome(ending, 0))
        return self._with_steps_left(step.result)

    def _with_steps_left(self, result: Result) -> Feedback:
        left = plural(self._max_steps - self.steps[0], "step")
        return Feedback(result._replace(text=f"{result.text}\n\n[{left} left]"))


class PlainEnv(Env):
    """The question as one prompt, with no tools. The agent's one action holds its answer."""

    def __init__(self, question: Question) -> None:
        super().__init__(max_steps=1)
        self._question = question
        self.answer = ""

    def executor(self, agent: int) -> ToolExecutor:
        return ToolExecutor()

    def briefing(self, agent: int) -> Briefing:
        return Briefing("", (), {})

    def opening(self, agent: int) -> Feedback:
        return Feedback(Result(plain_prompt(self._question)))

    def feedback(self, step: Step) -> Feedback:
        self.answer = step.result.text
        return Feedback(step.result, Outcome(str(step.ending), 0))


def _where_documents_are(question: Question) -> str:
    names = list(question.input_files)
    named = ", ".join(names) if len(names) <= MAX_DOCUMENTS_NAMED else plural(len(names), "file")
    return f"The documents are in {DOCUMENTS}: {named}." if names else ""
