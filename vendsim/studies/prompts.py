"""What a model was sent at a step, rebuilt from the stored messages and cuts."""

from collections.abc import Sequence
from typing import NamedTuple

from vendsim.agents.llm_agent import LlmAgent
from vendsim.agents.spec import AgentSpec
from vendsim.core.agent import MAIN
from vendsim.core.errors import InputError
from vendsim.core.model import Message, Prompt
from vendsim.core.records import CutRecord, MessageRecord, ModelCallRecord
from vendsim.envs.questions.domains import plain_prompt
from vendsim.envs.questions.task import QuestionTask
from vendsim.models.history import request_for
from vendsim.runner.checks import offline_agent
from vendsim.runner.plan import RunPlan
from vendsim.store import runs
from vendsim.store.database import Row, Store
from vendsim.store.journal import Journal


class PromptRows(NamedTuple):
    """The rows that stood before one reply of the model."""

    reply: MessageRecord
    messages: Sequence[MessageRecord]
    cuts: Sequence[CutRecord]


def prompt_rows_at(store: Store, run_id: int, step: int, operator: int = 0) -> list[PromptRows]:
    """One for each reply in this step, or if it had none, for the reply whose call it ran. Loads no user's code."""
    action = _action(store, run_id, step, operator)
    journal = Journal(store, _source_run(store, run_id, action["day"]))
    messages = journal.read(MessageRecord, operator)
    cuts = journal.read(CutRecord, operator)
    replies = [row for row in messages if row.role == "assistant" and 0 < row.step <= step]
    own = [row for row in replies if row.step == step] or [r for r in replies if r.thread == action["thread"]][-1:]
    return [_before(reply, messages, cuts) for reply in sorted(own, key=lambda row: row.thread != MAIN)]


def requests_at(store: Store, run_id: int, step: int, operator: int = 0) -> list[Row]:
    """As they went to litellm. `step` in each is the step at which it was sent."""
    stored = runs.load(store, run_id, or_question=True)
    if not 0 <= operator < len(stored.agents):
        raise InputError(f"--operator: run {run_id} has no operator {operator}. They count from 0.")
    if stored.run["question"] is not None:
        task = QuestionTask.restore(stored)
        if task.mode == "plain":
            return [_plain_request(task, RunPlan.restore(stored).agents[0].spec, Journal(store, run_id), step)]
    return _agent_requests(store, run_id, step, operator)


def _agent_requests(store: Store, run_id: int, step: int, operator: int) -> list[Row]:
    action = _action(store, run_id, step, operator)
    stored = runs.load(store, _source_run(store, run_id, action["day"]), or_question=True)
    plan = RunPlan.restore(stored)
    config = plan.agents[operator]
    if config.spec.code:
        raise InputError(f"Step {step} of run {run_id} was taken by {config.name}, which is sent no prompt.")
    if plan.task.agent_hash(config) != stored.agents[operator]["agent_hash"]:
        raise InputError(f"The file of the memory {config.memory} has changed, so run {run_id}'s tools are unknown.")
    questioned = action["tool"] == "chat_with_sub_agent"
    prompts = prompt_rows_at(store, run_id, step, operator)
    return [_request(offline_agent(plan, operator, len), config.spec, rows, questioned) for rows in prompts]


def _plain_request(task: QuestionTask, spec: AgentSpec, journal: Journal, step: int) -> Row:
    if step != 1:
        raise InputError(f"--step: run {journal.run_id} is one plain prompt, which is step 1, not {step}.")
    if not any(call.purpose == "agent" and call.reply for call in journal.read(ModelCallRecord)):
        raise InputError(f"No model has taken the prompt of run {journal.run_id}. `vendsim show RUN` says why.")
    prompt = Prompt([Message("user", plain_prompt(task.question))])
    return {"step": 1, "day": 1, "thread": MAIN, "model": spec.model} | request_for(prompt, spec)


def _request(agent: LlmAgent, spec: AgentSpec, rows: PromptRows, questioned: bool = False) -> Row:
    reply = rows.reply
    agent.restore(rows.messages, rows.cuts)
    [conversation] = [talk for talk in agent.conversations() if talk.window.thread == reply.thread]
    prompt = conversation.prompt(may_call=reply.thread == MAIN or not questioned)
    place = {"step": reply.step, "day": reply.day, "thread": reply.thread, "model": spec.model}
    return place | request_for(prompt, spec)


def _before(reply: MessageRecord, messages: Sequence[MessageRecord], cuts: Sequence[CutRecord]) -> PromptRows:
    earlier = [row for row in messages if row.thread == reply.thread and row.position < reply.position]
    return PromptRows(
        reply, earlier, [cut for cut in cuts if cut.thread == reply.thread and cut.position <= reply.position]
    )


def _action(store: Store, run_id: int, step: int, operator: int) -> Row:
    own = "FROM actions WHERE run_id = :run AND operator = :operator"
    key = {"run": run_id, "operator": operator}
    last = store.rows(f"SELECT MAX(step) AS step {own}", key)[0]["step"] or 0
    if not 1 <= step <= last:
        raise InputError(f"--step: run {run_id} has {f'steps 1 to {last}' if last else 'no steps yet'}, not {step}.")
    return store.rows(f"SELECT day, thread, tool {own} AND step = :step", key | {"step": step})[0]


def _source_run(store: Store, run_id: int, day: int) -> int:
    """A fork's early days were run by its parent, perhaps with another system prompt and other tools."""
    run = runs.load(store, run_id, or_question=True).run
    if run["parent_run_id"] is None or day >= run["fork_day"]:
        return run_id
    try:
        return _source_run(store, run["parent_run_id"], day)
    except InputError:
        raise InputError(f"Run {run_id} has day {day} from run {run['parent_run_id']}, which is deleted.") from None
