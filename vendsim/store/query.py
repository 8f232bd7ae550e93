"""A user's own SQL."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy.exc import ResourceClosedError, StatementError

from vendsim.core.errors import InputError
from vendsim.store.database import Store


def read_only(store: Store, query: str, parameters: Mapping[str, Any]) -> tuple[list[str], list[tuple[Any, ...]]]:
    """In a transaction that is never committed."""
    try:
        with store.snapshot() as frozen:
            return frozen.table(query, parameters)
    except ResourceClosedError:
        raise InputError("The query returns no rows, so it was undone. Only a SELECT can be run.") from None
    except StatementError as error:
        raise InputError(f"The query failed: {str(error.orig).splitlines()[0]}") from None
