"""Four plots of breakdowns across runs, on one page."""

import textwrap
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from vendsim.analysis.breakdowns import across_runs
from vendsim.analysis.breakdowns.across_runs import Groups
from vendsim.analysis.breakdowns.rule import WEEK
from vendsim.core.errors import InputError
from vendsim.core.text import plural
from vendsim.report.colours import COLOURS
from vendsim.report.plot import add_legend, style_axes
from vendsim.store.selection import Selection


def plot_breakdowns(selection: Selection, groups: Groups) -> Figure:
    if not groups:
        raise InputError("There is nothing to plot: none of these runs has closed a day yet.")
    figure = Figure(figsize=(12, 8.5 + 0.11 * len(groups)), dpi=120, layout="constrained")
    rates, survival, tools, context = (figure.add_subplot(2, 2, place) for place in (1, 2, 3, 4))
    colours = dict(zip(groups, cycle(COLOURS), strict=False))
    _draw_rates(rates, groups, colours)
    _draw_survival(survival, groups, colours)
    _draw_tool_use(tools, selection, groups, colours)
    _draw_context(context, groups, colours)
    add_legend(figure, groups, max_columns=3)
    return figure


def _draw_rates(axes: Axes, groups: Groups, colours: dict[str, str]) -> None:
    rates = across_runs.rates(groups)
    height = 0.8 / len(groups)
    for index, (label, runs) in enumerate(groups.items()):
        places = np.arange(len(rates)) - 0.4 + height * (index + 0.5)
        axes.barh(places, [counts[index] / len(runs) for counts in rates.values()], height, color=colours[label])
    axes.set_yticks(range(len(rates)), list(rates), fontsize=9)
    axes.set(xlim=(0, 1), ylim=(len(rates) - 0.5, -0.5))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    _label_axes(axes, "Runs with each kind of breakdown", "Share of runs")


def _draw_survival(axes: Axes, groups: Groups, colours: dict[str, str]) -> None:
    for index, (label, runs) in enumerate(groups.items()):
        days, shares = zip(*across_runs.survival(runs), strict=True)
        name = f" {textwrap.shorten(label, 110)}: {plural(len(runs), 'run')}"
        # Each line is thinner than the last, so that groups that never fail do not hide one another.
        axes.step(days, shares, where="post", color=colours[label], label=name, lw=4 - 2.8 * (index + 1) / len(groups))
    axes.set_ylim(-0.02, 1.02)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    _label_axes(axes, "Runs not yet broken down for good (Kaplan-Meier)", "Day", in_days=True)


def _draw_tool_use(axes: Axes, selection: Selection, groups: Groups, colours: dict[str, str]) -> None:
    for label, runs in groups.items():
        calls = across_runs.tool_use(selection, runs)
        days = list(calls)
        means = list(calls.values())
        weekly = [np.mean(means[max(0, index - WEEK // 2) : index + WEEK // 2 + 1]) for index in range(len(means))]
        axes.plot(days, means, color=colours[label], lw=0.6, alpha=0.3)
        axes.plot(days, weekly, color=colours[label], lw=1.8)
    _label_axes(axes, "Tool calls a day, waiting aside (thick: over a week)", "Day", in_days=True)


def _draw_context(axes: Axes, groups: Groups, colours: dict[str, str]) -> None:
    for label, runs in groups.items():
        if pairs := across_runs.context_and_sales(runs):
            full, last_sale = zip(*pairs, strict=True)
            axes.scatter(full, last_sale, color=colours[label], s=24, alpha=0.7, linewidths=0)
    correlation = across_runs.context_correlations(groups)[0]
    measured = ""
    if correlation.r is not None:
        low, high = correlation.interval
        measured = f": r = {correlation.r:.2f} ({low:.2f} to {high:.2f})"
    _label_axes(axes, f"Last sale against a full context{measured}", "Day that the context first filled", in_days=True)
    axes.set_ylabel("Day of the last sale")
    if not correlation.pairs:
        axes.set_axis_off()
        axes.text(
            0.5, 0.5, "No finished run filled its context.", ha="center", color="#555555", transform=axes.transAxes
        )


def _label_axes(axes: Axes, title: str, across: str, in_days: bool = False) -> None:
    axes.set_title(title, loc="left", fontweight="bold", fontsize=11)
    axes.set_xlabel(across)
    style_axes(axes, in_days)
