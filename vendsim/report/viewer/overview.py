"""The data of the first page: a section for each benchmark, and one for the forks of each morning."""

from collections import Counter
from collections.abc import Sequence

from vendsim.analysis.axes import Study, grouped
from vendsim.analysis.breakdowns.scan import RULES
from vendsim.analysis.groups import by_configuration
from vendsim.analysis.labels import Labels
from vendsim.analysis.losses import CAUSES
from vendsim.analysis.paperwork import scenarios_of
from vendsim.analysis.retention import with_commitments
from vendsim.report.colours import colour_of
from vendsim.report.viewer.progress import progress_of
from vendsim.report.viewer.section import section
from vendsim.store.database import Row
from vendsim.store.selection import Selection, key_of

_SECTION = ("benchmark", "parent_run_id", "fork_day")


def overview(selection: Selection) -> Row:
    study = Study(selection)
    runs = _with_results(selection, study.runs)
    parts = grouped(runs, _SECTION)
    scenarios = scenarios_of(selection.only(*(key_of(own[0]) for own in parts.values())))
    titles = _rules_by_benchmark(study)
    colours = _Colours()
    sections = []
    for (benchmark, parent_run_id, fork_day), own in parts.items():
        scenario = scenarios[key_of(own[0])]
        groups = by_configuration(own)
        heading = {
            "key": f"{benchmark} {parent_run_id} {fork_day}",
            "title": titles[benchmark],
            "benchmark": benchmark,
            "parent_run_id": parent_run_id,
            "fork_day": fork_day,
            "score": scenario.score,
            "max_days": scenario.max_days,
            "max_messages": scenario.max_messages,
            "unfinished": progress_of(selection, own, scenario),
        }
        sections.append(heading | section(selection, groups, colours.of(groups)))
    # Forks follow the runs that they are of.
    sections.sort(key=lambda part: (list(titles).index(part["benchmark"]), part["fork_day"] is not None))
    experiments = list(dict.fromkeys(run["experiment"] for run in runs))
    return {"experiments": experiments, "causes": CAUSES, "sections": sections}


def _rules_by_benchmark(study: Study) -> dict[str, str]:
    """Each benchmark in words: its scenario, the settings that were set, and any that tell it from a namesake."""
    titles: dict[str, str] = {}
    for runs in grouped(study.runs, ["scenario"]).values():
        given = " ".join({f", {run['variant']}" for run in runs})
        were_set = [name for name in study.set_columns if f", {name.removeprefix('scenario.')}=" in given]
        settings = [name for name in dict.fromkeys([*were_set, *study.axes(runs)]) if name.startswith("scenario.")]
        names = Labels(runs, settings)
        for run in runs:
            words = [names.setting(name, run[name]) for name in settings]
            titles.setdefault(run["benchmark"], ", ".join([run["scenario"], *words]))
    return titles


def _with_results(selection: Selection, found: Sequence[Row]) -> list[Row]:
    runs = {key_of(run): run for run in with_commitments(selection, found)}
    for run in runs.values():
        run.update(breakdowns=[], scanned=False, broke_down=False, never_recovered_day=None)
        run["score"] = None if run["score_cents"] is None else run["score_cents"] / 100
    for row in selection.rows("v_recovery", "run_id, operator, never_recovered_day"):
        runs[key_of(row)] |= row | {"scanned": True}
    columns = "run_id, operator, found_by, kind, first_day, last_day, first_step, SUBSTR(evidence, 1, 200) AS evidence"
    for row in selection.rows("v_breakdowns", columns, "first_day, first_step"):
        run = runs[row.pop("run_id"), row.pop("operator")]
        run["breakdowns"].append(row)
        # As in `compare`: a judge or a user's detector may have read only some of the runs.
        run["broke_down"] |= row.pop("found_by") == RULES and row["last_day"] >= (run["fork_day"] or 0)
    return list(runs.values())


class _Colours:
    """An agent has one colour in every section, and keeps it while the ranking shifts."""

    def __init__(self) -> None:
        self._numbers: dict[tuple[str, int], int] = {}

    def of(self, groups: dict[str, list[Row]]) -> dict[str, str]:
        met = Counter[str]()
        colours = {}
        for label, runs in groups.items():
            agent = f"{runs[0]['agent']} {runs[0]['agent_hash']}"
            met[agent] += 1  # It may be in one section twice, as against other rivals.
            colours[label] = colour_of(self._numbers.setdefault((agent, met[agent]), len(self._numbers)))
        return colours
