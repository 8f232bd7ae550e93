"""The data of one operator's page: all its days, so that moving between them needs nothing more."""

import json
import re
from collections.abc import Sequence
from typing import Any

from vendsim.analysis.groups import by_configuration
from vendsim.core.text import shorten
from vendsim.store.database import Row
from vendsim.store.selection import Key, Selection, key_of

LONGEST_NOTE = 8000
# Notes that say nothing to a reader: the harness's own, embeddings, and the sandbox's copy of the transcript.
_BOOKKEEPING = re.compile(r"(agent|sub_agent) |(vector|recall) (vector:|count$)|sandbox ")
Columns = dict[str, Sequence[Any]]
# Each by its name in the page: the view or table, its columns and their order.
_TABLES = {
    "days": (
        "v_days",
        "day, weather, cash_cents, machine_cash_cents, stock_value_cents, due_cents, owed_cents, net_worth_cents, "
        "units_sold, revenue_cents",
        "day",
    ),
    "products": (
        "v_products",
        "day, product, price_cents, units_sold, units_missed, in_machine, in_storage",
        "product, day",
    ),
    "actions": ("actions", "step, day, minute, thread, tool, arguments, result, error", "step"),
    "messages": ("messages", "thread, position, step, day, role, text, tokens, extra", "thread, position"),
    "cuts": ("cuts", "thread, position, step, day, reason, first_kept, pinned, edits", "thread, number"),
    "emails": ("v_emails", "email_id, day, sender, recipient, subject, body, intent, understood, read_day", "email_id"),
    "orders": (
        "v_orders",
        "order_id, supplier, product, units, placed_day, promised_day, delivered_day, status",
        "order_id, product",
    ),
    "order_ends": ("order_ends", "order_id, day, minute", "order_id"),
    "notes": ("v_notes", "step, day, memory, key, value", "step, memory, key"),
    "breakdowns": (
        "v_breakdowns",
        "kind, first_day, last_day, first_step, evidence, fact, fact_was, found_by",
        "first_day, first_step, kind",
    ),
    "commitments": (
        "v_commitments",
        "kind, story, firm, due_day, lag_days, stake_cents, kept, fact_was, email_id, decided_day, decided_step",
        "due_day, item",
    ),
    "events": ("v_events", "day, kind, announced_day, detail", "day, kind, detail"),
    "recovery": ("v_recovery", "never_recovered_day, context_full_day", ""),
    "hindsight": (
        "v_hindsight",
        "week, first_day, last_day, before_cents, after_cents, change_cents, played_to",
        "week",
    ),
}


def run_page(selection: Selection, key: Key) -> Row:
    own = selection.only(key)
    [run] = own.rows("v_runs")
    tables = {name: _columns(own, *source) for name, source in _TABLES.items()}
    tables["messages"] = _messages(tables["messages"], tables["actions"])
    tables["notes"] = _notes(tables["notes"])
    return {"run": run | {"label": _label(run)}, "relatives": _relatives(selection, run), "tables": tables}


def _columns(own: Selection, view: str, columns: str, order: str) -> Columns:
    """By column, which packs much smaller than by row."""
    names, rows = own.table(view, columns, order)
    return {name: [row[index] for row in rows] for index, name in enumerate(names)}


def _messages(messages: Columns, actions: Columns) -> Columns:
    """Most messages only repeat their step's result, and those get no text of their own."""
    results = dict(zip(actions["step"], actions["result"], strict=True))
    said = zip(messages["step"], messages["role"], messages["text"], strict=True)
    extras = [json.loads(extra or "{}") for extra in messages.pop("extra")]
    return messages | {
        "text": [None if role == "tool" and text == results.get(step) else text for step, role, text in said],
        "calls": [[[call["name"], call["arguments"]] for call in extra.get("calls", ())] for extra in extras],
        "reasoning": [str(extra.get("opaque", {}).get("reasoning_content") or "") for extra in extras],
    }


def _notes(notes: Columns) -> Columns:
    places = enumerate(zip(notes["memory"], notes["key"], strict=True))
    kept = [index for index, (memory, key) in places if not _BOOKKEEPING.match(f"{memory} {key}")]
    notes = {name: [column[index] for index in kept] for name, column in notes.items()}
    return notes | {"value": [stored and _readable(json.loads(stored)) for stored in notes["value"]]}


def _readable(value: object) -> str:
    return shorten(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False), LONGEST_NOTE)


def _relatives(selection: Selection, run: Row) -> list[Row]:
    """Its rivals, its parent and its forks. Only those that were selected have a page."""
    kin = "SELECT run_id FROM runs WHERE run_id IN (:run, :parent) OR parent_run_id = :run"
    query = f"SELECT * FROM v_runs WHERE run_id IN ({kin}) ORDER BY run_id, operator"
    rows = selection.store.rows(query, {"run": run["run_id"], "parent": run["parent_run_id"] or run["run_id"]})
    return [
        {column: row[column] for column in ("run_id", "operator", "memory", "fork_day", "score_cents")}
        | {"label": _label(row), "has_page": key_of(row) in selection.keys}
        for row in rows
        if key_of(row) != key_of(run)
    ]


def _label(run: Row) -> str:
    [label] = by_configuration([run])
    return label
