"""Losses summed over weeks, and averaged over runs."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from statistics import fmean
from typing import TypeVar

from vendsim.analysis.groups import draw_of
from vendsim.core.text import Cents
from vendsim.envs.vending.losses.causes import CAUSES
from vendsim.envs.vending.losses.scan import refresh
from vendsim.store.database import Row
from vendsim.store.selection import Key, Selection, key_of

__all__ = ["CAUSES", "by_draw", "mean_losses", "refresh", "run_losses"]

Label = TypeVar("Label", bound=Hashable)


def run_losses(selection: Selection) -> dict[Key, dict[str, Cents]]:
    """Each run's total by cause, worked out first if need be. A run that has closed no day is left out."""
    refresh(selection)
    query = f"""
        SELECT run_id, operator, cause, CAST(SUM(cents) AS BIGINT) FROM v_losses WHERE {selection.condition}
        GROUP BY run_id, operator, cause ORDER BY run_id, operator"""
    totals: dict[Key, dict[str, Cents]] = defaultdict(lambda: dict.fromkeys(CAUSES, 0))
    for run_id, operator, cause, cents in selection.store.table(query)[1]:
        totals[run_id, operator][cause] = cents
    return dict(totals)


def mean_losses(selection: Selection, groups: Mapping[Label, Sequence[Row]]) -> dict[Label, dict[str, float]]:
    """The mean cents of every cause, in the order of `CAUSES`, for each group of rows of v_runs.

    A group's losses sum to its mean yardstick less its mean score. A group with no finished run is left out."""
    finished = [run for runs in groups.values() for run in runs if run["score_cents"] is not None]
    totals = run_losses(selection.only(*map(key_of, finished)))
    draws = {label: by_draw(runs, totals) for label, runs in groups.items()}
    return {label: _mean(found) for label, found in draws.items() if found}


def by_draw(runs: Sequence[Row], totals: Mapping[Key, Mapping[str, Cents]]) -> list[dict[str, float]]:
    """As with scores, only finished runs count, and the runs of one seed count as one."""
    draws = defaultdict(list)
    draw = draw_of(runs)
    for run in runs:
        if run["score_cents"] is not None:
            draws[run[draw]].append(totals[key_of(run)])
    return [_mean(found) for found in draws.values()]


def _mean(totals: Sequence[Mapping[str, float]]) -> dict[str, float]:
    return {cause: fmean(total[cause] for total in totals) for cause in CAUSES}
