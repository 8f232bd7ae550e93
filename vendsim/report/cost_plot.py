"""The plot of score against cost."""

from collections.abc import Sequence
from statistics import fmean

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator, MaxNLocator

from vendsim.analysis.groups import draw_of, summarise
from vendsim.core.errors import InputError
from vendsim.report.arms import Arm, Layout
from vendsim.report.plot import in_dollars, style_axes
from vendsim.report.sheet import Look, Sheet
from vendsim.store.database import Row
from vendsim.store.selection import Selection

WIDEST_LINEAR_RATIO = 20


def plot_cost(_selection: Selection, layout: Layout, look: Look) -> Figure:
    """If no model has a price, against tokens."""
    arms = [arm for panel in layout.panels for arm in panel.arms if _scored(arm)]
    if not arms:
        raise InputError("There is nothing to plot: none of these runs has finished.")
    prices = [_spent(arm, in_tokens=False) for arm in arms]
    in_tokens = None in prices and not any(prices)
    amounts = [spent for arm in arms if (spent := _spent(arm, in_tokens)) is not None]
    sheet = Sheet(layout, look)
    for axes, panel in zip(sheet.panels, layout.panels, strict=True):
        points = [(arm, _spent(arm, in_tokens)) for arm in panel.arms if _scored(arm)]
        _draw(axes, [(arm, spent) for arm, spent in points if spent is not None])
        style_axes(axes, in_days=False)
        axes.grid(axis="y", color="#e5e5e5")
        _set_scale(axes, amounts)
        axes.xaxis.set_major_formatter(EngFormatter(sep="") if in_tokens else in_dollars())
        axes.yaxis.set_major_formatter(in_dollars())
    details = {arm.number: "not drawn where its cost is unknown" for arm in arms if _spent(arm, in_tokens) is None}
    key = ["Points: the means of the finished runs."]
    if any(summarise(arm.runs, draw_of(arm.runs))["low"] is not None for arm in arms):
        key.append(f"Bars: the score's 95% interval over {draw_of(layout.runs)}s.")
    if in_tokens:
        key.append("No model here has a price, so the cost is in tokens.")
    return sheet.finish("Score against cost", "Tokens a run" if in_tokens else "Cost of a run", "Score", key, details)


def _set_scale(axes: Axes, amounts: Sequence[float]) -> None:
    """From zero, or logarithmic where the cheap arms would otherwise crowd into one corner."""
    most = max(amounts, default=0) or 1
    if 0 < min(amounts, default=0) < most / WIDEST_LINEAR_RATIO:
        axes.set_xscale("log")
        axes.minorticks_off()
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 3) if most < 200 * min(amounts) else (1,)))
    else:
        axes.set_xlim(-0.03 * most, 1.05 * most)
        axes.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))


def _draw(axes: Axes, points: Sequence[tuple[Arm, float]]) -> None:
    for arm, spent in points:
        score = summarise(arm.runs, draw_of(arm.runs))
        if score["low"] is not None:
            axes.vlines(spent, score["low"], score["high"], arm.colour, linewidth=1.2, alpha=0.6)
        axes.plot(spent, score["mean"], color=arm.colour, marker=arm.marker, markersize=7, label=arm.label, zorder=3)


def _scored(arm: Arm) -> list[Row]:
    return [run for run in arm.runs if run["score_cents"] is not None]


def _spent(arm: Arm, in_tokens: bool) -> float | None:
    """The mean of a finished run. None if that of any is unknown."""
    amounts = [_tokens(run) if in_tokens else run["cost_usd"] for run in _scored(arm)]
    known = [amount for amount in amounts if amount is not None]
    return fmean(known) if len(known) == len(amounts) else None


def _tokens(run: Row) -> int | None:
    if run["prompt_tokens"] is None:
        return 0 if run["scripted"] else None
    return int(run["prompt_tokens"] + (run["completion_tokens"] or 0))
