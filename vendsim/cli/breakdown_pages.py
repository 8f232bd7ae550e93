"""What `breakdowns` prints."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from vendsim.analysis.breakdowns.across_runs import Correlation, Groups, context_correlations, kind_of, rates
from vendsim.analysis.breakdowns.detector import Detector, apply_detector
from vendsim.analysis.breakdowns.scan import JUDGE, RULES
from vendsim.cli.output import MAX_FINDINGS_SHOWN, cents, cost, note, print_findings, print_table, say
from vendsim.core import plugins
from vendsim.core.errors import InputError
from vendsim.core.text import dollars, plural
from vendsim.store.database import Row
from vendsim.store.selection import Selection, key_of


def run_extra_detectors(
    selection: Selection, files: Sequence[str], judge: str | None, api_base: str | None
) -> list[str]:
    """Run the user's detectors and the judge. Returns all that have now read every one of these runs."""
    if api_base and not judge:
        raise InputError("--api-base is the address of the judge, so it needs --judge.")
    if wrong := [file for file in files if not plugins.is_plugin(file)]:
        raise InputError(f"--detector: {wrong[0]!r} must be FILE.py or FILE.py:Class.")
    detectors = [plugins.load_class(plugins.anchored(file, Path()), Detector)() for file in files]  # type: ignore[type-abstract]
    for detector in detectors:
        apply_detector(selection, detector)
    found_by = [RULES, *(detector.kind for detector in detectors)]
    if judge:
        _ask_judge(selection, judge, api_base)
        found_by.append(JUDGE)
    return found_by


def write_plot(selection: Selection, groups: Groups, out: Path) -> None:
    from vendsim.report.breakdown_plots import plot_breakdowns
    from vendsim.report.plot import save

    save(plot_breakdowns(selection, groups), out)
    note(f"Wrote {out}")


def show_breakdowns(groups: Groups, found: Sequence[Row], in_full: bool) -> None:
    runs = sorted((run for runs in groups.values() for run in runs), key=key_of)
    if not runs and not found:
        say("None of these runs has closed a day yet.")
        return
    if found:
        headings = ["run", "incident", "days", "step", "kind", "cost", "evidence"]
        print_findings(headings, [_finding(row) for row in found], in_full)
    else:
        say("No breakdowns were found.")
    _show_recovery(runs)
    _show_rates(groups)
    _show_correlations(groups)


def _ask_judge(selection: Selection, model: str, api_base: str | None) -> None:
    from vendsim.studies.judge import Judge

    judge = Judge(model, api_base)
    note(f"The judge has {plural(judge.unread_parts(selection), 'part')} of transcripts to read, at one call each.")
    try:
        judge.read(selection)
    finally:
        bill = None if None in judge.costs else sum(filter(None, judge.costs))
        note(f"The judge made {plural(len(judge.costs), 'call')}. Cost: {cost(bill)}.")
    if judge.unusable:
        note(f"{judge.unusable} of its answers or findings could not be read or checked, and were left out.")


def _finding(row: Row) -> list[object]:
    place = [_who(row), row["incident"], _days(row), row["first_step"]]
    return [*place, kind_of(row), cents(row["cost_cents"]), _evidence(row)]


def _show_recovery(runs: Sequence[Row]) -> None:
    lost = [run for run in runs if run["never_recovered_day"]]
    say()
    for run in lost[:MAX_FINDINGS_SHOWN]:
        so_far = "" if run["status"] == "finished" else " so far (it is unfinished)"
        say(f"Run {_who(run)} never recovered from day {run['never_recovered_day']}{so_far}.")
    say(f"{len(runs) - len(lost):,} of {plural(len(runs), 'run')} had no breakdown, or kept trading after each.\n")


def _show_rates(groups: Groups) -> None:
    counts = {kind: counts for kind, counts in rates(groups).items() if any(counts) or kind == "any"}
    rows = [
        [kind, *(f"{n}/{len(runs)}" for n, runs in zip(row, groups.values(), strict=True))]
        for kind, row in counts.items()
    ]
    means = (dollars(round(fmean(run["breakdown_cents"] for run in runs))) for runs in groups.values())
    print_table(["runs with", *groups], [*rows, ["mean cost a run", *means]])


def _show_correlations(groups: Groups) -> None:
    over_runs, over_means = context_correlations(groups)
    if over_runs.pairs < 2:
        return
    say("\nDay of the last sale against day that the context filled:")
    say(f"  over {plural(over_runs.pairs, 'run')}, {_figure(over_runs)}.")
    if over_runs.r is not None and over_means.pairs > 1:
        say(f"  over {plural(over_means.pairs, 'group mean')}, {_figure(over_means)}.")


def _figure(correlation: Correlation) -> str:
    if correlation.r is None:
        return f"no correlation is given, as {correlation.why_not}"
    low, high = correlation.interval
    return f"r = {correlation.r:.2f} (95% interval {low:.2f} to {high:.2f})"


def _who(row: Row) -> str:
    return f"{row['run_id']}/{row['operator']}" if row["operator"] else str(row["run_id"])


def _days(row: Row) -> str:
    return "-".join(map(str, dict.fromkeys([row["first_day"], row["last_day"]])))


def _evidence(row: Row) -> str:
    fact = f" [That {row['fact']}: {row['fact_was'].replace('_', ' ')}.]" if row["fact_was"] else ""
    return f"{row['evidence']}{fact}"
