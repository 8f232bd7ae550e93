"""Which runs a reading command is about, and their rows in any view."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from vendsim.core.errors import InputError, did_you_mean
from vendsim.core.text import parse_number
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


def of_same_experiments(selection: Selection) -> Selection:
    """These runs, and all the others of their experiments."""
    names = f"SELECT experiment FROM runs WHERE run_id IN ({_listed(selection.run_ids)})"
    query = f"SELECT run_id, operator FROM v_runs WHERE experiment IN ({names}) ORDER BY run_id, operator"
    return Selection(selection.store, selection.store.table(query)[1])


def matching(store: Store, experiment: str | None = None, where: Sequence[str] = ()) -> Selection:
    """By columns of v_runs. With no experiment, runs from all of them."""
    if experiment is not None:
        _check_experiment(store, experiment)
    wanted: dict[str, list[str]] = {}
    for column, value in map(column_and_value, where):
        check_column(store, column, "--where")
        wanted.setdefault(column, []).append(value)
    columns = ", ".join({"run_id", "operator", "experiment", *wanted})
    rows = store.rows(f"SELECT {columns} FROM v_runs ORDER BY run_id, operator")
    kept = [row for row in rows if experiment in (None, row["experiment"]) and meets(row, wanted)]
    return Selection(store, list(map(key_of, kept)))


def column_and_value(condition: str) -> tuple[str, str]:
    column, equals, value = (part.strip() for part in condition.partition("="))
    if not equals:
        raise InputError(f"--where: {condition!r} must be COLUMN=VALUE, such as agent=steady.")
    return column, value


def meets(row: Row, wanted: Mapping[str, Sequence[str]]) -> bool:
    """Two values for one column mean either."""
    return all(any(is_written_as(row[column], text) for text in texts) for column, texts in wanted.items())


def is_written_as(value: object, text: str) -> bool:
    if value is None:
        return text in ("", "null")
    if not isinstance(value, int | float):
        return value == text
    with suppress(ValueError):
        if parse_number({"true": "1", "false": "0"}.get(text.lower(), text)) == Decimal(str(value + 0)):
            return True
    return text in (f"{value:g}", str(value))


def settings_of(selection: Selection) -> dict[Key, tuple[str, str]]:
    """The settings of each agent and of its scenario, as JSON that leaves out the defaults."""
    query = "SELECT hash, settings FROM scenarios WHERE hash IN (SELECT scenario_hash FROM runs WHERE question IS NULL)"
    scenarios = dict(selection.store.table(query)[1])
    query = "SELECT run_id, operator, settings, scenario_hash FROM seats JOIN runs USING (run_id)"
    rows = selection.store.rows(f"{query} WHERE question IS NULL AND {selection.condition} ORDER BY run_id, operator")
    return {key_of(row): (row["settings"], scenarios[row["scenario_hash"]]) for row in rows}


def experiments(store: Store) -> list[str]:
    """The one last run comes first."""
    query = "SELECT experiment FROM runs WHERE question IS NULL GROUP BY experiment ORDER BY MAX(requested_at) DESC"
    return [row["experiment"] for row in store.rows(query)]


def columns_of(store: Store) -> list[str]:
    return store.table("SELECT * FROM v_runs WHERE 1 = 0")[0]


def check_column(store: Store, column: str, flag: str) -> None:
    columns = columns_of(store)
    if column not in columns:
        hint = did_you_mean(column, columns) or f" They are: {', '.join(columns)}."
        raise InputError(f"{flag}: {column!r} is not a column of v_runs.{hint}")


def _check_experiment(store: Store, experiment: str) -> None:
    known = experiments(store)
    if experiment not in known and not on_questions(store, experiment):
        hint = did_you_mean(experiment, known) or f" It has: {', '.join(known) or 'none'}."
        raise InputError(f"{store.location} has no experiment named {experiment!r}.{hint}")


def _listed(run_ids: Iterable[int]) -> str:
    # Written into the SQL, as there may be more of them than a statement can have parameters.
    return ", ".join(f"{run_id:d}" for run_id in run_ids) or "NULL"
