"""vendsim from Python."""

from collections.abc import Mapping, Sequence
from operator import index
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vendsim.core.files import DEFAULT_STORE
from vendsim.core.secrets import load_env_file
from vendsim.core.text import plural
from vendsim.envs.vending.env import VendingEnv
from vendsim.envs.vending.hosting import SoloEnv, guest_task
from vendsim.envs.vending.task import plan_runs
from vendsim.runner import matrix
from vendsim.runner.batch import register_runs, run_batch
from vendsim.store import selection
from vendsim.store.database import Location, Store
from vendsim.store.runs import on_questions
from vendsim.store.selection import key_of

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from vendsim.analysis.comparison import Comparison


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

    def __repr__(self) -> str:
        return f"<Results of {plural(len(self._selection.run_ids), 'run')}>"

    @property
    def runs(self) -> "pd.DataFrame":
        """The rows of v_runs, with a column for each axis. `fork` says what a fork changed, and is else missing."""
        import pandas as pd

        from vendsim.analysis.axes import Study

        study = Study(self._selection)
        return pd.DataFrame(study.runs, columns=study.columns_shown())

    @property
    def days(self) -> "pd.DataFrame":
        """The rows of v_days: each day's closing figures."""
        return self.view("v_days")

    @property
    def breakdowns(self) -> "pd.DataFrame":
        """The rows of v_breakdowns: what the detectors find in these runs."""
        return self.view("v_breakdowns")

    @property
    def commitments(self) -> "pd.DataFrame":
        """The rows of v_commitments. `kept` is missing for an item that has not been decided."""
        return self.view("v_commitments")

    @property
    def losses(self) -> "pd.DataFrame":
        """The rows of v_losses: each run's gap from the yardstick, by week and cause."""
        return self.view("v_losses")

    def view(self, name: str) -> "pd.DataFrame":
        """These runs' rows of any view, such as "v_model_calls". Findings are worked out first if need be."""
        from vendsim.analysis.frames import view_frame

        return view_frame(self._selection, name)

    def sql(self, query: str, **parameters: Any) -> "pd.DataFrame":
        """A SELECT on the whole store, with parameters written as `:name`. It changes nothing."""
        from vendsim.analysis.frames import query_frame

        return query_frame(self._selection, query, parameters)

    def where(self, *conditions: str) -> "Results":
        """Those of these runs that meet conditions such as "memory=none", as with --where."""
        from vendsim.analysis.axes import matching

        kept = set(matching(self._selection.store, None, conditions).keys)
        return Results(self._selection.only(*(key for key in self._selection.keys if key in kept)))

    def compare(
        self, by: str | Sequence[str] | None = "agent", *, baseline: object = (), table: str = "groups"
    ) -> "pd.DataFrame":
        """The rows of `vendsim compare --json`. With `by=None`, by each axis. Its notes are in `.attrs["caveats"]`."""
        import pandas as pd

        comparison = self._compare(by, baseline)
        frame = pd.DataFrame(comparison.table(table))
        frame.attrs["caveats"] = comparison.caveats
        return frame

    def compare_as(
        self,
        format: str,
        by: str | Sequence[str] | None = None,
        *,
        baseline: object = (),
        table: str | None = None,
        labels: Mapping[Any, str] | None = None,
    ) -> str:
        """What `vendsim compare --format` writes: "markdown", "latex" or "csv". CSV ignores `labels`."""
        from vendsim.report.comparison_tables import written_as

        return written_as(self._compare(by, baseline, labels), format, table)

    def retention(self) -> "pd.DataFrame":
        """The rows of `vendsim commitments --json`: what each configuration remembered."""
        import pandas as pd

        from vendsim.analysis.retention import locate_missing_facts, retention

        locate_missing_facts(self._selection)
        return pd.DataFrame(retention(self._selection))

    def plot(
        self,
        out: str | PathLike[str] | None = None,
        *,
        kind: str = "net-worth",
        by: str | Sequence[str] | None = None,
        facet: str | None = None,
        size: str | tuple[float, float] | None = None,
        title: str | None = None,
        xlabel: str | None = None,
        ylabel: str | None = None,
        labels: Mapping[Any, str] | None = None,
    ) -> "Figure":
        """As `vendsim plot` draws it. It is also saved as PNG, SVG or PDF if `out` is given."""
        from vendsim.report.kinds import plot
        from vendsim.report.plot import save
        from vendsim.report.sheet import Look, read_size

        look = Look(size=read_size(size), title=title, xlabel=xlabel, ylabel=ylabel)
        figure = plot(self._selection, kind, by or (), facet, _renamed(labels), look)
        if out is not None:
            save(figure, Path(out))
        return figure

    def plot_retention(self, out: str | PathLike[str] | None = None) -> "Figure":
        """The share of commitments kept, by lag."""
        return self.plot(out, kind="retention")

    def fork(self, run_id: int, day: int, *, use_stored_code: bool = False, **settings: Any) -> "Results":
        """Run `day` onwards again, with another `model` or `memory` and a control. `settings` are `fork`'s flags."""
        from vendsim.studies.fork import check_fork_settings, plan_forks

        check_fork_settings(settings)
        load_env_file()
        request = matrix.read_request(None, settings)
        store = self._selection.store
        # An id or a day that was read from a DataFrame is one of NumPy's integers.
        plans = plan_forks(store, index(run_id), index(day), request, use_stored_code)
        forks = register_runs(store.address, plans, request.experiment)
        run_batch(forks.store, forks.run_ids, request.experiment)
        return Results(forks)

    def _compare(
        self, by: str | Sequence[str] | None, baseline: object, labels: Mapping[Any, str] | None = None
    ) -> "Comparison":
        from vendsim.analysis.comparison import compare

        if isinstance(baseline, Mapping):
            baseline = [f"{column}={value}" for column, value in baseline.items()]
        values = baseline if isinstance(baseline, list | tuple) else [baseline]
        typed = [str(value) for value in values if value is not None]
        return compare(self._selection, by or (), typed, _renamed(labels))


