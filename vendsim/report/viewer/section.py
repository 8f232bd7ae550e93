"""The arms of one section of the first page: their figures, curves and losses, and the verdict on them."""

import math
from collections.abc import Mapping, Sequence
from statistics import fmean

from vendsim.analysis.axes import CONTROL
from vendsim.analysis.caveats import caveats
from vendsim.analysis.curves import Curve, Curves, curves_of
from vendsim.analysis.differences import Contrast, Measure, judge, means_by_draw
from vendsim.analysis.groups import draw_of, summarise
from vendsim.analysis.losses import mean_losses
from vendsim.analysis.reasons import REASONS, Reasons
from vendsim.analysis.retention import by_lag, horizon_of, share_kept
from vendsim.envs.vending.losses.scan import out_of_date
from vendsim.store.database import Row
from vendsim.store.selection import Selection, key_of

MAX_LINES_A_GROUP = 20
REASONS_SHOWN = 3
_SHOWN = (
    *("run_id", "operator", "seed", "repeat", "status", "end_reason", "days", "score_cents", "net_worth_cents"),
    *("scanned", "broke_down", "never_recovered_day", "breakdowns", "parent_run_id", "fork_day", "code_changed"),
    "anomalies",
)
Groups = Mapping[str, Sequence[Row]]


def section(selection: Selection, groups: Groups, colours: Mapping[str, str]) -> Row:
    runs = [run for group in groups.values() for run in group]
    own = selection.only(*map(key_of, runs))
    draw = draw_of(runs)
    curves = {each.label: each for each in curves_of(own, list(groups.items()))}
    accounted = _accounted_for(own, groups)
    losses = mean_losses(own, accounted)
    arms: list[Row] = [
        _arm(label, group, draw) | _lines(curves[label]) | {"colour": colours[label], "losses": losses.get(label)}
        for label, group in groups.items()
    ]
    arms.sort(key=lambda arm: (arm["mean"] is None, -(arm["mean"] or 0)))
    verdicts = {name: _leader_against_the_rest(groups, Measure(name, draw)) for name in ("score", "kept")}
    return {
        "draw": draw,
        "groups": arms,
        "verdicts": verdicts,
        "reasons": _reasons(own, accounted, verdicts["score"], Measure("score", draw)),
        "caveats": list(caveats(groups, [], draw)),
    }


def _accounted_for(selection: Selection, groups: Groups) -> Groups:
    """Those whose finished runs have their losses stored. A live page does not wait for the others."""
    waiting = set(out_of_date(selection))
    return {
        label: runs
        for label, runs in groups.items()
        if not any(key_of(run) in waiting for run in runs if run["score"] is not None)
    }


def _arm(label: str, runs: Sequence[Row], draw: str) -> Row:
    worths = [run["net_worth_cents"] for run in runs if run["score"] is not None and run["days"]]
    shares = share_kept(runs, draw)
    return summarise(runs, draw) | {
        "label": label,
        "key": "{}.{}".format(*key_of(runs[0])),
        "is_control": runs[0]["fork"] == CONTROL,
        "net_worth": fmean(worths) / 100 if worths else None,
        "retention": None if shares["kept"] is None else shares | horizon_of(runs, draw) | {"bands": by_lag(runs)},
        "runs": [{column: run[column] for column in _SHOWN} for run in runs],
    }


def _leader_against_the_rest(groups: Groups, measure: Measure) -> list[Row]:
    """The nearest first. The leader was picked by its result, so the tests allow for every pair, as `compare`'s do."""
    draws = {label: means_by_draw(runs, measure) for label, runs in groups.items()}
    ranked = sorted((label for label in groups if draws[label]), key=lambda label: -fmean(draws[label].values()))
    pairs = math.comb(len(ranked), 2)
    return [
        {"first": ranked[0], "second": other} | judge(Contrast([groups[ranked[0]]], [groups[other]]), measure, pairs)
        for other in ranked[1:]
    ]


def _reasons(selection: Selection, groups: Groups, gaps: Sequence[Row], score: Measure) -> list[Row]:
    """The causes that did most to set the leader apart from the next."""
    pairs = [(gap["first"], gap["second"]) for gap in gaps[:1] if gap["first"] in groups and gap["second"] in groups]
    rows = Reasons(selection, groups, pairs, score).rows[:REASONS_SHOWN]
    return [{"cause": REASONS[row["cause"]], "difference": row["difference"]} for row in rows]


def _lines(curves: Curves) -> Row:
    return {
        "curve": _dollars(curves.mean),
        "margin": _dollars(curves.margin),
        "finished": [_dollars(curve) for curve in curves.finished[:MAX_LINES_A_GROUP]],
        "unfinished": [_dollars(curve) for curve in curves.unfinished[:MAX_LINES_A_GROUP]],
    }


def _dollars(curve: Curve | None) -> object:
    return None if curve is None else curve.round(2).tolist()
