"""vendsim from Python."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vendsim.core.files import DEFAULT_STORE
from vendsim.core.secrets import load_env_file
from vendsim.envs.vending.env import VendingEnv
from vendsim.envs.vending.hosting import SoloEnv, guest_task
from vendsim.envs.vending.task import plan_runs
from vendsim.runner import matrix
from vendsim.runner.batch import register_runs, run_batch
from vendsim.store import selection
from vendsim.store.database import Location, Store

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


class Env(SoloEnv):
    """One business to drive from your own loop. Nothing is stored, and suppliers read mail by rule."""

    def __init__(
        self,
        scenario: str | PathLike[str] = "vb1",
        seed: int = 0,
        *,
        days: int | None = None,
        set: dict[str, Any] | None = None,
    ) -> None:
        request = matrix.read_request(None, {"scenario": scenario, "seed": seed, "days": days, "set": set})
        super().__init__(VendingEnv(guest_task(request).scenario, request.experiment.all_seeds[0]))


class Results:
    """Some of a store's runs. Each attribute reads the store afresh, so it keeps up with a batch under way."""

    def __init__(self, runs: selection.Selection) -> None:
        self._selection = runs

    @property
    def runs(self) -> "pd.DataFrame":
        return self._selection.frame("v_runs")

    @property
    def days(self) -> "pd.DataFrame":
        return self._selection.frame("v_days", order="day")

    @property
    def breakdowns(self) -> "pd.DataFrame":
        """The rows of v_breakdowns, found first if need be."""
        from vendsim.analysis.breakdowns import refresh

        refresh(self._selection)
        return self._selection.frame("v_breakdowns", order="first_day, first_step, kind")

    @property
    def commitments(self) -> "pd.DataFrame":
        """The rows of v_commitments. `kept` is missing for an item that has not been decided."""
        from vendsim.analysis.retention import locate_missing_facts

        locate_missing_facts(self._selection)
        return self._selection.frame("v_commitments", order="due_day, item").astype({"kept": "boolean"})

    def compare(self, by: str = "agent") -> "pd.DataFrame":
        """A row for each group, as in `vendsim compare --json`. Its notes are in `.attrs["caveats"]`."""
        import pandas as pd

        from vendsim.analysis.comparison import compare

        comparison = compare(self._selection, by)
        frame = pd.DataFrame(comparison.groups)
        frame.attrs["caveats"] = comparison.caveats
        return frame

    def plot(self, out: str | PathLike[str] | None = None) -> "Figure":
        """Net worth over days, also saved as PNG, SVG or PDF if `out` is given."""
        return self._plot("net-worth", out)

    def plot_retention(self, out: str | PathLike[str] | None = None) -> "Figure":
        """The share of commitments kept, by lag."""
        return self._plot("retention", out)

    def _plot(self, kind: str, out: str | PathLike[str] | None) -> "Figure":
        from vendsim.report.kinds import plot
        from vendsim.report.plot import save

        figure = plot(self._selection, kind)
        if out is not None:
            save(figure, Path(out))
        return figure


def run(experiment: str | PathLike[str] | None = None, *, db: Location = DEFAULT_STORE, **settings: Any) -> Results:
    """Run an experiment, or resume it. `settings` are the keys of an experiment file, and win over the file."""
    load_env_file()
    request = matrix.read_request(experiment, settings)
    runs = register_runs(db, plan_runs(request), request.experiment)
    run_batch(runs.store, runs.run_ids, request.experiment)
    return Results(runs)


def load(db: Location = DEFAULT_STORE, *, experiment: str | None = None, where: str | Sequence[str] = ()) -> Results:
    """All the runs in a store, or those of one experiment, or those that meet conditions such as "agent=steady"."""
    load_env_file()
    return Results(selection.matching(Store(db), experiment, [where] if isinstance(where, str) else where))
