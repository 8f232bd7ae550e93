"""Runs grouped by some columns: each group's figures, the differences between groups, the effects and the caveats."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from vendsim.analysis.axes import Study, apart_from, as_columns, grouped, levels, varied
from vendsim.analysis.baselines import Arm, baseline_arms, read_baseline
from vendsim.analysis.breakdowns.scan import RULES, refresh
from vendsim.analysis.caveats import caveats
from vendsim.analysis.differences import SETTINGS, Measure, collapsed, differences
from vendsim.analysis.effects import effects
from vendsim.analysis.groups import draw_of, seed_scores, summarise
from vendsim.analysis.labels import Labels
from vendsim.analysis.reasons import Reasons
from vendsim.analysis.retention import horizon_of, share_kept, with_commitments
from vendsim.analysis.statistics import interquartile_mean, rate_interval, robust_interval
from vendsim.core.errors import InputError, did_you_mean
from vendsim.core.text import plural
from vendsim.store.database import Row
from vendsim.store.selection import Key, Selection, key_of

MEASURES = ("score", "kept", "probes")
TABLES = ("groups", "differences", "effects", "losses")
MAX_GROUPS_PAIRED = 20
MAX_GROUPS_TESTED = 200
_ONLY_FORKS = (
    "These are forks, which share their parents' early days. Their scores rank nothing else. "
    "Cost, commitments and breakdowns count only a fork's own days."
)
_NAME_THE_RULES = ("benchmark", "scenario", "variant")
# Groups made from a result, such as end_reason, differ by construction.
_CHOSEN = (*SETTINGS, "benchmark", "experiment", "agent_hash", "scripted", "operator", "fork", "rivals", "memory_kind")


class Comparison(NamedTuple):
    by: dict[str, str]
    """The full name of each column, by the name that it has in the rows."""
    headings: list[str]
    """What a table calls those columns."""
    draw: str
    baseline: dict[str, Any]
    groups: list[Row]
    """Best first. Each holds `differences`: its own from its baseline, or from the groups that it is ahead of."""
    effects: list[Row]
    reasons: Reasons
    labels: dict[Any, str]
    """By the `first` and `second` of differences: a group's value or, with several columns, the tuple of them."""
    names: Labels
    shared: Row
    """The settings that all the runs have in common."""
    caveats: list[str]

    def key_of(self, group: Row) -> Any:
        return _key(tuple(group[name] for name in self.by))

    def table(self, name: str) -> list[Row]:
        if name not in TABLES:
            raise InputError(f"--table: {name!r} is not one of {', '.join(TABLES)}.{did_you_mean(name, TABLES)}")
        if name == "differences":
            return [row for group in self.groups for row in group["differences"]]
        if name == "losses":
            return self.reasons.rows
        return self.groups if name == "groups" else self.effects


def compare(
    selection: Selection,
    by: str | Sequence[str] = (),
    baseline: Sequence[str] = (),
    renamed: Mapping[str, str] | None = None,
) -> Comparison:
    """With no `by`, a group for each combination of the axes that vary. `renamed` changes labels, and no row."""
    study = Study(selection)
    # A parameter may be named like one of the figures, such as `horizon`, and then it goes by its full name.
    taken = {*_figures([], "seed"), "differences"}
    asked = {column if typed in taken else typed: column for typed, column in study.columns(by, "--by").items()}
    runs, notes = comparable(study.runs)
    axes = study.axes(runs)
    named = asked or {column: column for column in default_columns(runs, axes)}
    columns = list(named.values())
    runs = _with_results(selection, runs)
    groups = grouped(runs, columns)
    check_benchmarks(groups, columns, axes)
    reference = read_baseline(study, runs, columns, baseline)
    draw = draw_of(runs)
    measures = [Measure(name, draw, axes) for name in MEASURES if _is_testable(groups, columns, notes, name)]
    found = [row for measure in measures for row in _differences(groups, columns, measure, reference, notes)]
    rows: list[Row] = [
        dict(zip(named, arm, strict=True))
        | _figures(group, draw)
        | {"differences": [row for row in found if row["first"] == _key(arm)]}
        for arm, group in groups.items()
    ]
    rows.sort(key=lambda row: (row["mean"] is None, -(row["mean"] or 0)))
    names = Labels(runs, columns, renamed)
    labels = {_key(arm): _label(names, group) for arm, group in groups.items()}
    headings = [names.heading(typed, column) for typed, column in named.items()]
    names.check_renamed("comparison")
    by_label = {labels[_key(arm)]: group for arm, group in groups.items()}
    is_factorial = len(columns) > 1 and all(len(levels(runs, column)) <= MAX_GROUPS_PAIRED for column in columns)
    return Comparison(
        by=named,
        headings=headings,
        draw=draw,
        baseline=reference,
        groups=rows,
        effects=[row for measure in measures if is_factorial for row in effects(runs, columns, measure, reference)],
        reasons=Reasons(
            selection,
            groups={_key(arm): group for arm, group in groups.items()},
            pairs=_pairs_to_explain(rows, every_pair=bool(reference)),
            score=Measure("score", draw, axes),
        ),
        labels=labels,
        names=names,
        shared=_shared(runs, columns),
        caveats=[*dict.fromkeys(notes), *caveats(by_label, apart_from(axes, columns), draw, _are_chosen(columns))],
    )


