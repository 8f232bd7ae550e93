"""Running a batch from a command: show progress, print the scores, and set the exit status."""

import sys
from collections.abc import Callable, Sequence

import typer

from vendsim.cli import INTERRUPTED, UNFINISHED
from vendsim.cli.conduct_pages import print_closing_conduct
from vendsim.cli.forecast_page import print_forecast
from vendsim.cli.loss_pages import work_out_losses
from vendsim.cli.output import note
from vendsim.cli.progress import progress, shop_lines
from vendsim.cli.scores import print_scores
from vendsim.config.experiment import Experiment
from vendsim.core.errors import InputError, Paused
from vendsim.core.text import parse_number
from vendsim.envs.vending.task import plan_runs
from vendsim.runner.batch import register_runs, run_batch
from vendsim.runner.checks import check_windows
from vendsim.runner.matrix import ExperimentRequest
from vendsim.runner.processes import exit_now
from vendsim.runner.resume import Batch, warn
from vendsim.runner.worker import has_stragglers
from vendsim.store.selection import Selection

HOW_TO_RESUME = "The same command, or `vendsim resume`, resumes from here."
AFTER_A_FIX = (
    "If you change the code of your agent, memory or plugin, use `vendsim resume --accept-changed-code`: "
    "`vendsim run` would start every seed again."
)


def start(request: ExperimentRequest, db: str, dry_run: bool, gaps: Sequence[str] = ()) -> None:
    """What `run` and `arena` do with a checked request."""
    if gaps and not dry_run:
        raise InputError("--gap asks how many seeds a study needs, so it goes with --dry-run.")
    plans = plan_runs(request)
    if dry_run:
        check_windows(plans)
        print_forecast(plans, request.experiment, db, list(map(_dollars_of_gap, gaps)))
    else:
        is_interactive = sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()
        selection = register_runs(db, plans, request.experiment, _ask if is_interactive else warn)
        run_and_report(selection, request.experiment)


def run_and_report(selection: Selection, options: Experiment) -> None:
    run_all_and_report(selection, [Batch(selection.run_ids, options)])


def run_all_and_report(selection: Selection, batches: Sequence[Batch]) -> None:
    run_batches(selection, batches, shop_lines)
    runs = selection.rows("v_runs")
    # For a process that was killed just as its run finished.
    work_out_losses(selection, finished_only=True)
    print_scores(selection, runs)
    print_closing_conduct(selection)
    if any(run["status"] != "finished" for run in runs):
        note(f"Some runs are unfinished; `vendsim show RUN` says why. {HOW_TO_RESUME}")
        if any(run["status"] == "failed" for run in runs):
            note(AFTER_A_FIX)
        raise typer.Exit(UNFINISHED)


def run_batches(selection: Selection, batches: Sequence[Batch], lines: Callable[[Selection], list[str]]) -> None:
    try:
        with progress(selection, lines) as tick:
            for batch in batches:
                run_batch(selection.store, batch.run_ids, batch.options, tick, batch.budgeted)
    except Paused as pause:
        note(f"{pause}\nThe runs are paused, and all that was stored is safe. Fix that first. {HOW_TO_RESUME}")
        raise typer.Exit(UNFINISHED) from None
    except KeyboardInterrupt:
        note(f"Interrupted. {HOW_TO_RESUME}")
        if has_stragglers():
            exit_now(INTERRUPTED)
        raise typer.Exit(INTERRUPTED) from None


def _dollars_of_gap(typed: str) -> float:
    try:
        dollars = float(parse_number(typed))
    except ValueError as problem:
        raise InputError(f"--gap: {typed!r} {problem}. It is in dollars of score.") from None
    if dollars <= 0:
        raise InputError(f"--gap: {typed!r} must be more than zero.")
    return dollars


def _ask(advice: str) -> None:
    note(advice)
    typer.confirm("Start them again?", abort=True, err=True)
