"""Making a store, bringing an old one up to date, and refusing one that we do not understand."""

import re
from pathlib import Path

from sqlalchemy import Connection, inspect

from vendsim.core.errors import InputError
from vendsim.store.tables import metadata
from vendsim.store.views import ALL_VIEWS

# Raise this with each new file in migrations/versions, which is named vendsim_N.
FORMAT = 2
# The tables whose rows a migration reads or changes. For a store that cannot be written, these are copied into memory.
REWRITTEN_BY_MIGRATIONS = ("runs", "seats")


def format_of(connection: Connection, name: str) -> int:
    """0 for an empty database. Writes nothing."""
    tables = inspect(connection).get_table_names()
    if not tables:
        return 0
    stamp = (
        connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
        if "alembic_version" in tables
        else None
    )
    ours = re.fullmatch(r"vendsim_(\d+)", str(stamp))
    if "runs" not in tables or "seats" not in tables:
        raise InputError(f"{name} is a database, but not a vendsim store. It has not been changed.")
    if not ours or int(ours[1]) > FORMAT:
        raise InputError(f"{name} is from a newer vendsim (store format {stamp}). Upgrade vendsim to open it.")
    return int(ours[1])


def bring_up_to_date(connection: Connection, name: str) -> None:
    from alembic import command  # Late: it is slow to import, and most commands open a current store.
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    # Asked again now that we hold the write lock: another process may have been quicker.
    found = format_of(connection, name)
    for view in ALL_VIEWS:
        connection.exec_driver_sql(f"DROP VIEW IF EXISTS {view}")
    if found:
        command.upgrade(config, "head")
    else:
        metadata.create_all(connection)
        command.stamp(config, "head")
    for view, query in ALL_VIEWS.items():
        connection.exec_driver_sql(f"CREATE VIEW {view} AS {query}", execution_options={"no_parameters": True})
