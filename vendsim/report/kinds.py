"""The kinds of plot, by the names that `plot --kind` takes."""

from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure

from vendsim.core.errors import InputError, did_you_mean
from vendsim.report.arms import lay_out
from vendsim.report.cost_plot import plot_cost
from vendsim.report.losses_plot import plot_losses
from vendsim.report.net_worth_plot import plot_net_worth
from vendsim.report.retention_plot import plot_retention
from vendsim.report.sheet import Look
from vendsim.store.selection import Selection

_PLOTS = {"net-worth": plot_net_worth, "cost": plot_cost, "retention": plot_retention, "losses": plot_losses}
# A fork's cost is of its own days alone, and its losses are mostly its parent's.
_SHOW_FORKS_BESIDE_RUNS = ("net-worth", "retention")


def plot(
    selection: Selection,
    kind: str,
    by: str | Sequence[str] = (),
    facet: str | None = None,
    labels: Mapping[str, str] | None = None,
    look: Look | None = None,
) -> Figure:
    if kind not in _PLOTS:
        raise InputError(f"--kind: {kind!r} is not one of {', '.join(_PLOTS)}.{did_you_mean(kind, list(_PLOTS))}")
    layout = lay_out(selection, by, facet, labels or {}, mix_forks=kind in _SHOW_FORKS_BESIDE_RUNS)
    return _PLOTS[kind](selection, layout, look or Look())
