"""The agent of a run on a question with no model behind it, for working out what its prompts hold."""

from collections.abc import Callable

from vendsim.agent.llm_agent import Harness, LlmAgent
from vendsim.agent.notes import Notebook
from vendsim.core.agent import Observation
from vendsim.core.records import discard
from vendsim.experiment.playing.offline import NoModel
from vendsim.experiment.questions.plan import QuestionPlan
from vendsim.tasks.env import QuestionEnv


def offline_candidate(plan: QuestionPlan, count: Callable[[str], int]) -> tuple[LlmAgent, Observation]:
    """The agent of a run in the sandbox, and the question as it is put to it."""
    spec = plan.sitting.agent
    asked = QuestionEnv(plan.paper.question, plan.sitting.steps, spec.sandbox).observe()
    return LlmAgent(spec, asked.briefing, {}, Harness(0, NoModel(count), Notebook(0, discard), discard)), asked
