"""An environment that the harness has never heard of gets batches, resume, budgets and memories."""

from dataclasses import dataclass

from tests.support.provider import call, says
from vendsim.config.document import Document
from vendsim.core.agent import Briefing, Outcome, Result
from vendsim.core.env import Env, Feedback, ToolExecutor
from vendsim.core.tool import tool
from vendsim.runner.batch import register_runs, run_batch
from vendsim.runner.matrix import plan_matrix, read_request
from vendsim.runner.task import Task


class Ladder(Env):
    def __init__(self, height):
        super().__init__(max_steps=50)
        self.rungs_left = height
        self.tools = ToolExecutor(self)

    @tool
    def climb(self) -> str:
        """Go up one rung."""
        self.rungs_left -= 1
        return f"{self.rungs_left} to go."

    def executor(self, agent):
        return self.tools

    def briefing(self, agent):
        return Briefing("Climb to the top.", self.tools.specs, {})

    def opening(self, agent):
        return Feedback(Result("You are on the ground."))

    def feedback(self, step):
        ending = "top" if self.rungs_left == 0 else step.ending
        return Feedback(step.result, ending and Outcome(ending, -step.number))


@dataclass(frozen=True)
class Climbing(Task):
    height: int

    def make_env(self, seed, agents, past=None):
        return Ladder(self.height + seed)


def run(provider, **settings):
    request = read_request(None, {"model": "openai/fake", "api_base": provider.url, "seeds": 3} | settings)
    plans = plan_matrix(request, lambda request, variant: [(Climbing(height=4), Document())])
    runs = register_runs("results/vendsim.db", plans, request.experiment)
    run_batch(runs.store, runs.run_ids, request.experiment)
    runs.store.close()


def test_a_batch_stops_at_its_budget_and_resumes_with_its_notes(provider, sql):
    provider.policy = lambda request: says(call("write_scratchpad", text="Up."), call("climb", id="b"))
    run(provider, memory="scratchpad", token_budget=300, concurrency=1)
    assert sql("SELECT DISTINCT status FROM v_runs") == [("paused",)]
    assert 0 < len(provider.requests) < 15

    run(provider, memory="scratchpad")
    assert sql("SELECT seed, end_reason, score_cents FROM v_runs") == [(0, "top", -8), (1, "top", -10), (2, "top", -12)]
    assert sql("SELECT COUNT(*) FROM v_model_calls") == [(len(provider.requests),)] == [(4 + 5 + 6,)]
    assert sql("SELECT COUNT(DISTINCT run_id) FROM v_notes WHERE memory = 'scratchpad'") == [(3,)]
