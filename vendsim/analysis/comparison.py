"""Runs grouped by one column: each group's figures, the differences between groups, and the caveats."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Any, NamedTuple

from vendsim.analysis.breakdowns.scan import RULES, refresh
from vendsim.analysis.caveats import caveats
from vendsim.analysis.differences import SETTINGS, Measure, differences, varied
from vendsim.analysis.groups import labelled, seed_scores, summarise
from vendsim.analysis.retention import horizon_of, share_kept, with_commitments
from vendsim.analysis.statistics import interquartile_mean, rate_interval
from vendsim.core.errors import InputError
from vendsim.core.text import plural
from vendsim.store.database import Row
from vendsim.store.selection import Key, Selection, check_column, key_of, of_runs

MAX_GROUPS_TESTED = 20
_NAMES_THE_RULES = ("benchmark", "scenario", "variant")
# Groups made from a result, such as end_reason, differ by construction.
_CHOSEN = (*SETTINGS, "benchmark", "experiment", "agent_hash", "scripted", "operator", "fork")


class Comparison(NamedTuple):
    by: str
    draw: str
    groups: list[Row]
    """Best first. Each holds `differences`: its own from the groups that it is ahead of."""
    labels: dict[Any, str]
    caveats: list[str]


def compare(selection: Selection, by: str) -> Comparison:
    check_column(selection.store, by, "--by")
    runs, notes = _runs_to_compare(selection)
    if runs[0]["parent_run_id"] is not None:
        notes.append("These are forks: they share their parents' early days, so their scores rank nothing else.")
    return _compared(runs, notes, by)


def compare_forks(forks: Selection) -> Comparison:
    """Forks of one morning, named by what was changed."""
    runs, notes = _runs_to_compare(forks)
    [parent] = of_runs(forks.store, [runs[0]["parent_run_id"]]).rows("v_runs")
    for run in runs:
        changes = ", ".join(f"{name} {run[name]}" for name in ("model", "memory") if run[name] != parent[name])
        run["fork"] = "control" if run["agent_hash"] == parent["agent_hash"] else changes or run["agent_hash"]
    return _compared(runs, notes, "fork")


def _compared(runs: Sequence[Row], notes: list[str], by: str) -> Comparison:
    groups = _grouped(runs, by)
    _check_benchmarks(groups, by)
    one_morning = runs[0]["parent_run_id"] is not None and not varied(runs, ["parent_run_id", "fork_day"])
    draw = "repeat" if one_morning else "seed"
    found = []
    if by in _CHOSEN and len(groups) <= MAX_GROUPS_TESTED:
        found = [row for name in ("score", "kept", "probes") for row in differences(groups, Measure(name, draw))]
    else:
        notes.append(f"Differences are tested only by a setting, and for up to {MAX_GROUPS_TESTED} groups.")
    rows: list[Row] = [
        _figures(group, draw) | {by: value, "differences": [r for r in found if r["first"] == value]}
        for value, group in groups.items()
    ]
    rows.sort(key=lambda row: (row["mean"] is None, -(row["mean"] or 0)))
    labels = {value: _label(value, group, by) for value, group in groups.items()}
    by_label = {labels[value]: group for value, group in groups.items()}
    return Comparison(by=by, draw=draw, groups=rows, labels=labels, caveats=[*notes, *caveats(by_label, by, draw)])


def _runs_to_compare(selection: Selection) -> tuple[list[Row], list[str]]:
    """A fork was chosen for its past, so it is compared only with other forks."""
    found = selection.rows("v_runs")
    runs = [run for run in found if run["parent_run_id"] is None] or found
    if not runs:
        raise InputError("No run matches, so there is nothing to compare. `vendsim runs --all` lists them.")
    runs = with_commitments(selection, runs)
    fork_days = {key_of(run): run["fork_day"] or 0 for run in runs if run["score_cents"] is not None}
    scored = selection.only(*fork_days)
    probes = _probe_scores(scored, fork_days)
    broken = _broken_down(scored, fork_days)
    for run in runs:
        run["score"] = None if run["score_cents"] is None else run["score_cents"] / 100
        run["probes"] = probes.get(key_of(run))
        run["broke_down"] = key_of(run) in broken
    notes = []
    if forks := len(found) - len(runs):
        notes.append(f"{plural(forks, 'fork')} left out. --where parent_run_id=RUN compares them.")
    return runs, notes


def _probe_scores(selection: Selection, fork_days: dict[Key, int]) -> dict[Key, float]:
    """The probe on the morning of a fork is still its parent's."""
    scores = defaultdict(list)
    for probe in selection.rows("v_probes", "run_id, operator, day, score"):
        if probe["score"] is not None and probe["day"] > fork_days[key_of(probe)]:
            scores[key_of(probe)].append(probe["score"])
    return {key: fmean(values) for key, values in scores.items()}


def _broken_down(selection: Selection, fork_days: dict[Key, int]) -> set[Key]:
    """By the built-in rules alone: a judge or a user's detector may have read only some of the runs."""
    refresh(selection)
    found = selection.rows("v_breakdowns", "run_id, operator, last_day, found_by")
    return {key_of(row) for row in found if row["found_by"] == RULES and row["last_day"] >= fork_days[key_of(row)]}


def _grouped(runs: Sequence[Row], by: str) -> dict[Any, list[Row]]:
    groups = defaultdict(list)
    for run in runs:
        groups[run[by]].append(run)
    return groups


def _check_benchmarks(groups: dict[Any, list[Row]], by: str) -> None:
    everything = [run for group in groups.values() for run in group]
    pools = list(groups.values()) if by in _NAMES_THE_RULES else [everything]
    for runs in pools:
        versions = sorted({run["benchmark"] for run in runs})
        if len(versions) > 1:
            raise InputError(
                f"These runs are of different benchmark versions ({', '.join(versions)}), so their scores cannot be "
                f"mixed. Pick one, as with --where benchmark={versions[0]}, or compare --by benchmark."
            )


def _figures(runs: Sequence[Row], draw: str) -> Row:
    scored = [run for run in runs if run["score"] is not None]
    bankrupt = sum(run["end_reason"] == "bankrupt" for run in scored)
    draws = len(seed_scores(runs, draw))
    # Counted in draws, since runs that share their luck are less evidence than their number suggests.
    low, high = rate_interval(bankrupt / len(scored) * draws, draws) if scored else (None, None)
    return summarise(runs, draw) | {
        "draws": draws,
        "iqm": interquartile_mean([run["score"] for run in scored]) if scored else None,
        "bankruptcy_rate": bankrupt / len(scored) if scored else None,
        "bankruptcy_low": low,
        "bankruptcy_high": high,
        "breakdown_rate": _mean([run["broke_down"] for run in scored]),
        "probe_score": _mean([run["probes"] for run in scored]),
        "tokens": _mean(
            [run["prompt_tokens"] and run["prompt_tokens"] + (run["completion_tokens"] or 0) for run in scored]
        ),
        "scripted": all(run["scripted"] for run in runs),
        **share_kept(runs, draw),
        **horizon_of(runs, draw),
    }


def _mean(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None


def _label(value: object, runs: Sequence[Row], by: str) -> str:
    return labelled(f"no {by}" if value is None else value, all(run["scripted"] for run in runs))
