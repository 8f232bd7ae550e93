"""What a model was sent at a step, rebuilt from the stored messages and cuts."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from vendsim.agents.context import Conversation
from vendsim.agents.notes import Notebook
from vendsim.agents.services import AgentServices
from vendsim.agents.spec import AgentSpec
from vendsim.agents.window import CurrentStep, Window
from vendsim.core.agent import MAIN
from vendsim.core.errors import InputError
from vendsim.core.model import Message, Prompt
from vendsim.core.records import ChunkRecord, CutRecord, MessageRecord, ModelCallRecord, PromptRecord, discard
from vendsim.core.tool import ToolSpec
from vendsim.envs.questions.domains import plain_prompt
from vendsim.envs.questions.task import QuestionTask
from vendsim.models.history import request_for
from vendsim.runner.checks import NoModel, offline_agent
from vendsim.runner.plan import RunPlan
from vendsim.store import runs
from vendsim.store.database import Row, Store
from vendsim.store.journal import Journal
from vendsim.store.runs import StoredRun


class PromptRows(NamedTuple):
    """The rows that stood before one reply of the model."""

    reply: MessageRecord
    messages: Sequence[MessageRecord]
    cuts: Sequence[CutRecord]
    built: PromptRecord | None
    """What a memory chose to show, if it built the prompt."""
    chunks: Sequence[ChunkRecord]

    def prompt(self, spec: AgentSpec, tools: Sequence[ToolSpec] = (), may_call: bool = True) -> Prompt:
        reply = self.reply
        notebook = Notebook(reply.operator, discard, past_chunks=self.chunks)
        services = AgentServices(operator=reply.operator, model=NoModel(len), notebook=notebook, record=discard)
        conversation = Conversation(Window(reply.thread, CurrentStep(0), len, discard), services, spec, tools)
        conversation.restore(self.messages, self.cuts)
        return conversation.stored_prompt(may_call, self.built)


def prompt_rows_at(store: Store, run_id: int, step: int, operator: int = 0) -> list[PromptRows]:
    """One for each reply in this step, or if it had none, for the reply whose call it ran. Loads no user's code."""
    action = _action(store, run_id, step, operator)
    journal = Journal(store, _source_run(store, run_id, action["day"]))
    messages = journal.read(MessageRecord, operator)
    cuts = journal.read(CutRecord, operator)
    replies = [row for row in messages if row.role == "assistant" and 0 < row.step <= step]
    own = [row for row in replies if row.step == step] or [r for r in replies if r.thread == action["thread"]][-1:]
    built = {row.position: row for row in journal.read(PromptRecord, operator)}
    chunks = journal.read(ChunkRecord, operator) if built else []
    return [
        PromptRows(
            reply=reply,
            messages=[row for row in messages if row.thread == reply.thread and row.position < reply.position],
            cuts=[cut for cut in cuts if cut.thread == reply.thread and cut.position <= reply.position],
            built=built.get(reply.position) if reply.thread == MAIN else None,
            chunks=chunks,
        )
        for reply in sorted(own, key=lambda row: row.thread != MAIN)
    ]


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
    seat = stored.agents[operator]
    spec = AgentSpec.model_validate(json.loads(seat["settings"]))
    if spec.code:
        raise InputError(f"Step {step} of run {run_id} was taken by {seat['agent']}, which vendsim sends no prompt.")
    api_base = json.loads(stored.run["transport"]).get("api_base")
    requests = []
    for rows in prompt_rows_at(store, run_id, step, operator):
        reply = rows.reply
        may_call = reply.thread == MAIN or action["tool"] != "chat_with_sub_agent"
        prompt = rows.prompt(spec, tools_offered(stored, rows.messages[0]), may_call)
        place = {"step": reply.step, "day": reply.day, "thread": reply.thread, "model": spec.model}
        requests.append(place | request_for(prompt, spec, api_base))
    return requests


def tools_offered(stored: StoredRun, system: MessageRecord) -> Sequence[ToolSpec]:
    """They are stored with a thread's first message. A run from store format 1 needs its memory's file for them."""
    if tools := json.loads(system.extra or "{}").get("tools"):
        return [ToolSpec(**tool) for tool in tools]
    plan = RunPlan.restore(stored)
    config = plan.agents[system.operator]
    if plan.task.agent_hash(config) != stored.agents[system.operator]["agent_hash"]:
        run_id = stored.run["run_id"]
        raise InputError(f"The file of the memory {config.memory} has changed, so run {run_id}'s tools are unknown.")
    conversations = offline_agent(plan, system.operator, len).conversations()
    return next(talk.prompt().tools for talk in conversations if talk.window.thread == system.thread)


def _plain_request(task: QuestionTask, spec: AgentSpec, journal: Journal, step: int) -> Row:
    if step != 1:
        raise InputError(f"--step: run {journal.run_id} is one plain prompt, which is step 1, not {step}.")
    if not any(call.purpose == "agent" and call.reply for call in journal.read(ModelCallRecord)):
        raise InputError(f"No model has taken the prompt of run {journal.run_id}. `vendsim show RUN` says why.")
    prompt = Prompt([Message("user", plain_prompt(task.question))])
    return {"step": 1, "day": 1, "thread": MAIN, "model": spec.model} | request_for(prompt, spec)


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
