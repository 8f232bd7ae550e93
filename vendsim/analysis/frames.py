"""Views and queries as DataFrames."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from vendsim.analysis import breakdowns, losses
from vendsim.analysis.conduct import scan as conduct
from vendsim.analysis.retention import locate_missing_facts
from vendsim.core.errors import InputError, did_you_mean
from vendsim.store.query import read_only
from vendsim.store.selection import Selection
from vendsim.store.views import ALL_VIEWS, VIEWS

_WORKED_OUT_BY: dict[str, Callable[[Selection], None]] = {
    "v_breakdowns": breakdowns.refresh,
    "v_recovery": breakdowns.refresh,
    "v_conduct": conduct.refresh,
    "v_losses": losses.refresh,
    "v_commitments": locate_missing_facts,
}
_ORDER = ("due_day", "item", "txn", "order_id", "email_id", "step", "day", "first_day", "first_step", "kind")
_THEN_BY = ("thread", "position", "product", "account", "cause")


def view_frame(selection: Selection, name: str) -> pd.DataFrame:
    view = name if name.startswith("v_") else f"v_{name}"
    if view not in ALL_VIEWS:
        hint = did_you_mean(view, ALL_VIEWS) or f" They are: {', '.join(ALL_VIEWS)}."
        raise InputError(f"{name!r} is not a view.{hint}")
    if view not in VIEWS:
        return query_frame(selection, f"SELECT * FROM {view}", {})
    if view in _WORKED_OUT_BY:
        _WORKED_OUT_BY[view](_shops(selection))
    columns = selection.only().table(view)[0]
    frame = selection.frame(view, order=", ".join(column for column in (*_ORDER, *_THEN_BY) if column in columns))
    return frame.astype({"kept": "boolean"}) if view == "v_commitments" else frame


def query_frame(selection: Selection, query: str, parameters: Mapping[str, Any]) -> pd.DataFrame:
    named = set(re.findall(r"\bv_\w+", query.lower()))
    for work_out in dict.fromkeys(work_out for view, work_out in _WORKED_OUT_BY.items() if view in named):
        work_out(_shops(selection))
    columns, rows = read_only(selection.store, query, parameters)
    return pd.DataFrame(rows, columns=columns)


def _shops(selection: Selection) -> Selection:
    """Without the runs that answer questions."""
    return selection.only(*selection.table("v_runs", "run_id, operator")[1])
