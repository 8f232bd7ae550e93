"""What a model was sent at a step, rebuilt from the stored messages and cuts."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from vendsim.agent.window import Moment, Window
from vendsim.core.agent import MAIN
from vendsim.core.errors import InputError
from vendsim.core.model import Message
from vendsim.core.records import CutRecord, MessageRecord, discard
from vendsim.experiment.planning.plan import RunPlan
from vendsim.experiment.playing.offline import offline_agent
from vendsim.llm.history import request_for
from vendsim.store import runs
from vendsim.store.database import Row, Store
from vendsim.store.journal import Journal


class Sight(NamedTuple):
    """The rows that stood before one reply of the model."""

    reply: MessageRecord
    messages: Sequence[MessageRecord]
    cuts: Sequence[CutRecord]

    def in_view(self) -> list[Message]:
        window = Window(self.reply.thread, Moment(self.reply.operator), len, discard)
        window.restore(self.messages, self.cuts)
        return window.messages()


def sights_at(store: Store, run_id: int, step: int, operator: int = 0) -> list[Sight]:
    """One for each reply in this step, or if it had none, for the reply whose call it ran. Loads no user's code."""
    action = _action(store, run_id, step, operator)
    journal = Journal(store, _player_of(store, run_id, action["day"]))
    messages, cuts = journal.read(MessageRecord, operator), journal.read(CutRecord, operator)
    replies = [row for row in messages if row.role == "assistant" and 0 < row.step <= step]
    own = [row for row in replies if row.step == step] or [r for r in replies if r.thread == action["thread"]][-1:]
    return [_before(reply, messages, cuts) for reply in sorted(own, key=lambda row: row.thread != MAIN)]


def requests_at(store: Store, run_id: int, step: int, operator: int = 0) -> list[Row]:
    """As they went to litellm. `step` in each is the step at which it was sent."""
    action = _action(store, run_id, step, operator)
    stored = runs.load(store, _player_of(store, run_id, action["day"]))
    plan, seat = RunPlan.restore(stored), stored.seats[operator]
    if plan.seats[operator].spec.code:
        raise InputError(f"Step {step} of run {run_id} was played by {seat['agent']}, which is sent no prompt.")
    if plan.seats[operator].hash != seat["agent_hash"]:
        raise InputError(f"The file of the memory {seat['memory']} has changed, so run {run_id}'s tools are unknown.")
    questioned = action["tool"] == "chat_with_sub_agent"
    return [_request(plan, sight, questioned) for sight in sights_at(store, run_id, step, operator)]


def _request(plan: RunPlan, sight: Sight, questioned: bool) -> dict[str, Any]:
    reply = sight.reply
    spec, agent = plan.seats[reply.operator].spec, offline_agent(plan, reply.operator, len)
    agent.restore(sight.messages, sight.cuts)
    [conversation] = [talk for talk in agent.conversations() if talk.window.thread == reply.thread]
    prompt = conversation.prompt(may_call=reply.thread == MAIN or not questioned)
    place = {"step": reply.step, "day": reply.day, "thread": reply.thread, "model": spec.model}
    return place | request_for(prompt, spec)


def _before(reply: MessageRecord, messages: Sequence[MessageRecord], cuts: Sequence[CutRecord]) -> Sight:
    earlier = [row for row in messages if row.thread == reply.thread and row.position < reply.position]
    return Sight(reply, earlier, [cut for cut in cuts if cut.thread == reply.thread and cut.position <= reply.position])


def _action(store: Store, run_id: int, step: int, operator: int) -> Row:
    if not 0 <= operator < len(runs.load(store, run_id).seats):
        raise InputError(f"--operator: run {run_id} has no operator {operator}. They count from 0.")
    own, key = "FROM actions WHERE run_id = :run AND operator = :operator", {"run": run_id, "operator": operator}
    last = store.rows(f"SELECT MAX(step) AS step {own}", key)[0]["step"] or 0
    if not 1 <= step <= last:
        raise InputError(f"--step: run {run_id} has {f'steps 1 to {last}' if last else 'no steps yet'}, not {step}.")
    return store.rows(f"SELECT day, thread, tool {own} AND step = :step", key | {"step": step})[0]


def _player_of(store: Store, run_id: int, day: int) -> int:
    """A fork's early days were played by its parent, perhaps with another system prompt and other tools."""
    run = runs.load(store, run_id).run
    if run["parent_run_id"] is None or day >= run["fork_day"]:
        return run_id
    try:
        return _player_of(store, run["parent_run_id"], day)
    except InputError:
        raise InputError(f"Run {run_id} has day {day} from run {run['parent_run_id']}, which is deleted.") from None
