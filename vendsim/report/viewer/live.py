"""The data of each page as the store holds it now, while a batch may be adding to it."""

import time
from collections.abc import Callable
from contextlib import suppress
from threading import Lock

from vendsim.analysis.breakdowns.scan import RULES_VERSION, refresh
from vendsim.core.errors import InputError
from vendsim.core.settings import fingerprint
from vendsim.report.viewer.files import OVERVIEW, page_data, page_name
from vendsim.store import findings
from vendsim.store.database import Row, StoreFailed
from vendsim.store.selection import Key, Selection, key_of
from vendsim.studies.hindsight import hindsight

SCAN_SECONDS = 1.0
_OWN = "x.run_id = v_runs.run_id AND x.operator = v_runs.operator"
_GROWTH = ", ".join(
    f"(SELECT {measure} FROM {table} x WHERE {_OWN}) AS {table}_now"
    for table, measure in {
        "actions": "MAX(step)",
        "days": "MAX(day)",
        "scans": "MAX(steps + days + rules)",
        "breakdowns": "COUNT(*)",
        "hindsight": "MAX(last_day)",
    }.items()
)


class LivePages:
    def __init__(self, choose: Callable[[], Selection]) -> None:
        self._choose = choose
        self._scanning = Lock()

    def data(self, name: str, have: str = "") -> Row | None:
        """None where the page that asks already has the latest `stamp`."""
        selection, key = self._find(name)
        shown = selection.only(key) if key else selection
        with suppress(StoreFailed):  # A store that is full or read-only can still be read.
            selection.store.pause_abandoned()
            self._scan(shown)
        stamp = fingerprint([len(selection.keys), shown.table("v_runs", f"run_id, status, {_GROWTH}")[1]])
        return None if stamp == have else page_data(selection, key) | {"stamp": stamp}

    def work_out_hindsight(self, name: str) -> None:
        selection, key = self._find(name)
        if key is None:
            raise InputError("Hindsight is of one run.")
        hindsight(selection.store, key[0])

    def _find(self, name: str) -> tuple[Selection, Key | None]:
        selection = self._choose()
        key = next((key for key in selection.keys if page_name(key) == name), None)
        if key is None and name != OVERVIEW:
            raise InputError("That run is not among those that this viewer shows. `vendsim view --all` shows all.")
        return selection, key

    def _scan(self, shown: Selection) -> None:
        """For a moment only, so that a large store opens at once and its map fills in. Those never read come first."""
        with self._scanning:
            read_to = {key_of(scan): scan["days"] for scan in shown.rows("scans", "run_id, operator, days")}
            deadline = time.monotonic() + SCAN_SECONDS
            for key in sorted(findings.unscanned(shown, RULES_VERSION), key=lambda key: read_to.get(key, -1)):
                refresh(shown.only(key))
                if time.monotonic() > deadline:
                    return
