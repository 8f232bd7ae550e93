"""Net worth over days, for each group of runs."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vendsim.analysis.groups import by_configuration, draw_of
from vendsim.analysis.statistics import half_width
from vendsim.store.database import Row
from vendsim.store.selection import Key, Selection, key_of

Curve = NDArray[np.float64]


class Curves(NamedTuple):
    """In dollars, from day 1."""

    label: str
    planned: int
    finished: list[Curve]
    unfinished: list[Curve]
    mean: Curve | None
    """Of the finished runs. One that ended early is carried forward, or dropping the bankrupt would lift the mean."""
    margin: Curve | None


def net_worth_curves(selection: Selection) -> list[Curves]:
    return curves_of(selection, list(by_configuration(selection.rows("v_runs")).items()))


def curves_of(selection: Selection, groups: Sequence[tuple[str, Sequence[Row]]]) -> list[Curves]:
    """For each label with its rows of v_runs, which are all of one benchmark."""
    worth = _net_worth(selection)
    horizons: dict[str, int] = defaultdict(int)
    for _, runs in groups:
        for run in runs:
            horizons[run["benchmark"]] = max(horizons[run["benchmark"]], run["days"])
    return [_curves(label, runs, worth, horizons[runs[0]["benchmark"]]) for label, runs in groups]


def _net_worth(selection: Selection) -> dict[Key, Curve]:
    _, rows = selection.table("days", "run_id, operator, net_worth_cents", "day")
    if not rows:
        return {}
    table = np.array(rows, dtype=np.int64)
    starts = np.flatnonzero(np.diff(table[:, :2], axis=0).any(axis=1)) + 1
    return {(int(part[0, 0]), int(part[0, 1])): part[:, 2] / 100 for part in np.split(table, starts)}


def _curves(label: str, runs: Sequence[Row], worth: dict[Key, Curve], horizon: int) -> Curves:
    finished = []
    unfinished = []
    by_seed = defaultdict(list)
    draw = draw_of(runs)
    for run in runs:
        curve = worth.get(key_of(run))
        if curve is not None and run["status"] == "finished":
            finished.append(curve)
            by_seed[run[draw]].append(np.pad(curve, (0, horizon - len(curve)), mode="edge"))
        elif curve is not None:
            unfinished.append(curve)
    seeds = np.array([np.mean(curves, axis=0) for curves in by_seed.values()])
    mean = seeds.mean(axis=0) if by_seed else None
    margin = half_width(seeds) if len(seeds) > 1 else None
    return Curves(label=label, planned=len(runs), finished=finished, unfinished=unfinished, mean=mean, margin=margin)
