"""A fork's first rows: its parent's, up to the morning of the day from which it runs again."""

import json
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

from vendsim.agents.sizes import Measure
from vendsim.agents.spec import AgentSpec
from vendsim.agents.window import CurrentStep, Window
from vendsim.core.agent import MAIN
from vendsim.core.errors import InputError
from vendsim.core.model import Message, ToolCall, extra_of, message_from
from vendsim.core.records import (
    ActionRecord,
    ChunkRecord,
    CutRecord,
    FileRecord,
    MessageRecord,
    NoteRecord,
    PromptRecord,
    discard,
)
from vendsim.core.settings import fingerprint
from vendsim.models.tokens import count_tokens
from vendsim.runner.checks import offline_agent
from vendsim.runner.plan import RunPlan
from vendsim.runner.replay import Replay
from vendsim.runner.stored_code import named_by_text
from vendsim.store import runs
from vendsim.store.database import Store
from vendsim.store.journal import Journal

Rows = dict[type, list[Any]]
# Not model calls: they stay the parent's alone, so that no total or budget counts them twice.
_COPIED_BY_STEP: tuple[type[Any], ...] = (
    ActionRecord,
    MessageRecord,
    CutRecord,
    NoteRecord,
    FileRecord,
    ChunkRecord,
    PromptRecord,
)


def inherit(plan: RunPlan, journal: Journal) -> None:
    """In one transaction, when the fork first starts. From then on it is a run like any other."""
    if plan.parent_run_id is None or (plan.fork_day or 1) == 1 or journal.read(ActionRecord):
        return
    try:
        parent = RunPlan.load(journal.store, plan.parent_run_id)
    except InputError:
        raise InputError(f"This fork's parent, run {plan.parent_run_id}, was deleted before it began.") from None
    rows = _rows_before(parent, Journal(journal.store, plan.parent_run_id), plan.fork_day or 1)
    if rows[MessageRecord] and not plan.agents[0].spec.code:
        old = _comparable_spec(journal.store, plan.parent_run_id)
        _adapt_to_new_agent(rows, old, _comparable_spec(journal.store, journal.run_id), plan)
    for row in chain(*rows.values()):
        journal.record(row)
    journal.commit()


def first_repeat(plan: RunPlan, store: Store) -> int:
    """That of the run which played day 1. A scripted agent is taken through its parent's steps, so needs its dice."""
    repeat = plan.repeat
    parent_run_id = plan.parent_run_id
    with suppress(InputError):  # A parent may have been deleted.
        while parent_run_id is not None:
            parent = runs.load(store, parent_run_id).run
            repeat = parent["repeat"]
            parent_run_id = parent["parent_run_id"]
    return repeat


def _rows_before(parent: RunPlan, journal: Journal, day: int) -> Rows:
    replay = Replay(parent, journal)
    check = replay.env.record
    rows: Rows = defaultdict(list)

    def keep(record: tuple[object, ...]) -> None:
        check(record)
        rows[type(record)].append(record)

    # The world's rows name no step, and some fall before the agent wakes: only a replay says which have happened.
    replay.env.record = keep
    step = next(env.observe().step for env in replay.states() if env.observe().day >= day)
    for kind in (*_COPIED_BY_STEP, *parent.task.records_by_step):
        rows[kind] = [row for row in journal.read(kind) if row.step <= step]
    return rows


def _comparable_spec(store: Store, run_id: int) -> AgentSpec:
    """A memory's file may have been moved since the parent ran, or edited where it lies."""
    return AgentSpec.model_validate(json.loads(named_by_text(store, run_id).agents[0]["settings"]))


def _adapt_to_new_agent(rows: Rows, old: AgentSpec, new: AgentSpec, plan: RunPlan) -> None:
    if new.model != old.model:
        rows[MessageRecord] = [_without_reasoning(row) if row.step else row for row in rows[MessageRecord]]
        rows[CutRecord] = [_for_another_model(cut, new) for cut in rows[CutRecord]]
    if (new.memory, bool(new.sandbox)) != (old.memory, bool(old.sandbox)):
        rows[MessageRecord] = [*_head(plan), *(row for row in rows[MessageRecord] if row.step or row.thread != MAIN)]
        rows[CutRecord].append(_fresh_start(rows, new, keeps_pin=set(old.memory) <= set(new.memory)))


def _for_another_model(cut: CutRecord, spec: AgentSpec) -> CutRecord:
    """What the old model's server refused says nothing about the new one's."""
    if cut.reason in ("refused_reasoning", "stale_reasoning"):
        cut = cut._replace(reason="fork")
    return cut._replace(window_tokens=spec.context_tokens) if cut.thread == MAIN else cut


def _without_reasoning(row: MessageRecord) -> MessageRecord:
    """Reasoning blocks, and the signatures that litellm carries in Gemini's ids, are valid for one model only."""
    old = message_from(row.role, row.text, json.loads(row.extra or "{}"))
    calls = tuple(ToolCall(_unsigned(call.id), call.name, call.arguments) for call in old.calls)
    answers = old.answers and _unsigned(old.answers)
    new = Message(old.role, old.text, calls=calls, answers=answers)
    extra = extra_of(new)
    tokens = Measure(count_tokens).size(new) if old.opaque else row.tokens
    return row._replace(tokens=tokens, extra=json.dumps(extra) if extra else None)


def _unsigned(call_id: str) -> str:
    return f"c{fingerprint(call_id)[:8]}" if "__thought__" in call_id else call_id


def _head(plan: RunPlan) -> Sequence[Any]:
    head: list[tuple[object, ...]] = []
    offline_agent(plan, 0, count_tokens, head.append).open()
    return head


def _fresh_start(rows: Rows, spec: AgentSpec, keeps_pin: bool) -> CutRecord:
    """A cut that drops no turn: it marks earlier reasoning as stale, and unpins the text of a memory that is gone."""
    thread = [row for row in rows[MessageRecord] if row.thread == MAIN]
    cuts: list[CutRecord] = [cut for cut in rows[CutRecord] if cut.thread == MAIN]
    first_kept = cuts[-1].first_kept if cuts else 0
    pinned = cuts[-1].pinned if cuts and keeps_pin else None
    window = Window(MAIN, CurrentStep(0), count_tokens, discard)
    window.restore(thread, cuts)
    before = window.tokens
    window.pin(pinned)
    return CutRecord(
        operator=0,
        thread=MAIN,
        number=len(cuts) + 1,
        position=len(thread),
        step=thread[-1].step,
        day=thread[-1].day,
        reason="fork",
        first_kept=first_kept,
        pinned=pinned,
        edits=None,
        tokens_before=before,
        tokens_after=window.tokens,
        window_tokens=spec.context_tokens,
    )
