"""Losses summed over weeks, and averaged over runs."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from statistics import fmean
from typing import TypeVar

from vendsim.core.text import Cents
from vendsim.envs.vending.losses.causes import CAUSES
from vendsim.envs.vending.losses.scan import refresh
from vendsim.store.database import Row
from vendsim.store.selection import Key, Selection, key_of

__all__ = ["CAUSES", "mean_losses", "refresh", "run_losses"]

Label = TypeVar("Label", bound=Hashable)


def run_losses(selection: Selection) -> dict[Key, dict[str, Cents]]:
    """Each run's total by cause, worked out first if need be. A run that has closed no day is left out."""
    refresh(selection)
    totals: dict[Key, dict[str, Cents]] = defaultdict(lambda: dict.fromkeys(CAUSES, 0))
    for run_id, operator, cause, cents in selection.table("v_losses", "run_id, operator, cause, cents")[1]:
        totals[run_id, operator][cause] += cents
    return dict(totals)


def mean_losses(selection: Selection, groups: Mapping[Label, Sequence[Row]]) -> dict[Label, dict[str, float]]:
    """The mean cents of every cause, in the order of `CAUSES`, for each group of rows of v_runs.

    As with mean scores, only finished runs count, and the runs of one seed count as one. So a group's losses sum to its
    mean yardstick less its mean score. A group with no finished run is left out."""
    finished = {label: [run for run in runs if run["score_cents"] is not None] for label, runs in groups.items()}
    totals = run_losses(selection.only(*(key_of(run) for runs in finished.values() for run in runs)))
    return {label: _mean_over_seeds(runs, totals) for label, runs in finished.items() if runs}


def _mean_over_seeds(runs: Sequence[Row], totals: Mapping[Key, Mapping[str, Cents]]) -> dict[str, float]:
    seeds = defaultdict(list)
    for run in runs:
        seeds[run["seed"]].append(totals[key_of(run)])
    return {cause: fmean(fmean(total[cause] for total in seed) for seed in seeds.values()) for cause in CAUSES}
