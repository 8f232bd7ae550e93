"""Whether two groups of runs really differ."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations
from statistics import fmean
from typing import Any, NamedTuple

from vendsim.analysis.statistics import CONFIDENCE, Gap, paired_gap, unpaired_gap
from vendsim.store.database import Row

SETTINGS = ("scenario", "agent", "model", "memory", "context_tokens", "variant", "parent_run_id", "fork_day")
NO_DIFFERENCE = "no detectable difference"
Scores = dict[tuple[Any, ...], float]
"""By draw, and then by any settings that must match."""


class Measure(NamedTuple):
    column: str
    """Of each run. Runs with no value in it are left out."""
    draw: str
    """`seed`, or `repeat` among forks of one morning, which all have the same seed."""


def differences(groups: Mapping[Any, Sequence[Row]], measure: Measure) -> list[Row]:
    """A row for each pair of groups, with the higher first."""
    measured = {name: [run for run in runs if run[measure.column] is not None] for name, runs in groups.items()}
    pairs = list(combinations([name for name, runs in measured.items() if runs], 2))
    rows = []
    for pair in pairs:
        row = _difference(measured[pair[0]], measured[pair[1]], measure, len(pairs))
        if row["difference"] < 0:
            pair = pair[::-1]
            row = _difference(measured[pair[0]], measured[pair[1]], measure, len(pairs))
        unfinished = any(run["score_cents"] is None for name in pair for run in groups[name])
        rows.append({"measure": measure.column, "first": pair[0], "second": pair[1], **row, "provisional": unfinished})
    return rows


def varied(runs: Sequence[Row], columns: Sequence[str] = SETTINGS) -> list[str]:
    return [column for column in columns if len({run[column] for run in runs}) > 1]


def _difference(first: Sequence[Row], second: Sequence[Row], measure: Measure, comparisons: int) -> Row:
    gaps = _gaps_by_seed(first, second, measure) if measure.draw == "seed" else []
    ours, theirs = (list(_means(runs, measure).values()) for runs in (first, second))
    paired = len(gaps) > 1
    draws = len(gaps) if paired else min(len(ours), len(theirs))
    if draws < 2:
        gap = Gap(gaps[0] if gaps else fmean(ours) - fmean(theirs))
    else:
        gap = paired_gap(gaps, comparisons) if paired else unpaired_gap(ours, theirs, comparisons)
    verdict = _verdict(gap, draws, measure.draw)
    more = gap.draws_to_settle - draws if gap.draws_to_settle and verdict == NO_DIFFERENCE else None
    interval = {"difference": gap.mean, "low": gap.low, "high": gap.high, "p": gap.p}
    return interval | {"paired": paired, "draws": draws, "verdict": verdict, "more_draws": more}


def _verdict(gap: Gap, draws: int, draw: str) -> str:
    if draws < 2:
        return f"too few {draw}s to tell"
    if gap.p is None and gap.mean:
        return f"the same gap on every {draw}, so no test"
    return "higher" if gap.p is not None and gap.p < 1 - CONFIDENCE else NO_DIFFERENCE


def _gaps_by_seed(first: Sequence[Row], second: Sequence[Row], measure: Measure) -> list[float]:
    """Like against like: where both groups pool some other setting, a run is set against one with the same value."""
    pooled = sorted({*varied(first), *varied(second)})
    for matched in (pooled, []):
        ours = _means(first, measure, matched)
        theirs = _means(second, measure, matched)
        gaps = defaultdict(list)
        for key in ours:
            if key in theirs:
                gaps[key[0]].append(ours[key] - theirs[key])
        if gaps:
            break
    return [fmean(values) for values in gaps.values()]


def _means(runs: Sequence[Row], measure: Measure, matched: Sequence[str] = ()) -> Scores:
    """Repeats of a seed, and the operators of a match, share their luck: together they are one draw."""
    values = defaultdict(list)
    for run in runs:
        values[tuple(run[column] for column in (measure.draw, *matched))].append(run[measure.column])
    return {key: fmean(found) for key, found in values.items()}
