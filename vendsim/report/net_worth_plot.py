"""The plot of net worth over days."""

from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from vendsim.analysis.curves import Curve, Curves, curves_of
from vendsim.analysis.groups import draw_of
from vendsim.analysis.statistics import ROUNDING
from vendsim.core.errors import InputError
from vendsim.report.arms import Arm, Layout
from vendsim.report.plot import GREY, in_dollars, style_axes
from vendsim.report.sheet import Look, Sheet
from vendsim.store.selection import Selection

MAX_ARMS_IN_FULL = 4
"""With more in a panel, their runs and bands would hide one another."""
_MARKERS_A_LINE = 5


def plot_net_worth(selection: Selection, layout: Layout, look: Look) -> Figure:
    arms = [arm for panel in layout.panels for arm in panel.arms]
    curves = curves_of(selection, [(arm.label, arm.runs) for arm in arms])
    if not any(group.finished or group.unfinished for group in curves):
        raise InputError("There is nothing to plot: none of these runs has closed a day yet.")
    sheet = Sheet(layout, look)
    in_full = max(len(panel.arms) for panel in layout.panels) <= MAX_ARMS_IN_FULL
    last_day = max(len(curve) for group in curves for curve in (*group.finished, *group.unfinished))
    remaining = iter(curves)
    for axes, panel in zip(sheet.panels, layout.panels, strict=True):
        drawn = [(arm, next(remaining)) for arm in panel.arms]
        for index, (arm, group) in enumerate(drawn):
            _draw(axes, arm, group, (index + 0.5) / len(drawn), in_full)
        _mark_forks(axes, drawn, sheet.font_size)
        axes.autoscale_view()
        axes.margins(x=0.01)
        axes.yaxis.set_major_formatter(in_dollars())
        # The bars stand to the right of the last day, where there are no more days to name.
        axes.xaxis.set_major_formatter(lambda day, _: f"{day:,.0f}" if day <= last_day else "")
        style_axes(axes, in_days=True)
    draws = " or ".join(dict.fromkeys(f"{draw_of(arm.runs)}s" for arm in arms if len(arm.runs) > 1))
    key = list(_key(curves, in_full, draws))
    return sheet.finish("Net worth", "Day", "Net worth", key, {})


def _draw(axes: Axes, arm: Arm, group: Curves, place: float, in_full: bool) -> None:
    """`place` is from 0 to 1, and keeps the markers and bars of arms that coincide from covering each other."""
    colour = arm.colour
    if in_full and len(group.finished) > 1:
        faint = max(0.03, min(0.35, 3 / len(group.finished)))
        axes.add_collection(LineCollection(_lines(group.finished), colors=colour, linewidths=0.7, alpha=faint))
    axes.add_collection(LineCollection(_lines(group.unfinished), colors=colour, linewidths=0.9, linestyles="dashed"))
    if group.mean is None:
        return
    days = np.arange(1, len(group.mean) + 1)
    last_day = max(map(len, group.finished))
    first_own = (arm.runs[0]["fork_day"] or 1) - 1
    marked = first_own + (np.arange(_MARKERS_A_LINE) + place) / _MARKERS_A_LINE * (last_day - first_own)
    axes.plot(
        days[:last_day],
        group.mean[:last_day],
        color=colour,
        linewidth=2 if in_full else 1.4,
        label=arm.label,
        marker=arm.marker,
        markersize=5.5,
        markevery=sorted({min(int(day), last_day - 1) for day in marked}),
    )
    axes.plot(days[last_day - 1 :], group.mean[last_day - 1 :], color=colour, linewidth=1.6, linestyle="dotted")
    if group.margin is not None and in_full:
        axes.fill_between(days, group.mean - group.margin, group.mean + group.margin, color=colour, alpha=0.13, lw=0)
    elif group.margin is not None:
        beside = days[-1] * (1.01 + 0.14 * place)
        axes.errorbar(beside, group.mean[-1], group.margin[-1], color=colour, marker=arm.marker, ms=4.5, elinewidth=1.2)


def _mark_forks(axes: Axes, drawn: Sequence[tuple[Arm, Curves]], font_size: float) -> None:
    for day in sorted({arm.runs[0]["fork_day"] for arm, _ in drawn} - {None}):
        # The curves are of closing figures, so the last that a fork shares is that of the night before.
        axes.axvline(day - 1, color=GREY, linewidth=0.9, linestyle="dashdot")
        axes.annotate(
            f"forked on day {day}",
            (day - 1, 1),
            (-3, -3),
            ("data", "axes fraction"),
            "offset points",
            rotation=90,
            ha="right",
            va="top",
            fontsize=font_size - 1,
            color=GREY,
        )
    for arm, group in drawn:
        if arm.is_control and group.mean is not None:
            end = (len(group.mean), group.mean[-1])
            box = {"facecolor": "white", "edgecolor": arm.colour, "boxstyle": "round,pad=0.2"}
            axes.annotate("control", end, (-3, 8), "data", "offset points", ha="right", size=font_size - 1, bbox=box)


def _lines(curves: Sequence[Curve]) -> list[Curve]:
    return [np.column_stack([np.arange(1, len(curve) + 1), curve]) for curve in curves]


def _key(groups: Sequence[Curves], in_full: bool, draws: str) -> Iterator[str]:
    """Of only what is drawn."""
    if any(len(group.finished) > 1 for group in groups):
        yield "Thick lines: the mean. Thin lines: each run." if in_full else "Lines: the mean."
    # Repeats that played alike have an interval of no width.
    if any(group.margin is not None and group.margin.max() > ROUNDING for group in groups):
        interval = f"its 95% interval over {draws}"
        yield f"Band: {interval}." if in_full else f"Bars on the right: {interval}, on the last day."
    if any(group.mean is not None and len(group.mean) > max(map(len, group.finished)) for group in groups):
        yield "Dotted: all of the arm's runs have ended."
    if any(group.unfinished for group in groups):
        yield "Dashed: unfinished runs, which are in no mean."
