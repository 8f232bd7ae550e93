"""The data of the first page: for each benchmark a leaderboard, its curves and every run's breakdowns."""

from collections import defaultdict
from collections.abc import Sequence

from vendsim.analysis.curves import Curve, Curves, net_worth_curves
from vendsim.analysis.groups import by_configuration, summarise
from vendsim.analysis.retention import by_lag, horizon_of, share_kept, with_commitments
from vendsim.store.database import Row
from vendsim.store.selection import Selection, key_of

MAX_LINES_A_GROUP = 20
_SHOWN = ("run_id", "operator", "seed", "repeat", "status", "end_reason", "days", "score_cents", "net_worth_cents")


def overview(selection: Selection) -> Row:
    runs = _runs(selection)
    by_benchmark = defaultdict(list)
    for run in runs:
        by_benchmark[run["benchmark"]].append(run)
    return {
        "experiments": list(dict.fromkeys(run["experiment"] for run in runs)),
        "benchmarks": [_benchmark(selection, name, group) for name, group in by_benchmark.items()],
    }


def _runs(selection: Selection) -> list[Row]:
    runs = {key_of(run): run for run in selection.rows("v_runs")}
    for run in runs.values():
        run.update(breakdowns=[], scanned=False)
    for row in selection.rows("v_recovery", "run_id, operator, never_recovered_day"):
        runs[key_of(row)] |= row | {"scanned": True}
    columns = "run_id, operator, kind, first_day, last_day, first_step, SUBSTR(evidence, 1, 200) AS evidence"
    for row in selection.rows("v_breakdowns", columns, "first_day, first_step"):
        runs[row.pop("run_id"), row.pop("operator")]["breakdowns"].append(row)
    return list(runs.values())


def _benchmark(selection: Selection, name: str, runs: Sequence[Row]) -> Row:
    """A fork was chosen for its past, so it is on the map but in no ranking and no mean."""
    ranked = with_commitments(selection, [run for run in runs if run["parent_run_id"] is None])
    curves = {each.label: each for each in net_worth_curves(selection.only(*map(key_of, ranked)))}
    groups: list[Row] = [
        _group(label, group) | summarise(group) | _lines(curves[label]) | {"retention": _retention(group)}
        for label, group in by_configuration(ranked).items()
    ]
    groups.sort(key=lambda group: (group["mean"] is None, -(group["mean"] or 0)))
    forks = by_configuration([run for run in runs if run["parent_run_id"] is not None]).items()
    return {"name": name, "groups": groups, "forks": [_group(label, group) for label, group in forks]}


def _group(label: str, runs: Sequence[Row]) -> Row:
    columns = (*_SHOWN, "scanned", "never_recovered_day", "breakdowns", "parent_run_id", "fork_day", "code_changed")
    # The place of its first run keeps a group's colour the same while the ranking shifts.
    rows = [{column: run.get(column) for column in columns} for run in runs]
    return {"label": label, "key": "{}.{}".format(*key_of(runs[0])), "runs": rows}


def _retention(runs: Sequence[Row]) -> Row | None:
    shares = share_kept(runs)
    return None if shares["kept"] is None else shares | horizon_of(runs) | {"bands": by_lag(runs)}


def _lines(curves: Curves) -> Row:
    return {
        "curve": _dollars(curves.mean),
        "margin": _dollars(curves.margin),
        "finished": [_dollars(curve) for curve in curves.finished[:MAX_LINES_A_GROUP]],
        "unfinished": [_dollars(curve) for curve in curves.unfinished[:MAX_LINES_A_GROUP]],
    }


def _dollars(curve: Curve | None) -> object:
    return None if curve is None else curve.round(2).tolist()
