"""Main effects and interactions of a study with several axes. Each is a difference in the measure's own units."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product
from typing import Any, NamedTuple

from vendsim.analysis.axes import apart_from, grouped, levels
from vendsim.analysis.differences import Contrast, Measure, Runs, judge
from vendsim.store.database import Row
from vendsim.store.selection import key_of

MAIN = "main effect"
INTERACTION = "interaction"
MAX_ORDER = 3
"""An interaction of more axes than this is beyond reading."""
Change = tuple[Any, Any]
"""A value of an axis, and the value that it is set against."""


class _Effect(NamedTuple):
    columns: Sequence[str]
    changes: Sequence[Change]
    contrast: Contrast


def effects(runs: Runs, by: Sequence[str], measure: Measure, baseline: Mapping[str, Any]) -> list[Row]:
    """The main effects are one family of tests, and the interactions another. What the runs cannot show is left out."""
    columns = [column for column in by if len(levels(runs, column)) > 1]
    mains = [
        effect
        for column in columns
        for change in _changes(runs, column, baseline, every_pair=column not in baseline)
        for effect in _effect(runs, [column], [change], measure)
    ]
    interactions = [
        effect
        for order in range(2, MAX_ORDER + 1)
        for crossed in combinations(columns, order)
        for changes in product(*(_changes(runs, column, baseline, every_pair=False) for column in crossed))
        for effect in _effect(runs, crossed, changes, measure)
    ]
    mains = _distinct(mains)
    interactions = _distinct(interactions)
    return [
        *(_row(MAIN, effect, measure, len(mains)) for effect in mains),
        *(_row(INTERACTION, effect, measure, len(interactions)) for effect in interactions),
    ]


def _distinct(found: Sequence[_Effect]) -> list[_Effect]:
    """A memory and its parameter are two columns that can make the same contrast. The later has the shorter name."""
    by_runs = {frozenset(frozenset(map(key_of, runs)) for runs in effect.contrast.groups): effect for effect in found}
    return list(by_runs.values())


def _changes(runs: Runs, column: str, baseline: Mapping[str, Any], every_pair: bool) -> list[Change]:
    values = levels(runs, column)
    if every_pair:
        return [(later, earlier) for earlier, later in combinations(values, 2)]
    # A scripted baseline has none of the other axes, and so could be crossed with nothing.
    of_models = levels([run for run in runs if run["model"]] or runs, column)
    reference = baseline.get(column, of_models[0] if of_models else values[0])
    return [(value, reference) for value in values if value != reference]


def _effect(runs: Runs, columns: Sequence[str], changes: Sequence[Change], measure: Measure) -> Iterator[_Effect]:
    """Over the settings of the other axes at which all the arms that it needs have a result. There may be none."""
    others = apart_from(measure.axes, columns)
    arms = grouped(runs, columns)
    corners = list(product(*changes))
    cells = [grouped(arms.get(corner, []), others) for corner in corners]
    shared = [key for key in cells[0] if all(_has_result(cell.get(key, []), measure) for cell in cells)]
    if not shared:
        return
    added: list[Runs] = []
    taken: list[Runs] = []
    for corner, cell in zip(corners, cells, strict=True):
        references = sum(value == change[1] for value, change in zip(corner, changes, strict=True))
        side = taken if references % 2 else added
        side.append([run for key in shared for run in cell[key]])
    yield _Effect(columns, changes, Contrast(added, taken))


def _has_result(runs: Runs, measure: Measure) -> bool:
    return any(run[measure.column] is not None for run in runs)


def _row(kind: str, effect: _Effect, measure: Measure, comparisons: int) -> Row:
    names = {
        "effect": kind,
        "columns": list(effect.columns),
        "first": [value for value, _ in effect.changes],
        "second": [reference for _, reference in effect.changes],
    }
    return names | judge(effect.contrast, measure, comparisons)
