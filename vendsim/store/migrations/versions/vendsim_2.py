"""Every run names its environment, runs on questions are stored like any other, and the shop has more records."""

import json
from pathlib import PurePath
from typing import Any

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Double, Integer, Text, text

from vendsim.core.settings import fingerprint

revision = "vendsim_2"
down_revision = "vendsim_1"

_QUESTION_RUNS = """
    SELECT r.run_id, r.experiment, r.scenario_hash, r.repeat, s.agent, s.agent_hash, s.settings
    FROM runs r JOIN seats s ON s.run_id = r.run_id WHERE r.question IS NOT NULL"""
_UPDATE_RUN = "UPDATE runs SET environment = 'questions', options = :options, identity = :identity WHERE run_id = :id"


def upgrade() -> None:
    op.add_column("runs", Column("environment", Text, nullable=False, server_default="vending"))
    op.add_column("runs", Column("options", Text))
    op.add_column("runs", Column("lease_number", BigInteger))
    op.create_index("runs_by_lease", "runs", ["lease_number"])
    op.add_column("runs", Column("imported", Boolean))
    op.create_table("sources", Column("hash", Text, primary_key=True), Column("files", Text, nullable=False))
    op.create_table(
        "run_sources",
        Column("run_id", Integer, primary_key=True),
        Column("position", Integer, primary_key=True),
        Column("source_hash", Text, nullable=False),
    )
    op.add_column("seats", Column("anomalies", Text))
    op.add_column("breakdowns", Column("cost_cents", BigInteger))
    op.add_column("breakdowns", Column("incident", BigInteger))
    op.add_column("breakdowns", Column("fact_step", BigInteger))
    op.add_column("hindsight", Column("played_to", BigInteger))
    op.create_table(
        "losses",
        Column("run_id", Integer, primary_key=True),
        Column("operator", BigInteger, primary_key=True),
        Column("first_day", BigInteger, primary_key=True),
        Column("cause", Text, primary_key=True),
        Column("last_day", BigInteger, nullable=False),
        Column("cents", BigInteger, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "events",
        Column("run_id", Integer, primary_key=True),
        Column("operator", BigInteger, primary_key=True),
        Column("number", BigInteger, primary_key=True),
        Column("day", BigInteger, nullable=False),
        Column("kind", Text, nullable=False),
        Column("announced_day", BigInteger),
        Column("detail", Text, nullable=False),
    )
    op.create_table(
        "amended_lines",
        Column("run_id", Integer, primary_key=True),
        Column("operator", BigInteger, primary_key=True),
        Column("order_id", BigInteger, primary_key=True),
        Column("amendment", BigInteger, primary_key=True),
        Column("product", Text, primary_key=True),
        Column("day", BigInteger, nullable=False),
        Column("units", BigInteger, nullable=False),
        Column("unit_price_cents", BigInteger, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "misreads",
        Column("run_id", Integer, primary_key=True),
        Column("operator", BigInteger, primary_key=True),
        Column("email_id", BigInteger, primary_key=True),
        Column("sign", Text, primary_key=True),
        Column("step", BigInteger, nullable=False),
        sqlite_with_rowid=False,
    )
    _create_commitments()
    _extend_what_agents_keep()
    _move_question_settings()


def _create_commitments() -> None:
    tables: dict[str, dict[str, Any]] = {
        "commitments": {"item": BigInteger, "kind": Text, "story": Text, "firm": Text, "detail": Text}
        | {"told_day": BigInteger, "first_day": BigInteger, "due_day": BigInteger}
        | {"chance": Double, "stake_cents": BigInteger},
        "commitment_ends": {"item": BigInteger, "day": BigInteger, "was_right": Boolean, "acted": Boolean}
        | {"step": BigInteger},
        "commitment_emails": {"email_id": BigInteger, "item": BigInteger, "role": Text},
        "facts": {"item": BigInteger, "fact_was": Text, "lag_tokens": BigInteger},
    }
    for table, types in tables.items():
        columns = [
            Column(name, kind, primary_key=place == 0, nullable=name == "lag_tokens")
            for place, (name, kind) in enumerate(types.items())
        ]
        run = [Column("run_id", Integer, primary_key=True), Column("operator", BigInteger, primary_key=True)]
        op.create_table(table, *run, *columns, sqlite_with_rowid=False)


def _extend_what_agents_keep() -> None:
    op.add_column("seats", Column("window_rules", Integer, nullable=False, server_default="1"))
    for name in ("base_step", "head", "tail"):
        op.add_column("notes", Column(name, BigInteger))
    for name in ("finish_reason", "request_key", "question", "answer"):
        op.add_column("model_calls", Column(name, Text))
    op.execute("""UPDATE model_calls SET finish_reason = 'no_reply' WHERE reply = '{"text": "", "blank": true}'""")
    tables: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
        "chunks": ({"number": BigInteger}, {"step": BigInteger, "data": Text}),
        "files": ({"step": BigInteger, "memory": Text, "path": Text}, {"chunks": Text}),
        "prompts": ({"position": BigInteger}, {"step": BigInteger, "layout": Text, "stale_before": BigInteger}),
        "outputs": ({"number": BigInteger}, {"step": BigInteger, "exit_status": BigInteger, "text": Text}),
    }
    for table, (key, rest) in tables.items():
        op.create_table(
            table,
            Column("run_id", Integer, primary_key=True),
            Column("operator", BigInteger, primary_key=True),
            *(Column(name, kind, primary_key=True) for name, kind in key.items()),
            *(Column(name, kind, nullable=name == "chunks") for name, kind in rest.items()),
        )


def _move_question_settings() -> None:
    connection = op.get_bind()
    for run in connection.execute(text(_QUESTION_RUNS)).all():
        options = json.loads(run.settings)
        settings = options.pop("agent")
        options["scoring"] = options.pop("marking", {})
        agents = [(PurePath(run.agent).name, run.agent_hash)]
        identity = fingerprint([run.experiment, agents, (run.scenario_hash, 0, run.repeat, None, None)])
        connection.execute(text(_UPDATE_RUN), {"id": run.run_id, "options": json.dumps(options), "identity": identity})
        update_agent = text("UPDATE seats SET settings = :settings WHERE run_id = :id")
        connection.execute(update_agent, {"id": run.run_id, "settings": json.dumps(settings)})
