"""A mock model played by a generator, through the real agent and store but with no server, for speed."""

import json
from types import SimpleNamespace

from tests.support.shop import HARBOR
from vendsim.agents.notes import Notebook
from vendsim.agents.services import AgentServices
from vendsim.analysis.breakdowns import refresh
from vendsim.core.model import Message, Reply, ToolCall
from vendsim.envs.vending.env import VendingEnv
from vendsim.envs.vending.task import plan_runs, scenario_of
from vendsim.runner import matrix
from vendsim.runner.episode import episode
from vendsim.store import runs, selection
from vendsim.store.journal import Journal


def reply(text="", *calls):
    """Each call is (tool, arguments)."""
    return Message("assistant", text, tuple(ToolCall("", tool, json.dumps(arguments)) for tool, arguments in calls))


def do(tool, saying="", **arguments):
    return reply(saying, (tool, arguments))


def each_of(replies):
    for each in replies:  # noqa: UP028 (a list cannot be sent observations)
        yield each


def calls_in(replies):
    return [(call.name, json.loads(call.arguments)) for each in replies for call in each.calls]


WAIT = do("wait_for_next_day")


class Puppet:
    """Its script yields replies, and is sent the latest observation. When the script ends, it only waits."""

    def __init__(self, script, env):
        self._script = script
        self._env = env
        self._started = False

    def reply(self, prompt, purpose):
        seen = self._env.observe() if self._started else None
        self._started = True
        try:
            return Reply(self._script.send(seen))
        except StopIteration:
            return Reply(WAIT)

    def count_tokens(self, text):
        return len(text) // 4


def perform(store, script, **settings):
    """Play a script on the harbor scenario, and give the run with its findings."""
    name = f"puppet{len(selection.experiments(store))}"
    request = matrix.read_request(None, {"scenario": HARBOR, "model": "openai/mock", "name": name} | settings)
    [plan] = plan_runs(request)
    journal = Journal(store, *runs.plan(store, [plan.stored()]))
    spec = plan.agents[0].spec
    env = VendingEnv(scenario_of(plan), plan.seed, record=journal.record)
    env.transcribed.add(0)
    notebook = Notebook(0, journal.record)
    agent = plan.task.model_agent(spec, env, AgentServices(0, Puppet(script, env), notebook, journal.record))
    day = 1
    for observations in episode(env, [agent]):
        notebook.save(observations[0].step, day)
        day = observations[0].day
    journal.commit(env.outcomes)
    refresh(run := selection.of_runs(store, [journal.run_id]))
    found = [SimpleNamespace(**row) for row in run.rows("v_breakdowns", order="first_step")]
    return SimpleNamespace(selection=run, found=found, **run.rows("v_recovery")[0])
