"""Every view and column of a new store. views.yaml says what each means, and must name exactly those that exist."""

import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import yaml

from scripts.manual.markdown import contents, described, table
from vendsim.store.database import Store
from vendsim.store.views import ALL_VIEWS

_MEANINGS = Path(__file__).with_name("views.yaml")
_INTRODUCTION = """\
# Views

[The store](../store.md) explains how to query and export these views. Every view but `v_training` starts with `run_id`
and `operator`, which is 0 unless the run is a match. Money is in cents unless a column's name ends in `usd`."""
_KEYS = ("run_id", "operator")


def page() -> Iterator[str]:
    meanings = yaml.safe_load(_MEANINGS.read_text(encoding="utf-8"))
    yield _INTRODUCTION
    yield contents(ALL_VIEWS)
    for view, columns in _columns().items():
        own = meanings.get(view, {})
        if gone := own.keys() - {"about", *columns}:
            raise ValueError(f"{_MEANINGS} describes {', '.join(sorted(gone))}, which {view} does not have.")
        known = meanings["shared"] | own
        yield f"## {view}"
        yield described(f"{view}, in {_MEANINGS},", own.get("about"))
        rows = [(f"`{name}`", described(f"{view}.{name}, in {_MEANINGS},", known.get(name))) for name in columns]
        yield table(["Column", "Meaning"], rows)


def _columns() -> dict[str, list[str]]:
    with tempfile.TemporaryDirectory() as folder, closing(Store(f"{folder}/new.db", create=True)) as store:
        found = {view: store.table(f"SELECT * FROM {view}")[0] for view in ALL_VIEWS}
    return {view: [name for name in names if name not in _KEYS] for view, names in found.items()}
