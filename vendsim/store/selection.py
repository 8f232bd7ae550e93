"""Which runs a reading command is about, and their rows in any view."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from vendsim.core.errors import InputError, did_you_mean
from vendsim.store.database import Row, Store
from vendsim.store.runs import on_questions

if TYPE_CHECKING:
    import pandas as pd

Key = tuple[int, int]
"""A run's id and an operator."""


@dataclass(frozen=True)
class Selection:
    store: Store
    keys: Sequence[Key]

    def only(self, *keys: Key) -> "Selection":
        return Selection(self.store, keys)

    @property
    def run_ids(self) -> list[int]:
        return list(dict.fromkeys(run_id for run_id, _ in self.keys))

    @property
    def condition(self) -> str:
        """SQL that is true for the selected rows of any table or view."""
        operators = sorted({operator for _, operator in self.keys})
        ids = {operator: _listed(run_id for run_id, other in self.keys if other == operator) for operator in operators}
        either = " OR ".join(f"(operator = {operator:d} AND run_id IN ({ids[operator]}))" for operator in operators)
        return f"({either or '1 = 0'})"

    def rows(self, view: str, columns: str = "*", order: str = "") -> list[Row]:
        names, rows = self.table(view, columns, order)
        return [dict(zip(names, row, strict=True)) for row in rows]

    def frame(self, view: str, columns: str = "*", order: str = "") -> "pd.DataFrame":
        import pandas as pd

        names, rows = self.table(view, columns, order)
        return pd.DataFrame(rows, columns=names)

    def table(self, view: str, columns: str = "*", order: str = "") -> tuple[list[str], list[tuple[Any, ...]]]:
        """`view`, `columns` and `order` are SQL of our own, never a user's text."""
        ordering = ", ".join(filter(None, ["run_id, operator", order]))
        return self.store.table(f"SELECT {columns} FROM {view} WHERE {self.condition} ORDER BY {ordering}")


def key_of(row: Row) -> Key:
    return row["run_id"], row["operator"]


def of_runs(store: Store, run_ids: Iterable[int]) -> Selection:
    query = f"SELECT run_id, operator FROM seats WHERE run_id IN ({_listed(run_ids)}) ORDER BY run_id, operator"
    return Selection(store, store.table(query)[1])


def matching(store: Store, experiment: str | None = None, where: Sequence[str] = ()) -> Selection:
    """With no experiment, runs from all of them. Two values for one column mean either."""
    if experiment is not None:
        _check_experiment(store, experiment)
    wanted = _conditions(store, where)
    if experiment is not None:
        wanted["experiment"] = [experiment]
    rows = store.rows(f"SELECT {', '.join({'run_id', 'operator', *wanted})} FROM v_runs ORDER BY run_id, operator")
    kept = [row for row in rows if all(_is_one_of(row[column], values) for column, values in wanted.items())]
    return Selection(store, list(map(key_of, kept)))


def experiments(store: Store) -> list[str]:
    """The one last run comes first."""
    query = "SELECT experiment FROM runs WHERE question IS NULL GROUP BY experiment ORDER BY MAX(requested_at) DESC"
    return [row["experiment"] for row in store.rows(query)]


def check_column(store: Store, column: str, flag: str) -> None:
    columns = store.table("SELECT * FROM v_runs WHERE 1 = 0")[0]
    if column not in columns:
        hint = did_you_mean(column, columns) or f" They are: {', '.join(columns)}."
        raise InputError(f"{flag}: {column!r} is not a column of v_runs.{hint}")


def _check_experiment(store: Store, experiment: str) -> None:
    known = experiments(store)
    if experiment not in known and not on_questions(store, experiment):
        hint = did_you_mean(experiment, known) or f" It has: {', '.join(known) or 'none'}."
        raise InputError(f"{store.location} has no experiment named {experiment!r}.{hint}")


def _conditions(store: Store, where: Sequence[str]) -> dict[str, list[str]]:
    wanted: dict[str, list[str]] = {}
    for condition in where:
        column, equals, value = (part.strip() for part in condition.partition("="))
        if not equals:
            raise InputError(f"--where: {condition!r} must be COLUMN=VALUE, such as agent=steady.")
        check_column(store, column, "--where")
        wanted.setdefault(column, []).append(value)
    return wanted


def _is_one_of(value: object, typed: list[str]) -> bool:
    if value is None:
        return "" in typed or "null" in typed
    if isinstance(value, int | float):
        return any(
            {"true": "1", "false": "0"}.get(text.lower(), text) in (f"{value:g}", str(value + 0)) for text in typed
        )
    return value in typed


def _listed(run_ids: Iterable[int]) -> str:
    # Written into the SQL, as there may be more of them than a statement can have parameters.
    return ", ".join(f"{run_id:d}" for run_id in run_ids) or "NULL"
