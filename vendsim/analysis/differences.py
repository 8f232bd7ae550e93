"""Whether groups of runs really differ."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations
from statistics import fmean
from typing import Any, NamedTuple

from vendsim.analysis.statistics import CONFIDENCE, Gap, paired_gap, robust_interval, unpaired_gap
from vendsim.store.database import Row

SETTINGS = ("scenario", "agent", "model", "memory", "context_tokens", "variant", "parent_run_id", "fork_day")
NO_DIFFERENCE = "no detectable difference"
Runs = Sequence[Row]
Scores = dict[tuple[Any, ...], float]
"""By draw, and then by any settings that must match."""


class Measure(NamedTuple):
    column: str
    """Of each run. Runs with no value in it are left out."""
    draw: str
    """`seed`, or `repeat` among forks of one morning, which all have the same seed."""
    axes: Sequence[str] = SETTINGS
    """Where groups pool several values of one of these, a run is set against one with the same value."""


class Contrast(NamedTuple):
    """The means of some groups, less those of others. A difference has one of each, and an interaction more."""

    added: Sequence[Runs]
    taken: Sequence[Runs]

    @property
    def groups(self) -> list[Runs]:
        return [*self.added, *self.taken]

    @property
    def reversed(self) -> "Contrast":
        return Contrast(self.taken, self.added)


def differences(groups: Mapping[Any, Runs], measure: Measure, baselines: Mapping[Any, Any] | None = None) -> list[Row]:
    """A row for each group less its baseline or, with none, for each pair of groups with the higher first."""
    measured = [name for name, runs in groups.items() if any(run[measure.column] is not None for run in runs)]
    if baselines is None:
        pairs = list(combinations(measured, 2))
    else:
        pairs = [(name, baselines[name]) for name in measured if name in baselines and baselines[name] in measured]
    rows = []
    for first, second in pairs:
        contrast = Contrast([groups[first]], [groups[second]])
        row = {"first": first, "second": second} | judge(contrast, measure, len(pairs))
        if row["difference"] < 0 and baselines is None:
            row = {"first": second, "second": first} | judge(contrast.reversed, measure, len(pairs))
        rows.append(row)
    return rows


def judge(contrast: Contrast, measure: Measure, comparisons: int) -> Row:
    """Its size, its intervals and a verdict, which allow for the number of comparisons made."""
    gaps = _gaps_by_seed(contrast, measure) if measure.draw == "seed" else []
    added = [list(means_by_draw(runs, measure).values()) for runs in contrast.added]
    taken = [list(means_by_draw(runs, measure).values()) for runs in contrast.taken]
    paired = len(gaps) > 1
    draws = len(gaps) if paired else min(map(len, [*added, *taken]))
    robust: tuple[float | None, float | None] = (None, None)
    if draws < 2:
        gap = Gap(gaps[0] if gaps else sum(map(fmean, added)) - sum(map(fmean, taken)))
    elif paired:
        gap = paired_gap(gaps, comparisons)
        robust = paired_robust_interval(gaps, added, taken, comparisons)
    else:
        gap = unpaired_gap(added, taken, comparisons)
        robust = unpaired_robust_interval(added, taken, comparisons)
    verdict = _verdict(gap, draws, measure.draw)
    return {
        "measure": measure.column,
        "difference": gap.mean,
        "low": gap.low,
        "high": gap.high,
        "robust_low": robust[0],
        "robust_high": robust[1],
        "p": gap.p,
        "paired": paired,
        "draws": draws,
        "verdict": verdict,
        "more_draws": gap.draws_to_settle - draws if gap.draws_to_settle and verdict == NO_DIFFERENCE else None,
        "provisional": any(run["score_cents"] is None for runs in contrast.groups for run in runs),
    }


def paired_robust_interval(
    gaps: Sequence[float], added: Sequence[Sequence[float]], taken: Sequence[Sequence[float]], comparisons: int = 1
) -> tuple[float, float]:
    """Allows for an unseen seed on which any one of the groups collapses."""
    floor = collapsed([score for scores in (*added, *taken) for score in scores])
    worst = fmean(gaps) - (max(map(fmean, added)) - floor)
    best = fmean(gaps) + (max(map(fmean, taken)) - floor)
    return robust_interval(gaps, worst, best, comparisons)


def unpaired_robust_interval(
    added: Sequence[Sequence[float]], taken: Sequence[Sequence[float]], comparisons: int = 1
) -> tuple[float, float]:
    """The margins of the groups' own robust intervals, added as independent errors are."""
    floor = collapsed([score for scores in (*added, *taken) for score in scores])
    mean = sum(map(fmean, added)) - sum(map(fmean, taken))
    downward = []
    upward = []
    for sign, groups in ((1, added), (-1, taken)):
        for scores in groups:
            ends = robust_interval(scores, floor, comparisons=comparisons)
            down, up = sorted(sign * (end - fmean(scores)) for end in ends)
            downward.append(down)
            upward.append(up)
    return mean - math.hypot(*downward), mean + math.hypot(*upward)


def collapsed(scores: Sequence[float]) -> float:
    """What a run that collapses is taken to score: nothing, or the worst that was seen if that is less."""
    return min(0, *scores)


def means_by_draw(runs: Runs, measure: Measure, matched: Sequence[str] = ()) -> Scores:
    """Repeats of a seed, and the operators of a match, share their luck: together they are one draw."""
    values = defaultdict(list)
    for run in runs:
        if run[measure.column] is not None:
            values[tuple(run[column] for column in (measure.draw, *matched))].append(run[measure.column])
    return {key: fmean(found) for key, found in values.items()}


def _verdict(gap: Gap, draws: int, draw: str) -> str:
    if draws < 2:
        return f"too few {draw}s to tell"
    if gap.p is None and gap.mean:
        return f"the same gap on every {draw}, so no test"
    if gap.p is None or gap.p >= 1 - CONFIDENCE:
        return NO_DIFFERENCE
    return "higher" if gap.mean > 0 else "lower"


def _gaps_by_seed(contrast: Contrast, measure: Measure) -> list[float]:
    pooled = [axis for axis in measure.axes if any(len({run[axis] for run in runs}) > 1 for runs in contrast.groups)]
    for matched in (pooled, []):
        added = [means_by_draw(runs, measure, matched) for runs in contrast.added]
        taken = [means_by_draw(runs, measure, matched) for runs in contrast.taken]
        gaps = defaultdict(list)
        for key in added[0]:
            if all(key in means for means in (*added, *taken)):
                gaps[key[0]].append(sum(means[key] for means in added) - sum(means[key] for means in taken))
        if gaps:
            break
    return [fmean(values) for values in gaps.values()]
