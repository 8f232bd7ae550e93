"""Which runs a plot draws together, in which panel, and under what name and colour."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from vendsim.analysis.axes import CONTROL, Study, apart_from, as_columns, grouped, varied
from vendsim.analysis.comparison import check_benchmarks, comparable
from vendsim.analysis.labels import Labels
from vendsim.core.errors import InputError
from vendsim.report.colours import COLOURS
from vendsim.report.plot import MARKERS
from vendsim.store.database import Row
from vendsim.store.selection import Selection, key_of, of_same_experiments

MAX_ARMS = 48
MAX_PANELS = 16
_FORK = ("fork", "parent_run_id", "fork_day")
Values = tuple[Any, ...]


class Arm(NamedTuple):
    number: int
    """Its place among all the arms of its experiment, so that it looks the same whichever of them are drawn."""
    label: str
    runs: list[Row]

    @property
    def colour(self) -> str:
        return COLOURS[self.number % len(COLOURS)]

    @property
    def marker(self) -> str:
        """Once the colours repeat, each is paired with another marker."""
        return MARKERS[(self.number + self.number // len(COLOURS)) % len(MARKERS)]

    @property
    def scored(self) -> str:
        return f"{sum(run['score_cents'] is not None for run in self.runs)} of {len(self.runs)} scored"

    @property
    def is_control(self) -> bool:
        return bool(self.runs[0]["fork"] == CONTROL)


class Panel(NamedTuple):
    title: str
    arms: list[Arm]


class Layout(NamedTuple):
    arms: list[Arm]
    """Each with its runs from all the panels."""
    panels: list[Panel]
    notes: list[str]

    @property
    def runs(self) -> list[Row]:
        return [run for arm in self.arms for run in arm.runs]


def lay_out(
    selection: Selection, by: str | Sequence[str], facet: str | None, renamed: Mapping[str, str], mix_forks: bool
) -> Layout:
    """With no `by`, an arm for each combination of the axes. Unless `mix_forks`, forks are drawn only with forks."""
    study = Study(of_same_experiments(selection))
    keys = set(selection.keys)
    runs = [run for run in study.runs if key_of(run) in keys]
    if not runs:
        raise InputError("No run matches, so there is nothing to plot. `vendsim runs --all` lists them.")
    facets = [study.column(facet, "--facet")] if facet else []
    asked = list(study.columns(by, "--by").values())
    axes = study.axes(comparable(study.runs)[0])
    columns = asked or as_columns(apart_from(axes, facets))
    notes: list[str] = []
    if not mix_forks:
        runs, notes = comparable(runs)
    # A fork was chosen for its past, so it is never pooled with other runs.
    groups = grouped(runs, [*columns, *_FORK])
    numbers = _numbers(list(grouped(study.runs, [*columns, *_FORK])), groups.keys())
    panels = grouped(runs, facets)
    _check_size(len(groups), len(panels))
    cells = grouped(runs, [*columns, *_FORK, *facets])
    for cell in cells.values():
        check_benchmarks({(): cell}, [], axes)
    names = Labels(runs, list(dict.fromkeys([*columns, *facets, "agent", "model", *_FORK])), renamed)
    shown = asked or _telling_columns(runs, columns, facets)
    arms = [Arm(numbers[key], _label(names, group, shown, runs), group) for key, group in groups.items()]
    if pooled := [axis for axis in axes if any(varied(cell, [axis]) for cell in cells.values())]:
        notes.append(f"Each arm pools runs that differ in {', '.join(as_columns(pooled))}.")
    layout = Layout(arms, [_panel(names, arms, facets, values) for values in panels], notes)
    names.check_renamed("plot")
    return layout


def _numbers(every: Sequence[Values], drawn: Collection[Values]) -> dict[Values, int]:
    """Each arm's place in its experiment. Where that would repeat a colour while another is free, it takes that one."""
    numbers = {arm: number for number, arm in enumerate(every) if arm in drawn}
    holders: dict[int, Values] = {}
    for arm, number in numbers.items():
        holders.setdefault(number % len(COLOURS), arm)
    free = [colour for colour in range(len(COLOURS)) if colour not in holders]
    repeating = [arm for arm in numbers if arm not in holders.values()]
    return numbers | dict(zip(repeating, free, strict=False))


def _telling_columns(runs: Sequence[Row], columns: Sequence[str], facets: Sequence[str]) -> list[str]:
    """Those that vary in this plot, led by who played if that varies or nothing else does."""
    telling = varied([run for run in runs if run["fork"] is None] or runs[:1], columns)
    if "agent" in telling or not telling:
        return [column for column in dict.fromkeys(["agent", "model", *telling]) if column not in facets]
    return telling


def _label(names: Labels, group: Sequence[Row], shown: Sequence[str], runs: Sequence[Row]) -> str:
    if group[0]["fork"] is None:
        return names.arm(group, shown)
    are_all_forks = all(run["fork"] is not None for run in runs)
    return names.arm(group, ["fork", *(varied(runs, _FORK[1:]) if are_all_forks else _FORK[1:])])


def _panel(names: Labels, arms: Sequence[Arm], facets: Sequence[str], values: Values) -> Panel:
    title = names.setting(facets[0], values[0]) if facets else ""
    own = [arm._replace(runs=grouped(arm.runs, facets).get(values, [])) for arm in arms]
    return Panel(title, [arm for arm in own if arm.runs])


def _check_size(arms: int, panels: int) -> None:
    if arms > MAX_ARMS:
        raise InputError(f"That is {arms:,} arms, and a plot holds {MAX_ARMS}. Use --by, --facet or --where.")
    if panels > MAX_PANELS:
        raise InputError(f"--facet: that is {panels:,} panels, and a plot holds {MAX_PANELS}. Use --where.")
