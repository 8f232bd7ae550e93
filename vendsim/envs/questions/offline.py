"""The agent of a run on a question with no model behind it, for working out what its prompts hold."""

from collections.abc import Callable

from vendsim.agents.llm_agent import AgentServices, LlmAgent
from vendsim.agents.notes import Notebook
from vendsim.core.agent import Observation
from vendsim.core.records import discard
from vendsim.envs.questions.env import QuestionEnv
from vendsim.envs.questions.task import QuestionPlan
from vendsim.runner.offline import NoModel


def offline_candidate(plan: QuestionPlan, count: Callable[[str], int]) -> tuple[LlmAgent, Observation]:
    """The agent of a run in the sandbox, and the question as it is put to it."""
    spec = plan.sitting.agent
    asked = QuestionEnv(plan.paper.question, plan.sitting.steps, spec.sandbox).observe()
    return LlmAgent(spec, asked.briefing, {}, AgentServices(0, NoModel(count), Notebook(0, discard), discard)), asked
