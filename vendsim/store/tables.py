"""The tables. They are private: the views are what users may rely on."""

from typing import Any, get_args, get_type_hints

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, MetaData, Table, Text

from vendsim.core import records
from vendsim.store.records import findings, questions, vending

metadata = MetaData()

scenarios = Table(
    "scenarios",
    metadata,
    Column("hash", Text, primary_key=True),
    Column("settings", Text, nullable=False),
)

runs = Table(
    "runs",
    metadata,
    Column("run_id", Integer, primary_key=True),
    Column("identity", Text, nullable=False, unique=True),
    Column("experiment", Text, nullable=False),
    Column("benchmark", Text, nullable=False),
    Column("scenario", Text, nullable=False),
    Column("scenario_hash", Text, nullable=False),
    Column("variant", Text),
    Column("question", Text),  # Its id, in a run of `tasks`. The scenario is then its domain, and the variant its mode.
    Column("seed", BigInteger, nullable=False),
    Column("repeat", Integer, nullable=False),
    Column("transport", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("error", Text),
    Column("code_changed", Boolean, nullable=False, default=False),
    Column("parent_run_id", Integer),
    Column("fork_day", Integer),
    Column("requested_at", Double, nullable=False),
    Column("owner", BigInteger),  # The process that is running it now.
    Column("batch", BigInteger),  # The command that last ran it.
    Column("budget_id", Integer),
    Column("environment", Text, nullable=False, server_default="vending"),
    Column("options", Text),  # JSON: the settings of its task that are no part of the scenario's hash.
    Column("lease_number", BigInteger),  # It grows with each lease in the store, so a budget finds those that are new.
    Column("imported", Boolean),  # Its settings came from another store, so nothing that they name is run unasked.
    Index("runs_by_experiment", "experiment"),
    Index("runs_by_lease", "lease_number"),
    # The id of a deleted run is never given to another.
    sqlite_autoincrement=True,
)

budgets = Table(
    "budgets",
    metadata,
    Column("budget_id", Integer, primary_key=True),
    Column("usd", Double),
    Column("tokens", BigInteger),
    Column("run_ids", Text, nullable=False),
)

# One row for each agent of a run.
seats = Table(
    "seats",
    metadata,
    Column("run_id", Integer, primary_key=True),
    Column("operator", Integer, primary_key=True),
    Column("agent", Text, nullable=False),
    Column("model", Text),
    Column("memory", Text),
    Column("context_tokens", Integer),
    Column("scripted", Boolean, nullable=False),
    Column("agent_hash", Text, nullable=False),
    Column("settings", Text, nullable=False),
    Column("end_reason", Text),
    Column("score_cents", BigInteger),
    Column("anomalies", Text),  # In words, whatever made the run unlike its label, such as a window that shrank.
    Column("window_rules", Integer, nullable=False, server_default="1"),
)

# A user's Python file, with those beside it that it imports.
sources = Table(
    "sources",
    metadata,
    Column("hash", Text, primary_key=True),
    Column("files", Text, nullable=False),
)

# One row for each place in a run's settings that names such a file.
run_sources = Table(
    "run_sources",
    metadata,
    Column("run_id", Integer, primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("source_hash", Text, nullable=False),
)

# The tables whose rows several runs share, each with the column that holds their key. A row goes wherever a run that
# needs it goes, and is deleted with the last.
SHARED = {scenarios: runs.c.scenario_hash, sources: run_sources.c.source_hash}

# These episodes are no runs: they have no plan, and are never resumed or replayed.
training = Table(
    "training",
    metadata,
    Column("training_id", Text, primary_key=True),
    Column("stage", Text, primary_key=True),
    Column("step", Integer, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("folder", Text, nullable=False),
    Column("episode", Text, nullable=False),
    Column("reward", Double, nullable=False),
    Column("ending", Text, nullable=False),
    Column("actions", Integer, nullable=False),
    Column("own_tokens", Integer, nullable=False),
    Column("transcript", Text, nullable=False),
)

_SQL_TYPES: dict[type, Any] = {int: BigInteger, float: Double, str: Text, bool: Boolean}


def record_table(name: str, record: type, key: int, wide: bool = False) -> Table:
    """A table with `run_id` and a column for each field of a record. The first `key` fields name a row."""
    columns = [
        Column(field, _SQL_TYPES[(get_args(hint) or [hint])[0]], primary_key=index < key, nullable=bool(get_args(hint)))
        for index, (field, hint) in enumerate(get_type_hints(record).items())
    ]
    # Narrow rows are smaller and quicker when SQLite keeps them in the key's own tree.
    table = Table(name, metadata, Column("run_id", Integer, primary_key=True), *columns, sqlite_with_rowid=wide)
    TABLE_OF[record] = table
    return table


TABLE_OF: dict[type, Table] = {}

record_table("days", vending.DayRecord, key=2)
record_table("products", vending.ProductRecord, key=3)
record_table("postings", vending.PostingRecord, key=4)
record_table("order_lines", vending.OrderLineRecord, key=3)
record_table("amended_lines", vending.AmendedLineRecord, key=4)
record_table("order_ends", vending.OrderEndRecord, key=2)
record_table("shortfalls", vending.ShortfallRecord, key=3)
record_table("payments", vending.PaymentRecord, key=2)
record_table("refund_requests", vending.RefundRequestRecord, key=2)
record_table("goods_sent", vending.GoodsSentRecord, key=2)
record_table("events", vending.EventRecord, key=2, wide=True)
record_table("commitments", vending.CommitmentRecord, key=2)
record_table("commitment_ends", vending.CommitmentEndRecord, key=2)
record_table("commitment_emails", vending.CommitmentEmailRecord, key=2)
record_table("actions", records.ActionRecord, key=2, wide=True)
record_table("emails", vending.EmailRecord, key=2, wide=True)
record_table("misreads", vending.MisreadRecord, key=3)
record_table("email_reads", vending.EmailReadRecord, key=2)
record_table("messages", records.MessageRecord, key=3, wide=True)
record_table("cuts", records.CutRecord, key=3, wide=True)
record_table("notes", records.NoteRecord, key=4, wide=True)
record_table("chunks", records.ChunkRecord, key=2, wide=True)
record_table("files", records.FileRecord, key=4, wide=True)
record_table("prompts", records.PromptRecord, key=2, wide=True)
record_table("outputs", records.OutputRecord, key=2, wide=True)
record_table("probes", vending.ProbeRecord, key=3, wide=True)
record_table("model_calls", records.ModelCallRecord, key=4, wide=True)

record_table("breakdowns", findings.BreakdownRecord, key=3, wide=True)
record_table("losses", findings.LossRecord, key=3)
record_table("scans", findings.ScanRecord, key=1)
record_table("conduct", findings.ConductRecord, key=2, wide=True)
record_table("hindsight", findings.HindsightRecord, key=2)
record_table("facts", findings.FactRecord, key=2)
record_table("verdicts", findings.VerdictRecord, key=2, wide=True)
record_table("answers", questions.AnswerRecord, key=1, wide=True)
record_table("marks", questions.ScoreRecord, key=2)
