"""A figure with a panel for each facet, and its title, labels, key and legend."""

import math
import re
import textwrap
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from vendsim.core.errors import InputError
from vendsim.report.arms import Arm, Layout
from vendsim.report.plot import GREY, PaperFigure

SMALLEST_SIDE = 2
LARGEST_SIDE = 40
_PANELS_ACROSS = 3
_NARROW = 6
_LEAST_PANEL_HEIGHT = 0.9
_CHARACTER_WIDTH = 0.56
"""A generous mean, as a share of the font's size."""


class Look(NamedTuple):
    """What a user chose. None leaves the plot's own."""

    size: tuple[float, float] | None = None
    title: str | None = None
    """An empty one leaves out the key too, for a figure that has a caption."""
    xlabel: str | None = None
    ylabel: str | None = None


def read_size(size: str | Sequence[float] | None) -> tuple[float, float] | None:
    if size is None:
        return None
    sides = re.split("[x×]", size.lower().strip().removesuffix("in")) if isinstance(size, str) else size
    try:
        width, height = map(float, sides)
    except (TypeError, ValueError):
        raise InputError(f"--size: {size!r} must be a width and a height in inches, such as 6.5x4.") from None
    if not all(SMALLEST_SIDE <= side <= LARGEST_SIDE for side in (width, height)):
        raise InputError(f"--size: each side must be from {SMALLEST_SIDE} to {LARGEST_SIDE} inches.")
    return width, height


class Sheet:
    def __init__(self, layout: Layout, look: Look, panel_height: float = 4.2) -> None:
        count = len(layout.panels)
        across = 2 if count == 4 else min(count, _PANELS_ACROSS)
        self._rows = math.ceil(count / across)
        self._layout = layout
        self._look = look
        self._width = look.size[0] if look.size else 8 + across
        self._panels_height = self._rows * panel_height * (1 if self._rows == 1 else 0.75)
        self.font_size = 7 if self._width < _NARROW else 9
        self.figure = PaperFigure(dpi=130 if look.size is None else 200, layout="constrained")
        grid = self.figure.subplots(self._rows, across, sharex=True, sharey=True, squeeze=False)
        self.panels: list[Axes] = list(grid.flat[:count])
        for unused in grid.flat[count:]:
            unused.remove()
        self._left = self.panels[::across]
        self._bottom = self.panels[-across:]
        for axes, panel in zip(self.panels, layout.panels, strict=True):
            title = self._wrapped(panel.title, self.font_size, (self._width - 1) / across)
            axes.set_title(title, loc="left", fontsize=self.font_size, parse_math=False)
            axes.tick_params(labelsize=self.font_size, labelbottom=axes in self._bottom)

    def finish(self, title: str, xlabel: str, ylabel: str, key: Sequence[str], details: Mapping[int, str]) -> Figure:
        """`details` follow the names in the legend, by the numbers of the arms."""
        look = self._look
        if all(run["score_cents"] is not None for run in self._layout.runs):
            sizes = {len(arm.runs) for panel in self._layout.panels for arm in panel.arms}
            counts = dict.fromkeys([min(sizes), max(sizes)])
            key = [*key, f"Runs an arm: {' to '.join(map(str, counts))}, all scored."]
        else:
            details = {
                arm.number: ", ".join(filter(None, [details.get(arm.number), arm.scored])) for arm in self._layout.arms
            }
        for axes in self._bottom:
            axes.set_xlabel(xlabel if look.xlabel is None else look.xlabel, fontsize=self.font_size, parse_math=False)
        for axes in self._left:
            axes.set_ylabel(ylabel if look.ylabel is None else look.ylabel, fontsize=self.font_size, parse_math=False)
        if look.title == "":
            return self._sized(self._add_legend("", details))
        heading = look.title or textwrap.shorten(f"{title} on {_benchmarks(self._layout)}", 90)
        heading = self._wrapped(heading, (self.font_size + 2) * 1.15, self._width)
        text = self.figure.suptitle(heading, x=0.01, ha="left", weight="bold", size=self.font_size + 2)
        text.set_parse_math(False)
        legend_height = self._add_legend(" ".join([*key, *self._layout.notes]), details)
        return self._sized(legend_height + text.get_window_extent().height / self.figure.dpi)

    def _add_legend(self, key: str, details: Mapping[int, str]) -> float:
        """In as many columns as fit. Returns its height in inches."""
        arms = self._layout.arms
        entries = [f"{arm.label}: {details[arm.number]}" if details.get(arm.number) else arm.label for arm in arms]
        entries = [self._wrapped(entry, self.font_size, self._width - 0.5) for entry in entries]
        for columns in range(min(len(arms), 4), 0, -1):
            legend = self.figure.legend(
                list(map(_handle, arms)),
                [f" {entry}" for entry in entries],  # The space keeps a leading underscore from hiding a label.
                loc="outside lower left",
                alignment="left",
                frameon=False,
                fontsize=self.font_size,
                ncols=columns,
                handletextpad=0.3,
                columnspacing=1.2,
                title=self._wrapped(key, self.font_size - 1, self._width) or None,
                title_fontsize=self.font_size - 1,
            )
            legend.get_title().set_color(GREY)
            for text in [legend.get_title(), *legend.get_texts()]:
                text.set_parse_math(False)  # Labels hold users' text, and two dollar signs would start a formula.
            box = legend.get_window_extent()
            if columns == 1 or box.width / self.figure.dpi < self._width - 0.1:
                break
            legend.remove()
        return box.height / self.figure.dpi

    def _sized(self, text_height: float) -> Figure:
        height = self._look.size[1] if self._look.size else self._panels_height + text_height
        least = text_height + 0.4 + self._rows * _LEAST_PANEL_HEIGHT
        if height < least:
            raise InputError(
                f"--size: at this width, the title and legend need a height of {math.ceil(least * 10) / 10:g} inches. "
                'Give that, or use fewer arms, shorter names with --label, or --title "".'
            )
        self.figure.set_size_inches(self._width, height)
        return self.figure

    @staticmethod
    def _wrapped(text: str, font_size: float, inches: float) -> str:
        return textwrap.fill(text, max(10, int(inches * 72 / (font_size * _CHARACTER_WIDTH))))


def _benchmarks(layout: Layout) -> str:
    """Changed rules add a hash to a benchmark's name, and a list of hashes would tell a reader nothing."""
    names = dict.fromkeys(run["benchmark"] for run in layout.runs)
    presets = dict.fromkeys(name.partition("+")[0] for name in names)
    if len(names) == len(presets):
        return ", ".join(names)
    return f"{len(names)} variants of {', '.join(presets)}"


def _handle(arm: Arm) -> Line2D:
    return Line2D([], [], color=arm.colour, marker=arm.marker, markersize=5.5, linewidth=1.8)
