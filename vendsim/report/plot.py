"""The plot of net worth over days."""

import textwrap
from collections.abc import Iterable, Sequence
from itertools import cycle
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from vendsim.analysis.curves import Curve, Curves, net_worth_curves
from vendsim.core.errors import InputError
from vendsim.store.selection import Selection

FORMATS = (".png", ".svg", ".pdf")
# Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#555555", "#882255")
_KEY = "Thin: each run. Thick: the mean, dotted once all its runs have ended. Band: its 95% interval over seeds."


def check_format(out: Path) -> None:
    if out.suffix.lower() not in FORMATS:
        raise InputError(f"--out: {out} must end in {', '.join(FORMATS)}.")


def plot_net_worth(selection: Selection) -> Figure:
    groups = net_worth_curves(selection)
    if not any(group.finished or group.unfinished for group in groups):
        raise InputError("There is nothing to plot: none of these runs has closed a day yet.")
    figure = Figure(figsize=(9, 5 + 0.11 * len(groups)), dpi=130, layout="constrained")
    axes = figure.add_subplot()
    for group, colour in zip(groups, cycle(COLOURS), strict=False):
        _draw(axes, group, colour)
    benchmarks = dict.fromkeys(run["benchmark"] for run in selection.rows("v_runs", "benchmark"))
    _label_axes(
        axes, textwrap.shorten(f"Net worth on {', '.join(benchmarks)}", 90), any(group.unfinished for group in groups)
    )
    add_legend(figure, (group.label for group in groups), max_columns=2)
    return figure


def save(figure: Figure, out: Path) -> None:
    check_format(out)
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        figure.savefig(out)
    except OSError as error:
        raise InputError(f"--out: {out} cannot be written: {error.strerror}.") from None


def style_axes(axes: Axes, in_days: bool) -> None:
    if in_days:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axes.grid(axis="y" if in_days else "x", color="#e5e5e5")
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)


def add_legend(figure: Figure, labels: Iterable[str], max_columns: int) -> None:
    columns = max_columns if max(map(len, labels)) < 42 else 1
    for text in figure.legend(loc="outside lower left", frameon=False, fontsize=9, ncols=columns).get_texts():
        text.set_parse_math(False)  # Labels hold users' text, and two dollar signs would start a formula.


def _draw(axes: Axes, group: Curves, colour: str) -> None:
    faint = max(0.03, min(0.35, 3 / max(1, len(group.finished))))
    axes.add_collection(LineCollection(_lines(group.finished), colors=colour, linewidths=0.7, alpha=faint))
    axes.add_collection(LineCollection(_lines(group.unfinished), colors=colour, linewidths=0.9, linestyles="dashed"))
    # The space keeps matplotlib from hiding a label that starts with an underscore.
    label = f" {textwrap.shorten(group.label, 110)}: {len(group.finished)} of {group.planned} scored"
    if group.mean is None:
        axes.plot([], [], color=colour, linestyle="dashed", label=label)
        return
    days = np.arange(1, len(group.mean) + 1)
    last_day = max(map(len, group.finished))
    axes.plot(
        days[:last_day],
        group.mean[:last_day],
        color=colour,
        linewidth=2,
        label=label,
        marker="o" if last_day == 1 else "",
    )
    axes.plot(days[last_day - 1 :], group.mean[last_day - 1 :], color=colour, linewidth=2, linestyle="dotted")
    if group.margin is not None:
        axes.fill_between(days, group.mean - group.margin, group.mean + group.margin, color=colour, alpha=0.13, lw=0)


def _lines(curves: Sequence[Curve]) -> list[Curve]:
    return [np.column_stack([np.arange(1, len(curve) + 1), curve]) for curve in curves]


def _label_axes(axes: Axes, title: str, any_unfinished: bool) -> None:
    axes.autoscale_view()
    axes.margins(x=0.01)
    key = _KEY + ("\nDashed: unfinished runs, which are not in the mean." if any_unfinished else "")
    axes.set_title(title, loc="left", fontweight="bold", pad=29 if any_unfinished else 18, parse_math=False)
    axes.annotate(key, (0, 1), (0, 5), "axes fraction", "offset points", fontsize=8, color="#555555", va="bottom")
    axes.set_xlabel("Day")
    axes.yaxis.set_major_formatter(FuncFormatter(_dollar_tick))
    style_axes(axes, in_days=True)


def _dollar_tick(value: float, _position: int) -> str:
    sign = "-" if value < 0 else ""
    return f"{sign}${abs(value):,.10g}"
