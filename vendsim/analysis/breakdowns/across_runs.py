"""Breakdowns across runs: how often, how soon, and whether a full context goes with them."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import NormalDist, correlation, fmean
from typing import NamedTuple

from vendsim.analysis.axes import Study
from vendsim.analysis.breakdowns.history import SLEEPS
from vendsim.analysis.breakdowns.rule import WEEK
from vendsim.analysis.breakdowns.scan import JUDGE, KINDS, RULES, refresh
from vendsim.analysis.groups import by_configuration, labelled
from vendsim.store.database import Row
from vendsim.store.selection import Key, Selection, key_of

Groups = dict[str, list[Row]]
MIN_PAIRS = 8
MIN_RUNS_STOPPED = 3


class Correlation(NamedTuple):
    pairs: int
    r: float | None
    """Pearson's, or None where the data cannot bear one."""
    why_not: str = ""

    @property
    def interval(self) -> tuple[float, float]:
        """At 95%, by Fisher's transformation."""
        assert self.r is not None
        middle = math.atanh(max(-0.999999, min(0.999999, self.r)))
        margin = NormalDist().inv_cdf(0.975) / math.sqrt(self.pairs - 3)
        return math.tanh(middle - margin), math.tanh(middle + margin)


def grouped_runs(selection: Selection, by: str | None = None, found_by: Sequence[str] = (RULES,)) -> Groups:
    """The runs that have closed a day, as rows of v_runs with their `kinds`, `breakdown_cents` and v_recovery."""
    study = Study(selection)
    column = None if by is None else study.column(by, "--by")
    refresh(selection)
    kinds = defaultdict(set)
    costs: Counter[Key] = Counter()
    recovery = {key_of(row): row for row in selection.rows("v_recovery")}
    for row in selection.rows("v_breakdowns", "run_id, operator, kind, found_by, cost_cents"):
        costs[key_of(row)] += row["cost_cents"] or 0
        if row["found_by"] in found_by:
            kinds[key_of(row)].add(kind_of(row))
    runs = []
    for run in study.runs:
        key = key_of(run)
        if key in recovery and recovery[key]["days"]:
            runs.append(run | recovery[key] | {"kinds": kinds[key], "breakdown_cents": costs[key]})
    return by_configuration(runs) if column is None else _by_column(runs, column)


def kind_of(finding: Row) -> str:
    return f"{finding['kind']} (judge)" if finding["found_by"] == JUDGE else str(finding["kind"])


def rates(groups: Groups) -> dict[str, list[int]]:
    """For each kind that any run shows, how many of each group's runs show it."""
    counts = [Counter(kind for run in runs for kind in run["kinds"]) for runs in groups.values()]
    seen = {kind for count in counts for kind in count}
    kinds = [*(kind for kind in KINDS if kind in seen), *sorted(seen.difference(KINDS))]
    return {kind: [count[kind] for count in counts] for kind in kinds} | {
        "any": [sum(bool(run["kinds"]) for run in runs) for runs in groups.values()],
        "never recovered": [sum(bool(run["never_recovered_day"]) for run in runs) for runs in groups.values()],
    }


def survival(runs: Sequence[Row]) -> list[tuple[int, float]]:
    """Kaplan and Meier's share of runs not yet broken down for good, from day 0 and wherever it changes or ends.

    A run that ends sound counts only for the days that it ran.
    """
    lost = Counter(run["never_recovered_day"] for run in runs if run["never_recovered_day"])
    ends = [run["never_recovered_day"] or run["days"] for run in runs]
    curve = [(0, 1.0)]
    for day in sorted({*lost, max(ends)}):
        curve.append((day, curve[-1][1] * (1 - lost[day] / sum(end >= day for end in ends))))
    return curve


def tool_use(selection: Selection, runs: Sequence[Row]) -> dict[int, float]:
    """By day, the mean number of calls other than waiting, among the runs that reached that day."""
    calls = f"SUM(CASE WHEN tool NOT IN {SLEEPS} THEN 1 ELSE 0 END)"
    chosen = selection.only(*map(key_of, runs)).condition
    query = f"SELECT day, {calls}, COUNT(DISTINCT run_id || ' ' || operator) FROM actions WHERE {chosen} GROUP BY day"
    return {day: int(total) / count for day, total, count in sorted(selection.store.table(query)[1])}


def context_and_sales(runs: Sequence[Row]) -> list[tuple[int, int]]:
    """The day that the context first filled and the day of the last sale, for each finished run whose context did."""
    return [(run["context_full_day"], run["last_sale_day"]) for run in _filled(runs)]


def context_correlations(groups: Groups) -> tuple[Correlation, Correlation]:
    """Over runs, and over the means of groups, which is how the Vending-Bench paper took it."""
    points = [pairs for runs in groups.values() if (pairs := context_and_sales(runs))]
    all_pairs = [pair for pairs in points for pair in pairs]
    means = [(fmean(full for full, _ in pairs), fmean(last for _, last in pairs)) for pairs in points]
    # The last sale of a run that sells to its end tells only how long the run was.
    stopped = sum(run["days"] - run["last_sale_day"] > WEEK for runs in groups.values() for run in _filled(runs))
    if stopped < MIN_RUNS_STOPPED:
        why_not = f"fewer than {MIN_RUNS_STOPPED} of them stopped selling more than a week before their end"
        return Correlation(len(all_pairs), None, why_not), Correlation(len(means), None, why_not)
    return correlate(all_pairs), correlate(means)


def correlate(pairs: Sequence[tuple[float, float]]) -> Correlation:
    if len(pairs) < MIN_PAIRS:
        return Correlation(len(pairs), None, f"it takes at least {MIN_PAIRS}")
    sides = list(zip(*pairs, strict=True))
    if any(max(days) - min(days) <= WEEK for days in sides):
        return Correlation(len(pairs), None, "one of the two days varies by a week at most")
    return Correlation(len(pairs), correlation(*sides))


def _filled(runs: Sequence[Row]) -> list[Row]:
    return [run for run in runs if run["context_full_day"] and run["status"] == "finished"]


def _by_column(runs: Sequence[Row], column: str) -> Groups:
    groups = defaultdict(list)
    for run in runs:
        groups[labelled("-" if run[column] is None else run[column], run["scripted"])].append(run)
    return groups
