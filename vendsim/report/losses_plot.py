"""The plot of losses by cause."""

from collections.abc import Mapping, Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from vendsim.analysis.groups import draw_of
from vendsim.analysis.losses import CAUSES, by_draw, run_losses
from vendsim.analysis.statistics import half_width
from vendsim.core.errors import InputError
from vendsim.report.arms import Arm, Layout
from vendsim.report.plot import GREY, in_dollars, style_axes
from vendsim.report.sheet import Look, Sheet
from vendsim.store.selection import Selection, key_of

MOST_CAUSES = 10
OTHERS = "All other causes"
_INCHES_A_BAR = 0.13
_SHARE_OF_A_ROW = 0.8

Draws = Sequence[Mapping[str, float]]
"""An arm's cents by cause, for each of its seeds."""


def plot_losses(selection: Selection, layout: Layout, look: Look) -> Figure:
    totals = run_losses(selection.only(*(key_of(run) for run in layout.runs if run["score_cents"] is not None)))
    if not totals:
        raise InputError("There is nothing to plot: none of these runs has finished.")
    panels = [[(arm, by_draw(arm.runs, totals)) for arm in panel.arms] for panel in layout.panels]
    rows = _rows([draws for panel in panels for _, draws in panel if draws])
    most_arms = max(map(len, panels))
    sheet = Sheet(layout, look, panel_height=min(12, max(4.2, len(rows) * (most_arms + 1) * _INCHES_A_BAR)))
    for axes, panel in zip(sheet.panels, panels, strict=True):
        thickness = _SHARE_OF_A_ROW / len(panel)
        for place, (arm, draws) in enumerate(panel):
            if draws:
                _draw(axes, arm, draws, rows, offset=(place + 0.5) * thickness - _SHARE_OF_A_ROW / 2, height=thickness)
        style_axes(axes, in_days=False)
        axes.axvline(0, color=GREY, linewidth=0.8)
        axes.set_yticks(range(len(rows)), list(rows))
        axes.set_ylim(len(rows) - 0.5, -0.5)
        axes.tick_params(axis="y", length=0)
        axes.xaxis.set_major_locator(MaxNLocator(6 if len(panels) == 1 else 3, steps=[1, 2, 5, 10]))
        axes.xaxis.set_major_formatter(in_dollars())
    key = ["Bars: the means of the finished runs, against a perfect machine with the same customers."]
    if any(len(draws) > 1 for panel in panels for _, draws in panel):
        key.append(f"Lines: 95% intervals over {draw_of(layout.runs)}s.")
    return sheet.finish("Losses by cause", "Lost in a run", "", key, {})


def _rows(arms: Sequence[Draws]) -> dict[str, list[str]]:
    """The causes in each row, by its label. Those that cost any arm most come first."""
    most = {cause: max(abs(sum(draw[cause] for draw in draws)) / len(draws) for draws in arms) for cause in CAUSES}
    found = sorted((cause for cause in CAUSES if most[cause]), key=lambda cause: -most[cause])
    rows = {CAUSES[cause]: [cause] for cause in found[:MOST_CAUSES]}
    return rows | ({OTHERS: found[MOST_CAUSES:]} if len(found) > MOST_CAUSES else {})


def _draw(axes: Axes, arm: Arm, draws: Draws, rows: Mapping[str, Sequence[str]], offset: float, height: float) -> None:
    for row, causes in enumerate(rows.values()):
        dollars = [sum(draw[cause] for cause in causes) / 100 for draw in draws]
        mean = sum(dollars) / len(dollars)
        axes.barh(row + offset, mean, height=0.9 * height, color=arm.colour, alpha=0.75)
        if len(dollars) > 1:
            margin = float(half_width(dollars))
            axes.hlines(row + offset, mean - margin, mean + margin, color="black", linewidth=0.7)
        # The marker tells arms apart where their colours repeat, or in grey print.
        axes.plot(mean, row + offset, color=arm.colour, marker=arm.marker, markersize=4, zorder=3)