def _renamed(labels: Mapping[Any, str] | None) -> dict[str, str]:
    return {str(old): new for old, new in (labels or {}).items()}


def run(experiment: str | PathLike[str] | None = None, *, db: Location = DEFAULT_STORE, **settings: Any) -> Results:
    """Run an experiment, or resume it. `settings` are the keys of an experiment file, and win over the file."""
    load_env_file()
    request = matrix.read_request(experiment, settings)
    runs = register_runs(db, plan_runs(request), request.experiment)
    run_batch(runs.store, runs.run_ids, request.experiment)
    return Results(runs)


def forecast(
    experiment: str | PathLike[str] | None = None,
    *,
    db: Location = DEFAULT_STORE,
    gap: float | None = None,
    **settings: Any,
) -> "pd.DataFrame":
    """What `run` would take, a row for each arm, as with --dry-run. `.attrs` says what gap in score it could detect."""
    import pandas as pd

    from vendsim.studies.outlook import existing_store, study_outlook

    load_env_file()
    request = matrix.read_request(experiment, settings)
    outlook = study_outlook(plan_runs(request), existing_store(db))
    frame = pd.DataFrame([arm.row for arm in outlook.arms])
    frame.attrs["detectable_gap"] = outlook.detectable_gap(len(request.experiment.all_seeds))
    frame.attrs["seeds_needed"] = None if gap is None else outlook.seeds_needed(gap)
    return frame


def load(
    db: Location = DEFAULT_STORE, *, experiment: str | None = None, where: str | Sequence[str] = (), forks: bool = True
) -> Results:
    """All the runs in a store, or those of one experiment, or those that meet conditions such as "agent=steady"."""
    from vendsim.analysis.axes import SETUP, matching

    load_env_file()
    store = Store(db)
    conditions = [where] if isinstance(where, str) else where
    shops = matching(store, experiment, conditions)
    questions = selection.of_runs(store, [] if conditions else on_questions(store, experiment))
    left_out = set() if forks else {key_of(run) for run in shops.rows("v_runs", SETUP) if run["parent_run_id"]}
    return Results(shops.only(*(key for key in [*shops.keys, *questions.keys] if key not in left_out)))
