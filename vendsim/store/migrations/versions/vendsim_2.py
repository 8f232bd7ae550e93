"""Every run names its environment, runs on questions are stored like any other, and the shop has more records."""

import json
from pathlib import PurePath

from alembic import op
from sqlalchemy import BigInteger, Column, Integer, Text, text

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
    _move_question_settings()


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
