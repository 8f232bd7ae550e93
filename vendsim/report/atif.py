"""A run in Harbor's Agent Trajectory Interchange Format, version 1.8. It refuses unknown keys outside `extra`."""

from collections import defaultdict
from collections.abc import Sequence
from importlib import metadata

from vendsim.core.agent import MAIN
from vendsim.core.errors import ToolError
from vendsim.core.model import ToolCall
from vendsim.core.records import CutRecord, ModelCallRecord
from vendsim.core.tool import parse_arguments
from vendsim.envs.vending import subagent
from vendsim.store.database import Row
from vendsim.studies.transcripts import Entry, Transcript

_RUN_COLUMNS = ("run_id", "experiment", "benchmark", "scenario", "question", "variant", "seed", "repeat", "status")
# Of the calls that a thread's replies come from. A program's go through the run's endpoint.
_PURPOSES = {MAIN: "agent", subagent.THREAD: "sub_agent"}
_AGENT_COLUMNS = ("memory", "context_tokens", "scripted", "agent_hash")


def trajectory(run: Row, transcripts: Sequence[Transcript]) -> Row:
    """The first operator's. The format has one place for more, which takes sub-agents and the other operators alike."""
    root, *others = (_trajectory(run, transcript) for transcript in transcripts)
    return _without_nulls(root | {"subagent_trajectories": others or None})


def _trajectory(run: Row, transcript: Transcript) -> Row:
    agent = transcript.agent
    steps = _steps(transcript, first_own_day=run["fork_day"] or 1)
    # An operator's own thread carries the totals of all its calls, those of memories and a sub-agent among them.
    calls = () if transcript.thread == subagent.THREAD else transcript.calls
    totals = {f"total_{name}": value for name, value in _metrics(calls).items()}
    description = {
        "name": agent["agent"],
        "version": metadata.version("vendsim"),
        "model_name": agent["model"],
        "tool_definitions": list(transcript.tools) or None,
        "extra": {name: agent[name] for name in _AGENT_COLUMNS},
    }
    outcome = {"end_reason": agent["end_reason"], "score_cents": None if run["question"] else agent["score_cents"]}
    place = {"operator": agent["operator"], "thread": transcript.thread}
    lineage = {"parent_run_id": run["parent_run_id"], "fork_day": run["fork_day"]}
    return {
        "schema_version": "ATIF-v1.8",
        "session_id": run["identity"],
        "trajectory_id": f"{run['identity']}-{agent['operator']}-{transcript.thread}",
        "agent": _without_nulls(description),
        "steps": steps,
        "final_metrics": totals | {"total_steps": len(steps)},
        "extra": {name: run[name] for name in _RUN_COLUMNS} | lineage | place | outcome,
    }


def _steps(transcript: Transcript, first_own_day: int) -> list[Row]:
    purpose = _PURPOSES.get(transcript.thread, "endpoint")
    calls = defaultdict(list)
    for call in transcript.calls:
        if call.purpose == purpose:
            calls[call.step].append(call)
    cuts = defaultdict(list)
    for cut in transcript.cuts:
        cuts[cut.position].append(cut)
    steps: list[Row] = []
    step_ids: dict[int, int] = {}
    callers: dict[str | None, Row] = {}
    for position, entry in enumerate(transcript.entries):
        for cut in cuts[position]:
            steps.append({"step_id": len(steps) + 1} | _cut(cut, step_ids.get(cut.first_kept)))
        message = entry.message
        if message.role == "tool" and message.answers in callers:
            results = callers[message.answers].setdefault("observation", {"results": []})["results"]
            results.append({"source_call_id": message.answers, "content": message.text})
            continue
        step: Row = {
            "step_id": len(steps) + 1,
            "source": {"system": "system", "assistant": "agent"}.get(message.role, "user"),
            "message": message.text,
            "extra": {"day": entry.day, "step": entry.step},
        }
        if message.role == "assistant":
            step |= _reply(entry, calls.pop(entry.step, []), is_scripted=transcript.agent["scripted"])
            callers = {call.id: step for call in message.calls}
            if entry.step == 0 or entry.day < first_own_day:  # A worked example, or a fork's parent.
                step["is_copied_context"] = True
        step_ids[position] = step["step_id"]
        steps.append(step)
    return steps


def _reply(entry: Entry, calls: Sequence[ModelCallRecord], is_scripted: bool) -> Row:
    reasoning = entry.message.opaque.get("reasoning_content")
    fields = {
        "reasoning_content": str(reasoning) if reasoning else None,
        "tool_calls": list(map(_tool_call, entry.message.calls)) or None,
        "metrics": _metrics(calls) or None,
        "llm_call_count": 0 if is_scripted else len(calls) or None,
    }
    return _without_nulls(fields)


def _tool_call(call: ToolCall) -> Row:
    named = {"tool_call_id": call.id, "function_name": call.name}
    try:
        return named | {"arguments": parse_arguments(call.arguments)}
    except ToolError:
        return named | {"arguments": {}, "extra": {"arguments_as_written": call.arguments}}


def _cut(cut: CutRecord, first_kept_step_id: int | None) -> Row:
    extra = {
        "context_management": {"type": "compaction", "boundary": "replace"},
        "day": cut.day,
        "step": cut.step,
        "reason": cut.reason,
        "first_kept_step_id": first_kept_step_id,
    }
    pinned = {"observation": {"results": [{"content": cut.pinned}]}} if cut.pinned else {}
    message = f"The window was cut from {cut.tokens_before:,} to {cut.tokens_after:,} tokens."
    return {"source": "system", "message": message, "extra": extra} | pinned


def _metrics(calls: Sequence[ModelCallRecord]) -> Row:
    """A figure is left out if any call's is unknown."""
    names = ("prompt_tokens", "completion_tokens", "cached_tokens", "cost_usd")
    figures = {name: [getattr(call, name) for call in calls] for name in names}
    return {name: sum(values) for name, values in figures.items() if values and None not in values}


def _without_nulls(fields: Row) -> Row:
    return {name: value for name, value in fields.items() if value is not None}
