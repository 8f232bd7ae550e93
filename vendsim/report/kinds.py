"""The kinds of plot, by the names that `plot --kind` takes."""

from matplotlib.figure import Figure

from vendsim.core.errors import InputError, did_you_mean
from vendsim.report.plot import plot_net_worth
from vendsim.report.retention_plot import plot_retention
from vendsim.store.selection import Selection

_PLOTS = {"net-worth": plot_net_worth, "retention": plot_retention}


def plot(selection: Selection, kind: str) -> Figure:
    if kind not in _PLOTS:
        raise InputError(f"--kind: {kind!r} is not one of {', '.join(_PLOTS)}.{did_you_mean(kind, list(_PLOTS))}")
    return _PLOTS[kind](selection)
