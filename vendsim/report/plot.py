"""What all plots share: colours, the look of axes, and saving."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from vendsim.core.errors import InputError

FORMATS = (".png", ".svg", ".pdf")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*", "<", ">", "p", "d")
GREY = "#555555"


class PaperFigure(Figure):
    """Its PDF embeds TrueType fonts however it is saved, since publishers refuse matplotlib's Type 3."""

    def savefig(self, *args: Any, **kwargs: Any) -> None:
        with rc_context({"pdf.fonttype": 42, "ps.fonttype": 42}):
            super().savefig(*args, **kwargs)


def check_format(out: Path) -> None:
    if out.suffix.lower() not in FORMATS:
        raise InputError(f"--out: {out} must end in {', '.join(FORMATS)}.")


def save(figure: Figure, out: Path) -> None:
    check_format(out)
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        with rc_context({"pdf.fonttype": 42}):
            figure.savefig(out)
    except OSError as error:
        raise InputError(f"--out: {out} cannot be written: {error.strerror}.") from None


def style_axes(axes: Axes, in_days: bool) -> None:
    if in_days:
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    axes.grid(axis="y" if in_days else "x", color="#e5e5e5")
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)


def add_legend(figure: Figure, labels: Iterable[str], max_columns: int) -> None:
    columns = max_columns if max(map(len, labels)) < 42 else 1
    for text in figure.legend(loc="outside lower left", frameon=False, fontsize=9, ncols=columns).get_texts():
        text.set_parse_math(False)  # Labels hold users' text, and two dollar signs would start a formula.


def in_dollars() -> FuncFormatter:
    return FuncFormatter(_dollar_tick)


def _dollar_tick(value: float, _position: int) -> str:
    whole, _, cents = f"{abs(value):,.6f}".rstrip("0").partition(".")
    return f"{'-' if value < 0 else ''}${whole}" + (f".{cents:0<2}" if cents else "")
