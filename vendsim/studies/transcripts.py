"""A run's whole conversations, with nothing cut away. Those of an agent with no model are made from its actions."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from vendsim.core.agent import MAIN
from vendsim.core.errors import InputError
from vendsim.core.model import Message, ToolCall, message_from
from vendsim.core.records import ActionRecord, CutRecord, MessageRecord, ModelCallRecord
from vendsim.runner.plan import RunPlan
from vendsim.store import runs
from vendsim.store.database import Row, Store
from vendsim.store.journal import Journal
from vendsim.store.runs import StoredRun
from vendsim.studies.prompts import requests_at


class Entry(NamedTuple):
    step: int
    """0 for the fixed start of the prompt."""
    day: int
    message: Message


@dataclass(frozen=True)
class Transcript:
    agent: Row
    """Its row of `seats`."""
    thread: str
    entries: Sequence[Entry]
    """An entry's index is its position in v_messages."""
    tools: Sequence[Row]
    """As function definitions. There are none if the system prompt lists them, or they cannot be worked out."""
    cuts: Sequence[CutRecord] = ()
    calls: Sequence[ModelCallRecord] = ()
    """All that its operator paid for, in any thread."""


def transcripts_of(store: Store, run_id: int) -> list[Transcript]:
    """By operator, each with its main thread first. An operator that has taken no step has none."""
    stored = runs.load(store, run_id, or_question=True)
    journal = Journal(store, run_id)
    found = []
    for agent in stored.agents:
        calls = [call for call in journal.read(ModelCallRecord, agent["operator"]) if call.reply is not None]
        if messages := journal.read(MessageRecord, agent["operator"]):
            threads = sorted({row.thread for row in messages}, key=lambda thread: (thread != MAIN, thread))
            found += [_from_messages(journal, agent, thread, messages, calls) for thread in threads]
        elif actions := journal.read(ActionRecord, agent["operator"]):
            found.append(_from_actions(stored, agent, actions, calls))
    return found


def _from_messages(
    journal: Journal, agent: Row, thread: str, messages: Sequence[MessageRecord], calls: Sequence[ModelCallRecord]
) -> Transcript:
    entries = [
        Entry(row.step, row.day, message_from(row.role, row.text, json.loads(row.extra or "{}")))
        for row in messages
        if row.thread == thread
    ]
    last_step = max((entry.step for entry in entries if entry.message.role == "assistant"), default=0)
    tools = []
    with suppress(InputError):  # Only a user's code could say what they were.
        for request in requests_at(journal.store, journal.run_id, last_step, agent["operator"]):
            if request["thread"] == thread:
                tools = request.get("tools", [])
    cuts = [cut for cut in journal.read(CutRecord, agent["operator"]) if cut.thread == thread]
    return Transcript(
        agent=agent, thread=thread, entries=_with_unique_ids(entries), tools=tools, cuts=cuts, calls=calls
    )


def _with_unique_ids(entries: Sequence[Entry]) -> list[Entry]:
    """A call's id had only to differ from those still in the window."""
    renamed: dict[str | None, str] = {}
    unique = []
    for position, entry in enumerate(entries):
        message = entry.message
        for call in message.calls:
            renamed[call.id] = f"{call.id}-{position}" if call.id in renamed else call.id
        calls = tuple(replace(call, id=renamed[call.id]) for call in message.calls)
        answers = renamed.get(message.answers, message.answers)
        unique.append(entry._replace(message=replace(message, calls=calls, answers=answers)))
    return unique


def _from_actions(
    stored: StoredRun, agent: Row, actions: Sequence[ActionRecord], calls: Sequence[ModelCallRecord]
) -> Transcript:
    entries = []
    tools = []
    with suppress(InputError):  # Its world needs a user's code.
        plan = RunPlan.restore(stored)
        first = plan.task.make_env(plan.seed, len(plan.agents)).observe(agent["operator"])
        opening = [Message("system", first.briefing.text), Message("user", first.text)]
        entries = [Entry(0, 1, message) for message in opening if message.text]
        tools = [{"type": "function", "function": vars(tool)} for tool in first.briefing.tools]
    is_plain_answer = json.loads(stored.run["options"] or "{}").get("mode") == "plain"
    for action in actions:
        messages = _plain_answer(action, calls) if is_plain_answer else _call_and_result(action)
        entries += [Entry(action.step, action.day, message) for message in messages]
    return Transcript(agent=agent, thread=MAIN, entries=entries, tools=tools, calls=calls)


def _plain_answer(action: ActionRecord, calls: Sequence[ModelCallRecord]) -> list[Message]:
    """It is one request, with no window, so its reply is stored with the call alone."""
    replies = [json.loads(str(call.reply)) for call in calls if call.purpose == "agent"]
    if replies:
        return [message_from("assistant", replies[-1]["text"], replies[-1])]
    return [Message("assistant", action.result)] if action.result else []


def _call_and_result(action: ActionRecord) -> list[Message]:
    if action.tool is None:
        return [Message("assistant", ""), Message("user", action.result)]
    call = ToolCall(id=f"step{action.step:05}", name=action.tool, arguments=action.arguments)
    return [Message("assistant", "", calls=(call,)), Message("tool", action.result, answers=call.id)]
