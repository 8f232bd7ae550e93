"""The plot of the share of commitments kept, by lag."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from vendsim.analysis.retention import DAY_BANDS, NO_COMMITMENTS, NONE_FINISHED, retention_of, with_commitments
from vendsim.core.errors import InputError
from vendsim.envs.vending.longhaul.commitments import LONGEST_LAG
from vendsim.report.arms import Arm, Layout
from vendsim.report.plot import style_axes
from vendsim.report.sheet import Look, Sheet
from vendsim.store.database import Row
from vendsim.store.selection import Selection, key_of

_RIGHT_EDGE = 1.1 * LONGEST_LAG
_LANE = 0.035


def plot_retention(selection: Selection, layout: Layout, look: Look) -> Figure:
    runs = {key_of(run): run for run in with_commitments(selection, layout.runs)}
    if all(run["kept"] is None for run in runs.values()):
        reason = NONE_FINISHED if any(run["commitments"] for run in runs.values()) else NO_COMMITMENTS
        raise InputError(f"There is nothing to plot. {reason}")
    sheet = Sheet(layout, look)
    details: dict[int, str] = {}
    lanes = 0
    for axes, panel in zip(sheet.panels, layout.panels, strict=True):
        found = [(arm, retention_of(arm.label, [runs[key_of(run)] for run in arm.runs])) for arm in panel.arms]
        groups = [(arm, group) for arm, group in found if group["scored"]]
        lanes = max(lanes, _draw(axes, groups))
        if len(layout.panels) == 1:
            details |= {arm.number: _summary(group) for arm, group in groups}
    sheet.panels[0].set_ylim(-_LANE * (lanes + 1), 1.04)
    key = ["Points: the share kept in each band of lags, larger for more items. Dashed: chance, with no memory."]
    if lanes:
        key.append("Under 0%: the memory horizon, where success has fallen half-way to chance, and its 95% interval.")
    return sheet.finish("Commitments kept", "Days from reading a fact to its due day", "Share kept", key, details)


def _summary(group: Row) -> str:
    return f"{group['kept']:.0%} kept, horizon {group['horizon']}"


def _draw(axes: Axes, groups: Sequence[tuple[Arm, Row]]) -> int:
    """Returns the number of horizons drawn, each in its own lane."""
    lanes = 0
    for arm, group in groups:
        _draw_curve(axes, arm, group["by_lag_days"])
        if group["horizon_days"] is not None:
            lanes += 1
            _draw_horizon(axes, arm, group, -_LANE * lanes)
    _draw_chance(axes, [band for _, group in groups for band in group["by_lag_days"]])
    style_axes(axes, in_days=True)
    axes.set_xscale("log")
    ticks = (1, *DAY_BANDS, LONGEST_LAG)
    axes.set_xticks(ticks, [str(tick) for tick in ticks])
    axes.set_yticks(np.linspace(0, 1, 5))
    axes.minorticks_off()
    axes.set_xlim(0.9, _RIGHT_EDGE)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    return lanes


def _draw_curve(axes: Axes, arm: Arm, bands: Sequence[Row]) -> None:
    lags = [max(1, band["mean_lag"]) for band in bands]
    kept = [band["kept"] for band in bands]
    axes.plot(lags, kept, color=arm.colour, linewidth=1.6, label=arm.label)
    sizes = [min(70, 14 + band["items"] / 2) for band in bands]
    axes.scatter(lags, kept, sizes, color=arm.colour, marker=arm.marker, zorder=3)


def _draw_horizon(axes: Axes, arm: Arm, group: Row, height: float) -> None:
    axes.plot(group["horizon_days"], height, color=arm.colour, marker=arm.marker, markersize=5)
    if group["horizon_low"] is not None:
        high = group["horizon_high"] or _RIGHT_EDGE
        axes.hlines(height, group["horizon_low"], high, arm.colour, linewidth=3, alpha=0.4)


def _draw_chance(axes: Axes, bands: Sequence[Row]) -> None:
    """One line for all, since a seed sets the same items for every agent."""
    alike = defaultdict(list)
    for band in sorted(bands, key=lambda band: band["first"]):
        alike[band["first"]].append((max(1, band["mean_lag"]), band["chance"], band["items"]))
    tables = [np.array(rows) for rows in alike.values()]
    points = [np.average(table[:, :2], axis=0, weights=table[:, 2]) for table in tables]
    axes.plot([lag for lag, _ in points], [chance for _, chance in points], color="#777777", linestyle="dashed", lw=1.2)
