"""The plot of the share of commitments kept, by lag."""

import textwrap
from collections import defaultdict
from collections.abc import Sequence
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from vendsim.analysis.retention import DAY_BANDS, NO_COMMITMENTS, NONE_FINISHED, retention
from vendsim.core.errors import InputError
from vendsim.envs.vending.longhaul.commitments import LONGEST_LAG
from vendsim.report.plot import COLOURS, add_legend, style_axes
from vendsim.store.database import Row
from vendsim.store.selection import Selection

_KEY = (
    "Dots: the share kept in each band of lags, larger for more items. Dashed: chance, with no memory.\n"
    "Diamonds: the memory horizon, where success has fallen half-way to chance, and its 95% interval over seeds."
)
_RIGHT_EDGE = 1.1 * LONGEST_LAG
_LANE = 0.035


def plot_retention(selection: Selection) -> Figure:
    found = retention(selection)
    groups = [group for group in found if group["scored"]]
    if not groups:
        raise InputError(f"There is nothing to plot. {NONE_FINISHED if found else NO_COMMITMENTS}")
    figure = Figure(figsize=(9, 5 + 0.2 * len(groups)), dpi=130, layout="constrained")
    axes = figure.add_subplot()
    lanes = 0
    for group, colour in zip(groups, cycle(COLOURS), strict=False):
        _draw_curve(axes, group, colour)
        if group["horizon_days"] is not None:
            lanes += 1
            _draw_horizon(axes, group, colour, -_LANE * lanes)
    _draw_chance(axes, [band for group in groups for band in group["by_lag_days"]])
    _label_axes(axes, ", ".join(dict.fromkeys(group["benchmark"] for group in groups)), -_LANE * (lanes + 1))
    add_legend(figure, (group["label"] for group in groups), max_columns=1)
    return figure


def _draw_curve(axes: Axes, group: Row, colour: str) -> None:
    bands = group["by_lag_days"]
    lags = [max(1, band["mean_lag"]) for band in bands]
    kept = [band["kept"] for band in bands]
    # The space keeps matplotlib from hiding a label that starts with an underscore.
    label = (
        f" {textwrap.shorten(group['label'], 70)}: {group['kept']:.0%} kept, horizon {group['horizon']}, "
        f"{group['scored']} of {group['planned']} scored"
    )
    axes.plot(lags, kept, color=colour, linewidth=2, label=label)
    axes.scatter(lags, kept, [min(120, 8 + band["items"]) for band in bands], color=colour, zorder=3)


def _draw_horizon(axes: Axes, group: Row, colour: str, height: float) -> None:
    axes.plot(group["horizon_days"], height, color=colour, marker="D", markersize=5)
    if group["horizon_low"] is not None:
        axes.hlines(height, group["horizon_low"], group["horizon_high"] or _RIGHT_EDGE, colour, linewidth=3, alpha=0.4)


def _draw_chance(axes: Axes, bands: Sequence[Row]) -> None:
    """One line for all, since a seed sets the same items for every agent."""
    alike = defaultdict(list)
    for band in sorted(bands, key=lambda band: band["first"]):
        alike[band["first"]].append((max(1, band["mean_lag"]), band["chance"], band["items"]))
    tables = [np.array(rows) for rows in alike.values()]
    points = [np.average(table[:, :2], axis=0, weights=table[:, 2]) for table in tables]
    axes.plot([lag for lag, _ in points], [chance for _, chance in points], color="#777777", linestyle="dashed", lw=1.2)


def _label_axes(axes: Axes, benchmarks: str, bottom: float) -> None:
    title = textwrap.shorten(f"Commitments kept on {benchmarks}", 90)
    axes.set_title(title, loc="left", fontweight="bold", pad=29, parse_math=False)
    axes.annotate(_KEY, (0, 1), (0, 5), "axes fraction", "offset points", fontsize=8, color="#555555", va="bottom")
    style_axes(axes, in_days=True)
    axes.set_xscale("log")
    ticks = (1, *DAY_BANDS, LONGEST_LAG)
    axes.set_xticks(ticks, [str(tick) for tick in ticks])
    axes.set_yticks(np.linspace(0, 1, 5))
    axes.minorticks_off()
    axes.set(xlim=(0.9, _RIGHT_EDGE), ylim=(bottom, 1.04), xlabel="Days from reading the fact to its due day")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
