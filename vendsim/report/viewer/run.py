"""The data of one operator's page: all its days, so that moving between them needs nothing more."""

import json
import re
from collections.abc import Sequence
from typing import Any

from vendsim.agents.chunks import Chunks, numbers_in
from vendsim.analysis.axes import Study
from vendsim.analysis.groups import by_configuration
from vendsim.analysis.losses import CAUSES
from vendsim.analysis.paperwork import emails_of, orders_of, payments_of, scenarios_of
from vendsim.analysis.transcript import failed_replies, in_order, messages_of, side_calls
from vendsim.core.model import ToolCall
from vendsim.core.records import ChunkRecord, discard
from vendsim.core.text import shorten
from vendsim.envs.vending.scenario import Scenario
from vendsim.models.history import arguments_as_sent
from vendsim.store.database import Row
from vendsim.store.journal import Journal
from vendsim.store.selection import Key, Selection, key_of, of_runs

LONGEST_NOTE = 8000
LONGEST_QUESTION = 20_000
# Notes that say nothing to a reader: the harness's own, embeddings, and the sandbox's copy of the transcript.
_BOOKKEEPING = re.compile(r"(agent|sub_agent) |(vector|recall) (vector:|count$)|sandbox ")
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
    "cuts": ("cuts", "thread, position, step, day, reason, first_kept, pinned, edits", "thread, number"),
    "prompts": ("prompts", "position, layout", "position"),
    "outputs": ("v_program_output", "number, step, exit_status, text", "number"),
    "notes": ("v_notes", "step, day, memory, key, value", "step, memory, key"),
    "breakdowns": (
        "v_breakdowns",
        "kind, first_day, last_day, first_step, evidence, fact, fact_was, fact_step, found_by, cost_cents",
        "first_day, first_step, kind",
    ),
    "losses": ("v_losses", "first_day, last_day, cause, cents", "first_day, cause"),
    "commitments": (
        "v_commitments",
        "item, kind, story, firm, due_day, lag_days, stake_cents, kept, fact_was, email_id, decided_day, decided_step",
        "due_day, item",
    ),
    "commitment_emails": ("commitment_emails", "email_id, item, role", "email_id"),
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
    [run] = Study(own).runs
    scenario = scenarios_of(own)[key]
    tables = {name: own.rows(*source) for name, source in _TABLES.items()}
    messages = messages_of(own)
    orders = orders_of(own)
    tables |= {
        "parts": [part._asdict() for part in in_order(tables["actions"], messages)],
        "messages": _without_repeats(list(map(_with_arguments_as_sent, messages)), tables["actions"]),
        "chunks": _chunks(own, tables["prompts"]),
        "failures": failed_replies(own),
        "side_calls": [call | {"question": shorten(call["question"], LONGEST_QUESTION)} for call in side_calls(own)],
        "notes": _notes(tables["notes"]),
        "emails": emails_of(own, scenario),
        "orders": orders,
        "payments": payments_of(own, scenario, orders),
    }
    return {
        "run": run | {"label": _label(run)},
        "rules": _rules(scenario),
        "causes": CAUSES,
        "relatives": _relatives(selection, run, scenario),
        "tables": {name: _by_column(rows) for name, rows in tables.items()},
    }


def _by_column(rows: Sequence[Row]) -> dict[str, list[Any]]:
    """Which packs much smaller than by row."""
    return {name: [row[name] for row in rows] for name in (rows[0] if rows else ())}


def _rules(scenario: Scenario) -> Row:
    return {
        "score": scenario.score,
        "max_days": scenario.max_days,
        "products": [[product.id, product.name] for product in scenario.products],
        "suppliers": [[supplier.id, supplier.name] for supplier in scenario.suppliers],
    }


def _without_repeats(messages: Sequence[Row], actions: Sequence[Row]) -> list[Row]:
    """Most messages only repeat their step's result, and those get no text of their own."""
    results = {action["step"]: action["result"] for action in actions}
    return [row | {"text": None} if row["text"] == results.get(row["step"]) else row for row in messages]


def _with_arguments_as_sent(message: Row) -> Row:
    """Each call gains the arguments that later prompts held in place of its own, or None if they held those."""
    calls = []
    for name, arguments in message["calls"]:
        sent = arguments_as_sent(ToolCall("", name, arguments))
        calls.append([name, arguments, sent if sent == "{}" != arguments else None])
    return message | {"calls": calls}


def _chunks(own: Selection, prompts: Sequence[Row]) -> list[Row]:
    """The pieces of the text that memories wrote into prompts. One may end in mid-character, so they go as bytes."""
    entries = (entry for prompt in prompts for entry in json.loads(prompt["layout"]) if isinstance(entry, dict))
    used = {number for entry in entries for number in numbers_in(entry["is"])}
    run_id, operator = own.keys[0]
    stored = Journal(own.store, run_id).read(ChunkRecord, operator) if used else []
    chunks = Chunks(operator, discard, [chunk for chunk in stored if chunk.number in used])
    return [{"number": number, "bytes": chunks.get([[number, number]]).decode("latin-1")} for number in sorted(used)]


def _notes(notes: Sequence[Row]) -> list[Row]:
    kept = (note for note in notes if not _BOOKKEEPING.match(f"{note['memory']} {note['key']}"))
    return [note | {"value": note["value"] and _readable(json.loads(note["value"]))} for note in kept]


def _readable(value: object) -> str:
    return shorten(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False), LONGEST_NOTE)


def _relatives(selection: Selection, run: Row, scenario: Scenario) -> list[Row]:
    """The seats of its run, its parent and its forks. Only those that were selected have a page."""
    query = "SELECT run_id FROM runs WHERE run_id IN (:run, :parent) OR parent_run_id = :run"
    _, ids = selection.store.table(query, {"run": run["run_id"], "parent": run["parent_run_id"] or run["run_id"]})
    kin = Study(of_runs(selection.store, [run_id for (run_id,) in ids])).runs
    return [
        {column: row[column] for column in ("run_id", "operator", "repeat", "fork", "fork_day", "score_cents")}
        | {
            "label": _label(row),
            "address": scenario.operator(row["operator"]).email,
            "has_page": key_of(row) in selection.keys,
        }
        for row in kin
    ]


def _label(run: Row) -> str:
    [label] = by_configuration([run])
    return label
