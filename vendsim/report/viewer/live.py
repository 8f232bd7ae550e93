"""The data of each page as the store holds it now, while a batch may be adding to it."""

import time
from collections.abc import Callable
from contextlib import suppress
from threading import Lock

from vendsim.analysis import breakdowns, losses
from vendsim.analysis.axes import grouped
from vendsim.analysis.breakdowns.scan import RULES_VERSION
from vendsim.core.errors import InputError
from vendsim.core.settings import fingerprint
from vendsim.envs.vending.losses.scan import out_of_date
from vendsim.report.viewer.files import OVERVIEW, page_data, page_name
from vendsim.store import findings
from vendsim.store.database import Row, StoreFailed
from vendsim.store.selection import Key, Selection, experiments, key_of
from vendsim.studies.hindsight import hindsight

SCAN_SECONDS = 1.0
_OWN = "x.run_id = v_runs.run_id AND x.operator = v_runs.operator"
_GROWTH = ", ".join(
    f"(SELECT {measure} FROM {table} x WHERE {_OWN}) AS {table}_now"
    for table, measure in {
        "actions": "MAX(step)",
        "days": "MAX(day)",
        "outputs": "COUNT(*)",
        "scans": "MAX(steps + days + rules)",
        "breakdowns": "COUNT(*)",
        "losses": "MAX(last_day)",
        "hindsight": "MAX(last_day)",
    }.items()
)


class LivePages:
    def __init__(self, choose: Callable[[], Selection], by_experiment: bool = False) -> None:
        """With `by_experiment`, the first page is of one experiment at a time, and lists the others."""
        self._choose = choose
        self._by_experiment = by_experiment
        self._scanning = Lock()

    def data(self, name: str, have: str = "", experiment: str = "") -> Row | None:
        """None where the page that asks already has the latest `stamp`."""
        selection, key = self._find(name)
        choices = {} if key or not self._by_experiment else _by_experiment(selection)
        if choices:
            selection = choices.get(experiment) or next(iter(choices.values()))
        shown = selection.only(key) if key else selection
        with suppress(StoreFailed):  # A store that is full or read-only can still be read.
            selection.store.pause_abandoned()
            self._scan(shown, is_one_run=bool(key))
        growth = shown.table("v_runs", f"run_id, status, error, anomalies, {_GROWTH}")[1]
        stamp = fingerprint([len(selection.keys), list(choices), growth])
        return None if stamp == have else page_data(selection, key) | {"stamp": stamp, "choices": list(choices)}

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

    def _scan(self, shown: Selection, is_one_run: bool) -> None:
        """For a moment only, so that a large store opens at once and its map fills in. Those never read come first."""
        with self._scanning:
            read_to = {key_of(scan): scan["days"] for scan in shown.rows("scans", "run_id, operator, days")}
            # The first page shows the losses of finished runs alone.
            seats = shown.rows("seats", "run_id, operator, score_cents")
            accountable = shown.only(*(key_of(seat) for seat in seats if is_one_run or seat["score_cents"] is not None))
            unread = sorted(findings.unscanned(shown, RULES_VERSION), key=lambda key: read_to.get(key, -1))
            jobs = [(breakdowns.refresh, key) for key in unread]
            jobs += [(losses.refresh, key) for key in out_of_date(accountable)]
            deadline = time.monotonic() + SCAN_SECONDS
            for refresh, key in jobs:
                refresh(shown.only(key))
                if time.monotonic() > deadline:
                    return


def _by_experiment(selection: Selection) -> dict[str, Selection]:
    """The one last run comes first."""
    runs = grouped(selection.rows("v_runs", "run_id, operator, experiment"), ["experiment"])
    names = (name for name in experiments(selection.store) if (name,) in runs)
    return {name: selection.only(*map(key_of, runs[(name,)])) for name in names}
