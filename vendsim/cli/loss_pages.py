"""What `losses` prints."""

import shutil
from collections import defaultdict
from collections.abc import Mapping, Sequence

from vendsim.analysis.groups import by_configuration, draw_of, summarise
from vendsim.analysis.losses import CAUSES, mean_losses, refresh, run_losses
from vendsim.cli.output import cents, percent, print_table, say
from vendsim.cli.progress import progress
from vendsim.core.text import Cents, dollars, plural
from vendsim.envs.vending.losses.scan import out_of_date
from vendsim.report.tables import sets_of_columns
from vendsim.store.database import Row
from vendsim.store.selection import Selection, key_of

CAUSES_SHOWN_A_WEEK = 3
RUNS_WITHOUT_PROGRESS = 10
YARDSTICK = (
    "The yardstick is a machine that always holds the week's best range at the best prices, buys at the lowest price\n"
    "that any honest supplier would take, keeps every commitment and pays no fees. No agent can match it."
)


def work_out_losses(selection: Selection, finished_only: bool = False) -> None:
    """With progress, since a large store from an earlier release takes minutes."""
    if finished_only:
        selection = selection.only(
            *(
                key_of(run)
                for run in selection.rows("seats", "run_id, operator, score_cents")
                if run["score_cents"] is not None
            )
        )
    stale = out_of_date(selection)
    if len(stale) <= RUNS_WITHOUT_PROGRESS:
        refresh(selection)
        return
    done = 0
    with progress(selection, lambda _: [f"Working out losses: {done:,} of {len(stale):,} runs"]) as tick:
        for key in stale:
            tick()
            refresh(selection.only(key))
            done += 1


def show_runs(selection: Selection) -> None:
    totals = run_losses(selection)
    for label, runs in by_configuration(selection.rows("v_runs")).items():
        for run in runs:
            seat = f"/{run['operator']}" if run["operator"] else ""
            say(f"Run {run['run_id']}{seat}: {label}, {run['benchmark']}, seed {run['seed']}\n")
            if key_of(run) in totals:
                _show_weeks(selection.only(key_of(run)).rows("v_losses", order="first_day"))
                _show_total(run, totals[key_of(run)])
            else:
                say("It has not closed a day yet.\n")
    if totals:
        say(YARDSTICK)


def show_groups(selection: Selection) -> None:
    runs = selection.rows("v_runs")
    groups = by_configuration(runs)
    means = mean_losses(selection, groups)
    if means:
        summaries = {label: summarise(groups[label], draw_of(groups[label])) for label in means}
        _show_means(means, summaries)
        say(f"\n{YARDSTICK}")
    elif not runs:
        say("No runs match.")
        return
    if unfinished := len({run["run_id"] for run in runs if run["score_cents"] is None}):
        say(f"The means leave out {plural(unfinished, 'unfinished run')}." if means else "No run has finished yet.")
    say("`vendsim losses RUN` shows one run week by week.")


def _show_weeks(rows: Sequence[Row]) -> None:
    weeks: dict[tuple[int, int], dict[str, Cents]] = defaultdict(dict)
    for row in rows:
        weeks[row["first_day"], row["last_day"]][row["cause"]] = row["cents"]
    # The weeks after a run's end say nothing about it, so they share a line.
    after_the_end = [days for days, week in weeks.items() if week.keys() == {"ended_early", "unexplained"}]
    if after_the_end:
        lost = sum(sum(weeks.pop(days).values()) for days in after_the_end)
        weeks[after_the_end[0][0], after_the_end[-1][1]] = {"ended_early": lost}
    lines = ([f"{first}-{last}", cents(sum(week.values())), _largest(week)] for (first, last), week in weeks.items())
    print_table(["days", "lost", "largest causes"], lines)
    say()


def _largest(week: Mapping[str, Cents]) -> str:
    causes = sorted((cause for cause in week if week[cause]), key=lambda cause: -abs(week[cause]))
    return ", ".join(f"{cause} {dollars(week[cause])}" for cause in causes[:CAUSES_SHOWN_A_WEEK])


def _show_total(run: Row, total: Mapping[str, Cents]) -> None:
    gap = sum(total.values())
    rows = (
        [cause, CAUSES[cause], cents(total[cause]), percent(total[cause] / gap if gap > 0 else None)]
        for cause in _by_size([total])
    )
    print_table(["cause", "meaning", "lost", "share"], rows)
    if run["score_cents"] is None:
        score = run["net_worth_cents"]
        result = f"The run is unfinished. After day {run['days']} its net worth was {dollars(score)}"
    else:
        score = run["score_cents"]
        result = f"The run scored {dollars(score)}"
    say(f"\n{result}, and the yardstick {dollars(score + gap)}. The causes sum to the gap of {dollars(gap)}.\n")


def _show_means(means: Mapping[str, Mapping[str, float]], summaries: Mapping[str, Row]) -> None:
    gaps = [sum(mean.values()) for mean in means.values()]
    scores = [100 * summary["mean"] for summary in summaries.values()]
    rows = [(CAUSES[cause], [mean[cause] for mean in means.values()]) for cause in _by_size(list(means.values()))]
    rows.append(("All losses", gaps))
    rows.append(("Score", scores))
    rows.append(("Yardstick", [gap + score for gap, score in zip(gaps, scores, strict=True)]))
    lines = [[name, *(dollars(round(amount)) for amount in amounts)] for name, amounts in rows]
    lines.append(["Finished runs", *(str(summary["scored"]) for summary in summaries.values())])
    table = [["mean of a run", *means], *lines]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for number, columns in enumerate(sets_of_columns(widths, 1, shutil.get_terminal_size((120, 40)).columns)):
        headings, *cells = ([line[column] for column in columns] for line in table)
        if number:
            say()
        print_table(headings, cells)


def _by_size(totals: Sequence[Mapping[str, float]]) -> list[str]:
    """The causes that any of these has, largest first. What is unexplained is always shown, and last."""
    found = [cause for cause in CAUSES if cause != "unexplained" and any(total[cause] for total in totals)]
    return [*sorted(found, key=lambda cause: -sum(total[cause] for total in totals)), "unexplained"]