def comparable(found: Sequence[Row]) -> tuple[list[Row], list[str]]:
    """A fork was chosen for its past, so it is compared only with other forks. Notes say what was done."""
    if not found:
        raise InputError("No run matches, so there is nothing to compare. `vendsim runs --all` lists them.")
    runs = [run for run in found if run["parent_run_id"] is None]
    if not runs:
        return list(found), [_ONLY_FORKS]
    forks = len(found) - len(runs)
    return runs, [f"{plural(forks, 'fork')} left out. --where parent_run_id=RUN picks them."] if forks else []


def default_columns(runs: Sequence[Row], axes: Sequence[str]) -> list[str]:
    if all(run["parent_run_id"] is not None for run in runs):
        return ["fork", *as_columns(apart_from(axes, ["fork"]))]
    return as_columns(axes) or ["agent"]


def check_benchmarks(groups: Mapping[Arm, Sequence[Row]], columns: Sequence[str], axes: Sequence[str]) -> None:
    everything = [run for group in groups.values() for run in group]
    names_the_rules = any(column in _NAME_THE_RULES or column.startswith("scenario.") for column in columns)
    for runs in groups.values() if names_the_rules else [everything]:
        versions = sorted({run["benchmark"] for run in runs})
        if len(versions) > 1:
            rules = [axis for axis in varied(runs, axes) if axis.startswith("scenario")] or ["benchmark"]
            raise InputError(
                f"These runs are of different benchmark versions ({', '.join(versions)}), so their scores cannot be "
                f"mixed. Pick one, as with --where benchmark={versions[0]}, or add --by {' --by '.join(rules)}."
            )


def _key(arm: Arm) -> Any:
    return arm if len(arm) > 1 else arm[0]


def _are_chosen(columns: Sequence[str]) -> bool:
    return all(column in _CHOSEN or "." in column for column in columns)


def _is_testable(groups: Mapping[Arm, Sequence[Row]], columns: Sequence[str], notes: list[str], measure: str) -> bool:
    if not _are_chosen(columns) or len(groups) > MAX_GROUPS_TESTED:
        notes.append(f"Differences are tested only by settings, and for up to {MAX_GROUPS_TESTED} groups.")
        return False
    return any(run[measure] is not None for runs in groups.values() for run in runs)


def _differences(
    groups: Mapping[Arm, Sequence[Row]],
    columns: Sequence[str],
    measure: Measure,
    baseline: Mapping[str, Any],
    notes: list[str],
) -> list[Row]:
    keyed = {_key(arm): runs for arm, runs in groups.items()}
    if baseline:
        references = baseline_arms(groups, columns, baseline)
        is_baseline = [all(runs[0][name] == value for name, value in baseline.items()) for runs in groups.values()]
        if untested := len(groups) - len(references) - sum(is_baseline):
            notes.append(f"{plural(untested, 'group')} had no baseline with the same other settings, and so no test.")
        return differences(keyed, measure, {_key(arm): _key(other) for arm, other in references.items()})
    if len(groups) > MAX_GROUPS_PAIRED:
        notes.append(f"Every pair is tested for up to {MAX_GROUPS_PAIRED} groups. Give a --baseline.")
        return []
    return differences(keyed, measure)


def _pairs_to_explain(groups: Sequence[Row], every_pair: bool) -> list[tuple[Any, Any]]:
    """Each group against its baseline or, with none, the best against each of the others."""
    tested = [row for group in groups for row in group["differences"] if row["measure"] == "score"]
    pairs = [(row["first"], row["second"]) for row in tested]
    return pairs if every_pair else [pair for pair in pairs if pairs[0][0] in pair]


def _with_results(selection: Selection, found: Sequence[Row]) -> list[Row]:
    runs = with_commitments(selection, found)
    fork_days = {key_of(run): run["fork_day"] or 0 for run in runs if run["score_cents"] is not None}
    scored = selection.only(*fork_days)
    probes = _probe_scores(scored, fork_days)
    broken = _broken_down(scored, fork_days)
    for run in runs:
        run["score"] = None if run["score_cents"] is None else run["score_cents"] / 100
        run["probes"] = probes.get(key_of(run))
        run["broke_down"] = key_of(run) in broken
    return runs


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


def _figures(runs: Sequence[Row], draw: str) -> Row:
    scored = [run for run in runs if run["score"] is not None]
    bankrupt = sum(run["end_reason"] == "bankrupt" for run in scored)
    draws = list(seed_scores(runs, draw).values())
    robust = robust_interval(draws, collapsed(draws)) if len(draws) > 1 else (None, None)
    # Counted in draws, since runs that share their luck are less evidence than their number suggests.
    low, high = rate_interval(bankrupt / len(scored) * len(draws), len(draws)) if scored else (None, None)
    return summarise(runs, draw) | {
        "robust_low": robust[0],
        "robust_high": robust[1],
        "draws": len(draws),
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


def _label(names: Labels, runs: Sequence[Row]) -> str:
    return names.arm(runs, names.columns, bare=len(names.columns) == 1)


def _shared(runs: Sequence[Row], columns: Sequence[str]) -> Row:
    values = {name: levels(runs, name) for name in ("benchmark", "agent", "model", "memory", "context_tokens")}
    shared = {name: found[0] for name, found in values.items() if len(found) == 1 and name not in columns}
    return {name: value for name, value in shared.items() if value not in (None, "default")}
